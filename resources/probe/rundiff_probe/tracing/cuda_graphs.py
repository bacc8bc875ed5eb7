"""Suspends tracing while a CUDA graph is captured, and records each replay from the graph's static tensors."""

from __future__ import annotations

import weakref
from typing import Any, Callable, NamedTuple

import torch

from .. import native
from ..inspection import Tensor, find_tensors
from ..messages import define_message
from ..modules import IGNORED, ModuleInfo
from .calls import CallTracker
from .passes import PassTracker
from .updates import UpdateTracker


def _get_version(tensor: Any) -> int:
    return -1 if Tensor.is_inference(tensor) else int(tensor._version)


class _StaticTensor:
    """A tensor of a capture. A replay leaves the same value in it, unless the graph reuses or overwrites its memory."""

    def __init__(self, slot: str, tensor: Any) -> None:
        self.slot = slot
        self.reference: Callable[[], Any] = weakref.ref(tensor)
        self._version = _get_version(tensor)

    def end_capture(self) -> None:
        tensor = self.reference()
        if tensor is not None and _get_version(tensor) != self._version:
            self.reference = lambda: None


def _get_live_tensors(static_tensors: list[_StaticTensor]) -> list[tuple[str, Any]]:
    tensors = [(static_tensor.slot, static_tensor.reference()) for static_tensor in static_tensors]
    return [(slot, tensor) for slot, tensor in tensors if tensor is not None]


class _CapturedCall(NamedTuple):
    module: weakref.ref[Any]
    is_training: bool
    is_grad_enabled: bool
    inputs: list[_StaticTensor]
    outputs: list[_StaticTensor]


class _CapturedUpdate(NamedTuple):
    optimizer: weakref.ref[Any]
    gradients: list[_StaticTensor]


class Capture:
    """What the script did during one capture. Its methods only read metadata, so they add nothing to the graph."""

    def __init__(self) -> None:
        self.calls: list[_CapturedCall] = []
        self.losses: list[_StaticTensor] = []
        self.updates: list[_CapturedUpdate] = []
        self.has_backward = False
        # The number of module calls, backward passes and optimizer steps that are in progress.
        self.depth = 0

    def add_call(self, module: Any, args: Any, kwargs: Any) -> list[_StaticTensor]:
        """Returns the list for the call's outputs."""
        inputs = [_StaticTensor(*item) for item in find_tensors(args) + find_tensors(kwargs)]
        self.calls.append(_CapturedCall(weakref.ref(module), module.training, torch.is_grad_enabled(), inputs, []))
        return self.calls[-1].outputs

    def add_backward(self, roots: Any) -> list[_StaticTensor]:
        self.has_backward = True
        self.losses += [_StaticTensor(*item) for item in find_tensors(roots)]
        return []

    def add_update(self, optimizer: Any) -> list[_StaticTensor]:
        gradients = [_StaticTensor("", gradient) for gradient in _list_gradients(optimizer)]
        self.updates.append(_CapturedUpdate(weakref.ref(optimizer), gradients))
        return []

    def end_capture(self) -> None:
        groups = [self.losses, *(update.gradients for update in self.updates)]
        for group in groups + [call.inputs + call.outputs for call in self.calls]:
            for static_tensor in group:
                static_tensor.end_capture()


def _list_gradients(optimizer: Any) -> list[Any]:
    gradients = [parameter.grad for group in optimizer.param_groups for parameter in group["params"]]
    return [gradient for gradient in gradients if gradient is not None]


def _are_gradients_intact(update: _CapturedUpdate, optimizer: Any) -> bool:
    captured_ids = [id(static_tensor.reference()) for static_tensor in update.gradients]
    return bool(captured_ids) and captured_ids == [id(gradient) for gradient in _list_gradients(optimizer)]


class CudaGraphTracker:
    def __init__(self, passes: PassTracker, calls: CallTracker, updates: UpdateTracker) -> None:
        self._passes, self._calls, self._updates = passes, calls, updates
        self._recorder = passes.recorder
        self._session = passes.session
        # The capture in progress.
        self.capture: Capture | None = None
        self._captures: weakref.WeakKeyDictionary[Any, Capture] = weakref.WeakKeyDictionary()
        self._was_enabled = False
        # The traced calls of the replay in progress, and whether each begins a pass.
        self._replayed_calls: list[tuple[_CapturedCall, ModuleInfo, bool]] = []

    def begin_capture(self, begin: Callable[[], Any]) -> Any:
        result = begin()
        self._was_enabled, self._recorder.is_enabled = self._recorder.is_enabled, False
        self.capture = Capture()
        return result

    def end_capture(self, graph: Any, end: Callable[[], Any]) -> Any:
        try:
            return end()
        finally:
            capture, self.capture = self.capture, None
            if capture is not None:
                self._recorder.is_enabled = self._was_enabled
                self._session.guard(self._store_capture, graph, capture)

    def run_untraced(self, action: Callable[[], Any]) -> Any:
        """For warm-up passes that are no part of the training."""
        was_enabled, self._recorder.is_enabled = self._recorder.is_enabled, False
        try:
            return action()
        finally:
            self._recorder.is_enabled = was_enabled

    def run_in_capture(self, action: Callable[[], Any], add_event: Callable[..., Any], *args: Any) -> Any:
        """`add_event` is a method of Capture. Only outermost actions are added."""
        capture = self.capture
        assert capture is not None
        outputs = None if capture.depth else self._session.guard(add_event, capture, *args)
        capture.depth += 1
        try:
            result = action()
        finally:
            capture.depth -= 1
        if outputs is not None:
            self._session.guard(lambda: outputs.extend(_StaticTensor(*item) for item in find_tensors(result)))
        return result

    def replay(self, graph: Any, replay: Callable[[], Any]) -> Any:
        capture = self._captures.get(graph)
        if capture is None or self.capture is not None or not self._session.is_active:
            return replay()
        thread_state = self._calls.thread_state
        is_outermost = not (thread_state.stack or thread_state.is_muted or self._passes.backward_depth)
        if is_outermost:
            self._recorder.run_if_enabled(self._begin_replay, capture)
        elif thread_state.stack:
            self._recorder.run_if_enabled(self._passes.opaque_regions.record_cuda_graph, thread_state.stack[-1][0])
        result = replay()
        if is_outermost:
            self._recorder.run_if_enabled(self._end_replay, capture)
        for update in capture.updates:
            optimizer = update.optimizer()
            if optimizer is not None:
                has_gradients = self._session.guard(_are_gradients_intact, update, optimizer)
                self._updates.record_replayed_update(optimizer, bool(has_gradients))
        return result

    def _store_capture(self, graph: Any, capture: Capture) -> None:
        capture.end_capture()
        if capture.has_backward and self._passes.loss_scale is not None:
            # The graph may update the scale after it has scaled the loss.
            capture.losses, self._passes.loss_scale = [], None
        if len({id(update.optimizer()) for update in capture.updates}) < len(capture.updates):
            self._recorder.stop_tracing(
                define_message("probe.cuda_graph_with_steps", "a CUDA graph contains several optimizer steps.")
            )
        self._captures.pop(graph, None)
        # The graphs of torch.compile contain none of these.
        if capture.calls or capture.has_backward or capture.updates:
            self._captures[graph] = capture

    def _begin_replay(self, capture: Capture) -> None:
        """Records the batch and the weights, which the replay may update."""
        passes, modules = self._passes, self._session.modules
        if passes.update_pass_count and not passes.is_open:
            self._updates.finish_manual_update()
        self._replayed_calls = []
        for call in capture.calls:
            module = call.module()
            if module is None:
                continue
            module_info = modules.info_by_id.get(id(module)) or modules.register_module(module, None)
            if module_info.trace_mode != IGNORED and (passes.is_open or module_info.has_parameters):
                with torch.set_grad_enabled(call.is_grad_enabled):
                    begins_pass = passes.enter_module(module_info, call.is_training, _get_live_tensors(call.inputs))
                passes.opaque_regions.record_cuda_graph(module_info)
                self._replayed_calls.append((call, module_info, begins_pass))
        if capture.has_backward:
            passes.opaque_regions.record_cuda_graph(None)
            self._updates.open_journal()
            passes.prepare_backward([])

    def _end_replay(self, capture: Capture) -> None:
        passes, pass_state = self._passes, self._calls.get_pass_state()
        # A replay writes without changing any version counter.
        native.clear_tensor_cache(pass_state)
        for call, module_info, begins_pass in self._replayed_calls:
            handle = native.create_call(pass_state, module_info.native_module, None, True, False)
            native.record_inputs(handle, pass_state, _get_live_tensors(call.inputs), begins_pass, False, 0)
            native.record_outputs(handle, pass_state, _get_live_tensors(call.outputs), module_info.has_parameters, 0)
            passes.exit_module(module_info, [])
        if capture.has_backward:
            passes.prepare_backward([Tensor.detach(loss) for _, loss in _get_live_tensors(capture.losses)])
            passes.end_pass()
