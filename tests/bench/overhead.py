"""Measures a tool's overhead per training step, by alternating between a process with it and one without."""

import contextlib
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

SCRIPT = Path(__file__).parent / "peers/instrumented_loop.py"


@contextlib.contextmanager
def _start_training_loop(prefix: Sequence[str | Path], *arguments: str) -> Iterator[Callable[[int], float]]:
    with tempfile.TemporaryDirectory() as directory:
        pipes = Path(directory, "requests"), Path(directory, "responses")
        for pipe in pipes:
            os.mkfifo(pipe)
        command = [*prefix, sys.executable, SCRIPT, *arguments, *pipes]
        with (
            subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL),
            open(pipes[0], "w", buffering=1) as requests,
            open(pipes[1]) as responses,
        ):

            def time_steps(step_count: int) -> float:
                print(step_count, file=requests)
                return float(responses.readline())

            yield time_steps


def measure_overheads(
    model: str, device: str, tools: Mapping[str, Sequence[str | Path]], step_count: int, round_count: int
) -> tuple[float, dict[str, float]]:
    """The seconds per uninstrumented step, and each tool's overhead in percent, as medians over the rounds.

    A tool is one that instrumented_loop.py implements, or else a prefix for its command.
    """
    with contextlib.ExitStack() as stack:
        baseline_loop = stack.enter_context(_start_training_loop([], model, device, "none"))
        loops = {
            tool: stack.enter_context(_start_training_loop(prefix, model, device, tool))
            for tool, prefix in tools.items()
        }
        for loop in baseline_loop, *loops.values():
            loop(max(step_count, 4))
        timings_by_tool = {
            tool: [(baseline_loop(step_count), loop(step_count)) for _ in range(round_count)]
            for tool, loop in loops.items()
        }
    seconds = statistics.median(
        baseline_seconds for timings in timings_by_tool.values() for baseline_seconds, _ in timings
    )
    return seconds, {
        tool: 100 * (statistics.median(b / a for a, b in timings) - 1) for tool, timings in timings_by_tool.items()
    }
