"""The real window in software rendering at 1400x800, against plain QLineSeries and fixed limits; and `rundiff plot`."""

import shutil
import statistics
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import Cost, Row, run_timed

GESTURES = ("pan", "zoom", "hover")
FRAME_MS = 16.0
# The maximum input latency that is perceived as immediate.
STALL_MS = 100.0


@dataclass(frozen=True)
class WindowBenchmark:
    """bench-window on a workspace of noisy runs."""

    bin_directory: Path
    workspace: Path

    @property
    def env(self) -> dict[str, str]:
        return {"QT_QPA_PLATFORM": "offscreen", "RUNDIFF_WORKER": str(self.bin_directory / "rundiff-worker")}

    def make_command(self, *arguments: object) -> list[str]:
        return [
            str(argument) for argument in (self.bin_directory.parent / "bench/bench-window", self.workspace, *arguments)
        ]

    def run_scenario(self, *arguments: object) -> dict[str, float]:
        settings = [f"{name}={value}" for name, value in self.env.items()]
        result = subprocess.run(
            ["env", *settings, *self.make_command(*arguments)], capture_output=True, text=True, check=False
        )
        if result.returncode:
            raise RuntimeError(f"bench-window {arguments} exited with {result.returncode}:\n{result.stderr}")
        return {name: float(value) for name, value in map(str.split, result.stdout.splitlines())}

    def fill_workspace(self, run_count: int, metric_count: int, point_count: int) -> None:
        shutil.rmtree(self.workspace, ignore_errors=True)
        self.run_scenario("fill", run_count, metric_count, point_count)

    def measure_median_cost(self, command: list[str], repeat_count: int) -> Cost:
        costs = [run_timed(command, self.env) for _ in range(repeat_count)]
        return Cost(
            statistics.median(cost.seconds for cost in costs), statistics.median(cost.megabytes for cost in costs)
        )


def measure_frame_times(window: WindowBenchmark) -> Iterator[Row]:
    window.fill_workspace(20, 1, 100_000)
    tenth_times = window.run_scenario("frames", 0)
    window.fill_workspace(20, 1, 1_000_000)
    full_times = window.run_scenario("frames", 0, "peer")
    smoothed_times = window.run_scenario("frames", 0.9)
    window.fill_workspace(20, 4, 100_000)
    grid_times = window.run_scenario("frames", 0)
    for gesture in GESTURES:
        case = f"{gesture}, 20 runs of 1 million points, 95th percentile"
        yield Row(case, "limit", "ms", full_times[gesture], FRAME_MS, 1)
        yield Row(case, "QLineSeries, 2 points a pixel", "ms", full_times[gesture], full_times[f"peer_{gesture}"], 2)
        yield Row(case, "a tenth of the points", "ms", full_times[gesture], tenth_times[gesture], 0.5)
        yield Row(f"{case}, smoothed", "limit", "ms", smoothed_times[gesture], FRAME_MS, 1)
        yield Row(f"{gesture}, 4 charts of 20 runs of 100,000 points", "limit", "ms", grid_times[gesture], FRAME_MS, 1)


def measure_heat_maps(window: WindowBenchmark) -> Iterator[Row]:
    for module_count, step_count in ((1000, 1000), (100, 1_000_000)):
        shutil.rmtree(window.workspace, ignore_errors=True)
        window.run_scenario("traces", module_count, step_count)
        timings = window.run_scenario("heatmap")
        case = f"heat map of {module_count:,} modules by {step_count:,} steps"
        yield Row(f"build in the background, {case}", "limit", "s", timings["build"] / 1000, 2, 1)
        for gesture in GESTURES:
            yield Row(f"{gesture}, {case}", "limit", "ms", timings[gesture], FRAME_MS, 1)


def measure_startup(window: WindowBenchmark) -> Iterator[Row]:
    window.fill_workspace(6, 10, 2000)
    small_cost = window.measure_median_cost(window.make_command("listed"), 3)
    window.fill_workspace(1000, 10, 2000)
    yield Row(
        "first charts, 1,000 runs",
        "limit",
        "s",
        window.measure_median_cost(window.make_command("start"), 5).seconds,
        1,
        1,
    )
    large_cost = window.measure_median_cost(window.make_command("listed"), 3)
    yield Row(
        "memory, 6 of 1,000 runs shown (480 MB)", "those 6 alone", "MB", large_cost.megabytes, small_cost.megabytes, 0.8
    )


def measure_stalls(window: WindowBenchmark, logs: Path) -> Iterator[Row]:
    def measure_stall(case: str, *arguments: object) -> Row:
        return Row(f"longest stall, {case}", "limit", "ms", window.run_scenario(*arguments)["stall"], STALL_MS, 1)

    window.fill_workspace(4, 500, 1000)
    yield measure_stall("paging through 500 metrics", "scroll")
    window.fill_workspace(2, 2, 1000)
    yield measure_stall("8 live runs", "live", 8)
    subprocess.run([window.bin_directory.parent / "bench/bench-write-events", logs, "10", "10", "100000"], check=True)
    yield measure_stall("importing 10 million events", "import", logs)


def measure_plots(window: WindowBenchmark, directory: Path) -> Iterator[Row]:
    window.fill_workspace(8, 15, 80_000)
    command = [str(window.bin_directory / "rundiff"), "plot", "--workspace", str(window.workspace)]
    command += [f"run{index}" for index in range(8)]
    for suffix in ("png", "svg", "pdf"):
        cost = window.measure_median_cost([*command, "-o", str(directory / f"plot.{suffix}")], 3)
        yield Row(f"plot 8 runs, 15 metrics, 80,000 points as {suffix.upper()}", "limit", "s", cost.seconds, 3, 1)


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    window = WindowBenchmark(bin_directory, directory / "workspace")
    yield from measure_frame_times(window)
    yield from measure_heat_maps(window)
    yield from measure_startup(window)
    yield from measure_stalls(window, directory / "logs")
    yield from measure_plots(window, directory)
