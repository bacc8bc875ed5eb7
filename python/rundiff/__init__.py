"""Finds where two training runs diverge. Each function runs the `rundiff` program that is installed with it."""

from ._commands import assert_equivalent, compare, load, record, replay
from ._program import RundiffError
from ._results import (
    Cause,
    Comparison,
    Difference,
    Finding,
    Location,
    MetricComparison,
    MissingEvidence,
    Operator,
    Origin,
    Replay,
    ReplayStep,
    SourceDiff,
)
from ._run import Run, Series

__all__ = [
    "Cause",
    "Comparison",
    "Difference",
    "Finding",
    "Location",
    "MetricComparison",
    "MissingEvidence",
    "Operator",
    "Origin",
    "Replay",
    "ReplayStep",
    "Run",
    "RundiffError",
    "Series",
    "SourceDiff",
    "assert_equivalent",
    "compare",
    "load",
    "record",
    "replay",
]
