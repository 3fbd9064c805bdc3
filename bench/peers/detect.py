"""A numba baseline for the radial gradient index filter, since no packaged one is to be had."""

import csv
import heapq
from pathlib import Path

import numpy as np
from harness import main, measure
from numba import njit
from numpy.typing import NDArray
from scipy import ndimage
from skimage.io import imread

Raster = NDArray[np.float64]

# Images of 0.2 mm are halved, and seeded every 1.6 mm.
SHRINK, MM, SIGMA_MM, REACH_MM, LEAST_MM, STRIDE = 2, 0.4, 6.25, 16.0, 4.0, 4


@njit
def best_index(image: Raster, gy: Raster, gx: Raster, row: int, col: int, constraint: Raster, least: int) -> float:
    """Floods the constrained image from a seed, and returns the largest index of its contours."""
    side = len(constraint)
    reach = side // 2
    seen = np.zeros((side, side), np.bool_)
    seen[reach, reach] = True
    frontier = [(-image[row, col], reach, reach)]
    radial = total = best = 0.0
    area, level = 0, np.inf
    while frontier:
        value, i, j = heapq.heappop(frontier)
        if -value < level:
            level = -value
            if area >= least and total > 0:
                best = max(best, radial / total)
        if i == 0 or j == 0 or i == side - 1 or j == side - 1:
            break
        area += 1
        for sign, p, q in ((-1, i, j), (1, i - 1, j), (1, i + 1, j), (1, i, j - 1), (1, i, j + 1)):
            if (sign > 0 and seen[p, q]) or (p == reach and q == reach):
                continue
            y, x = row + p - reach, col + q - reach
            radial += sign * (gy[y, x] * (reach - p) + gx[y, x] * (reach - q)) / np.hypot(reach - p, reach - q)
            total += sign * np.hypot(gy[y, x], gx[y, x])
            if sign > 0:
                seen[p, q] = True
                heapq.heappush(frontier, (-image[y, x] * constraint[p, q], p, q))
    return best


def find_breast(pixels: Raster, shrink: int) -> tuple[Raster, NDArray[np.bool_]]:
    """Takes grey levels from 0 to 255. Returns the smoothed image and its largest bright part."""
    height, width = (n // shrink for n in pixels.shape)
    image = ndimage.gaussian_filter(pixels.reshape(height, shrink, width, shrink).mean((1, 3)), 2.0)
    labels, _ = ndimage.label(ndimage.binary_opening(image > 25, iterations=3))
    return image, ndimage.binary_erosion(labels == 1 + np.bincount(labels.ravel())[1:].argmax(), iterations=6)


def rgi_filter(pixels: Raster, shrink: int = SHRINK) -> Raster:
    image, breast = find_breast(pixels, shrink)
    reach = int(REACH_MM / MM)
    padded = np.pad(image, reach, "edge")
    gy, gx = ndimage.sobel(padded, 0), ndimage.sobel(padded, 1)
    offset = np.arange(-reach, reach + 1) * MM
    constraint = np.exp(-(offset[:, None] ** 2 + offset**2) / (2 * SIGMA_MM**2))
    least = int(np.pi * (LEAST_MM / MM) ** 2)
    seeds = breast[::STRIDE, ::STRIDE]
    index = np.zeros(seeds.shape)
    for i, j in np.argwhere(seeds):
        index[i, j] = best_index(padded, gy, gx, i * STRIDE + reach, j * STRIDE + reach, constraint, least)
    return index


def rgi() -> None:
    """Times the filter alone, without reading or compiling, on a 12-bit image with pixels of 0.2 mm."""
    pixels = imread(min(Path("study/images").glob("*.png"))) / 16
    rgi_filter(np.pad(np.full((64, 64), 99.0), 8))
    measure("numba RGI filter", lambda: rgi_filter(pixels))


def marks(folder: str, names: str, out: str) -> None:
    """Writes the filter's local maxima on the named images of mini-MIAS as a table."""
    with Path(out).open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["image", "x", "y", "score"])
        for name in names.split(","):
            index = rgi_filter(imread(Path(folder) / f"{name}.pgm").astype(float))
            for i, j in np.argwhere((index == ndimage.maximum_filter(index, 5)) & (index > 0)):
                table.writerow([name, j * SHRINK * STRIDE, i * SHRINK * STRIDE, index[i, j]])


if __name__ == "__main__":
    main(rgi, marks)
