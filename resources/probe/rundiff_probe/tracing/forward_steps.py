"""Marks the top-level calls before the first backward pass, which become the steps if the process never trains."""

from __future__ import annotations

from typing import Any, Callable

from .. import native
from ..inspection import get_row_count
from ..messages import define_message
from ..modules import ModuleInfo
from ..session import Session
from .rng_state import SecondaryRngMonitor, hash_torch_rng_state

# The steps stay in memory until the process exits, since only then it is known not to train.
_FULL_TRACE_STEP_COUNT = 200
_MAX_STEP_COUNT = 50_000


class ForwardSteps:
    def __init__(self, session: Session, record_weights: Callable[[], None], flush_texts: Callable[[], None]) -> None:
        self._session = session
        self._record_weights = record_weights
        self._flush_texts = flush_texts
        first_step, _, last_step = (session.settings.get("trace_steps") or "").partition(":")
        self._requested_steps = range(int(first_step), int(last_step) + 1) if last_step else range(0)
        self.step_count = 0
        self.is_full_trace = True
        self._is_truncated = False
        # The modules that the open step has called.
        self._modules: set[ModuleInfo] = set()
        self._secondary_rngs = SecondaryRngMonitor()
        self._start_rng_state = self._end_rng_state = self._rng_hash = self._sample_count = self._flags = 0

    def begin_step(self, module_info: ModuleInfo, sample_count: int, batch_flags: int) -> None:
        self.end_step()
        self.is_full_trace = self.step_count < _FULL_TRACE_STEP_COUNT or self.step_count in self._requested_steps
        if self.step_count >= _MAX_STEP_COUNT:
            self._is_truncated = True
            return
        if self.step_count == 0:
            self._session.prepare_forward_only_journal()
        self.step_count += 1
        self._modules = {module_info}
        previous_state, secondary_hash = self._end_rng_state, self._secondary_rngs.hash_changed_states()
        self._start_rng_state = self._end_rng_state = hash_torch_rng_state()
        self._rng_hash = self._start_rng_state + (secondary_hash << 32)
        has_used_rng = secondary_hash or self._start_rng_state != previous_state
        self._flags = batch_flags | (native.StepFlag.RNG_USED_BEFORE_PASS if has_used_rng else 0)
        self._sample_count = sample_count
        if self.is_full_trace:
            self._record_weights()

    def enter_later_call(self, module_info: ModuleInfo, inputs: list[tuple[str, Any]]) -> None:
        """With gradients enabled a pass has several calls of one model, since a backward pass may follow."""
        if module_info.has_parameters and module_info in self._modules:
            self.begin_step(module_info, get_row_count(inputs), 0)
        elif self._modules:
            self._modules.add(module_info)

    def exit_call(self) -> None:
        self._end_rng_state = hash_torch_rng_state()

    def end_step(self) -> None:
        if self._modules:
            self._modules = set()
            self._flush_texts()
            flags = native.StepFlag.RNG_USED_IN_PASS if self._end_rng_state != self._start_rng_state else 0
            native.mark_forward_call(self._sample_count, self._rng_hash, self._flags | flags, self.is_full_trace)

    def confirm_steps(self) -> None:
        """Called at the exit of a process that never trained. StepAssembler looks for this site."""
        native.register_site(native.Phase.FORWARD, native.TensorRole.OPTION, None, "forward_only", False)
        if self._is_truncated:
            self._session.report_untraced(
                define_message(
                    "probe.forward_steps_truncated",
                    "Only the first %1 calls of a script without a backward pass are traced.",
                ).arg(_MAX_STEP_COUNT)
            )
