"""Reports the script's arguments as argparse parsed them, including defaults."""

from __future__ import annotations

import argparse
import pathlib
import sys
from typing import Any, Callable

from ..isolation import patch_attribute
from ..session import Session
from .report import export_to_children, format_options, import_from_parent, report_metadata

_LAUNCHERS = "torchrun", "distributed/run.py", "launch.py", "accelerate", "accelerate-launch", "deepspeed"


def install(session: Session) -> None:
    properties = import_from_parent("ARGUMENTS")

    def record_arguments(parser: argparse.ArgumentParser, values: argparse.Namespace) -> None:
        for action in parser._actions:
            if action.option_strings and hasattr(values, action.dest):
                name = next(
                    (option for option in action.option_strings if option.startswith("--")), action.option_strings[0]
                )
                properties.update(
                    format_options(
                        "arg.",
                        {
                            name[2:] if name.startswith("--") else name: _to_command_line_value(
                                action, getattr(values, action.dest)
                            )
                        },
                    )
                )
        # A launcher's arguments are not the script's.
        if not getattr(sys.modules["__main__"], "__file__", "").endswith(_LAUNCHERS):
            export_to_children("ARGUMENTS", properties)

    def parse_known_args(
        original: Callable[..., Any], parser: argparse.ArgumentParser, *args: Any, **kwargs: Any
    ) -> Any:
        result = original(parser, *args, **kwargs)
        session.guard(record_arguments, parser, result[0])
        return result

    patch_attribute(argparse.ArgumentParser, "parse_known_args", parse_known_args)
    report_metadata(session, "settings", lambda: properties)


def _to_command_line_value(action: argparse.Action, value: Any) -> Any:
    """Returns `value` as it would be written on a command line, or None. Only a bare flag is a bool."""
    if action.nargs == 0:
        return value == action.const if action.const is not None else value if isinstance(value, bool) else None
    if type(action).__name__ != "_StoreAction" or action.type not in (None, str, int, float, pathlib.Path):
        return None
    return str(value) if isinstance(value, bool) else value
