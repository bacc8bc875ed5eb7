"""`rundiff import`, including the flush to disk, against TensorBoard's fast loader without downsampling."""

import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import tensorboard_data_server
from measure import Cost, Row, measure_alternately, run_timed

TAG_COUNT = 10
# Name, run count, step count, and the minimum speedup.
CASES = [
    ("10 runs of 1 million events", 10, 100_000, 8.0),
    ("1 run of 10 million events", 1, 1_000_000, 8.0),
    ("1,000 runs of 5,000 events", 1000, 500, 1.5),
]


def time_rustboard(logs: Path) -> Cost:
    command = [tensorboard_data_server.server_binary(), "--logdir", str(logs), "--host", "127.0.0.1", "--port", "0"]
    command += ["--reload", "once", "-v", "--samples-per-plugin", "scalars=all", "--checksum"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as server:
        assert server.stderr
        if not any("Finished load cycle" in line for line in server.stderr):
            raise RuntimeError("RustBoard ended before it had loaded the logs")
        seconds = time.perf_counter() - start
        peak_line = next(
            line for line in Path(f"/proc/{server.pid}/status").read_text().splitlines() if "VmHWM" in line
        )
        server.kill()
    return Cost(seconds, int(peak_line.split()[1]) / 1024)


def time_import(program: Path, logs: Path, workspace: Path, event_count: int) -> Cost:
    shutil.rmtree(workspace, ignore_errors=True)
    os.sync()
    cost = run_timed([program, "--workspace", workspace, "import", logs])
    runs = json.loads(subprocess.check_output([program, "--workspace", workspace, "list", "--json"]))
    if (stored_count := sum(metric["count"] for run in runs for metric in run["metrics"])) != event_count:
        raise RuntimeError(f"{stored_count} of {event_count} points were stored")
    return cost


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    logs = directory / "logs"
    for name, run_count, step_count, target in CASES:
        subprocess.run(
            [bin_directory.parent / "bench/bench-write-events", logs, *map(str, (run_count, TAG_COUNT, step_count))],
            check=True,
        )
        run_import = partial(
            time_import, bin_directory / "rundiff", logs, directory / "workspace", run_count * TAG_COUNT * step_count
        )
        rundiff_cost, peer_cost = measure_alternately(run_import, partial(time_rustboard, logs))
        yield Row(f"import {name}", "RustBoard", "s", rundiff_cost.seconds, peer_cost.seconds, target)
        yield Row(f"import {name}: memory", "RustBoard", "MB", rundiff_cost.megabytes, peer_cost.megabytes, 3.0)
        shutil.rmtree(logs)
