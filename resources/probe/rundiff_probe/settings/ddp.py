"""Reports DistributedDataParallel's arguments, and applies find_unused_parameters."""

from __future__ import annotations

import inspect
from typing import Any, Callable

import torch

from ..isolation import patch_attribute
from ..messages import define_message
from ..session import Session
from .report import format_options, report_metadata, warn_unless_applied

_FIND_UNUSED_PARAMETERS_KEY = "find_unused_parameters"


def install(session: Session) -> None:
    properties: dict[str, Any] = {}
    ddp_class = torch.nn.parallel.DistributedDataParallel
    signature = inspect.signature(ddp_class.__init__)

    def bind_arguments(args: Any, kwargs: Any) -> inspect.BoundArguments | None:
        try:
            bound_arguments = signature.bind(*args, **kwargs)
        except TypeError:
            return None
        if _FIND_UNUSED_PARAMETERS_KEY in session.settings:
            bound_arguments.arguments[_FIND_UNUSED_PARAMETERS_KEY] = session.settings[_FIND_UNUSED_PARAMETERS_KEY]
        return bound_arguments

    def record_arguments(bound_arguments: inspect.BoundArguments) -> None:
        bound_arguments.apply_defaults()
        options = {
            key: value for key, value in bound_arguments.arguments.items() if key not in ("device_ids", "output_device")
        }
        # The flag counts as set only if every wrapper sets it.
        properties[_FIND_UNUSED_PARAMETERS_KEY] = properties.get(_FIND_UNUSED_PARAMETERS_KEY, True) and bool(
            options.pop(_FIND_UNUSED_PARAMETERS_KEY, False)
        )
        options.pop(_FIND_UNUSED_PARAMETERS_KEY, None)
        properties.update(format_options("ddp.", options))

    def initialize_wrapper(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        bound_arguments = session.guard(bind_arguments, args, kwargs)
        if bound_arguments is None:
            return original(*args, **kwargs)
        result = original(*bound_arguments.args, **bound_arguments.kwargs)
        session.guard(record_arguments, bound_arguments)
        return result

    patch_attribute(ddp_class, "__init__", initialize_wrapper)
    report_metadata(session, "settings", lambda: properties)
    if _FIND_UNUSED_PARAMETERS_KEY in session.settings:
        warn_unless_applied(
            session,
            lambda: bool(properties),
            define_message(
                "probe.ddp_setting_no_effect", "%1 had no effect: the script does not use DistributedDataParallel."
            ).arg(_FIND_UNUSED_PARAMETERS_KEY),
        )
