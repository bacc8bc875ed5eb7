"""Reports and applies the setting inplace."""

from __future__ import annotations

import functools
import inspect
from typing import Any, Callable

import torch

from ..isolation import patch_attribute
from ..messages import define_message
from ..session import Session
from .report import iterate_model_modules, report_metadata, warn_unless_applied


def install(session: Session) -> None:
    requested = session.settings.get("inplace")

    def collect_properties() -> dict[str, Any]:
        modules = list(iterate_model_modules(session))
        flags = [module.inplace for module in modules if _has_inplace_flag(module)]
        flags += [requested is not False for module_type in set(map(type, modules)) if _calls_in_place(module_type)]
        return {"inplace": any(flags), "inplace.modules": sum(flags)} if flags else {}

    def set_attribute(original: Callable[..., Any], module: Any, name: str, value: Any) -> Any:
        return original(module, name, requested if name == "inplace" and isinstance(value, bool) else value)

    def override_flags() -> None:
        """An unpickled model has not passed through __setattr__."""
        for module in filter(_has_inplace_flag, iterate_model_modules(session)):
            module.inplace = requested

    if requested is not None:
        patch_attribute(torch.nn.Module, "__setattr__", set_attribute)
        session.on_start.append(override_flags)
        warn_unless_applied(
            session,
            lambda: bool(collect_properties()),
            define_message(
                "probe.inplace_no_effect", "inplace had no effect: no module of the model has an inplace option."
            ),
        )
    if requested is False:
        for name, function in list(vars(torch.nn.functional).items()):
            if inspect.isfunction(function) and "inplace" in inspect.signature(function).parameters:
                setattr(torch.nn.functional, name, _make_out_of_place(function))
    report_metadata(session, "settings", collect_properties)


def _has_inplace_flag(module: Any) -> bool:
    return isinstance(vars(module).get("inplace"), bool)


def _calls_in_place(module_type: type) -> bool:
    """Whether the forward() of a class outside PyTorch passes inplace=True."""
    constants = getattr(getattr(getattr(module_type, "forward", None), "__code__", None), "co_consts", ())
    has_keyword = any(isinstance(names, tuple) and "inplace" in names for names in constants)
    return (
        has_keyword
        and any(constant is True for constant in constants)
        and not module_type.__module__.startswith("torch.")
    )


def _make_out_of_place(function: Callable[..., Any]) -> Callable[..., Any]:
    parameter_index = list(inspect.signature(function).parameters).index("inplace")

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        kwargs.pop("inplace", None)
        return function(*args[:parameter_index], **kwargs)

    # TorchScript compiles the function that this hook returns.
    vars(wrapper)["__prepare_scriptable__"] = lambda: function
    return wrapper
