"""compress.py FOLDER COUNT SIDE: compresses random images with random options of OpenJPEG and CharLS.

Beside each stream goes a PGM file of what the same library decodes. It needs conda-forge's
openjpeg, charls and imagecodecs. testdata/codecs is from a COUNT of 24 and a SIDE of 40.

Both libraries read, but do not write, packed packet headers and restart markers. A further
COUNT / 4 streams get those by rearranging what the libraries wrote.
"""

import ctypes
import struct
import subprocess
import sys
from pathlib import Path

import imagecodecs
import numpy as np
from numpy.typing import NDArray

PREFIX = Path(sys.prefix)
RATES = ["20,5,1", "8,3", "4.5"]
LOSSLESS_RATES = {"8,3": "8,1", "4.5": "1"}  # as many layers, of which the last loses nothing
RANDOM = np.random.default_rng(1)


def pick(low: int, high: int) -> int:
    return int(RANDOM.integers(low, high + 1))


def picture(side: int, bits: int) -> NDArray[np.int64]:
    """Waves and noise, clipped so that some parts are flat."""
    y, x = np.mgrid[: pick(1, side), : pick(1, side)]
    level = 0.5 + 0.7 * np.sin(x / pick(2, 20)) * np.cos(y / pick(2, 20))
    level += RANDOM.normal(0, 2.0 ** -pick(1, 10), x.shape)
    return np.round(level.clip(0, 1) * (2**bits - 1)).astype(np.int64)


def write_pgm(path: Path, pixels: NDArray[np.integer], bits: int) -> None:
    header = f"P5\n{pixels.shape[1]} {pixels.shape[0]}\n{2**bits - 1}\n"
    path.write_bytes(header.encode() + pixels.astype("u1" if bits <= 8 else ">u2").tobytes())


def jpeg2000_options(side: int) -> list[str]:
    levels, across = pick(1, 5), pick(2, 10)
    orders = ["LRCP", "RLCP", "RPCL", "PCRL", "CPRL"]
    flags = ["-n", str(levels), "-p", orders[pick(0, 4)], "-b", f"{2**across},{2 ** pick(2, 12 - across)}"]
    optional = [
        ["-M", str(pick(0, 63))],
        ["-M", str(pick(0, 63))],
        ["-I"],
        ["-r", RATES[pick(0, 2)]],
        ["-t", f"{pick(17, side)},{pick(17, side)}"],
        ["-c", ",".join(f"[{2 ** pick(5, 7)},{2 ** pick(5, 7)}]" for _ in range(pick(1, 3)))],
        ["-d", f"{pick(0, 9)},{pick(0, 9)}"],
        ["-SOP"],
        ["-EPH"],
        ["-TP", "RL"[pick(0, 1)]],
        ["-PLT", "-TLM"],
        ["-ROI", f"c=0,U={pick(1, 3)}"],
    ]
    flags += [flag for option in optional if pick(0, 2) == 0 for flag in option]
    if levels > 2 and not {"-r", "-t", "-TP"} & set(flags):
        flags += ["-POC", f"T1=0,0,1,2,1,{orders[pick(0, 4)]}/T1=2,0,1,{levels},1,{orders[pick(0, 4)]}"]
    return flags


def openjpeg(tool: str, source: Path, target: Path, *flags: str) -> bool:
    command = [PREFIX / "bin" / tool, "-i", source, "-o", target, *flags]
    return not subprocess.run(command, capture_output=True, check=False).returncode


def jpeg2000(stem: Path, side: int) -> None:
    """Tries other options while OpenJPEG refuses them or, without their losses, fails its own round trip.

    It fails that with a region of interest in bypass mode, and with some tile-parts, from which it omits packets.
    """
    source, decoded = stem.with_name("source.pgm"), stem.with_name("decoded.pgm")
    while True:
        bits, flags = pick(8, 16), jpeg2000_options(side)
        pixels = picture(side, bits)
        write_pgm(source, pixels, bits)
        stream = stem.with_name(stem.name + ("-97" if "-I" in flags else "") + [".j2k", ".jp2"][pick(0, 1)])
        lossless = [LOSSLESS_RATES.get(flag, flag) for flag in flags if flag != "-I"]
        stored = source.read_bytes().split(b"\n", 3)[3]
        usable = (
            openjpeg("opj_compress", source, stream, *lossless)
            and openjpeg("opj_decompress", stream, decoded)
            and decoded.read_bytes().endswith(stored)
            and openjpeg("opj_compress", source, stream, *flags)
            and openjpeg("opj_decompress", stream, stream.with_suffix(".pgm"))
        )
        source.unlink()
        decoded.unlink(missing_ok=True)
        if usable:
            print(stream.name, *flags)
            return
        stream.unlink(missing_ok=True)


def jpegls(stem: Path, side: int) -> None:
    charls, bits = ctypes.CDLL(str(PREFIX / "lib/libcharls.so")), pick(2, 16)
    pixels = picture(side, bits).astype("u1" if bits <= 8 else "u2")
    charls.charls_jpegls_encoder_create.restype = ctypes.c_void_p
    encoder = ctypes.c_void_p(charls.charls_jpegls_encoder_create())

    def call(name: str, *arguments: object) -> None:
        if getattr(charls, "charls_jpegls_encoder_" + name)(encoder, *arguments):
            raise RuntimeError(name)

    near = pick(0, 1) * pick(0, min(9, 2**bits // 4))
    call("set_frame_info", (ctypes.c_int32 * 4)(pixels.shape[1], pixels.shape[0], bits, 1))
    call("set_near_lossless", near)
    if pick(0, 2) == 0:
        thresholds = sorted(pick(near + 1, min(2**bits - 1, 300)) for _ in range(3))
        call("set_preset_coding_parameters", (ctypes.c_int32 * 5)(2**bits - 1, *thresholds, pick(3, 255)))
    out, written = ctypes.create_string_buffer(8 * pixels.size + 1000), ctypes.c_size_t()
    call("set_destination_buffer", out, ctypes.c_size_t(len(out)))
    if pick(0, 3) == 0:
        call("write_standard_spiff_header", 8, 0, 1, 1)
    call("encode_from_buffer", pixels.tobytes(), ctypes.c_size_t(pixels.nbytes), 0)
    call("get_bytes_written", ctypes.byref(written))
    stream = out.raw[: written.value]
    stem.with_suffix(".jls").write_bytes(stream)
    write_pgm(stem.with_suffix(".pgm"), imagecodecs.jpegls_decode(stream).reshape(pixels.shape), bits)


def segment(marker: int, content: bytes) -> bytes:
    return struct.pack(">HH", marker, len(content) + 2) + content


def numbered_segments(marker: int, contents: list[bytes]) -> bytes:
    return b"".join(segment(marker, bytes([k]) + content) for k, content in enumerate(contents))


def packed_headers(stem: Path, side: int, in_main_header: bool) -> None:
    """Moves the packet headers, which SOP and EPH markers enclose, into PPM or PPT segments (T.800, A.7.4)."""
    sot, sop, eph, sod, eoc = (bytes([0xFF, code]) for code in (0x90, 0x91, 0x92, 0x93, 0xD9))
    source, stream, bits = stem.with_suffix(".pgm"), stem.with_suffix(".j2k"), pick(8, 16)
    write_pgm(source, picture(side, bits), bits)
    flags = ["-n", "2", "-t", f"{pick(17, side)},{pick(17, side)}", "-r", RATES[0], "-SOP", "-EPH"]
    if not openjpeg("opj_compress", source, stream, *flags):
        return packed_headers(stem, side, in_main_header)
    plain = stream.read_bytes()
    start = plain.index(sot + b"\0\x0a")
    main, rest = plain[:start], plain[start:]
    parts, all_headers = b"", []
    while rest != eoc:
        (length,) = struct.unpack_from(">I", rest, 6)
        headers, bodies = b"", b""
        for packet in rest[14:length].split(sop + b"\0\4")[1:]:
            header, body = packet[2:].split(eph, 1)
            headers += header + eph
            bodies += sop + b"\0\4" + packet[:2] + body
        all_headers.append(struct.pack(">I", len(headers)) + headers)
        half = len(headers) // 2
        own = b"" if in_main_header else numbered_segments(0xFF61, [headers[:half], headers[half:]])
        parts += rest[:6] + struct.pack(">I", 14 + len(own) + len(bodies)) + rest[10:12] + own + sod + bodies
        rest = rest[length:]
    if in_main_header:  # the first part's headers run on into a second segment
        joined = b"".join(all_headers)
        main += numbered_segments(0xFF60, [joined[:6], joined[6:]])
    stream.write_bytes(main + parts + eoc)
    if not np.array_equal(imagecodecs.jpeg2k_decode(stream.read_bytes()), imagecodecs.jpeg2k_decode(plain)):
        raise RuntimeError(f"OpenJPEG reads {stream} as other pixels")
    return None


def restarts(stem: Path, side: int) -> None:
    """Codes bands of rows as separate images, and joins their scans with restart markers (T.87, C.2.5)."""
    bits, rows = [8, 16][pick(0, 1)], pick(1, 3)
    pixels = np.tile(picture(side, bits), (3, 1)).astype("u1" if bits == 8 else "u2")
    sos, scan_header = b"\xff\xda\0\x08", 10
    whole = imagecodecs.jpegls_encode(pixels)
    start = whole.index(sos)
    stream = whole[:start] + segment(0xFFDD, struct.pack(">H", rows)) + whole[start : start + scan_header]
    for number, top in enumerate(range(0, len(pixels), rows)):
        band = imagecodecs.jpegls_encode(pixels[top : top + rows])
        marker = 0xD0 + number % 8 if top + rows < len(pixels) else 0xD9
        stream += band[band.index(sos) + scan_header : -2] + bytes([0xFF, marker])
    if not np.array_equal(imagecodecs.jpegls_decode(stream).reshape(pixels.shape), pixels):
        raise RuntimeError(f"CharLS reads {stem} as other pixels")
    stem.with_suffix(".jls").write_bytes(stream)
    write_pgm(stem.with_suffix(".pgm"), pixels, bits)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(exist_ok=True)
    count, longest = int(sys.argv[2]), int(sys.argv[3])
    for number in range(count):
        (jpegls if number % 3 == 2 else jpeg2000)(folder / f"{number:02}", longest)
    for number in range(count // 12):
        packed_headers(folder / f"ppm-{number}", longest, in_main_header=True)
        packed_headers(folder / f"ppt-{number}", longest, in_main_header=False)
        restarts(folder / f"restarts-{number}", longest)
