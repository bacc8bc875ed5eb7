"""The overhead of a fully traced step, against other tensor instrumentation; and the cost of very long traces."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from measure import Row, run_timed
from overhead import measure_overheads

PEERS = {"hooks": "min, max, mean, norm hooks", "hashes": "DebugMode hashes"}


def measure_recording_overhead(rundiff: list[str | Path]) -> Iterator[Row]:
    for model, limit, step_count, round_count in ("lenet", 15, 15, 60), ("cnn", 3, 1, 60), ("transformer", 3, 1, 60):
        seconds, overhead_percents = measure_overheads(
            model, "cpu", {"record": [*rundiff, "record", "--"], **dict.fromkeys(PEERS, ())}, step_count, round_count
        )
        # Timing noise can make a small overhead zero or negative.
        case, recording_overhead = (
            f"recording {model}, {seconds * 1e3:.1f} ms a step",
            max(overhead_percents["record"], 0.1),
        )
        yield Row(case, "limit", "%", recording_overhead, limit, 1)
        for tool, peer in PEERS.items():
            yield Row(case, peer, "%", recording_overhead, overhead_percents[tool], 2)


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    rundiff: list[str | Path] = [bin_directory / "rundiff", "--workspace", directory / "workspace"]
    yield from measure_recording_overhead(rundiff)

    step_count = 1_000_000
    for name, first_faulty_step in ("a", step_count), ("b", step_count - 10):
        subprocess.run(
            [bin_directory.parent / "bench/bench-trace", directory / name, str(step_count), str(first_faulty_step)],
            check=True,
        )
        run_timed([*rundiff, "import", directory / name])
    size = next((directory / "workspace").glob("a.*.h5")).stat().st_size
    yield Row("run file of a million steps", "limit", "MB", size / 1e6, 1000, 1)
    seconds = min(run_timed([*rundiff, "compare", "a", "b"], expected_status=1).seconds for _ in range(3))
    yield Row("comparing two of them", "limit", "s", seconds, 2, 1)
