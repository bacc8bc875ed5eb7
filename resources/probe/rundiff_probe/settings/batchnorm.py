"""Reports and applies sync_batchnorm. Unlike PyTorch's SyncBatchNorm, this works on any device."""

from __future__ import annotations

from typing import Any, Callable

import torch
from torch.nn.modules.batchnorm import SyncBatchNorm, _BatchNorm

from ..isolation import patch_attribute
from ..messages import define_message
from ..session import Session
from .report import iterate_model_modules, report_metadata, warn_unless_applied


def install(session: Session) -> None:
    requested = session.settings.get("sync_batchnorm")

    def collect_properties() -> dict[str, Any]:
        sync_flags = [
            isinstance(module, SyncBatchNorm)
            for module in iterate_model_modules(session)
            if isinstance(module, _BatchNorm)
        ]
        return {"sync_batchnorm": any(sync_flags) if requested is None else requested} if sync_flags else {}

    def batch_norm(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        result = _normalize_over_ranks(*args, **kwargs) if session.world_size > 1 else None
        return original(*args, **kwargs) if result is None else result

    if requested is not None:
        SyncBatchNorm.forward = _BatchNorm.forward
        # DistributedDataParallel rejects SyncBatchNorm on a CPU.
        torch.nn.parallel.DistributedDataParallel._passing_sync_batchnorm_handle = lambda *_: None
        warn_unless_applied(
            session,
            lambda: bool(collect_properties()),
            define_message(
                "probe.sync_batchnorm_no_effect", "sync_batchnorm had no effect: the model has no batch norm layer."
            ),
        )
    if requested:
        patch_attribute(torch.nn.functional, "batch_norm", batch_norm)
        if hasattr(torch, "compile"):
            patch_attribute(torch, "compile", _compile_without_batch_norm)
    report_metadata(session, "settings", collect_properties)


def _compile_without_batch_norm(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """A compiled graph would contain the unpatched batch_norm."""
    compiled_model = original(*args, **kwargs)
    SyncBatchNorm.forward = _BatchNorm.forward = torch._dynamo.disable(_BatchNorm.forward)
    return compiled_model


def _all_reduce_sum(tensor: Any) -> Any:
    total = tensor.clone(memory_format=torch.contiguous_format)
    torch.distributed.all_reduce(total)
    return total


class _SumOverRanks(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(_: Any, tensor: Any) -> Any:
        return _all_reduce_sum(tensor)

    @staticmethod
    def backward(_: Any, gradient: Any) -> Any:
        return _all_reduce_sum(gradient)


def _normalize_over_ranks(
    input: Any,
    running_mean: Any,
    running_var: Any,
    weight: Any = None,
    bias: Any = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Any:
    """Takes the arguments of functional.batch_norm. Returns None if no statistics need to be synchronized."""
    if not training or not torch.distributed.is_initialized():
        return None
    values = input.to(torch.promote_types(input.dtype, torch.float32))
    axes = [0, *range(2, values.dim())]
    shape = [-1] + [1] * (values.dim() - 2)
    element_count = _all_reduce_sum(values.new_tensor(values.numel() // values.shape[1]))
    mean = _SumOverRanks.apply(values.sum(axes)) / element_count
    deviations = values - mean.view(shape)
    variance = _SumOverRanks.apply(deviations.square().sum(axes)) / element_count
    if running_mean is not None:
        with torch.no_grad():
            running_mean.lerp_(mean.to(running_mean.dtype), momentum)
            running_var.lerp_((variance * element_count / (element_count - 1)).to(running_var.dtype), momentum)
    result = deviations * (variance + eps).rsqrt().view(shape)
    result = result if weight is None else result * weight.view(shape)
    return (result if bias is None else result + bias.view(shape)).to(input.dtype)
