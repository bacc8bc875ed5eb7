"""Decides how each module call is traced. The native library records its inputs and outputs."""

from __future__ import annotations

import threading
from typing import Any, Callable, Optional, Tuple

import torch

from .. import native
from ..context.module_state import ModuleState
from ..context.precision import Precision
from ..context.recorder import ContextRecorder
from ..context.versioned_writes import has_global_hooks
from ..inspection import Tensor, find_tensors
from ..messages import define_message
from ..modules import FULL, IGNORED, OPAQUE, TRANSPARENT, ModuleInfo
from ..session import is_loader_worker
from .passes import PassTracker
from .recomputation import is_recomputing_checkpoint

# The bool is False for a recomputation by activation checkpointing, of which only the backward pass is recorded.
_Frame = Tuple[ModuleInfo, native.CallHandle, bool, Optional[Precision]]


class ThreadCallState(threading.local):
    """One thread's call stack. DataParallel runs each replica in its own thread."""

    def __init__(self) -> None:
        self.stack: list[_Frame] = []
        self.is_muted = False
        # Whether the outermost call, if it is in a backward pass, comes from activation checkpointing.
        self.is_recomputing = False
        self.pass_id = -1
        self.pass_state = native.create_pass_state()


class CallTracker:
    def __init__(self, passes: PassTracker, original: Callable[..., Any]) -> None:
        self.thread_state = ThreadCallState()
        self._passes = passes
        self._recorder = passes.recorder
        self._modules = passes.session.modules
        self._original_call = original
        self.context = ContextRecorder(passes.session)
        passes.on_end.append(self.context.record_pass)
        self._has_global_hooks = False
        # The thread that calls backward(); None before the first call.
        self.thread_id: int | None = None

    def call_module(self, module: Any, args: Any, kwargs: Any) -> Any:
        thread_state, frame, trace_mode = self.thread_state, None, TRANSPARENT
        if not thread_state.is_muted:
            decision = self._recorder.guard(self._enter_call, thread_state, module, args, kwargs)
            trace_mode, frame = decision or (TRANSPARENT, None)
        if trace_mode == TRANSPARENT:
            return self._original_call(module, *args, **kwargs)
        thread_state.is_muted = trace_mode != FULL
        if frame is not None:
            thread_state.stack.append(frame)
        try:
            output = self._original_call(module, *args, **kwargs)
        finally:
            thread_state.is_muted = False
            if frame is not None:
                thread_state.stack.pop()
        if frame is not None and self._recorder.is_enabled:
            self._recorder.guard(self._exit_call, thread_state, frame, output)
        return output

    def set_training_thread(self) -> None:
        previous_thread_id, self.thread_id = self.thread_id, threading.get_ident()
        if previous_thread_id not in (None, self.thread_id):
            self._passes.session.report_untraced(
                define_message(
                    "probe.multiple_training_threads",
                    "Multiple threads are training; forward passes are traced in only one thread at a time.",
                )
            )

    def get_pass_state(self) -> native.PassHandle:
        """This thread's state for the current pass."""
        thread_state = self.thread_state
        if thread_state.pass_id != self._passes.pass_id:
            thread_state.pass_id, thread_state.pass_state = self._passes.pass_id, native.create_pass_state()
        return thread_state.pass_state

    def record_graph_call(self, module_info: ModuleInfo, module: Any, is_evaluating: bool) -> None:
        """For a call inside a compiled graph."""
        if module_info.modes[is_evaluating] is not module.training:
            self._record_mode(module_info, is_evaluating, module.training)
        if self._passes.is_full_trace or self.context.checks_summarized_step:
            self.context.check_module(module_info, module)

    def _enter_call(
        self, thread_state: ThreadCallState, module: Any, args: Any, kwargs: Any
    ) -> tuple[int, _Frame | None]:
        passes, stack = self._passes, thread_state.stack
        if not stack and self._is_outside_training(module):
            return IGNORED, None
        caller, outer_call, _, caller_precision = stack[-1] if stack else (None, None, False, None)
        module_info = self._modules.info_by_id.get(id(module)) or self._modules.register_module(module, caller)
        trace_mode = module_info.trace_mode
        if trace_mode != FULL or module_info.is_lightning:
            trace_mode = self._resolve_trace_mode(module_info, module, args, kwargs)
            if trace_mode in (TRANSPARENT, IGNORED):
                if stack:
                    native.mark_unversioned_writes(outer_call)
                return trace_mode, None
        is_evaluating = not torch.is_grad_enabled()
        if stack and not passes.is_full_trace:
            if module_info.modes[is_evaluating] is not module.training:
                self._record_mode(module_info, is_evaluating, module.training)
            if self.context.checks_summarized_step and not passes.backward_depth:
                self._check_state(module_info, module, trace_mode)
            return (TRANSPARENT if trace_mode == FULL else trace_mode), None

        inputs = [("0", args[0])] if len(args) == 1 and type(args[0]) is Tensor else find_tensors(args)
        if kwargs:
            inputs += find_tensors(kwargs)
        records_forward, begins_pass = not passes.backward_depth, False
        if not stack and records_forward:
            if not passes.is_open and not module_info.has_parameters:
                return IGNORED, None
            is_replica = vars(module).get("_is_replica")
            begins_pass = (
                thread_state.pass_id != passes.pass_id
                if is_replica
                else passes.enter_module(module_info, module.training, inputs)
            )
        pass_state = self.get_pass_state()
        if not stack:
            self._has_global_hooks = has_global_hooks()
            self.context.precision.update_device()
            thread_state.is_recomputing = not records_forward and is_recomputing_checkpoint()
        state, precision = module_info.state, None
        if records_forward:
            state = self._check_state(module_info, module, trace_mode)
            precision = self.context.precision.read_precision()
            if state is not None:
                state.check_arguments(args, kwargs, inputs)
                state.check_precision(precision, caller_precision)
        is_versioned = False
        if state is not None and passes.is_full_trace:
            is_versioned = trace_mode == FULL and state.has_only_versioned_writes and not self._has_global_hooks
            if stack and state.code.overrides_call:
                native.mark_unversioned_writes(outer_call)
        call = native.create_call(pass_state, module_info.native_module, outer_call, records_forward, is_versioned)
        if records_forward and module_info.modes[is_evaluating] is not module.training:
            self._record_mode(module_info, is_evaluating, module.training)
        if passes.is_full_trace or begins_pass:
            flags = passes.get_rng_flags() if passes.checks_rng_per_call and inputs else 0
            native.record_inputs(call, pass_state, inputs, begins_pass, passes.is_full_trace, flags)
        return trace_mode, (module_info, call, records_forward, precision)

    def _check_state(self, module_info: ModuleInfo, module: Any, trace_mode: int) -> ModuleState | None:
        context = self.context
        if trace_mode == FULL:
            return context.check_module(module_info, module)
        return context.check_region(module, self._passes.is_full_trace or context.checks_summarized_step)

    def _is_outside_training(self, module: Any) -> bool:
        if not self._passes.session.is_active or torch._C._get_tracing_state():
            return True
        if self.thread_id is None:
            return is_loader_worker()
        if self.thread_id == threading.get_ident():
            return False
        return not self._passes.backward_depth and not vars(module).get("_is_replica")

    def _resolve_trace_mode(self, module_info: ModuleInfo, module: Any, args: Any, kwargs: Any) -> int:
        # Under DDP, Lightning calls its module with forward replaced by a step method.
        if module_info.is_lightning and "_forward" in getattr(vars(module).get("forward"), "__name__", ""):
            return TRANSPARENT
        if module_info.trace_mode == OPAQUE:
            self._passes.opaque_regions.record_module(module_info, module)
        elif module_info.is_data_parallel and len(module.device_ids) > 1 and not self.thread_state.stack:
            self._passes.enter_module(module_info, module.training, find_tensors(args) + find_tensors(kwargs))
        return module_info.trace_mode

    def _record_mode(self, module_info: ModuleInfo, is_evaluating: bool, is_training: bool) -> None:
        module_info.modes[is_evaluating] = is_training
        phase = native.Phase.EVAL if is_evaluating else native.Phase.FORWARD
        native.record_scalar(
            native.register_site(phase, native.TensorRole.MODE, module_info.native_module, "", False), is_training
        )

    def _exit_call(self, thread_state: ThreadCallState, frame: _Frame, output: Any) -> None:
        passes, (module_info, call, records_forward, _) = self._passes, frame
        if thread_state.pass_id != passes.pass_id:
            # The module called optimizer.step() itself, which ended its pass.
            return
        outputs = [("0", output)] if type(output) is Tensor else find_tensors(output)
        if passes.is_full_trace:
            native.hook_outputs(call, outputs)
            if not records_forward and thread_state.is_recomputing:
                native.record_recomputation(call, thread_state.pass_state, outputs)
        is_summarized = not thread_state.stack and module_info.has_parameters
        if records_forward and is_summarized:
            passes.exit_module(module_info, outputs)
        if records_forward and (passes.is_full_trace or is_summarized):
            flags = passes.get_rng_flags() if passes.checks_rng_per_call else 0
            native.record_outputs(call, thread_state.pass_state, outputs, is_summarized, flags)
