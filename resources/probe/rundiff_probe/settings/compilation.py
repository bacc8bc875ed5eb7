"""Reports and applies the setting compile, which overrides the back end of the script's torch.compile() calls."""

from __future__ import annotations

import sys
from typing import Any, Callable

import torch

from ..isolation import patch_attribute
from ..messages import define_message
from ..session import Session
from .report import report_metadata, warn_unless_applied

_BACKENDS = "eager", "aot_eager", "inductor"
# The callers inside PyTorch that act for the script: the decorator form of torch.compile(), and Module.compile().
_FORWARDING_MODULES = "torch", "torch.nn.modules.module"


def install(session: Session) -> None:
    requested = session.settings.get("compile")
    backend_names: set[str] = set()

    def compile_target(original: Callable[..., Any], *args: Any, **options: Any) -> Any:
        caller_name = sys._getframe(2).f_globals.get("__name__", "")
        # PyTorch's control flow and attention operators need their own back ends.
        if caller_name.startswith("torch.") and caller_name not in _FORWARDING_MODULES:
            return original(*args, **options)
        options = _override_backend(options, requested)
        if not options.get("disable"):
            backend = options.get("backend", "inductor")
            backend_names.add(backend if isinstance(backend, str) else "custom")
        return original(*args, **options)

    def get_backend_name() -> str:
        # Libraries decorate functions that the script never calls.
        counters = getattr(sys.modules.get("torch._dynamo.utils"), "counters", {})
        has_compiled = counters.get("stats", {}).get("unique_graphs", 0) > 0
        return ", ".join(sorted(backend_names)) if has_compiled and backend_names else "false"

    if hasattr(torch, "compile"):
        patch_attribute(torch, "compile", compile_target)
    if requested in _BACKENDS:
        warn_unless_applied(
            session,
            lambda: bool(backend_names),
            define_message("probe.compile_no_effect", "compile had no effect: the script does not call torch.compile."),
        )
    report_metadata(
        session,
        "settings",
        lambda: {"compile": get_backend_name(), "trace_compiled": session.settings.get("trace_compiled")},
    )


def _override_backend(options: dict[str, Any], requested: str | None) -> dict[str, Any]:
    if requested == "false":
        return {**options, "disable": True}
    if requested not in _BACKENDS or options.get("backend", "inductor") == requested:
        return options
    # `mode` and `options` belong to the script's back end.
    return {**options, "backend": requested, "mode": None, "options": None}
