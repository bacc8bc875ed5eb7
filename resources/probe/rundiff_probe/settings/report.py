"""Writes the effective settings and metadata of a script to the journal."""

from __future__ import annotations

import json
import os
from typing import Any, Callable, Iterator, Mapping

from ..inspection import iterate_modules
from ..messages import Message
from ..session import Session

# On Linux, exec() fails if an environment variable reaches 128 kB.
_MAX_VARIABLE_LENGTH = 1 << 15


def report_metadata(session: Session, section: str, collect_properties: Callable[[], Mapping[str, Any]]) -> None:
    """Rank 0 calls `collect_properties` at the start and after each update of step 0, and writes what changed."""
    reported_properties: dict[str, Any] = {}

    def report_changes() -> None:
        if session.rank == 0:
            changes = {
                key: value
                for key, value in collect_properties().items()
                if value is not None and reported_properties.get(key) != value
            }
            reported_properties.update(changes)
            session.write_properties(section, changes)

    session.on_reset.append(reported_properties.clear)
    session.on_start.append(report_changes)
    session.on_first_updates.append(report_changes)


def format_options(prefix: str, options: Mapping[str, Any]) -> dict[str, Any]:
    """Returns the scalars, strings, paths and scalar sequences in `options`, with `prefix` before each key."""
    properties = {}
    for key, value in options.items():
        if isinstance(value, (list, tuple)) and all(type(item) in (bool, int, float, str) for item in value):
            properties[prefix + key] = f"[{', '.join(map(str, value))}]"
        elif type(value) in (bool, int, float, str):
            properties[prefix + key] = value
        elif isinstance(value, os.PathLike):
            properties[prefix + key] = os.fspath(value)
    return properties


def export_to_children(topic: str, properties: Mapping[str, Any]) -> None:
    """A script that spawns its ranks parses arguments, seeds and loads weights in a parent that never trains."""
    text = json.dumps(properties)
    if len(text) <= _MAX_VARIABLE_LENGTH:
        os.environ[f"RUNDIFF_PARENT_{topic}"] = text


def import_from_parent(topic: str) -> dict[str, Any]:
    return dict(json.loads(os.environ.get(f"RUNDIFF_PARENT_{topic}", "{}")))


def iterate_model_modules(session: Session) -> Iterator[Any]:
    for root in session.get_root_modules():
        yield from iterate_modules(root)


def warn_unless_applied(session: Session, is_applied: Callable[[], bool], message: Message) -> None:
    def check_applied() -> None:
        if session.rank == 0 and session.is_step_complete() and not is_applied():
            session.warn(message)

    session.on_first_updates.append(check_applied)
