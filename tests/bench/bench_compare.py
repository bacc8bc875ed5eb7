"""`rundiff compare --vs` on stored runs, against the same test in NumPy reading the same files."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import Row, measure_alternately, run_timed

METRIC_COUNT = 20
SEED_COUNT = 5
STEP_COUNT = 100_000


def prepare_commands(
    bin_directory: Path, directory: Path, step_count: int
) -> tuple[list[str | Path], list[str | Path]]:
    """Imports two healthy seed groups, and returns Rundiff's compare command and the peer's."""
    logs, workspace = directory / "logs", directory / f"workspace-{step_count}"
    writer = bin_directory.parent / "bench/bench-write-events"
    subprocess.run([writer, logs, *map(str, (2 * SEED_COUNT, METRIC_COUNT, step_count))], check=True)
    rundiff: list[str | Path] = [bin_directory / "rundiff", "--workspace", workspace]
    subprocess.run([*rundiff, "import", logs], check=True, capture_output=True)
    shutil.rmtree(logs)
    runs = json.loads(subprocess.check_output([*rundiff, "list", "--json"]))
    names = [run["name"] for run in runs]
    return (
        [*rundiff, "compare", "--json", *names[:SEED_COUNT], "--vs", *names[SEED_COUNT:]],
        [sys.executable, Path(__file__).parent / "peers/rotation_test.py", *(run["file"] for run in runs)],
    )


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    command, peer_command = prepare_commands(bin_directory, directory, STEP_COUNT)
    result = subprocess.run(command, capture_output=True, check=False)
    p_value = min(metric["seeds"]["p"] for metric in json.loads(result.stdout)["metrics"])
    # The two sample different rotations, so they agree only within the sampling error of 2,000 draws.
    if abs(p_value - (peer_p_value := float(subprocess.check_output(peer_command)))) > 0.06:
        raise RuntimeError(f"p is {p_value} by Rundiff and {peer_p_value} by the peer")
    time_compare = partial(run_timed, command, expected_status=result.returncode)
    rundiff_cost, peer_cost = measure_alternately(time_compare, partial(run_timed, peer_command))
    case = f"compare {SEED_COUNT} against {SEED_COUNT} runs of {STEP_COUNT:,} steps and {METRIC_COUNT} metrics"
    yield Row(case, "limit", "s", rundiff_cost.seconds, 1, 1)
    yield Row(case, "NumPy and h5py", "s", rundiff_cost.seconds, peer_cost.seconds, 2)

    short_command, _ = prepare_commands(bin_directory, directory, STEP_COUNT // 10)
    status = subprocess.run(short_command, capture_output=True, check=False).returncode
    rundiff_cost, tenth_cost = measure_alternately(
        time_compare, partial(run_timed, short_command, expected_status=status)
    )
    yield Row(case, "12 times a tenth of the steps", "s", rundiff_cost.seconds, 12 * tenth_cost.seconds, 1)
