"""Puts a boundary around each module call, at which its tensors are exchanged in both passes."""

from __future__ import annotations

import contextlib
import functools
import inspect
import zlib
from typing import Any, Callable, Iterator

import torch

from ..modules import ModuleInfo
from ..sharding.dtensor import unwrap_collective
from ..tracing.rng_state import hash_torch_rng_state
from .batch import Batch, Exchange, Site
from .containers import list_tensors, map_tensors
from .operators import OperatorRecorder
from .results import PassResults


class _Boundary(torch.autograd.Function):  # type: ignore[misc]
    """The result is a new tensor: overwriting the old one would change what earlier operators saved for backward."""

    @staticmethod
    def forward(context: Any, tensor: Any, value: Any, exchange_gradient: Callable[[Any], Any]) -> Any:
        context.exchange_gradient = exchange_gradient
        context.set_materialize_grads(False)
        return _copy_with_layout(tensor, value)

    @staticmethod
    def backward(context: Any, gradient: Any) -> Any:
        replacement = None if gradient is None else context.exchange_gradient(gradient)
        return gradient if replacement is None else replacement, None, None


def _copy_with_layout(tensor: Any, value: Any) -> Any:
    """Keeps the strides, since a kernel's fault may depend on them."""
    options = {"dtype": tensor.dtype, "device": tensor.device}
    extent, has_overlap = 1, False
    for stride, size in sorted(zip(tensor.stride(), tensor.shape)):
        has_overlap |= size > 1 and stride < extent
        extent += stride * (size - 1)
    if has_overlap:
        return torch.empty(tensor.shape, **options).copy_(value.detach())
    return torch.empty_strided(tensor.shape, tensor.stride(), **options).copy_(value.detach())


def get_plain_tensor(tensor: Any) -> Any:
    """Returns None for a tensor whose elements cannot be exchanged."""
    tensor = unwrap_collective(tensor)
    is_wrapped = getattr(getattr(torch._C, "_functorch", None), "is_functorch_wrapped_tensor", lambda _: False)
    is_dense = type(tensor) is torch.Tensor and tensor.layout == torch.strided and not getattr(tensor, "is_nested", 0)
    is_special = not is_dense or tensor.is_quantized or tensor.is_complex() or tensor.is_meta or is_wrapped(tensor)
    return None if is_special or not tensor.numel() else tensor


@functools.lru_cache(None)
def _get_parameter_names(module_type: type) -> list[str]:
    with contextlib.suppress(TypeError, ValueError):
        parameters = list(inspect.signature(module_type.forward).parameters.values())[1:]  # type: ignore[attr-defined]
        return [parameter.name for parameter in parameters if parameter.kind <= parameter.POSITIONAL_OR_KEYWORD]
    return []


def name_arguments(module: Any, args: Any, kwargs: Any) -> dict[str, Any]:
    """Positional arguments come first, under their parameters' names, since another release may pass them by name."""
    names = _get_parameter_names(type(module))  # type: ignore[arg-type]
    named_args = {names[index] if index < len(names) else str(index): value for index, value in enumerate(args)}
    return {**named_args, **kwargs}


def list_generators() -> list[Any]:
    has_gpu = torch.cuda.is_initialized()
    return [torch.default_generator, *([torch.cuda.default_generators[torch.cuda.current_device()]] if has_gpu else [])]


class Call:
    def __init__(self, info: ModuleInfo, name: str, ordinal: int, batch: Batch, caller: Call | None) -> None:
        self.info, self.batch, self.caller = info, batch, caller
        # `name` is the reference's.
        self.name, self.key = name, f"{name}#{ordinal}"
        self.depth: int = caller.depth + 1 if caller else 0
        # Whether the call has the reference's inputs, and its output gradients; None until one of those arrives.
        self.has_inputs = True
        self.has_gradients: bool | None = None
        # The first input's sum, by which a checkpoint's recomputation finds this call.
        self.input_sum = 0.0
        self.is_recomputed = False

    def iterate_callers(self) -> Iterator[Call]:
        call: Call | None = self
        while call is not None:
            yield call
            call = call.caller


class CallExchanger:
    def __init__(self, results: PassResults, operators: OperatorRecorder, guard: Callable[..., Any]) -> None:
        self._results, self._operators, self._guard = results, operators, guard

    def enter_call(self, call: Call, arguments: dict[str, Any], is_recomputation: bool) -> dict[int, tuple[Any, Any]]:
        """Replaces the tensors in `arguments`. Returns each replacement and its original, by the former's id."""
        replacements: dict[int, tuple[Any, Any]] = {}
        tensors = [item for item in list_tensors(arguments) if not isinstance(item[1], torch.nn.Parameter)]
        slots = self._map_slots(call, "inputs", [slot for slot, _ in tensors], is_recomputation)
        new_tensors: dict[int, Any] = {}
        for index, (slot, tensor) in enumerate(tensors):
            if id(tensor) in new_tensors:
                continue
            # The gradient of a tensor that is passed twice is a sum, which the other side may not form.
            use_count = sum(other is tensor for _, other in tensors)
            site = Site(call.key, "input", slots[slot] + "*" * (use_count - 1), slot)
            new_tensor, exchange = self._pass_boundary(call, site, tensor, is_recomputation)
            new_tensors[id(tensor)] = new_tensor
            if new_tensor is not tensor:
                replacements[id(new_tensor)] = new_tensor, tensor
            if exchange.is_deferred or (not exchange.is_matched and (index == 0 or tensor.requires_grad)):
                call.has_inputs = False
            if exchange.is_deferred or not exchange.is_matched:
                self._add_differing_argument(call, slot)
        map_tensors(arguments, lambda _, tensor: new_tensors.get(id(tensor), tensor))
        return replacements

    def exit_call(
        self, call: Call, output: Any, replacements: dict[int, tuple[Any, Any]], is_recomputation: bool
    ) -> Any:
        """Returns the output with its tensors replaced. An input that the module overwrote is overwritten too."""
        tensors = list_tensors(output)
        slots = self._map_slots(call, "outputs", [slot for slot, _ in tensors], is_recomputation)
        new_tensors: dict[int, Any] = {}
        for slot, tensor in tensors:
            if id(tensor) not in new_tensors and not isinstance(tensor, torch.nn.Parameter):
                site = Site(call.key, "output", slots[slot], slot)
                new_tensors[id(tensor)], _ = self._pass_boundary(call, site, tensor, is_recomputation)
        for key, (replacement, original) in replacements.items():
            # A boundary's result has been written once.
            if not replacement.is_inference() and replacement._version > 1:
                self._results.get_module_facts(call.name)["overwrites_input"] = True
                new_tensors[key] = original.copy_(new_tensors.get(key, replacement))
        return map_tensors(output, lambda _, tensor: new_tensors.get(id(tensor), tensor))

    def _add_differing_argument(self, call: Call, slot: str) -> None:
        arguments = self._results.get_module_facts(call.name).setdefault("differing_arguments", [])
        if slot not in arguments:
            arguments.append(slot)

    def _map_slots(self, call: Call, kind: str, slots: list[str], is_recomputation: bool) -> dict[str, str]:
        """Two implementations may name the first tensor differently."""
        stored_call = call.batch.rows.find_call(call.key) if call.batch.rows else None
        stored_slots = stored_call.get(kind, []) if stored_call else slots
        mapping = {slot: slot for slot in slots}
        if slots and stored_slots and slots[0] not in stored_slots and stored_slots[0] not in slots:
            mapping[slots[0]] = stored_slots[0]
        if not is_recomputation:
            call.batch.record["calls"].get(call.key, {})[kind] = list(mapping.values())
            for slot in stored_slots if kind == "inputs" else ():
                if slot not in mapping.values():
                    self._add_differing_argument(call, slot)
        return mapping

    def _describe_site(self, call: Call, site: Site, tensor: Any) -> dict[str, Any]:
        """The code that produced the tensor is that of the innermost call whose own inputs are the reference's."""
        first_call = call if site.boundary in ("output", "input_gradient") else call.caller
        callers = first_call.iterate_callers() if first_call else iter(())
        is_gradient = site.boundary.endswith("gradient")
        owner = next(
            (caller for caller in callers if caller.has_inputs and (caller.has_gradients or not is_gradient)), None
        )
        return {
            "module": call.name,
            "owner": owner and owner.name,
            "has_caller": call.caller is not None,
            "is_data": site.boundary == "input" and call.key == next(iter(call.batch.record["calls"]), None),
            "operator": self._operators.find_writer(tensor),
        }

    def _pass_boundary(self, call: Call, site: Site, tensor: Any, is_recomputation: bool) -> tuple[Any, Exchange]:
        plain_tensor = get_plain_tensor(tensor)
        if plain_tensor is None or vars(plain_tensor):
            return tensor, Exchange()
        batch, measurement_count = call.batch, len(self._results.measurements)
        if is_recomputation and batch.rows is None:
            exchange = Exchange(is_matched=True)
        else:
            exchange = batch.exchange_tensor(site, plain_tensor, self._describe_site(call, site, plain_tensor))
        if is_recomputation:
            del self._results.measurements[measurement_count:]
        needs_node = tensor.requires_grad and torch.is_grad_enabled()
        is_changed = exchange.value is not None and not torch.equal(plain_tensor, exchange.value.to(tensor.dtype))
        if needs_node or is_changed:
            exchange_gradient = functools.partial(self._guard, self._exchange_gradient, call, site, [])
            tensor = _Boundary.apply(tensor, exchange.value if is_changed else plain_tensor, exchange_gradient)
        if exchange.value is not None or needs_node:
            self._operators.set_writer(tensor, None if exchange.is_matched else plain_tensor)
        return tensor, exchange

    def _exchange_gradient(self, call: Call, site: Site, earlier_uses: list[None], gradient: Any) -> Any:
        """`earlier_uses` has one item for each earlier backward pass through this boundary."""
        slot = site.reference_slot + "'" * len(earlier_uses)
        site = site._replace(boundary=f"{site.boundary}_gradient", reference_slot=slot)
        earlier_uses.append(None)
        plain_gradient, exchange = get_plain_tensor(gradient), Exchange()
        if plain_gradient is not None:
            exchange = call.batch.exchange_tensor(site, plain_gradient, self._describe_site(call, site, plain_gradient))
        if site.boundary == "output_gradient":
            call.has_gradients = exchange.is_matched and call.has_gradients is not False
        if exchange.value is None:
            return None
        replacement = _copy_with_layout(plain_gradient, exchange.value)
        self._operators.set_writer(replacement, None)
        # A gradient penalty differentiates this gradient again.
        return gradient - gradient.detach() + replacement if gradient.requires_grad else replacement


class CallRng:
    """Gives a call's own code a random stream that depends on neither its callers nor its callees."""

    def __init__(self, call: Call) -> None:
        self._states = [(generator, generator.get_state()) for generator in list_generators()]
        for generator, _ in self._states:
            generator.manual_seed(zlib.crc32(f"{call.batch.record['position']} {call.key}".encode(errors="replace")))
        self._initial_hash = hash_torch_rng_state()

    def restore_state(self) -> bool:
        """Returns whether the call drew random numbers."""
        has_drawn = hash_torch_rng_state() != self._initial_hash
        for generator, state in self._states:
            generator.set_state(state)
        return has_drawn
