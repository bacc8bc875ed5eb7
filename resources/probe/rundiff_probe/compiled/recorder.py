"""Records the tensors that a running compiled graph passes to the probe, at the sites that they have in eager mode."""

from __future__ import annotations

from collections import Counter
from typing import Any

import torch

from .. import native
from ..inspection import iterate_parameters
from ..modules import FULL, IGNORED, OPAQUE, ModuleInfo
from ..tracing.calls import CallTracker
from ..tracing.passes import PassTracker
from .graph_calls import GraphCall, graph_calls


class _Execution:
    """One execution of a GraphCall."""

    def __init__(self, module_info: ModuleInfo, handle: native.CallHandle, suffix: str, is_outermost: bool) -> None:
        self.module_info = module_info
        self.handle = handle
        self.suffix = suffix
        self.is_outermost = is_outermost


class GraphRecorder:
    def __init__(self, passes: PassTracker, calls: CallTracker) -> None:
        self._passes, self._calls = passes, calls
        self._modules = passes.session.modules
        self._pass_id = -1
        # These describe the current pass.
        self._executions: dict[GraphCall, list[_Execution]] = {}
        self._call_counts: Counter[tuple[ModuleInfo, bool]] = Counter()
        self._gradient_counts: Counter[tuple[int, str, int]] = Counter()

    def is_compiler_module(self, module: Any) -> bool:
        """The back ends `eager` and `aot_eager` run their graphs as modules, which are no part of the model."""
        return (
            isinstance(module, torch.fx.GraphModule)
            and id(module) not in self._modules.info_by_id
            and next(iterate_parameters(module), None) is None
        )

    def run_operator(self, name: str, args: tuple[Any, ...]) -> None:
        if not self._calls.thread_state.is_muted:
            self._passes.recorder.run_if_enabled(getattr(self, name), *args)

    def record_inputs(self, tensors: list[Any], call_index: int) -> None:
        passes, call = self._passes, graph_calls[call_index]
        inputs = list(zip(call.input_slots, tensors))
        execution, begins_pass = self._enter_call(call, inputs)
        if execution is None or passes.backward_depth or not (passes.is_full_trace or begins_pass):
            return
        flags = (call.parent.forward_flags if call.parent else 0) | self._get_rng_flags()
        has_labels = execution.is_outermost and isinstance(call.module(), torch.nn.modules.loss._Loss)
        for slot, tensor in inputs:
            is_data = (begins_pass or has_labels) and slot not in call.differentiable_slots
            phase = native.Phase.DATA if is_data else native.Phase.FORWARD
            _record_tensor(execution, phase, native.TensorRole.INPUT, slot, is_data and begins_pass, flags, tensor)

    def record_outputs(self, tensors: list[Any], call_index: int) -> None:
        passes, call = self._passes, graph_calls[call_index]
        execution = self._get_execution(call, 0) if call.input_slots else self._enter_call(call, [])[0]
        if execution is None or passes.backward_depth:
            return
        is_summarized = execution.is_outermost and execution.module_info.has_parameters
        if is_summarized:
            passes.exit_module(execution.module_info, [])
        if passes.is_full_trace or is_summarized:
            phase, flags = native.Phase.FORWARD, call.forward_flags | self._get_rng_flags()
            for slot, tensor in zip(call.output_slots, tensors):
                _record_tensor(execution, phase, native.TensorRole.OUTPUT, slot, is_summarized, flags, tensor)

    def record_gradient(self, gradient: Any, call_index: int, slot: str, edge_number: int) -> None:
        call, key = graph_calls[call_index], (call_index, slot, edge_number)
        # A graph that ran several times in a pass is differentiated in reverse order.
        execution = self._get_execution(call, self._gradient_counts[key])
        self._gradient_counts[key] += 1
        if execution is not None and self._passes.is_full_trace:
            role = native.TensorRole.GRAD_INPUT if edge_number else native.TensorRole.GRAD_OUTPUT
            producer = call if edge_number else call.parent
            flags = producer.backward_flags if producer else 0
            _record_tensor(execution, native.Phase.BACKWARD, role, slot, False, flags, gradient)

    def _enter_call(self, call: GraphCall, inputs: list[tuple[str, Any]]) -> tuple[_Execution | None, bool]:
        """Returns no execution for a module without sites, and whether the call begins a pass."""
        passes, module, records_forward = self._passes, call.module(), not self._passes.backward_depth
        if module is None:
            return None, False
        caller, outer_handle = self._find_caller(call)
        module_info = self._modules.info_by_id.get(id(module)) or self._modules.register_module(module, caller)
        if module_info.trace_mode == OPAQUE:
            passes.opaque_regions.record_module(module_info, module)
        if module_info.trace_mode != FULL or self._is_inside_ignored_module(call):
            return None, False
        begins_pass = False
        if caller is None and records_forward:
            if not passes.is_open and not module_info.has_parameters:
                return None, False
            # A compiled graph runs with gradients disabled.
            with torch.set_grad_enabled(call.is_grad_enabled):
                begins_pass = passes.enter_module(module_info, module.training, inputs)
        if self._pass_id != passes.pass_id:
            self._pass_id, self._executions = passes.pass_id, {}
            self._call_counts.clear()
            self._gradient_counts.clear()
        if records_forward:
            self._calls.record_graph_call(module_info, module, not call.is_grad_enabled)
        elif call in self._executions:
            # A non-reentrant checkpoint recomputes a call that has its backward pass already.
            return None, False
        self._call_counts[module_info, records_forward] += 1
        count = self._call_counts[module_info, records_forward]
        handle = native.create_call(
            self._calls.get_pass_state(), module_info.native_module, outer_handle, records_forward, False
        )
        execution = _Execution(module_info, handle, f"#{count}" if count > 1 else "", caller is None)
        self._executions.setdefault(call, []).append(execution)
        return execution, begins_pass

    def _find_caller(self, call: GraphCall) -> tuple[ModuleInfo | None, native.CallHandle]:
        parent = call.parent
        while parent is not None:
            execution = self._get_execution(parent, 0)
            if execution is not None:
                return execution.module_info, execution.handle
            parent = parent.parent
        stack = self._calls.thread_state.stack
        if not stack:
            return None, None
        # StepAssembler looks for this site.
        native.register_site(
            native.Phase.BACKWARD, native.TensorRole.OPTION, stack[-1][0].native_module, "contains_graph", False
        )
        return stack[-1][0], stack[-1][1]

    def _is_inside_ignored_module(self, call: GraphCall) -> bool:
        if call.parent is None:
            return False
        parent_info = self._modules.info_by_id.get(id(call.parent.module()))
        is_ignored = parent_info is not None and parent_info.trace_mode == IGNORED
        return is_ignored or self._is_inside_ignored_module(call.parent)

    def _get_execution(self, call: GraphCall, index_from_end: int) -> _Execution | None:
        executions = self._executions.get(call, []) if self._pass_id == self._passes.pass_id else []
        return executions[-1 - index_from_end] if index_from_end < len(executions) else None

    def _get_rng_flags(self) -> int:
        return self._passes.get_rng_flags() if self._passes.checks_rng_per_call else 0


def _record_tensor(
    execution: _Execution, phase: int, role: int, slot: str, is_summarized: bool, flags: int, tensor: Any
) -> None:
    site = native.register_site(
        phase, role, execution.module_info.native_module, slot + execution.suffix, is_summarized
    )
    native.record_tensor(site, flags, tensor, True)
