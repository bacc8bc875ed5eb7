"""Detects where a pass begins and ends, and whether it is training or evaluation."""

from __future__ import annotations

import weakref
from typing import Any, Callable

import torch

from .. import native
from ..inspection import Tensor, find_tensors, get_row_count
from ..modules import ModuleInfo
from ..sharding import activations
from .batches import BatchTracker
from .forward_steps import ForwardSteps
from .opaque import OpaqueRegions
from .rng_state import SecondaryRngMonitor, hash_torch_rng_state
from .tensor_recorder import TensorRecorder
from .weights import WeightRecorder

# The number of steps, and of evaluation batches, in which RNG use is located per call: that is slow, and does not vary.
_RNG_CHECK_COUNT = 2
# Bounds memory use in a script that never calls backward().
_MAX_CALL_COUNT = 20_000
_MAX_INFERENCE_CALL_COUNT = 1024


class _GraphSentinel:
    """Stored in an autograd node's metadata, so that a weak reference detects when the graph is freed."""


def _is_in_autograd_function() -> bool:
    """Function.forward() disables forward-mode differentiation too; no_grad does not."""
    return not getattr(torch._C, "_is_fwd_grad_enabled", lambda: True)() and not torch.is_inference_mode_enabled()


class PassTracker:
    def __init__(self, recorder: TensorRecorder) -> None:
        self.recorder = recorder
        self.session = recorder.session
        self.batches = BatchTracker()
        self.weights = WeightRecorder(recorder.session)
        self.opaque_regions = OpaqueRegions(recorder.session)
        # Called with the phase of a pass's tensors, before the pass ends.
        self.on_end: list[Callable[[int], None]] = []
        self.forward_steps = ForwardSteps(
            recorder.session, self.weights.record_evaluation_weights, lambda: self._run_end_callbacks(native.Phase.EVAL)
        )
        self.is_open = False
        self.is_full_trace = True
        self.checks_rng_per_call = False
        self.backward_depth = 0
        # Incremented with each pass, which invalidates the per-thread pass state.
        self.pass_id = 0
        self.update_pass_count = 0
        self.loss_scale: Any = None
        self._is_training_pass = False
        self._has_initial_weights = self._has_evaluation_weights = False
        # The module and the modes of the first call: of this pass, and of the last training pass.
        self._first_call: tuple[ModuleInfo, bool, bool] | None = None
        self._first_training_call: tuple[ModuleInfo, bool, bool] | None = None
        self._call_modes: dict[ModuleInfo, tuple[bool, bool]] = {}
        self._graph_sentinels: dict[ModuleInfo, Any] = {}
        self._call_count = self._evaluation_count = 0
        self._secondary_rngs = SecondaryRngMonitor()
        self._rng_state = self._latest_rng_state = self._rng_hash = self._sample_count = self._flags = 0

    def enter_module(self, module_info: ModuleInfo, is_training: bool, inputs: list[tuple[str, Any]]) -> bool:
        """Handles an outermost module call. Returns whether it begins a pass."""
        # A reentrant checkpoint runs its forward pass without gradients.
        is_grad_enabled = torch.is_grad_enabled() or (is_training and _is_in_autograd_function())
        if self.is_open and self._has_pass_ended(module_info, is_grad_enabled, is_training):
            self.end_evaluation()
        begins_pass = not self.is_open
        if begins_pass:
            self._begin_pass()
            self._sample_count, flags = self.batches.consume_batches(inputs, is_grad_enabled)
            self._sample_count = self._sample_count or get_row_count(inputs)
            self._flags |= flags
            if not is_grad_enabled and self.session.step >= 0 and self._evaluation_count < _RNG_CHECK_COUNT:
                self._evaluation_count += 1
                self.checks_rng_per_call = True
            self._first_call = module_info, is_grad_enabled, is_training
            if not self.session.has_journal:
                self.forward_steps.begin_step(module_info, self._sample_count, flags)
                self.is_full_trace = self.checks_rng_per_call = self.forward_steps.is_full_trace
            elif not (is_grad_enabled and is_training):
                self._record_evaluation_weights()
        else:
            if not self.session.has_journal:
                self.forward_steps.enter_later_call(module_info, inputs)
            if is_grad_enabled and module_info in self._call_modes:
                self._sample_count += self.batches.consume_chunk(inputs)
        if is_grad_enabled:
            self._record_initial_weights()
        self._is_training_pass |= is_grad_enabled and is_training
        self._call_modes[module_info] = is_grad_enabled, is_training
        self._call_count += 1
        return begins_pass

    def exit_module(self, module_info: ModuleInfo, outputs: list[tuple[str, Any]]) -> None:
        if not self.session.has_journal:
            self.forward_steps.exit_call()
        if module_info.has_parameters and module_info not in self._graph_sentinels:
            node = next((tensor.grad_fn for _, tensor in outputs if tensor.grad_fn is not None), None)
            if node is not None:
                self._graph_sentinels[module_info] = weakref.ref(
                    node.metadata.setdefault(_GraphSentinel.__name__, _GraphSentinel())
                )

    def get_rng_flags(self) -> int:
        previous_state, self._latest_rng_state = self._latest_rng_state, hash_torch_rng_state()
        return native.TensorFlag.USES_RNG if previous_state != self._latest_rng_state else 0

    def prepare_backward(self, roots: Any) -> None:
        if not self.is_open:
            self._begin_pass()
        self._record_initial_weights()
        self._is_training_pass = True
        tensors = [tensor for _, tensor in find_tensors(roots)]
        if self.is_full_trace:
            native.claim_outside_nodes([tensor.grad_fn for tensor in tensors if tensor.grad_fn])
        flags = native.get_outside_flags() | (self.get_rng_flags() if self.checks_rng_per_call else 0)
        for loss in tensors:
            if Tensor.numel(loss) == 1:
                native.record_tensor(
                    native.register_site(native.Phase.FORWARD, native.TensorRole.LOSS, None, "", True),
                    flags,
                    loss,
                    False,
                )
        if self.loss_scale is not None:
            native.record_tensor(
                native.register_site(native.Phase.BACKWARD, native.TensorRole.LOSS_SCALE, None, "", False),
                0,
                self.loss_scale,
                True,
            )
            self.loss_scale = None

    def end_pass(self) -> None:
        """Called after a backward pass and before an update."""
        if self.is_open and not self._is_training_pass:
            self.end_evaluation()
        elif self.is_open:
            previous_state, self._rng_state = self._rng_state, hash_torch_rng_state()
            flags = self._flags | (native.StepFlag.RNG_USED_IN_PASS if self._rng_state != previous_state else 0)
            self._run_end_callbacks(native.Phase.FORWARD)
            native.end_pass(self._sample_count, self._rng_hash, flags)
            self.update_pass_count += 1
            self._first_training_call = self._first_call
            self._close_pass()

    def end_evaluation(self) -> None:
        if not self.session.has_journal:
            self.forward_steps.end_step()
        self._run_end_callbacks(native.Phase.EVAL)
        native.end_evaluation()
        self._has_initial_weights = self._has_initial_weights and self.update_pass_count > 0
        self._close_pass()

    def end_update(self) -> None:
        self.update_pass_count = 0
        self._has_initial_weights = self._has_evaluation_weights = False
        self.batches.end_update()
        self._close_pass()

    def _run_end_callbacks(self, phase: int) -> None:
        for callback in self.on_end:
            callback(phase)

    def _has_pass_ended(self, module_info: ModuleInfo, is_grad_enabled: bool, is_training: bool) -> bool:
        is_graph_freed = module_info in self._graph_sentinels and self._graph_sentinels[module_info]() is None
        if not self.session.has_journal:
            # Without an optimizer, the script is unlikely to differentiate several batches or many calls at once.
            is_inference = not self.session.optimizers and (
                is_graph_freed or self.batches.has_fetched or self._call_count >= _MAX_INFERENCE_CALL_COUNT
            )
            if is_inference or self._call_count > _MAX_CALL_COUNT:
                return True
        if self._is_training_pass:
            # A freed graph cannot be differentiated, and scripts often do a dry run before they load data.
            was_dry_run = (
                self.batches.has_fetched
                and self.session.step < 0
                and not self.update_pass_count
                and not self._flags & native.StepFlag.FROM_DATA_LOADER
            )
            return was_dry_run or is_graph_freed or self._call_count > _MAX_CALL_COUNT
        previous_mode = self._call_modes.get(module_info)
        # A model in evaluation mode may be called twice before one backward pass.
        return self.batches.has_fetched or (
            previous_mode is not None and (previous_mode != (is_grad_enabled, is_training) or not is_grad_enabled)
        )

    def _begin_pass(self) -> None:
        self.is_open = True
        activations.begin_pass()
        self.is_full_trace = native.needs_full_trace()
        self.checks_rng_per_call = self.session.step + 1 < _RNG_CHECK_COUNT
        previous_state, secondary_hash = self._rng_state, self._secondary_rngs.hash_changed_states()
        self._rng_state = self._latest_rng_state = hash_torch_rng_state()
        self._rng_hash = self._rng_state + (secondary_hash << 32)
        self._flags = native.StepFlag.RNG_USED_BEFORE_PASS if secondary_hash or self._rng_state != previous_state else 0
        self._sample_count = 0

    def _record_evaluation_weights(self) -> None:
        # Training passes may begin in the same way: with a teacher model, or in evaluation mode.
        if self.is_full_trace and not self._has_evaluation_weights and self._first_call != self._first_training_call:
            self._has_evaluation_weights = True
            self.weights.record_evaluation_weights()

    def _record_initial_weights(self) -> None:
        if self.session.step < 0:
            # The pass may have begun as a summarized forward step.
            self.is_full_trace = self.checks_rng_per_call = True
        if not self._has_initial_weights:
            self._has_initial_weights = True
            self.session.start_training()
            self.weights.record_initial_weights(self.is_full_trace)
        self.weights.record_new_models()

    def _close_pass(self) -> None:
        self.is_open = self._is_training_pass = False
        self.pass_id += 1
        self._call_modes.clear()
        self._graph_sentinels.clear()
        self._call_count = 0
        native.clear_hook_state()
