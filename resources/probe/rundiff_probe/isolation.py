"""Isolates the probe's code from Dynamo, from __torch_function__ and from the script's signal handlers."""

from __future__ import annotations

import functools
import inspect
import signal
import sys
import traceback
from types import CodeType, FunctionType
from typing import Any, Callable, Iterator

import torch

is_compiling: Callable[[], bool] = (
    getattr(getattr(torch, "compiler", None), "is_compiling", None)
    or getattr(torch._utils, "is_compiling", None)
    or (lambda: False)
)
disable_torch_function = torch._C.DisableTorchFunction

# Dynamo's C module, available without importing torch._dynamo. None in PyTorch 1.
_eval_frame: Any = getattr(getattr(torch._C, "_dynamo", None), "eval_frame", None)
_set_eval_frame: Callable[[Any], Any] = getattr(_eval_frame, "set_eval_frame", bool)


def patch_attribute(owner: Any, name: str, interceptor: Callable[..., Any]) -> None:
    """Routes calls of `owner.name` to interceptor(original, *args), except while Dynamo traces the wrapper."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if is_compiling():
            return original(*args, **kwargs)
        return interceptor(original, *args, **kwargs)

    setattr(owner, name, wrapper)


def make_guard(handle_exception: Callable[[Exception], None]) -> Callable[..., Any]:
    """Returns guard(action, *args), which runs `action` with Dynamo and __torch_function__ off.

    After an exception it calls `handle_exception` and returns None.
    """

    def guard(action: Callable[..., Any], *args: Any) -> Any:
        callback = _set_eval_frame(None)
        try:
            with disable_torch_function():
                return action(*args)
        except Exception as error:
            handle_exception(error)
            return None
        finally:
            _set_eval_frame(callback)

    return guard


def call_without_dispatch(action: Callable[[], Any]) -> Any:
    """Runs `action` with the script's TorchDispatchMode disabled."""
    # Most releases' guard takes effect when it is constructed, and ends when it is deleted.
    guard = getattr(torch._C, "_DisableTorchDispatch", object)()
    try:
        return action()
    finally:
        del guard


def reraise_if_asynchronous(error: BaseException) -> None:
    """A signal handler runs in whichever frame is executing, so the probe may catch an exception of the script's."""
    if not isinstance(error, Exception):
        raise error
    handlers = {_get_handler_code(signal.getsignal(signal_number)) for signal_number in range(1, signal.NSIG)}
    for frame, _ in traceback.walk_tb(error.__traceback__):
        # A handler that has uninstalled itself is recognized by its argument: the interrupted frame.
        arguments = inspect.getargvalues(frame)
        values = [*map(arguments.locals.get, arguments.args), *arguments.locals.get(arguments.varargs or "", ())]
        if frame.f_code in handlers or any(value is frame.f_back for value in values if value is not None):
            raise error


def _get_handler_code(handler: Any) -> CodeType | None:
    while isinstance(handler, functools.partial):
        handler = handler.func
    return getattr(handler if inspect.isroutine(handler) else type(handler).__call__, "__code__", None)


def hide_from_dynamo() -> None:
    """Dynamo compiles each frame that starts below a compiled function, unless its code is marked to be skipped."""
    for name, module in list(sys.modules.items()):
        if name.startswith(f"{__package__}."):
            for code in _iterate_code(list(vars(module).values()), name):
                if hasattr(_eval_frame, "set_code_exec_strategy"):
                    actions = _eval_frame._FrameAction
                    strategy = _eval_frame._FrameExecStrategy(actions.SKIP, actions.DEFAULT)
                    _eval_frame.set_code_exec_strategy(code, strategy)
                elif hasattr(_eval_frame, "skip_code"):
                    _eval_frame.skip_code(code)


def _iterate_code(values: Any, module_name: str) -> Iterator[CodeType]:
    for value in values:
        if isinstance(value, CodeType):
            yield value
            yield from _iterate_code(value.co_consts, module_name)
        elif isinstance(value, property):
            yield from _iterate_code([value.fget], module_name)
        elif isinstance(value, (FunctionType, type)) and value.__module__ == module_name:
            members = list(vars(value).values()) if isinstance(value, type) else [value.__code__]
            yield from _iterate_code(members, module_name)
