"""Measures the difference of two tensors. Mirrors Difference of core/replay/passresult.h."""

from __future__ import annotations

import math
from typing import Any, Dict

import torch

Difference = Dict[str, Any]

# A chunk's temporaries stay in the cache, and its fp32 sums stay accurate.
_CHUNK_SIZE = 1 << 18
_GPU_CHUNK_SIZE = 1 << 24
# Masks fill with the dtype's minimum, whose square overflows.
_MAX_MAGNITUDE = 1e15
_MAX_BIN_COUNT = 64
_ROW_QUANTILE = 0.9


def convert_to_float(tensor: Any) -> Any:
    return tensor if tensor.dtype == torch.float64 else tensor.float()


def measure_difference(tensor: Any, reference: Any, base: Any = None) -> Difference:
    """Returns sums of squares that add up over shards. `base` is first subtracted from both tensors."""
    chunk_size = _GPU_CHUNK_SIZE if tensor.is_cuda else _CHUNK_SIZE
    operands = [operand.reshape(-1).split(chunk_size) for operand in (tensor, reference, base) if operand is not None]
    totals, mismatch_count = [0.0] * 3, 0
    for chunks in zip(*operands):
        own, other, *bases = (convert_to_float(chunk.to(tensor.device)) for chunk in chunks)
        sums = _compute_sums(own, other, bases)
        if not all(map(math.isfinite, sums)):
            mismatch_count += int((_is_regular(own) != _is_regular(other)).sum())
            own, other = _clear_irregular_elements(own, other)
            sums = _compute_sums(own.double(), other.double(), [])
        totals = [total + value for total, value in zip(totals, sums)]
    return {"error": totals[0], "product": totals[1], "norm": totals[2], "mismatches": mismatch_count}


def get_relative_error(difference: Difference) -> float:
    if difference["mismatches"] or (difference["error"] and not difference["norm"]):
        return math.inf
    return math.sqrt(difference["error"] / difference["norm"]) if difference["error"] else 0.0


def is_permutation(difference: Difference) -> bool:
    """Whether the tensors differ widely but have equal norms, as when they hold their elements in another order."""
    squared_norm_change = difference["error"] + 2 * difference["product"]
    return 0.5 < get_relative_error(difference) < math.inf and abs(squared_norm_change) < 1e-2 * difference["norm"]


def measure_details(tensor: Any, reference: Any, gradient: Any = None, padding: Any = None) -> Difference:
    """Returns where the squared error lies. `gradient` is the reference's; `padding` is a [sample, position] mask."""
    own, other = convert_to_float(tensor), convert_to_float(reference.to(tensor.device))
    squares = (own - other).square_()
    if not math.isfinite(float(squares.sum())):
        own, other = _clear_irregular_elements(own, other)
        squares = (own - other).square_()
    details: Difference = {"axes": [_sum_bins(squares, axis) for axis in range(squares.dim())]}
    if squares.dim() < 2:
        return details
    row_errors = squares.sum(-1).reshape(-1)
    quantile = row_errors.kthvalue(math.ceil(_ROW_QUANTILE * row_errors.numel())).values
    details["typical_error"] = float(quantile) * row_errors.numel()
    if gradient is not None:
        has_gradient = gradient.to(tensor.device).ne(0).any(-1).reshape(-1)
        details["effective_error"] = float(row_errors[has_gradient].sum())
    if padding is not None and squares.shape[:2] == padding.shape:
        details["padding_error"] = float(squares[padding.to(tensor.device)].sum())
    return details


def _compute_sums(own: Any, other: Any, bases: list[Any]) -> list[float]:
    error = own - other
    other = (other - bases[0] if bases else other).to(error.dtype)
    return [float(left.dot(right)) for left, right in ((error, error), (error, other), (other, other))]


def _is_regular(tensor: Any) -> Any:
    return tensor.abs() < _MAX_MAGNITUDE


def _clear_irregular_elements(own: Any, other: Any) -> tuple[Any, Any]:
    is_irregular = ~(_is_regular(own) & _is_regular(other))
    return own.masked_fill(is_irregular, 0), other.masked_fill(is_irregular, 0)


def _sum_bins(squares: Any, axis: int) -> list[float]:
    size = squares.shape[axis]
    sums = squares.sum([other for other in range(squares.dim()) if other != axis]) if squares.dim() > 1 else squares
    bin_count = min(size, _MAX_BIN_COUNT)
    bins = torch.arange(size, device="cpu").mul(bin_count).div(size, rounding_mode="floor")
    totals = torch.zeros(bin_count, dtype=torch.float64, device="cpu").index_add_(0, bins, sums.cpu().double())
    return [float(f"{total:.4g}") for total in totals.tolist()]
