"""Shared by the benchmarks: command timing, and the result row."""

import math
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


@dataclass(frozen=True)
class Row:
    """Rundiff's measurement and a peer's, where lower is better. `target` is the minimum passing ratio."""

    case: str
    peer: str
    unit: str
    rundiff_value: float
    peer_value: float
    target: float

    @property
    def ratio(self) -> float:
        return self.peer_value / self.rundiff_value if self.rundiff_value else math.inf


def run_timed(command: Sequence[str | Path], env: Mapping[str, str] | None = None, expected_status: int = 0) -> Cost:
    """Wall time and peak resident memory of a command, which must exit with `expected_status`."""
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log, env={**os.environ, **(env or {})})
        _, wait_status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(wait_status)
        if process.returncode != expected_status:
            log.seek(0)
            raise RuntimeError(f"{command} exited with {process.returncode}:\n{log.read().decode()}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def measure_alternately(
    measure_rundiff: Callable[[], Cost], measure_peer: Callable[[], Cost], repeat_count: int = 5
) -> tuple[Cost, Cost]:
    """The median cost of each side over alternating runs, so that background load affects both equally."""
    cost_pairs = [(measure_rundiff(), measure_peer()) for _ in range(repeat_count)]

    def compute_median(costs: list[Cost]) -> Cost:
        return Cost(
            statistics.median(cost.seconds for cost in costs), statistics.median(cost.megabytes for cost in costs)
        )

    return compute_median([pair[0] for pair in cost_pairs]), compute_median([pair[1] for pair in cost_pairs])
