"""Writes expected.json: the features of the test's region by scikit-image, scipy and numpy."""

import json
from pathlib import Path

import numpy as np
from scipy import spatial, stats
from skimage import feature, measure

MM, BINS = 0.5, 16
y, x = np.mgrid[:30, :40]
grey = (x * x * 7 + y * 13 + x * y * 5) % 101 + 3 * x
region = ((x - 19) ** 2 + 2 * (y - 14) ** 2 + (x - 19) * (y - 14) < 220) & ~((x > 22) & (abs(y - 12) < 2))
levels = grey[region].astype(float)

(contour,) = measure.find_contours(region.astype(float), 0.5)
(props,) = measure.regionprops(region.astype(int), spacing=MM)
area = abs(np.sum(contour[:-1, 0] * contour[1:, 1] - contour[1:, 0] * contour[:-1, 1])) / 2 * MM**2
perimeter = np.linalg.norm(np.diff(contour, axis=0), axis=1).sum() * MM
p10, p25, p75, p90 = np.percentile(levels, [10, 25, 75, 90])
middle = levels[(levels >= p10) & (levels <= p90)]
binned = np.minimum(BINS * (grey - levels.min()) // np.ptp(levels), BINS - 1).astype(int)
shares = np.bincount(binned[region]) / region.sum()
expected = {
    "shape_pixel_area": props.area,
    "shape_mesh_area": area,
    "shape_perimeter": perimeter,
    "shape_perimeter_to_area": perimeter / area,
    "shape_sphericity": 2 * np.sqrt(np.pi * area) / perimeter,
    "shape_maximum_diameter": spatial.distance.pdist(contour).max() * MM,
    "shape_major_axis": props.axis_major_length,
    "shape_minor_axis": props.axis_minor_length,
    "shape_elongation": props.axis_minor_length / props.axis_major_length,
    "shape_extent": area / props.area_bbox,
    "shape_solidity": area / spatial.ConvexHull(contour * MM).volume,
    "intensity_mean": levels.mean(),
    "intensity_variance": levels.var(),
    "intensity_skewness": stats.skew(levels),
    "intensity_excess_kurtosis": stats.kurtosis(levels),
    "intensity_median": np.median(levels),
    "intensity_minimum": levels.min(),
    "intensity_p10": p10,
    "intensity_p90": p90,
    "intensity_maximum": levels.max(),
    "intensity_interquartile_range": stats.iqr(levels),
    "intensity_range": np.ptp(levels),
    "intensity_mean_deviation": abs(levels - levels.mean()).mean(),
    "intensity_robust_mean_deviation": abs(middle - middle.mean()).mean(),
    "intensity_median_deviation": abs(levels - np.median(levels)).mean(),
    "intensity_coefficient_of_variation": stats.variation(levels),
    "intensity_quartile_dispersion": (p75 - p25) / (p75 + p25),
    "intensity_energy": (levels**2).sum(),
    "intensity_root_mean_square": np.sqrt((levels**2).mean()),
    "intensity_entropy": stats.entropy(shares, base=2),
    "intensity_uniformity": (shares**2).sum(),
}

# Pixels outside the region get a level of their own, which is then dropped.
counts = feature.graycomatrix(np.where(region, binned, BINS), [1], np.arange(4) * np.pi / 4, BINS + 1, symmetric=True)
counts = counts[:BINS, :BINS]
for ours, theirs in {
    "joint_variance": "variance",
    "difference_average": "dissimilarity",
    "angular_second_moment": "ASM",
    "contrast": "contrast",
    "inverse_difference_moment": "homogeneity",
    "correlation": "correlation",
}.items():
    expected["glcm_" + ours] = feature.graycoprops(counts, theirs).mean()
i, j = np.mgrid[1 : BINS + 1, 1 : BINS + 1]
for direction in range(4):
    p = counts[:, :, 0, direction] / counts[:, :, 0, direction].sum()
    mean, gap, independent = (p * i).sum(), abs(i - j), np.outer(p.sum(0), p.sum(1))
    joint, hxy2 = stats.entropy(p.ravel(), base=2), stats.entropy(independent.ravel(), base=2)
    hxy1 = -(p[p > 0] * np.log2(independent[p > 0])).sum()
    for name, value in {
        "joint_maximum": p.max(),
        "joint_average": mean,
        "joint_entropy": joint,
        "difference_variance": (p * (gap - (p * gap).sum()) ** 2).sum(),
        "difference_entropy": stats.entropy(np.bincount(gap.ravel(), p.ravel()), base=2),
        "sum_entropy": stats.entropy(np.bincount((i + j).ravel(), p.ravel()), base=2),
        "inverse_difference": (p / (1 + gap)).sum(),
        "inverse_difference_normalised": (p / (1 + gap / BINS)).sum(),
        "inverse_difference_moment_normalised": (p / (1 + gap**2 / BINS**2)).sum(),
        "inverse_variance": (p[gap > 0] / gap[gap > 0] ** 2).sum(),
        "autocorrelation": (p * i * j).sum(),
        "cluster_tendency": (p * (i + j - 2 * mean) ** 2).sum(),
        "cluster_shade": (p * (i + j - 2 * mean) ** 3).sum(),
        "cluster_prominence": (p * (i + j - 2 * mean) ** 4).sum(),
        "information_correlation_1": (joint - hxy1) / stats.entropy(p.sum(0), base=2),
        "information_correlation_2": np.sqrt(1 - np.exp(-2 * (hxy2 - joint))),
    }.items():
        expected["glcm_" + name] = expected.get("glcm_" + name, 0) + value / 4
Path(__file__).with_suffix(".json").write_text(json.dumps({k: float(v) for k, v in expected.items()}, indent=0) + "\n")
