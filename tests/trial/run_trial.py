"""Records the pairs of pairs.py, and grades the verdicts of `rundiff compare`.

  cleared      a healthy pair is `identical`, `rounding` or `noise`
  located      a fault is `diverged` at the expected step, phase and module
  open         `undecided`, or a fault is reported late, in another phase, or without its exact module
  false alarm  a healthy pair is `diverged`
  passed       a fault is `identical`, `rounding` or `noise`
  misplaced    a fault is reported before its step, or in a module that neither contains nor is inside the expected one
  error        a side could not be recorded, or there is no verdict

The exit status is 1 if any pair has one of the last four grades.
"""

import argparse
import collections
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from pairs import build_pairs
from training_server import TrainingError, TrainingServer

PASSING_VERDICTS = "identical", "rounding", "noise"
FAILING_GRADES = "false alarm", "passed", "misplaced", "error"


def run_rundiff(options, *arguments):
    command = [options.rundiff, "--workspace", options.directory / "workspace", *arguments]
    environment = os.environ | {"XDG_STATE_HOME": str(options.directory / "state")}
    return subprocess.run(command, capture_output=True, text=True, env=environment)


def record_side(options, server, side):
    name, start_time = side.format_run_name(), time.monotonic()
    summary = server.run_training(side.format_arguments())
    run_directory = options.directory / name
    server.output_directory.rename(run_directory)
    process = run_rundiff(options, "import", run_directory)
    if process.returncode:
        shutil.rmtree(run_directory)
        raise TrainingError(f"rundiff import {name} failed:\n{process.stderr}")
    print(f"recorded {name} in {time.monotonic() - start_time:.1f} s: {summary}", file=sys.stderr, flush=True)


def is_recorded(options, side):
    return (options.directory / side.format_run_name()).exists()


def record_missing_sides(options, pairs):
    sides = dict.fromkeys(side for pair in pairs for side in (pair.a, pair.b) if not is_recorded(options, side))
    if sides:
        with TrainingServer(options.directory, options.rundiff.parent.parent / "lib/rundiff/probe") as server:
            for side in sides:
                try:
                    record_side(options, server, side)
                except TrainingError as error:
                    print(error, file=sys.stderr, flush=True)


def compare_sides(options, pair):
    if not (is_recorded(options, pair.a) and is_recorded(options, pair.b)):
        return {}
    process = run_rundiff(options, "compare", "--json", pair.a.format_run_name(), pair.b.format_run_name())
    print(process.stderr, end="", file=sys.stderr)
    return json.loads(process.stdout) if process.stdout.startswith("{") else {}


def contains_module(outer, inner):
    return outer == "" or inner == outer or inner.startswith(f"{outer}.")


def grade_location(divergence, expectation):
    step, module = divergence.get("step"), divergence.get("module") or ""
    if expectation.module is None or module == expectation.caller:
        is_expected_module = True
    else:
        is_expected_module = contains_module(expectation.module, module) if expectation.module else module == ""
    phase, phases = divergence.get("phase"), expectation.phases.split()
    if expectation.is_between_steps and (step, phase) == (expectation.step - 1, "update"):
        step, phase = expectation.step, phases[0]
    if step is not None and step < expectation.step:
        return "misplaced"
    if not is_expected_module:
        return "open" if contains_module(module, expectation.module) else "misplaced"
    return "located" if step == expectation.step and phase in phases else "open"


def grade_result(result, expectation):
    verdict = result.get("verdict")
    if verdict is None:
        return "error"
    if verdict in PASSING_VERDICTS:
        return "passed" if expectation else "cleared"
    if verdict != "diverged":
        return "open"
    return grade_location(result.get("first_divergence") or {}, expectation) if expectation else "false alarm"


def format_result(result):
    divergence = result.get("first_divergence") or {}
    fields = [result.get("verdict"), *(divergence.get(key) for key in ("step", "phase", "module"))]
    fields.append(next((cause["id"] for cause in result.get("causes") or []), None))
    return " ".join("-" if field is None else '""' if field == "" else str(field) for field in fields)


def score_pairs(options, pairs):
    """Prints a line per pair and the totals, and returns whether any grade is failing."""
    counts = {"healthy pairs": collections.Counter(), "faults": collections.Counter()}
    for name, pair in pairs.items():
        result = compare_sides(options, pair)
        grade = grade_result(result, pair.expectation)
        counts["faults" if pair.expectation else "healthy pairs"][grade] += 1
        run_names = f"{pair.a.format_run_name()} {pair.b.format_run_name()}"
        print(f"{grade:12}{name}  {format_result(result)}  [{run_names}]", flush=True)
    for category, grades in counts.items():
        print(f"{grades.total()} {category}:", ", ".join(f"{count} {grade}" for grade, count in grades.most_common()))
    return any(grades[grade] for grades in counts.values() for grade in FAILING_GRADES)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rundiff", type=Path, help="the path of the rundiff program")
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression that selects pairs by name")
    parser.add_argument("--directory", type=Path, help="keeps recordings for reuse; delete a side's to record it again")
    parser.add_argument("--record-only", action="store_true", help="does not compare")
    options = parser.parse_args()
    pairs = {name: pair for name, pair in build_pairs().items() if re.search(options.pattern, name)}
    if not pairs:
        parser.error(f"pattern {options.pattern!r} matches no pair")
    with tempfile.TemporaryDirectory() as temporary_directory:
        options.rundiff = options.rundiff.resolve()
        options.directory = (options.directory or Path(temporary_directory)).resolve()
        options.directory.mkdir(parents=True, exist_ok=True)
        record_missing_sides(options, pairs.values())
        if options.record_only:
            return not all(is_recorded(options, side) for pair in pairs.values() for side in (pair.a, pair.b))
        return score_pairs(options, pairs)


if __name__ == "__main__":
    sys.exit(main())
