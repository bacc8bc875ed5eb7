"""Benchmarks Rundiff against its peers and prints one Markdown table. Exits with 1 if a target is missed.

Each bench_NAME.py in this directory defines `run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]`.
"""

import argparse
import importlib
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from measure import Row


def print_benchmark(bin_directory: Path, name: str) -> bool:
    """Prints one benchmark's rows, and returns whether all met their targets."""
    targets_met = True
    # In the build directory, because /tmp may be a tmpfs, which would hide the cost of disk writes.
    with tempfile.TemporaryDirectory(dir=bin_directory.parent, prefix="bench-") as directory:
        row: Row
        for row in importlib.import_module(f"bench_{name}").run_benchmark(bin_directory, Path(directory)):
            targets_met &= row.ratio >= row.target
            print(
                f"| {row.case} | {row.rundiff_value:.4g} {row.unit} | {row.peer} | {row.peer_value:.4g} {row.unit} "
                f"| {row.ratio:.2f} | {row.target:g}{' MISSED' if row.ratio < row.target else ''} |",
                flush=True,
            )
    return targets_met


def main() -> int:
    benchmark_names = sorted(file.stem.removeprefix("bench_") for file in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=Path, required=True)
    parser.add_argument("names", nargs="*", choices=benchmark_names)
    arguments = parser.parse_args()

    print("| case | Rundiff | peer | peer's figure | ratio | target |\n| --- | --- | --- | --- | --- | --- |")
    sys.stdout.flush()
    # One process per benchmark: a command's peak memory includes its parent's, and some benchmarks load PyTorch.
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        targets_met = list(pool.map(partial(print_benchmark, arguments.programs), arguments.names or benchmark_names))
    return int(not all(targets_met))


if __name__ == "__main__":
    sys.exit(main())
