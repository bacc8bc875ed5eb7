"""The API's functions. Each builds a command line and decodes the program's output."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from typing import Union, cast

from ._decoding import decode_value
from ._program import PathOrName, run_program
from ._results import Comparison
from ._run import Run, decode_run

RunOrGroup = Union[PathOrName, Sequence[PathOrName]]

_VERDICT_STATUSES = (0, 1, 3)


def _format_option(option: str, value: PathOrName | int | None) -> list[str]:
    if value is None:
        return []
    return [option, os.fspath(value) if isinstance(value, os.PathLike) else str(value)]


def _format_assignments(option: str, assignments: Mapping[str, object] | None) -> list[str]:
    return [
        f"{option}={key}={str(value).lower() if isinstance(value, bool) else value}"
        for key, value in (assignments or {}).items()
    ]


def _list_runs(parameter: str, runs: RunOrGroup) -> list[str]:
    names = [os.fspath(run) for run in ([runs] if isinstance(runs, (str, os.PathLike)) else runs)]
    if not names:
        raise ValueError(f"The group `{parameter}` has no runs.")
    return names


def _run_comparison(command: str, options: list[str], runs: list[str], workspace: PathOrName | None) -> Comparison:
    status, output = run_program(command, [*options, "--json", "--render", "--", *runs], workspace, _VERDICT_STATUSES)
    document = json.loads(output)
    return cast(Comparison, decode_value(Comparison, {**document["json"], **document, "equivalent": status == 0}))


def load(run: PathOrName, *, workspace: PathOrName | None = None) -> Run:
    """Returns the settings and series of `run`: a name in the workspace, or a path, which is imported first."""
    return decode_run(run_program("export", ["--binary", "--", os.fspath(run)], workspace)[1])


def record(
    command: Sequence[PathOrName],
    *,
    name: str | None = None,
    settings: Mapping[str, object] | None = None,
    workspace: PathOrName | None = None,
) -> str:
    """Runs `command` with tracing, and returns the run's name. Raises RundiffError if the command fails."""
    if isinstance(command, str):
        raise TypeError(f"`command` must be a list of arguments, such as ['python', 'train.py'], not {command!r}.")
    options = [*_format_option("--name", name), *_format_assignments("--set", settings)]
    _, output = run_program("record", [*options, "--", *(os.fspath(word) for word in command)], workspace)
    return os.fsdecode(output).removesuffix("\n")


def compare(
    a: RunOrGroup,
    b: RunOrGroup,
    *,
    metrics: Sequence[str] = (),
    metric_pairs: Mapping[str, str] | None = None,
    module_pairs: Mapping[str, str] | None = None,
    report: PathOrName | None = None,
    workspace: PathOrName | None = None,
) -> Comparison:
    """Compares `b` with the baseline `a`. If either is a list, both are groups of seeds, as with --vs.

    `metrics`, `metric_pairs`, `module_pairs` and `report` are the options --metric, --pair, --map and --report.
    """
    options = [
        *(f"--metric={metric}" for metric in ([metrics] if isinstance(metrics, str) else metrics)),
        *_format_assignments("--pair", metric_pairs),
        *_format_assignments("--map", module_pairs),
        *_format_option("--report", report),
    ]
    runs_a, runs_b = _list_runs("a", a), _list_runs("b", b)
    if all(isinstance(side, (str, os.PathLike)) for side in (a, b)):
        return _run_comparison("compare", options, runs_a + runs_b, workspace)
    return _run_comparison("compare", [*options, *(f"--vs={run}" for run in runs_b)], runs_a, workspace)


def replay(
    a: PathOrName,
    b: PathOrName,
    *,
    step: int | None = None,
    module: str | None = None,
    reproducer: PathOrName | None = None,
    module_pairs: Mapping[str, str] | None = None,
    report: PathOrName | None = None,
    trust: bool = False,
    workspace: PathOrName | None = None,
) -> Comparison:
    """Reruns both recorded commands up to `step`, and compares each module with equal state and inputs."""
    options = [
        *_format_option("--step", step),
        *_format_option("--module", module),
        *_format_option("--reproducer", reproducer),
        *_format_assignments("--map", module_pairs),
        *_format_option("--report", report),
        *(["--trust"] if trust else []),
    ]
    return _run_comparison("replay", options, [os.fspath(a), os.fspath(b)], workspace)


def assert_equivalent(
    a: RunOrGroup,
    b: RunOrGroup,
    *,
    metrics: Sequence[str] = (),
    metric_pairs: Mapping[str, str] | None = None,
    module_pairs: Mapping[str, str] | None = None,
    report: PathOrName | None = None,
    workspace: PathOrName | None = None,
) -> Comparison:
    """Like compare(), but raises AssertionError with the diagnosis if the verdict is `diverged` or `undecided`."""
    # pytest then reports the caller's line.
    __tracebackhide__ = True
    result = compare(
        a, b, metrics=metrics, metric_pairs=metric_pairs, module_pairs=module_pairs, report=report, workspace=workspace
    )
    if not result.equivalent:
        raise AssertionError(result.text)
    return result
