"""Runs the script to the step that the setting `replay` names, replays that step, and exits."""

from __future__ import annotations

import atexit
import functools
import os
import threading
from typing import Any, Callable

import torch

from ..isolation import is_compiling, patch_attribute
from ..modules import FULL, IGNORED, TRANSPARENT, ModuleInfo
from ..session import Session, is_loader_worker
from ..settings.step_limit import exit_script
from .containers import list_tensors
from .dropout import DropoutSwitch
from .options import PassOptions, read_options
from .step import ReplayedStep


class _Controller:
    def __init__(self, session: Session, options: PassOptions) -> None:
        self._session, self._options = session, options
        self.step: ReplayedStep | None = None
        self.backward_depth = 0
        self._dropout = DropoutSwitch()
        self._is_finished = self._is_muted = False
        self._process_id = 0
        self._callers: list[ModuleInfo] = []
        # The outermost calls of the current batch, and whether they have gradients enabled.
        self._batch_modules: set[ModuleInfo] = set()
        self._is_grad_enabled = True
        self._step_count = 0

    def call_module(self, original: Callable[..., Any], module: Any, args: Any, kwargs: Any) -> Any:
        is_training_thread = self.backward_depth or threading.current_thread() is threading.main_thread()
        info = None
        if is_training_thread and not (self._is_muted or self._is_finished or (self.step and self.step.is_suspended)):
            info = self._session.guard(self._get_module_info, module, args, kwargs)
        if info is None:
            return original(module, *args, **kwargs)
        if not self._callers and not self.backward_depth and info.has_parameters:
            self._enter_model(module, info, args, kwargs)
        step, is_opaque = self.step, self._is_opaque(module, info)
        self._callers.append(info)
        # Before the replayed step, only the outermost calls matter.
        self._is_muted = step is None or is_opaque
        try:
            if step is None:
                return original(module, *args, **kwargs)
            if is_opaque:
                step.mark_opaque(info)
            return step.call_module(original, module, info, args, kwargs, self.backward_depth > 0)
        finally:
            self._is_muted = False
            self._callers.pop()

    def end_backward(self) -> None:
        self._batch_modules.clear()
        if self.step is not None:
            self.step.end_batch()
        if self._options.step_unit == "backward":
            self._count_step()

    def exchange_gradients(self, optimizer: Any) -> None:
        if self.step is not None and not self._is_finished:
            self.step.guard(self.step.state.exchange_gradients, optimizer)

    def end_update(self) -> None:
        session, step_index = self._session, self._options.step
        if self.step is not None and not self._is_finished:
            self.step.guard(self.step.state.exchange_update)
        if session.step > step_index or (session.step == step_index and session.is_step_complete()):
            self._exit_after_step()
        if session.step == step_index - 1:
            self._begin_step()

    def finish_step(self) -> None:
        if self.step is not None and not self._is_finished and os.getpid() == self._process_id:
            self._is_finished = True
            self.step.results.write_files()

    def _exit_after_step(self) -> None:
        if self.step is not None:
            self.step.results.flags.add("complete")
        self.finish_step()
        exit_script()

    def _get_module_info(self, module: Any, args: Any, kwargs: Any) -> ModuleInfo | None:
        """Returns None for a wrapper, and for a module that is no part of the training, such as a transform."""
        if is_loader_worker() or torch._C._get_tracing_state():
            return None
        modules = self._session.modules
        caller = self._callers[-1] if self._callers else None
        info = modules.info_by_id.get(id(module)) or modules.register_module(module, caller)
        if info.trace_mode in (TRANSPARENT, IGNORED) or info.is_lightning:
            return None
        if self._callers or info.has_parameters:
            return info
        return info if any(tensor.requires_grad for _, tensor in list_tensors((args, kwargs))) else None

    def _is_opaque(self, module: Any, info: ModuleInfo) -> bool:
        is_compilation_disabled = self._session.settings.get("compile") == "false"
        return info.trace_mode != FULL and (isinstance(module, torch.jit.ScriptModule) or not is_compilation_disabled)

    def _enter_model(self, module: Any, info: ModuleInfo, args: Any, kwargs: Any) -> None:
        is_grad_enabled = torch.is_grad_enabled()
        if not self._batch_modules or info in self._batch_modules or is_grad_enabled != self._is_grad_enabled:
            if self._options.step_unit == "call" and self._batch_modules:
                self._count_step()
            self._batch_modules.clear()
            self._is_grad_enabled = is_grad_enabled
            if self._options.step == 0:
                self._begin_step()
            if self.step is not None:
                self.step.guard(self.step.begin_batch, module, info, args, kwargs)
        self._batch_modules.add(info)

    def _count_step(self) -> None:
        self._step_count += 1
        if self._step_count > self._options.step:
            self._exit_after_step()
        if self._step_count == self._options.step:
            self._begin_step()

    def _begin_step(self) -> None:
        # A forked rank inherits the step of a parent that only called the model.
        if self.step is None or self._process_id != os.getpid():
            self._process_id = os.getpid()
            self.step = ReplayedStep(self._session, self._options)
            self._dropout.is_disabled = True
            self._dropout.record_probability = self.step.record_dropout
            # The script may end in this step: after its last evaluation, or its only call.
            atexit.register(self.finish_step)


def install(session: Session) -> None:
    controller = _Controller(session, read_options(session.settings["replay"]))
    original_call = torch.nn.Module.__call__

    @functools.wraps(original_call)
    def call_module(self: Any, *args: Any, **kwargs: Any) -> Any:
        if is_compiling():
            return original_call(self, *args, **kwargs)
        return controller.call_module(original_call, self, args, kwargs)

    def compute_gradients(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        controller.backward_depth += 1
        try:
            return original(*args, **kwargs)
        finally:
            controller.backward_depth -= 1

    def run_backward(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        result = compute_gradients(original, *args, **kwargs)
        if not controller.backward_depth:
            controller.end_backward()
        return result

    torch.nn.Module.__call__ = call_module
    patch_attribute(torch.autograd, "backward", run_backward)
    patch_attribute(torch.autograd, "grad", compute_gradients)
    session.on_gradients.append(controller.exchange_gradients)
    session.on_update.append(controller.end_update)
