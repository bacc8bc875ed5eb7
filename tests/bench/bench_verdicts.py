"""Error rates of `rundiff compare` on the held-out tasks of the package `curves`. docs/verdicts.md has the method.

Run as a script, it prints all rates of either split: bench_verdicts.py build/bench/bench-verdicts development
"""

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from curves.training import PROBLEMS, SEED_COUNT, generate_tasks
from measure import Row
from numpy.typing import NDArray

# For each task.
HEALTHY_DRAW_COUNT = 40
DRAWS_PER_FAULT = 3
# Single pairs are fast to compare, and their false alarms are rare, so they are drawn this many times as often.
SINGLE_PAIR_DRAW_FACTOR = 3
# A fault is located if the reported step is in this range around its onset.
LOCATED_OFFSETS = range(-20, 61)

# The run count per side, and whether both sides use the same seeds.
DESIGNS = {
    "5 against 5": (5, False),
    "3 against 3": (3, False),
    "3 against 3, paired": (3, True),
    "1 against 1": (1, False),
}
# The design, the rate, and its limit in percent.
UPPER_LIMITS = [("3 against 3", "false alarms", 6), ("1 against 1", "false alarms", 3)]
LOWER_LIMITS = [
    ("3 against 3", "healthy cleared", 55),
    ("3 against 3", "faults found", 90),
    ("1 against 1", "faults found", 70),
]

# The outcome of each case, by design and rate.
Outcomes = dict[tuple[str, str], list[bool]]


@dataclass(frozen=True)
class Case:
    design: str
    a: NDArray[np.int64]
    b: NDArray[np.int64]
    # None if `b` is healthy.
    onset: int | None


def draw_cases(groups: NDArray[np.str_], onsets: dict[str, int]) -> Iterator[Case]:
    generator = np.random.default_rng(0)
    counterparts = np.flatnonzero(groups == "bfloat16")
    draws = ["healthy"] * HEALTHY_DRAW_COUNT + list(onsets) * DRAWS_PER_FAULT
    for design, (size, is_paired) in DESIGNS.items():
        for group in draws * (SINGLE_PAIR_DRAW_FACTOR if size == 1 else 1):
            b = generator.choice(np.flatnonzero(groups == group), size, replace=False)
            other_seeds = np.setdiff1d(np.arange(SEED_COUNT), b % SEED_COUNT)
            a = counterparts[b % SEED_COUNT] if is_paired else generator.choice(other_seeds, size, replace=False)
            yield Case(design, a, b, onsets.get(group))


def format_series(name: str, values: NDArray[np.float32], interval: int) -> str:
    points = (f"{(index + 1) * interval - 1} {value}" for index, value in enumerate(values.tolist()))
    return f"{name} {len(values)} {' '.join(points)}"


def run_cases(program: Path, file: Path) -> Iterator[tuple[Case, list[str]]]:
    """Each case of a task, with the fields that `program` prints for it."""
    with np.load(file) as task:
        cases = list(draw_cases(task["group"], json.loads(str(task["onsets"]))))
        lines = [str(len(task["group"]))]
        for train, validation in zip(task["train"], task["val"], strict=True):
            interval = len(train) // len(validation)
            lines += ["2", format_series("train_loss", train, 1), format_series("val_loss", validation, interval)]
    lines += [" ".join(map(str, [len(case.a), *case.a, len(case.b), *case.b])) for case in cases]
    output = subprocess.check_output([program], input="\n".join(lines), text=True)
    return zip(cases, map(str.split, output.splitlines()), strict=True)


def collect_outcomes(results: Iterable[tuple[Case, list[str]]]) -> Outcomes:
    outcomes: Outcomes = defaultdict(list)
    for case, (verdict, *steps) in results:
        if case.onset is None:
            rates = {"false alarms": verdict == "diverged", "healthy cleared": verdict == "cleared"}
        else:
            rates = {"faults found": verdict == "diverged", "faults cleared": verdict == "cleared"}
            rates["faults located"] = bool(steps) and int(steps[0]) - case.onset in LOCATED_OFFSETS
            if steps:
                rates["intervals that hold the onset"] = int(steps[1]) <= case.onset <= int(steps[2])
        for rate, outcome in rates.items():
            outcomes[case.design, rate].append(outcome)
    return outcomes


def score_split(program: Path, split: str) -> Outcomes:
    return collect_outcomes(result for file in generate_tasks(split) for result in run_cases(program, file))


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    outcomes = score_split(bin_directory.parent / "bench/bench-verdicts", "held-out")
    for design, rate, limit in UPPER_LIMITS:
        yield Row(f"{design}: {rate}", "limit", "%", 100 * float(np.mean(outcomes[design, rate])), limit, 1)
    for design, rate, limit in LOWER_LIMITS:
        complement = 100 - 100 * float(np.mean(outcomes[design, rate]))
        yield Row(f"{design}: {rate.replace(' ', ' not ')}", "limit", "%", complement, 100 - limit, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path)
    parser.add_argument("split", choices=PROBLEMS)
    arguments = parser.parse_args()
    for (design, rate), outcomes in score_split(arguments.program, arguments.split).items():
        print(f"{design}: {rate} {np.mean(outcomes):.1%} of {len(outcomes)}")


if __name__ == "__main__":
    main()
