"""The latency from appending a point to a log until the window has drawn it."""

from collections.abc import Iterator
from pathlib import Path

from bench_window import WindowBenchmark
from measure import Row


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    window = WindowBenchmark(bin_directory, directory / "workspace")
    for row_count in (1000, 1_000_000):
        window.fill_workspace(1, 1, 100)
        results = window.run_scenario("follow", row_count)
        yield Row(f"first point appended to {row_count:,}", "limit", "ms", results["first"], 1000, 1)
        yield Row(f"slowest of the next ten, after {row_count:,}", "limit", "ms", results["later"], 1000, 1)
