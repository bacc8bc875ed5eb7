"""Makes Dynamo add a node before and after each module call that it inlines.

The nodes are inserted directly, so Dynamo traces none of the probe's code and has no reason for a graph break.
"""

from __future__ import annotations

import importlib
from typing import Any, Callable, Iterable

import torch

from ..session import Session
from . import operators
from .graph_calls import GraphCall

# Each instance of a module class is compiled separately, since its calls have their own sites.
_MIN_RECOMPILE_LIMIT = 4096
# As in inspection.find_tensors().
_MAX_ITEM_COUNT = 64
_MAX_DEPTH = 3


def instrument_dynamo(session: Session, get_recorder: Callable[[], Any]) -> None:
    """Raises AttributeError or ImportError, before it changes any graph, if a PyTorch release lacks an interface."""
    variables = importlib.import_module("torch._dynamo.variables")
    guards = importlib.import_module("torch._dynamo.guards")
    dynamo_config = importlib.import_module("torch._dynamo.config")
    inductor_config: Any = importlib.import_module("torch._inductor.config")
    original = variables.UnspecializedNNModuleVariable.call_function
    operators.define_operators(get_recorder)
    stack: list[GraphCall] = []

    def enter_call(variable: Any, translator: Any, args: Any, kwargs: Any) -> GraphCall | None:
        # A module that the compiled code creates has no source, and no identity at run time.
        if variable.source is None or not _can_add_nodes(translator):
            return None
        guards.install_guard(variable.source.make_guard(guards.GuardBuilder.ID_MATCH))
        call = GraphCall(variable.value, stack[-1] if stack else None)
        inputs = _find_item_tensors(enumerate(args), "", 0) + _find_item_tensors(kwargs.items(), "", 0)
        call.input_slots = [slot for slot, _ in inputs]
        call.differentiable_slots = {slot for slot, tensor in inputs if tensor.requires_grad}
        _add_node(translator, operators.trace_entry, call, inputs)
        return call

    def exit_call(call: GraphCall, translator: Any, result: Any) -> None:
        outputs = _find_tensors(result, "", 0)
        call.output_slots = [slot for slot, _ in outputs]
        _add_node(translator, operators.trace_exit, call, outputs)

    def call_function(variable: Any, translator: Any, args: Any, kwargs: Any) -> Any:
        call = run_guarded(enter_call, variable, translator, args, kwargs)
        if call is None:
            return original(variable, translator, args, kwargs)
        stack.append(call)
        try:
            result = original(variable, translator, args, kwargs)
        finally:
            stack.pop()
        run_guarded(exit_call, call, translator, result)
        return result

    def run_guarded(action: Callable[..., Any], *args: Any) -> Any:
        # Not session.guard(): Dynamo reads the __torch_function__ state, and uses exceptions for control flow.
        try:
            return action(*args)
        except (AttributeError, TypeError) as error:
            session.report_failure(error)
            return None

    for name in "recompile_limit", "accumulated_recompile_limit":
        setattr(dynamo_config, name, max(getattr(dynamo_config, name), _MIN_RECOMPILE_LIMIT))
    # These would split a call between graphs, and change the order of the records.
    for config, name in (
        (dynamo_config, "optimize_ddp"),
        (inductor_config, "reorder_for_locality"),
        (inductor_config, "reorder_for_peak_memory"),
    ):
        setattr(config, name, False)
    # Inductor's own RNG draws all seeds at the start of a graph, so a dropout module would seem not to sample.
    inductor_config.fallback_random = True
    variables.UnspecializedNNModuleVariable.call_function = call_function


def _can_add_nodes(translator: Any) -> bool:
    """Exported graphs outlive the probe, and the bodies of most higher-order operators must have no side effects."""
    operator_names = {
        getattr(tracer.source_target, "__name__", "") for tracer in translator.output.tracers if tracer.parent
    }
    return (
        not translator.export
        and operator_names <= {"tag_activation_checkpoint"}
        and torch._C._functorch.peek_interpreter_stack() is None
    )


def _add_node(translator: Any, target: Callable[..., None], call: GraphCall, tensors: list[tuple[str, Any]]) -> None:
    proxies = [tensor.as_proxy() for _, tensor in tensors]
    translator.output.create_proxy("call_function", target, (call.index, *proxies), {}).node.meta["example_value"] = (
        None
    )


def _find_tensors(variable: Any, slot: str, depth: int) -> list[tuple[str, Any]]:
    """The counterpart of inspection.find_tensors() for Dynamo's variables."""
    variables = torch._dynamo.variables
    # Realizing a number would specialize the graph on it.
    if not variable.is_realized() and not issubclass(variable.peek_type(), (torch.Tensor, tuple, list, dict)):
        return []
    variable = variable.realize()
    if type(variable) is variables.TensorVariable:
        is_plain = variable.python_type() in (torch.Tensor, torch.nn.Parameter)
        return [(slot or "0", variable)] if is_plain else []
    container = vars(variable).get("_dict_vt") or vars(variable).get("_tuple_vt") or variable
    if depth > _MAX_DEPTH:
        return []
    if isinstance(container, variables.BaseListVariable):
        return _find_item_tensors(enumerate(container.items), slot, depth)
    if isinstance(container, variables.ConstDictVariable):
        keys = [key.vt.as_python_constant() if key.vt.is_python_constant() else None for key in container.items]
        return _find_item_tensors(zip(keys, container.items.values()), slot, depth)
    return []


def _find_item_tensors(items: Iterable[tuple[Any, Any]], slot: str, depth: int) -> list[tuple[str, Any]]:
    tensors = []
    for index, (key, item) in enumerate(list(items)[:_MAX_ITEM_COUNT]):
        name = str(key if isinstance(key, (str, int)) else index)
        tensors += _find_tensors(item, f"{slot}.{name}" if slot else name, depth + 1)
    return tensors
