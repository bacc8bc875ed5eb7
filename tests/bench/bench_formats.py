"""`rundiff import` of each format against its usual Python reader, and how its cost scales with the log size.

RUNDIFF_BENCH_FORMATS selects a subset of the formats: "csv,wandb".
"""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bench_import import time_import
from measure import Cost, Row, measure_alternately

SMALL_STEP_COUNT = 1000
# The format, its name, its usual reader, and the step count of a large log.
CASES = [
    ("csv", "CSV", "pandas", 1_000_000),
    ("gzip", "gzipped CSV", "pandas", 300_000),
    ("chart", "W&B chart", "pandas", 300_000),
    ("long", "long CSV", "pandas", 300_000),
    ("jsonl", "JSON Lines", "json", 300_000),
    ("trainer", "trainer_state.json", "json", 300_000),
    ("golden", "golden values", "json", 300_000),
    ("megatron", "Megatron log", "re", 300_000),
    ("text", "name=value log", "re", 300_000),
    ("timm", "timm log", "re", 300_000),
    ("baselines", "SB3 console tables", "re", 100_000),
    ("wandb", ".wandb", "wandb", 100_000),
    ("mlflow", "MLflow files", "mlflow", 100_000),
    ("sqlite", "MLflow SQLite", "mlflow", 30_000),
    ("mmengine", "MMEngine scalars.json", "json", 300_000),
    ("mmcv", "MMCV log.json", "json", 300_000),
    ("ray", "Ray result.json", "json", 300_000),
    ("sacred", "Sacred metrics.json", "json", 300_000),
    ("dvclive", "DVCLive", "pandas", 300_000),
    ("monitor", "SB3 monitor files", "pandas", 300_000),
    ("trackio", "Trackio SQLite", "sqlite3 and json", 300_000),
]
LOGFILES_COMMAND = [sys.executable, str(Path(__file__).parent / "peers/logfiles.py")]


def write_log(log_format: str, logs: Path, step_count: int) -> int:
    shutil.rmtree(logs, ignore_errors=True)
    return int(
        subprocess.check_output(
            [*LOGFILES_COMMAND, "write", log_format, logs, str(step_count)], stderr=subprocess.DEVNULL
        )
    )


def time_reference_reader(log_format: str, logs: Path, point_count: int) -> Cost:
    start = time.perf_counter()
    output = subprocess.check_output([*LOGFILES_COMMAND, "read", log_format, logs], stderr=subprocess.DEVNULL)
    if int(output) != point_count:
        raise RuntimeError(f"the reader of {log_format} found {int(output)} of {point_count} points")
    return Cost(time.perf_counter() - start, 0)


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    run_import = partial(time_import, bin_directory / "rundiff", workspace=directory / "workspace")
    logs, tenth_logs = directory / "logs", directory / "tenth"
    selected_formats = os.environ.get("RUNDIFF_BENCH_FORMATS")
    for log_format, name, peer, large_step_count in CASES:
        if selected_formats and log_format not in selected_formats.split(","):
            continue
        for step_count in (SMALL_STEP_COUNT, large_step_count):
            point_count = write_log(log_format, logs, step_count)
            rundiff_cost, peer_cost = measure_alternately(
                partial(run_import, logs, event_count=point_count),
                partial(time_reference_reader, log_format, logs, point_count),
                3,
            )
            yield Row(f"{name}, {point_count:,} points", peer, "s", rundiff_cost.seconds, peer_cost.seconds, 2)
        tenth_point_count = write_log(log_format, tenth_logs, large_step_count // 10)
        rundiff_cost, tenth_cost = measure_alternately(
            partial(run_import, logs, event_count=point_count),
            partial(run_import, tenth_logs, event_count=tenth_point_count),
            3,
        )
        yield Row(
            f"{name}, growth of time", "12 times a tenth's", "s", rundiff_cost.seconds, 12 * tenth_cost.seconds, 1
        )
        yield Row(
            f"{name}, growth of memory",
            "12 times a tenth's",
            "MB",
            rundiff_cost.megabytes,
            12 * tenth_cost.megabytes,
            1,
        )
