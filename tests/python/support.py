"""Input logs, and validation against the schemas in docs/schemas."""

from __future__ import annotations

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator
from referencing import Registry, Resource

ROOT = Path(__file__).resolve().parents[2]
SCHEMA_DIRECTORY = ROOT / "docs/schemas"
EXAMPLE_LOGS = ROOT / "examples/logs"


def write_log(name: str, losses: Iterable[float]) -> Path:
    file = Path(name + ".csv")
    file.write_text("step,loss\n" + "".join(f"{step},{loss!r}\n" for step, loss in enumerate(losses)))
    return file


def make_losses(step_count: int = 100, fault_step: int | None = None) -> list[float]:
    """A decreasing curve, which is three times as large from `fault_step` on."""
    return [(3 if fault_step is not None and step >= fault_step else 1) / (step + 1) for step in range(step_count)]


def _forbid_unlisted_keys(schema: dict[str, Any]) -> dict[str, Any]:
    return {"additionalProperties": False, **schema} if "required" in schema else schema


def create_validator(command: str) -> Draft202012Validator:
    """The published schemas allow the keys of later releases. This validator rejects any key that they do not list."""
    schemas = {
        file.name: json.loads(file.read_text(), object_hook=_forbid_unlisted_keys)
        for file in SCHEMA_DIRECTORY.iterdir()
    }
    registry = Registry().with_resources((name, Resource.from_contents(schema)) for name, schema in schemas.items())
    return Draft202012Validator({"$ref": f"{command}.schema.json"}, registry=registry)
