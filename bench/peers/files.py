"""Reads marks and images with pandas, Pillow, pydicom and libjpeg-turbo, and resamples an FROC curve with numpy."""

import subprocess
import sys
from pathlib import Path

import numpy as np
from harness import main, measure
from numpy.typing import NDArray

WIDTH, HEIGHT = 1914, 2294
TOOLS = Path(sys.executable).parent


def headers(n: int) -> None:
    import pandas as pd
    from PIL import Image

    def job() -> object:
        paths = sorted(Path("study/images").iterdir())[:n]
        return pd.read_csv("study/truth.csv"), [Image.open(path).size for path in paths]

    measure("Pillow and pandas", job, warm=True)


def marks(n: int) -> None:
    import pandas as pd

    measure("pandas", lambda: pd.read_csv("marks.csv", nrows=n).sort_values(["image", "score"]))


def write(path: str) -> None:
    """Writes a noisy 12-bit half ellipse on a black ground."""
    from PIL import Image
    from pydicom import Dataset, FileMetaDataset, encaps, uid

    y, x = np.mgrid[:HEIGHT, :WIDTH]
    depth = np.sqrt(np.maximum(0, 1 - (x / WIDTH / 0.9) ** 2 - (2 * y / HEIGHT - 1) ** 2))
    pixels = (
        depth * (3000 + 200 * np.sin(x / 31) * np.cos(y / 47) + np.random.default_rng(1).normal(0, 20, x.shape))
    ).astype("u2")
    if path.endswith((".j2k", ".jls")):
        import imagecodecs

        wavelets = path.endswith(".j2k")
        stream = imagecodecs.jpeg2k_encode(pixels, codecformat="j2k") if wavelets else imagecodecs.jpegls_encode(pixels)
        Path(path).write_bytes(stream)
        return
    if not path.endswith(".dcm"):
        picture = Image.fromarray((pixels >> 4).astype("u1") if path.endswith((".jpg", ".pgm")) else pixels)
        picture.save(path, quality=95) if path.endswith(".jpg") else picture.save(
            path, compression="tiff_lzw" if "lzw" in path else None
        )
        return
    d = Dataset()
    d.file_meta = FileMetaDataset()
    d.SOPClassUID = uid.DigitalMammographyXRayImageStorageForPresentation
    d.set_pixel_data(pixels, "MONOCHROME2", 12)
    if "rle" in path:
        d.compress(uid.RLELossless)
    if "lossless" in path:
        pgm = f"P5 {WIDTH} {HEIGHT} 4095\n".encode() + pixels.astype(">u2").tobytes()
        d.PixelData = encaps.encapsulate([_run("cjpeg", pgm, "-precision", "12", "-lossless", "1")])
        d.file_meta.TransferSyntaxUID = uid.JPEGLosslessSV1
    d.save_as(path, enforce_file_format=True)


def _run(tool: str, given: bytes, *flags: str) -> bytes:
    return subprocess.run([TOOLS / tool, *flags], input=given, capture_output=True, check=True).stdout


def image(path: str) -> None:
    import pydicom
    from PIL import Image

    def by_djpeg() -> NDArray[np.uint16]:
        frame = next(pydicom.encaps.generate_frames(pydicom.dcmread(path).PixelData, number_of_frames=1))
        return np.frombuffer(_run("djpeg", frame)[-2 * WIDTH * HEIGHT :], ">u2")

    peer, read = "Pillow", lambda: np.asarray(Image.open(path))
    if path.endswith(".dcm"):
        peer, read = (
            ("djpeg", by_djpeg) if "lossless" in path else ("pydicom", lambda: pydicom.dcmread(path).pixel_array)
        )
    if path.endswith(".j2k"):
        import imagecodecs

        peer, read = "OpenJPEG", lambda: imagecodecs.jpeg2k_decode(Path(path).read_bytes(), numthreads=1)
    if path.endswith(".jls"):
        import imagecodecs

        peer, read = "CharLS", lambda: imagecodecs.jpegls_decode(Path(path).read_bytes())
    measure(peer, lambda: read().astype(np.float32), lambda pixels: {"mean": pixels.mean(dtype=float)}, warm=True)


def froc() -> None:
    """A baseline written for this comparison, which sorts once and weights the patients."""
    import pandas as pd

    def job() -> tuple[float, float]:
        truth = pd.read_csv("truth.csv")
        marks = pd.read_csv("marks.csv").merge(truth[["case", "patient"]]).sort_values("rating", ascending=False)
        hit, patient = marks.lesion.to_numpy(), marks.patient.to_numpy()
        lesions = truth.groupby("patient").lesion.sum().to_numpy()
        strata, random = [np.flatnonzero(lesions == 0), np.flatnonzero(lesions)], np.random.default_rng(0)

        def sensitivity(times: NDArray[np.int64]) -> float:
            weights = times[patient]
            end = np.searchsorted(np.cumsum(weights * (1 - hit)), len(truth), "right")
            return weights[:end] @ hit[:end] / (times @ lesions)

        draws = (np.concatenate([s[random.integers(len(s), size=len(s))] for s in strata]) for _ in range(2000))
        return sensitivity(np.ones_like(lesions)), np.std(
            [sensitivity(np.bincount(d, minlength=len(lesions))) for d in draws]
        )

    measure("numpy", job, lambda result: {"sensitivity": result[0], "se": result[1]})


if __name__ == "__main__":
    main(headers, marks, write, image, froc)
