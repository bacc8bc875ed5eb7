"""Records each optimizer update, including those that a loss scaler skips, and counts the steps."""

from __future__ import annotations

import functools
import sys
import traceback
import weakref
from typing import Any, Callable

import torch

from .. import native
from ..isolation import is_compiling
from ..messages import define_message
from ..sharding import zero
from .optimizer_state import StateSchedule
from .options import OptionRecorder
from .passes import PassTracker


class UpdateTracker:
    def __init__(self, passes: PassTracker) -> None:
        self._passes = passes
        self._recorder = passes.recorder
        self._session = passes.session
        self._optimizer_indices: dict[int, int] = {}
        self._is_in_step = False
        self._has_set_world_size = False
        self._update_count = 0
        self._options = OptionRecorder()
        self._state_schedule = StateSchedule()
        self._registry_version = 0
        # DeepSpeed's, which step an inner optimizer once for each flat partition.
        self._wrappers: list[weakref.ref[Any]] = []
        # None outside a wrapper's step.
        self._inner_step_count: int | None = None
        self._is_state_due = False

    def attach_to_wrappers(self) -> None:
        """Makes the step of a DeepSpeed engine's optimizer the update."""
        if self._registry_version != self._session.modules.version:
            self._registry_version = self._session.modules.version
            wrappers = zero.find_optimizer_wrappers(self._session.modules.get_wrappers())
            self._wrappers = [weakref.ref(wrapper) for wrapper in wrappers]
            for wrapper in wrappers:
                wrapper.step = functools.partial(self._step_wrapper, wrapper)

    def prepare_backward(self) -> None:
        self.attach_to_wrappers()
        self.open_journal()
        for wrapper in (reference() for reference in self._wrappers):
            loss_scale = getattr(wrapper, "loss_scale", 1)
            if loss_scale != 1:
                self._passes.loss_scale = torch.tensor(float(loss_scale), dtype=torch.float32, device="cpu")

    def open_journal(self) -> None:
        self._session.open_journal()
        if not self._session.is_active:
            self._recorder.is_enabled = False
        elif self._recorder.is_enabled and not self._has_set_world_size:
            self._has_set_world_size = True
            native.set_world_size(self._session.world_size)

    def step(self, step: Callable[..., Any], optimizer: Any, args: Any, kwargs: Any) -> Any:
        """Only the outermost call counts: one optimizer may call its base class's step, or another's."""
        if self._is_in_step or not self._session.is_active or self._is_initializing_wrapper():
            return step(optimizer, *args, **kwargs)
        if self._inner_step_count is not None:
            return self._step_inner_optimizer(step, optimizer, args, kwargs)
        closure = args[0] if args else kwargs.get("closure")
        if callable(closure):
            closure = self._recorder.guard(self._wrap_closure, closure, optimizer) or closure
            args, kwargs = ((closure, *args[1:]), kwargs) if args else (args, {**kwargs, "closure": closure})
        else:
            self._try_record_gradients(optimizer)
        self._is_in_step = True
        try:
            result = step(optimizer, *args, **kwargs)
        finally:
            self._is_in_step = False
        self._finish_update(optimizer, False)
        return result

    def run_scaler_step(self, step: Callable[..., Any], scaler: Any, optimizer: Any, args: Any, kwargs: Any) -> Any:
        previous_count = self._update_count
        result = step(scaler, optimizer, *args, **kwargs)
        is_nested = self._is_in_step or self._inner_step_count is not None
        if self._update_count == previous_count and not is_nested and self._session.is_active:
            # Lightning and Accelerate may pass their optimizer wrapper to the scaler.
            attributes = vars(optimizer)
            inner_optimizer = attributes.get("optimizer", attributes.get("_optimizer", optimizer))
            self._try_record_gradients(inner_optimizer)
            self._finish_update(inner_optimizer, True)
        return result

    def record_replayed_update(self, optimizer: Any, has_gradients: bool) -> None:
        """Called after a CUDA graph has run the step, so the optimizer state that it read is gone."""
        self._recorder.guard(self._begin_update, optimizer)
        if has_gradients:
            self._recorder.run_if_enabled(self._passes.weights.record_gradients, _list_parameters(optimizer), False)
        self._finish_update(optimizer, False)

    def finish_manual_update(self) -> None:
        """Without an optimizer, assumes that the script has updated its weights since the last backward pass."""
        passes = self._passes
        if (
            passes.update_pass_count
            and not passes.is_open
            and not self._optimizer_indices
            and not self._session.optimizers
        ):
            self._session.report_untraced(
                define_message(
                    "probe.no_optimizer", "The script has no optimizer, so each backward pass counts as one step."
                )
            )
            self._finish_update(None, False)

    def _is_initializing_wrapper(self) -> bool:
        """DeepSpeed's wrappers allocate the optimizer's state by a step with zero gradients."""
        if self._session.step >= 0 or self._inner_step_count is not None or "deepspeed" not in sys.modules:
            return False
        return any(frame.f_code.co_name == "initialize_optimizer_states" for frame, _ in traceback.walk_stack(None))

    def _step_wrapper(self, wrapper: Any, *args: Any, **kwargs: Any) -> Any:
        if is_compiling() or not self._session.is_active:
            return type(wrapper).step(wrapper, *args, **kwargs)
        self._recorder.guard(self._begin_update, wrapper.optimizer)
        self._inner_step_count = 0
        try:
            result = type(wrapper).step(wrapper, *args, **kwargs)
        finally:
            inner_step_count, self._inner_step_count = self._inner_step_count, None
        is_skipped = not inner_step_count and bool(vars(wrapper).get("overflow"))
        if not inner_step_count and not is_skipped:
            self._session.report_untraced(
                define_message(
                    "probe.optimizer_gradients_untraced",
                    "The gradients that %1 passes to its optimizer are not traced.",
                ).arg(type(wrapper).__name__)
            )
        parameters = [parameter for group in zero.get_parameter_groups(wrapper) for parameter in group]
        self._finish_update(wrapper.optimizer, is_skipped, parameters)
        return result

    def _step_inner_optimizer(self, step: Callable[..., Any], optimizer: Any, args: Any, kwargs: Any) -> Any:
        # With arguments, the optimizer unscales the gradients itself, or takes others.
        if not args and not kwargs:
            self._inner_step_count = (self._inner_step_count or 0) + 1
            self._recorder.guard(self._record_update_inputs, optimizer)
        self._is_in_step = True
        try:
            return step(optimizer, *args, **kwargs)
        finally:
            self._is_in_step = False

    def _get_optimizer_index(self, optimizer: Any, parameters_hash: int) -> int:
        """Optimizers are indexed by first update. One that is recreated for the same parameters keeps its index."""
        indices = self._optimizer_indices
        if id(optimizer) not in indices:
            indices[id(optimizer)] = indices.setdefault(parameters_hash, len(set(indices.values())))
        return indices[id(optimizer)]

    def _wrap_closure(self, closure: Callable[..., Any], optimizer: Any) -> Callable[..., Any]:
        """Lightning runs the whole step in the closure, and an optimizer may overwrite the gradients after it."""
        has_recorded = False

        @functools.wraps(closure, updated=())
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            nonlocal has_recorded
            result = closure(*args, **kwargs)
            if not is_compiling() and not has_recorded:
                has_recorded = True
                self._try_record_gradients(optimizer)
            return result

        return wrapper

    def _try_record_gradients(self, optimizer: Any) -> None:
        self._recorder.guard(self._record_gradients, optimizer)

    def _record_gradients(self, optimizer: Any) -> None:
        self._begin_update(optimizer)
        self._record_update_inputs(optimizer)

    def _begin_update(self, optimizer: Any) -> None:
        self.open_journal()
        if self._recorder.is_enabled:
            self._passes.end_pass()
            self._is_state_due = self._state_schedule.is_due(optimizer, self._session.step + 1)

    def _record_update_inputs(self, optimizer: Any) -> None:
        for callback in self._session.on_gradients:
            callback(optimizer)
        if not self._recorder.is_enabled:
            return
        weights, tensors = self._passes.weights, _list_parameters(optimizer)
        weights.record_gradients(tensors, vars(optimizer).get("grad_scale") is not None)
        if self._is_state_due and self._passes.is_full_trace:
            weights.record_optimizer_state(optimizer, tensors)

    def _finish_update(self, optimizer: Any, is_skipped: bool, parameters: list[Any] | None = None) -> None:
        """`parameters` are the updated tensors, if they are not the optimizer's."""
        self._update_count += 1
        self._recorder.guard(self._record_update, optimizer, is_skipped, parameters)
        self._session.finish_update()

    def _record_update(self, optimizer: Any, is_skipped: bool, parameters: list[Any] | None) -> None:
        passes = self._passes
        self.open_journal()
        if parameters is None:
            parameters = passes.weights.get_trainable_parameters() if optimizer is None else _list_parameters(optimizer)
        parameters_hash = hash(tuple(map(id, parameters)))
        begins_step = self._session.count_update(optimizer, parameters_hash, passes.batches.has_batch_in_update)
        if self._recorder.is_enabled:
            passes.end_pass()
            passes.batches.record_partial_batches()
            passes.weights.record_updated_weights(parameters, passes.is_full_trace)
            if optimizer is not None:
                self._options.record_options(
                    self._get_optimizer_index(optimizer, parameters_hash), optimizer, passes.is_full_trace
                )
            native.end_update(begins_step, is_skipped)
            passes.end_update()


def _list_parameters(optimizer: Any) -> list[Any]:
    return [parameter for group in optimizer.param_groups for parameter in group["params"]]
