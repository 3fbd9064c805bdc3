"""Writes this folder's images with pydicom, Pillow, tifffile, imagecodecs and libjpeg-turbo's cjpeg.

Each holds the top bits of one pattern, which the tests compute for themselves.
"""

import subprocess
from pathlib import Path

import imagecodecs
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image
from pydicom import Dataset, FileMetaDataset, dcmwrite, uid
from pydicom.encaps import encapsulate

WIDTH, HEIGHT = 21, 13
HERE = Path(__file__).parent


def pattern(bits: int) -> NDArray[np.int64]:
    """Noise, a ramp, a flat stretch, and steps of half the range."""
    y, x = np.mgrid[:HEIGHT, :WIDTH]
    rows = np.select(
        [y < 4, y < 8, y < 10], [(x * x * 7919 + y * 104729) % 65536, x * 300 + y * 900, 65535], x % 2 * 32768
    )
    return rows >> (16 - bits)


def stored(bits: int) -> NDArray[np.unsignedinteger]:
    return pattern(bits).astype(np.uint8 if bits <= 8 else np.uint16)


def cjpeg(bits: int, *flags: str) -> bytes:
    pgm = f"P5 {WIDTH} {HEIGHT} {2**bits - 1}\n".encode() + pattern(bits).astype("u1" if bits <= 8 else ">u2").tobytes()
    return subprocess.run(["cjpeg", "-precision", str(bits), *flags], input=pgm, capture_output=True, check=True).stdout


def dicom(
    name: str, syntax: uid.UID, pixels: NDArray[np.integer], bits: int, jpeg: bytes = b"", **elements: object
) -> None:
    d = Dataset()
    d.file_meta = FileMetaDataset()
    d.SOPClassUID, d.SOPInstanceUID = uid.DigitalMammographyXRayImageStorageForPresentation, "1.2.3.4"
    d.PatientName, d.PatientID = "SECRETNAME^SECRETNAME", "SECRETID"
    d.Rows, d.Columns, d.SamplesPerPixel, d.PhotometricInterpretation = HEIGHT, WIDTH, 1, "MONOCHROME2"
    d.BitsAllocated, d.BitsStored, d.HighBit = 8 * pixels.itemsize, bits, bits - 1
    d.PixelRepresentation = int(pixels.dtype.kind == "i")
    icon = Dataset()  # whose size and pixels must not be taken for the image's
    icon.Rows, icon.Columns, icon.PixelSpacing = 2, 2, [9, 9]
    icon.add_new("PixelData", "OB", b"abcd")
    icon.is_undefined_length_sequence_item = True
    d.IconImageSequence = [icon]
    d["IconImageSequence"].is_undefined_length = True
    d.update(elements)
    d.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian if syntax == uid.RLELossless else syntax
    d.PixelData = encapsulate([jpeg], fragments_per_frame=3) if jpeg else pixels.tobytes()
    if syntax == uid.RLELossless:
        d.compress(syntax, generate_instance_uid=False)
    dcmwrite(HERE / f"{name}.dcm", d, enforce_file_format=True)


def write_dicom() -> None:
    view = Dataset()
    view.CodeValue = "R-10226"
    signed = (pattern(12) - 2048).astype(np.int16)
    explicit = uid.ExplicitVRLittleEndian
    dicom(
        "explicit-16",
        explicit,
        stored(16),
        16,
        PixelSpacing=[0.07, 0.07],
        ImagerPixelSpacing=[0.1, 0.1],
        ImageLaterality="L",
        ViewCodeSequence=[view],
    )
    dicom(
        "implicit-12",
        uid.ImplicitVRLittleEndian,
        stored(12) | 0x8000,
        12,
        ImagerPixelSpacing=[0.1, 0.1],
        Laterality="R",
        ViewCodeSequence=[view],
    )
    dicom("big-16", uid.ExplicitVRBigEndian, stored(16).astype(">u2"), 16, ViewPosition="CC", PatientID="SECRETID2")
    dicom("deflated-8", uid.DeflatedExplicitVRLittleEndian, stored(8), 8)
    dicom("high-12", explicit, stored(12) << 4, 12, HighBit=15)
    dicom("rle-8", uid.RLELossless, stored(8), 8)
    dicom("rle-16", uid.RLELossless, stored(16), 16)
    dicom("lossless-12", uid.JPEGLosslessSV1, stored(12), 12, cjpeg(12, "-lossless", "1"))
    dicom(
        "inverted-12",
        explicit,
        4095 - stored(12),
        12,
        PhotometricInterpretation="MONOCHROME1",
        PresentationLUTShape="INVERSE",
    )
    dicom("signed-12", explicit, signed, 12, RescaleIntercept=2048, RescaleSlope=1)
    dicom("signed-rle-12", uid.RLELossless, signed, 12, RescaleIntercept=2048, RescaleSlope=1)
    dicom("signed-lossless-16", uid.JPEGLossless, stored(16).astype(np.int16), 16, cjpeg(16, "-lossless", "6"))
    dicom(
        "rescaled",
        explicit,
        signed,
        12,
        RescaleIntercept=-10,
        RescaleSlope=0.5,
        PhotometricInterpretation="MONOCHROME1",
    )
    dicom("baseline", uid.JPEGBaseline8Bit, stored(8), 8, cjpeg(8, "-quality", "100"))
    dicom("ls-16", uid.JPEGLSLossless, stored(16), 16, bytes(imagecodecs.jpegls_encode(stored(16))))
    wavelets = imagecodecs.jpeg2k_encode(signed, bitspersample=12, codecformat="j2k", reversible=True)
    dicom("signed-2000-12", uid.JPEG2000Lossless, signed, 12, bytes(wavelets), RescaleIntercept=2048, RescaleSlope=1)
    dicom("refused-2000", uid.HTJ2KLossless, stored(8), 8, b"\xff\x4f\xff\x51 unread ")
    dicom("refused-frames", explicit, np.stack([stored(8)] * 2), 8, NumberOfFrames=2)
    dicom("refused-huge", explicit, stored(16), 16, Rows=65535, Columns=65535)
    dicom("oblong-8", explicit, stored(8), 8, PixelSpacing=[0.1, 0.2])
    dicom("refused-colour", explicit, stored(8), 8, PhotometricInterpretation="PALETTE COLOR")


def write_others() -> None:
    for predictor in range(1, 8):
        (HERE / f"predictor{predictor}-16.jpg").write_bytes(cjpeg(16, "-lossless", str(predictor)))
    (HERE / "restarts-8.jpg").write_bytes(cjpeg(8, "-lossless", "4", "-restart", "1"))
    (HERE / "restarts-12.jpg").write_bytes(cjpeg(12, "-lossless", "7", "-restart", "3"))
    (HERE / "shifted.jpg").write_bytes(cjpeg(12, "-lossless", "5,2"))
    (HERE / "refused-extended.jpg").write_bytes(cjpeg(12))
    grey = Image.fromarray(stored(8))
    grey.convert("RGB").save(HERE / "progressive.jpg", quality=100, progressive=True)
    for mode in "L", "LA", "RGB", "RGBA", "P":
        grey.convert(mode).save(HERE / f"{mode.lower()}-8.png")
    Image.fromarray(stored(16)).save(HERE / "grey-16.png")
    Image.fromarray(stored(16)).save(HERE / "lzw-16.tif", compression="tiff_lzw")
    grey.save(HERE / "packbits-8.tif", compression="packbits")
    tifffile.imwrite(HERE / "big-16.tif", stored(16), byteorder=">", rowsperstrip=5)
    tifffile.imwrite(HERE / "tiled-16.tif", stored(16), tile=(16, 16), compression="zlib", predictor=True)
    tifffile.imwrite(HERE / "white-16.tif", 65535 - stored(16), photometric="miniswhite")
    tifffile.imwrite(HERE / "zip-16.tif", stored(16), byteorder=">", compression="zlib", predictor=2, rowsperstrip=4)
    tifffile.imwrite(HERE / "white-8.tif", 255 - stored(8), photometric="miniswhite", compression="zlib", predictor=2)
    grey.save(HERE / "lzw-8.tif", compression="tiff_lzw", tiffinfo={278: 3, 317: 2})
    for photometric in 0, 1:
        bilevel = Image.fromarray(pattern(1) > 0)
        bilevel.save(HERE / f"fax{photometric}.tif", compression="group4", tiffinfo={262: photometric})
    grey.save(HERE / "refused-reversed.tif", tiffinfo={266: 2})
    tifffile.imwrite(HERE / "refused-planar.tif", np.stack([stored(8)] * 3), photometric="rgb", planarconfig="separate")
    tifffile.imwrite(HERE / "refused-pages.tif", np.stack([stored(8)] * 2), photometric="minisblack")
    tifffile.imwrite(HERE / "refused-signed.tif", stored(16).astype(np.int16))


if __name__ == "__main__":
    write_dicom()
    write_others()
