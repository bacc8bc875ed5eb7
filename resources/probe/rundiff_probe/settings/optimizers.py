"""Reports the optimizers' initial options, including defaults."""

from __future__ import annotations

from typing import Any

from ..session import Session
from .report import format_options, report_metadata


def install(session: Session) -> None:
    properties: dict[str, Any] = {}

    def collect_properties() -> dict[str, Any]:
        for index, optimizer in enumerate(session.optimizers):
            prefix = f"optimizer.{index}." if index else "optimizer."
            if prefix + "class" not in properties:
                properties.update(_describe_optimizer(prefix, optimizer))
        return properties

    session.on_reset.append(properties.clear)
    report_metadata(session, "settings", collect_properties)


def _describe_optimizer(prefix: str, optimizer: Any) -> dict[str, Any]:
    """For each further parameter group, reports only the options that differ from the first group's."""
    properties = {prefix + "class": type(optimizer).__name__}
    first_group_options: dict[str, Any] = {}
    for index, group in enumerate(optimizer.param_groups):
        options = format_options(
            "", {key: value for key, value in group.items() if key not in ("params", "param_names")}
        )
        # A scheduler changes `lr` before the first step.
        if "initial_lr" in options:
            options["lr"] = options.pop("initial_lr")
        differing_options = {key: value for key, value in options.items() if first_group_options.get(key) != value}
        properties.update(format_options(f"{prefix}group{index}." if index else prefix, differing_options))
        first_group_options = first_group_options or options
    return properties
