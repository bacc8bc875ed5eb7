"""Applies the setting steps: raises SystemExit when the script starts to train beyond that count."""

from __future__ import annotations

import atexit
import functools
from typing import Any

import torch

from ..inspection import iterate_parameters
from ..isolation import is_compiling
from ..session import Session
from .report import report_metadata


def install(session: Session) -> None:
    step_limit = session.settings.get("steps")
    if step_limit is None:
        return
    is_limit_reached = False
    original = torch.nn.Module.__call__

    def check_limit() -> None:
        nonlocal is_limit_reached
        is_limit_reached = session.step + 1 >= step_limit and session.is_step_complete()
        if session.step >= step_limit:
            exit_script()

    # Exit at the next forward pass, not at the last update, so that the script still logs that step.
    @functools.wraps(original)
    def call_module(self: Any, *args: Any, **kwargs: Any) -> Any:
        if not is_compiling() and is_limit_reached and session.is_active and session.guard(_is_training, self):
            exit_script()
        return original(self, *args, **kwargs)

    def reset_limit() -> None:
        nonlocal is_limit_reached
        is_limit_reached = False

    torch.nn.Module.__call__ = call_module
    session.on_reset.append(reset_limit)
    session.on_update.append(check_limit)
    report_metadata(session, "settings", lambda: {"steps": step_limit})


def _is_training(module: Any) -> bool:
    return (
        module.training
        and torch.is_grad_enabled()
        and any(parameter.requires_grad for parameter in iterate_parameters(module))
    )


def exit_script() -> None:
    atexit.register(_destroy_process_group)
    raise SystemExit(0)


def _destroy_process_group() -> None:
    """Gloo's threads may abort a process that exits without destroying its process group."""
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        torch.distributed.destroy_process_group()
