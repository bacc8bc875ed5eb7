"""Rundiff's test of two equal groups of seeds, in NumPy. Prints the minimum p-value of any metric.

usage: rotation_test.py RUN.h5...

The first half is the baseline. All log the same positive training losses at the same steps, with independent seeds.
"""

import json
import sys

import h5py
import numpy as np
from numpy.typing import NDArray

BIN_COUNT = 200
ROTATION_COUNT = 2000
# As in core/compare/seeds/seedthresholds.h.
POOLED_WEIGHT = 0.6
POOLED_RADIUS = 4
WIDTH_EXPONENT = 0.25

Array = NDArray[np.float64]


def read_binned_curves(files: list[str]) -> Array:
    """Logarithms of bin means: metric, run, bin."""
    rows = []
    for file in files:
        with h5py.File(file) as run:
            index = json.loads(run["info"][()])["series"]
            row = []
            for name in sorted(index):
                point_range = slice(index[name]["start"], index[name]["start"] + index[name]["count"])
                steps, values = run["step"][point_range], run["value"][point_range]
                if not (steps[1:] > steps[:-1]).all():
                    raise ValueError(f"the steps of {name} are not strictly increasing")
                edges = np.arange(BIN_COUNT + 1) * len(values) // BIN_COUNT
                row.append(np.add.reduceat(values, edges[:-1]) / np.diff(edges))
            rows.append(row)
    return np.asarray(np.log(rows).swapaxes(0, 1))


def compute_max_squared_t(features: Array, floors: Array, contrasts: Array) -> Array:
    """For each contrast, over consecutive windows of one width, whose residual variances are pooled."""
    values = features - features.mean(0)
    squared = (contrasts @ values) ** 2
    index = np.arange(len(floors))
    neighbors = np.abs(index[:, None] - index) <= POOLED_RADIUS
    pooling = (1 - POOLED_WEIGHT) * np.eye(len(floors)) + POOLED_WEIGHT * neighbors / neighbors.sum(0)
    variances = ((values**2).sum(0) - squared) @ (pooling / (len(values) - 2))
    return np.asarray((squared / (variances + floors)).max(1, initial=0))


def compute_statistics(table: Array, contrasts: Array) -> Array:
    """For each contrast, the largest weighted squared t over windows of every width and the changes between them."""
    bin_variances = np.pad(np.diff(table, 2).var(0, ddof=1) / 6, 1, mode="edge")
    sums, variance_sums = np.pad(table.cumsum(1), ((0, 0), (1, 0))), np.pad(bin_variances.cumsum(), (1, 0))
    maxima = []
    width = BIN_COUNT
    while width >= BIN_COUNT // 50:
        end = np.arange(BIN_COUNT, width - 1, -max(1, width // 2))
        begin = end - width
        start = np.maximum(0, begin - width)
        level = (sums[:, end] - sums[:, begin]) / width
        floor = (variance_sums[end] - variance_sums[start]) / ((end - start) * width)
        has_predecessor = begin > 0
        predecessor_widths = (begin - start)[has_predecessor]
        change = (
            level[:, has_predecessor]
            - (sums[:, begin[has_predecessor]] - sums[:, start[has_predecessor]]) / predecessor_widths
        )
        for features, floors in (level, floor), (change, floor[has_predecessor] * (1 + width / predecessor_widths)):
            maxima.append((width / BIN_COUNT) ** WIDTH_EXPONENT * compute_max_squared_t(features, floors, contrasts))
        width //= 2
    return np.asarray(np.max(maxima, 0))


def main() -> None:
    tables = read_binned_curves(sys.argv[1:])
    run_count = tables.shape[1]
    contrasts = np.random.default_rng(1).normal(size=(ROTATION_COUNT + 1, run_count))
    contrasts[0] = np.arange(run_count) >= run_count // 2
    contrasts -= contrasts.mean(1, keepdims=True)
    contrasts /= np.linalg.norm(contrasts, axis=1, keepdims=True)
    max_statistics = np.max([compute_statistics(table, contrasts) for table in tables], 0)
    print((max_statistics >= max_statistics[0]).mean())


if __name__ == "__main__":
    main()
