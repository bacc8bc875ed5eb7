"""The result of a comparison. Fields are named like the keys of `rundiff compare --json`."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal, Optional, Union

Value = Union[bool, int, float, str, None]
Verdict = Literal["identical", "rounding", "noise", "undecided", "diverged"]
Phase = Literal["init", "data", "forward", "backward", "gradient", "update", "eval", "logging"]


@dataclass(frozen=True)
class Location:
    """A step at which the runs have the values `a` and `b`. A trace adds the phase, module and rank."""

    step: int
    metric: Optional[str]
    phase: Optional[Phase]
    module: Optional[str]
    rank: Optional[int]
    a: float
    b: float


@dataclass(frozen=True)
class SourceDiff:
    """Blamed code. `a` and `b` are FILE:LINE, and `diff` has the lines of a unified diff."""

    name: str
    a: Optional[str]
    b: Optional[str]
    equal: bool
    summary: str
    diff: list[str]


@dataclass(frozen=True)
class Cause:
    id: str
    summary: str
    evidence: list[str]
    source: list[SourceDiff]
    next: str
    """The suggested command or action."""
    advice: Optional[str]
    place: Optional[Location]


@dataclass(frozen=True)
class Origin:
    """A module that introduces a relative error, as opposed to receiving it through its inputs."""

    step: int
    phase: Optional[Phase]
    module: Optional[str]
    rank: Optional[int]
    error: float
    propagates: bool
    fault: bool


@dataclass(frozen=True)
class Difference:
    key: str
    a: Value
    b: Value
    kind: Literal["setting", "package", "hardware"]
    weight: Literal["likely", "possible", "unlikely", "incidental"]


@dataclass(frozen=True)
class MissingEvidence:
    """A reason why the comparison cannot pass, however well the compared values agree."""

    kind: str
    run: Optional[str]
    metric: Optional[str]
    step: Optional[int]
    summary: str
    advice: str


@dataclass(frozen=True)
class MetricComparison:
    name: str
    name_b: str
    verdict: Verdict
    decides: bool
    first_difference: Optional[Location]
    first_divergence: Optional[Location]
    shared_steps: int
    mean_a: Optional[float]
    mean_b: Optional[float]


@dataclass(frozen=True)
class Operator:
    """A dispatched operator, with the FILE:LINE and the text of the Python line that calls it."""

    name: str
    location: Optional[str]
    text: str


@dataclass(frozen=True)
class Finding:
    """The largest difference that one module's own code causes in one phase."""

    kind: Literal["rounding", "harmless", "unresolved", "less_precise", "other_function"]
    phase: Phase
    module: Optional[str]
    summary: str
    error: Optional[float]
    """The relative error, or None if it is not finite."""
    factor: Optional[float]
    elements: Optional[str]
    operator_a: Optional[Operator]
    operator_b: Optional[Operator]


@dataclass(frozen=True)
class ReplayStep:
    step: int
    module_count: int
    findings: list[Finding]


@dataclass(frozen=True)
class Replay:
    steps: list[ReplayStep]


@dataclass(frozen=True, repr=False)
class Comparison:
    """Run `b` against the baseline `a`. str() gives the diagnosis, and a notebook shows it as HTML."""

    a: str
    b: str
    verdict: Verdict
    basis: Literal["values", "single_pair", "seeds", "trace", "replay"]
    summary: str
    notes: list[str]
    first_difference: Optional[Location]
    first_divergence: Optional[Location]
    verified_until: Optional[int]
    causes: list[Cause]
    on_both_sides: list[Cause]
    origins: list[Origin]
    replay: Optional[Replay]
    suggested_replay: Optional[str]
    missing_evidence: list[MissingEvidence]
    to_settle: list[str]
    differences: list[Difference]
    metrics: list[MetricComparison]
    equivalent: bool
    """Whether the program's exit status is 0. False for `undecided` too."""
    text: str = field(compare=False)
    html: str = field(compare=False)
    json: dict[str, Any] = field(compare=False)
    """The complete output of --json."""

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Comparison of {self.b!r} with {self.a!r}: {self.summary}>"

    def __bool__(self) -> bool:
        # Otherwise `assert rundiff.compare(a, b)` would pass for every verdict.
        raise TypeError("A Comparison has no truth value. Use its `equivalent` or `verdict`, or assert_equivalent().")

    def _repr_html_(self) -> str:
        return self.html
