"""The functions that every reproducer contains. They must import nothing of the probe."""

from __future__ import annotations

import contextlib
from typing import Any
from unittest import mock

import torch


def create_object(object_type: Any) -> Any:
    """Skips the constructor, whose arguments are unknown."""
    instance = object.__new__(object_type)
    if isinstance(instance, torch.nn.Module):
        torch.nn.Module.__init__(instance)
    return instance


def list_float_tensors(value: Any) -> list[Any]:
    if isinstance(value, torch.Tensor):
        return [value] if value.is_floating_point() else []
    items = value.values() if isinstance(value, dict) else value if isinstance(value, (tuple, list)) else ()
    return [tensor for item in items for tensor in list_float_tensors(item)]


def disable_dropout(stack: contextlib.ExitStack) -> None:
    """Its masks depend on the kernel."""
    functional = torch.nn.functional
    stack.enter_context(mock.patch.object(functional, "dropout", lambda input, *args, **kwargs: input))
    attention = getattr(functional, "scaled_dot_product_attention", None)

    def compute_attention(*args: Any, **kwargs: Any) -> Any:
        return attention(*args[:4], **{**dict(zip(["is_causal"], args[5:])), **kwargs, "dropout_p": 0.0})  # type: ignore[misc]

    stack.enter_context(mock.patch.object(functional, "scaled_dot_product_attention", compute_attention, create=True))


def compute_results(module: Any, args: Any, kwargs: Any, autocast: Any) -> dict[str, Any]:
    """Returns the outputs, and the gradients for a fixed output gradient."""
    sources = {
        f"gradient of input {index}": tensor for index, tensor in enumerate(list_float_tensors((args, kwargs))[:1])
    }
    sources.update((f"gradient of {name}", parameter) for name, parameter in module.named_parameters())
    sources = {name: tensor for name, tensor in sources.items() if tensor.requires_grad}
    with contextlib.ExitStack() as stack:
        disable_dropout(stack)
        stack.enter_context(torch.enable_grad())
        stack.enter_context(autocast)
        outputs = list_float_tensors(module(*args, **kwargs))
    results = {f"output {index}": output.detach() for index, output in enumerate(outputs)}
    if sources and outputs[0].requires_grad:
        output_gradient = torch.arange(outputs[0].numel(), dtype=torch.float64).square().sin().view(outputs[0].shape)
        gradients = torch.autograd.grad(
            outputs[0], list(sources.values()), output_gradient.to(outputs[0]), allow_unused=True
        )
        results.update((name, gradient) for name, gradient in zip(sources, gradients) if gradient is not None)
    return results


def compute_error(actual: Any, expected: Any) -> float:
    return float((actual.double() - expected.to(actual.device).double()).norm() / expected.double().norm().cpu())
