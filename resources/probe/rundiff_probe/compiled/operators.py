"""The operators that pass a compiled graph's tensors to the probe, and the functions that place them.

trace_entry() and trace_exit() run when AOTAutograd traces Dynamo's graph. Their autograd hooks run when it traces the
backward pass, which puts the gradients' operators into the backward graph. The back end `eager` runs all of them in
each pass.
"""

from __future__ import annotations

import importlib
from typing import Any, Callable, NamedTuple

import torch

from .. import native
from .graph_calls import GraphCall, graph_calls

_SCHEMAS = {
    "record_inputs": "(Tensor[] tensors, int call_index) -> ()",
    "record_outputs": "(Tensor[] tensors, int call_index) -> ()",
    # `edge_number` is 0 for an output's gradient, and numbers the contributions to the inputs' gradients from 1.
    "record_gradient": "(Tensor gradient, int call_index, str slot, int edge_number) -> ()",
}
_NON_SMOOTH, _DISCONTINUOUS = 1, 2

# An operator is unregistered when its library is destroyed.
_libraries: list[Any] = []


class _Input(NamedTuple):
    slot: str
    tensor: Any
    node: Any
    output_index: int


# By call index: the differentiable inputs of the calls in progress, and autograd's sequence number at their entry.
_open_calls: dict[int, tuple[list[_Input], int]] = {}


def define_operators(get_recorder: Callable[[], Any]) -> None:
    """`get_recorder` returns the current GraphRecorder, which implements the operators."""
    partitioners: Any = importlib.import_module("torch._functorch.partitioners")
    must_be_in_forward, must_be_in_backward = partitioners._must_be_in_forward, partitioners._must_be_in_backward
    # The replay of a CUDA graph would skip the operators.
    tags = (torch.Tag.cudagraph_unsafe,)
    library = torch.library.Library("rundiff", "DEF")
    _libraries.append(library)
    for name, schema in _SCHEMAS.items():
        library.define(name + schema, tags=tags)
        library.impl(
            name, lambda *args, name=name: get_recorder().run_operator(name, args), "CompositeExplicitAutograd"
        )
        torch.library.register_fake(f"rundiff::{name}", lambda *args: None, lib=library)
        torch.fx.node.has_side_effect(getattr(torch.ops.rundiff, name).default)
    torch.fx.node.has_side_effect(trace_entry)
    torch.fx.node.has_side_effect(trace_exit)
    # The partitioner would copy an operator with a side effect into both graphs, with all that it depends on.
    forward_operators = torch.ops.rundiff.record_inputs.default, torch.ops.rundiff.record_outputs.default
    backward_operator = torch.ops.rundiff.record_gradient.default
    partitioners._must_be_in_forward = lambda node: node.target in forward_operators or must_be_in_forward(node)
    partitioners._must_be_in_backward = lambda node: node.target is backward_operator or must_be_in_backward(node)


def trace_entry(call_index: int, *tensors: Any) -> None:
    if _is_recomputing():
        return
    inputs = [
        _Input(slot, tensor, tensor.grad_fn, tensor.output_nr)
        for slot, tensor in zip(graph_calls[call_index].input_slots, tensors)
        if tensor.requires_grad
    ]
    _open_calls[call_index] = inputs, torch.autograd._get_sequence_nr()
    if tensors:
        torch.ops.rundiff.record_inputs([tensor.detach() for tensor in tensors], call_index)


def trace_exit(call_index: int, *tensors: Any) -> None:
    if _is_recomputing() or call_index not in _open_calls:
        return
    call, (inputs, first_sequence_number) = graph_calls[call_index], _open_calls.pop(call_index)
    _claim_nodes(call, [tensor.grad_fn for tensor in tensors], inputs, first_sequence_number)
    for slot, tensor in zip(call.output_slots, tensors):
        if tensor.grad_fn is not None and not any(tensor.grad_fn is item.node for item in inputs):
            # An outer call's gradient precedes that of an inner call with the same output.
            _get_hook(tensor.grad_fn).outputs.insert(0, (tensor.output_nr, (call_index, slot, 0)))
    if tensors:
        torch.ops.rundiff.record_outputs([tensor.detach() for tensor in tensors], call_index)


def _is_recomputing() -> bool:
    return bool(torch._C._current_graph_task_id() != -1)


class _NodeHook:
    def __init__(self) -> None:
        # Pairs of a gradient's index and the other arguments of record_gradient.
        self.outputs: list[tuple[int, tuple[int, str, int]]] = []
        self.inputs: list[tuple[int, tuple[int, str, int]]] = []

    def __call__(self, input_gradients: Any, output_gradients: Any) -> None:
        for sites, gradients in (self.outputs, output_gradients), (self.inputs, input_gradients):
            for index, arguments in sites:
                if gradients[index] is not None:
                    torch.ops.rundiff.record_gradient(gradients[index].detach(), *arguments)


def _get_hook(node: Any) -> _NodeHook:
    hook: _NodeHook | None = node.metadata.get("rundiff_graph_hook")
    if hook is None:
        hook = node.metadata["rundiff_graph_hook"] = _NodeHook()
        node.register_hook(hook)
    return hook


def _claim_nodes(call: GraphCall, pending_nodes: list[Any], inputs: list[_Input], first_sequence_number: int) -> None:
    """As claimAutogradNodes() of core/trace/autogradwalk.h, whose hooks cannot be traced into a graph."""
    visited_nodes, edge_count = set(), 0
    while pending_nodes:
        node = pending_nodes.pop()
        if node is None or node in visited_nodes or _is_leaf(node) or node._sequence_nr() < first_sequence_number:
            continue
        visited_nodes.add(node)
        pending_nodes += [target for target, _ in node.next_functions]
        if node.metadata.setdefault("rundiff_graph_call", call.index) != call.index:
            continue
        kind = native.classify_node(type(node).__name__)
        call.backward_flags |= native.TensorFlag.NON_SMOOTH if kind & _NON_SMOOTH else 0
        if kind & _DISCONTINUOUS and not isinstance(call.module(), (torch.nn.Embedding, torch.nn.EmbeddingBag)):
            call.forward_flags = native.TensorFlag.NON_SMOOTH
        for edge_index, (target, output_index) in enumerate(node.next_functions):
            for item in inputs if target is not None else ():
                # The inputs of a graph are leaves while it is traced.
                is_leaf_input = item.node is None and _is_leaf(target) and target.variable is item.tensor
                if is_leaf_input or (target is item.node and output_index == item.output_index):
                    edge_count += 1
                    _get_hook(node).inputs.append((edge_index, (call.index, item.slot, edge_count)))


def _is_leaf(node: Any) -> bool:
    return type(node).__name__ == "AccumulateGrad"
