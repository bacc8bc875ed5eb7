"""One batch's tensors at the module boundaries: stored, or compared with the reference's and replaced by them."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, NamedTuple

import torch

from . import measure
from .results import PassResults
from .rows import RowMap, compute_row_signatures, match_rows

# A smaller relative error is fp32 rounding, whose distribution is of no interest.
_MIN_DETAILED_ERROR = 3e-6
# An additive attention mask has values at or below this.
_MASK_VALUE = -1e4
# A larger difference in an argument without a gradient may be another encoding, so the callee's output decides.
_MAX_SUBSTITUTED_ERROR = 0.25
# Gradients that differ by more than this after scaling have no common factor.
_MAX_SCALE_RESIDUAL = 0.1
_MAX_SCALE_DENOMINATOR = 16
_SCALE_TOLERANCE = 1e-3


class Site(NamedTuple):
    call_key: str
    boundary: str
    # The reference's slot, and this pass's.
    reference_slot: str
    slot: str

    def get_key(self, boundary: str = "") -> str:
        return f"{boundary or self.boundary} {self.reference_slot}"


class Exchange(NamedTuple):
    # The reference's value, or None to keep this pass's.
    value: Any = None
    is_matched: bool = False
    # The tensor differs and was kept.
    is_deferred: bool = False


class Batch:
    """The calls between the first call of a model and its backward pass."""

    def __init__(self, results: PassResults, is_training: bool, inputs: list[tuple[str, Any]]) -> None:
        first_input = next((tensor for _, tensor in inputs if tensor.dim() and tensor.numel()), torch.zeros(1))
        position = [is_training, sum(batch["is_training"] == is_training for batch in results.batches)]
        self.index = len(results.batches)
        self.record: dict[str, Any] = {
            "is_training": is_training,
            "position": position,
            "rows": compute_row_signatures(first_input),
            "row_shape": list(first_input.shape[1:]),
            "has_float_rows": first_input.is_floating_point(),
            "calls": {},
        }
        results.batches.append(self.record)
        self._results = results
        self._options = results.options
        self.rows: RowMap | None = match_rows(results.reference, self.record, results.rank, results.world_size)
        self._fp32_rows = match_rows(results.fp32_reference, self.record, results.rank, results.world_size)
        # A substituted tensor has 16-bit rounding error, so both sides' fp32 passes must substitute the same ones.
        self._follows_other_side = self._options.is_reference_script and self._fp32_rows is not None
        self.record["is_matched"] = self.rows is not None or not self._options.reference_directory
        self.record["is_identity"] = self.rows is None or self.rows.is_identity
        self.record["is_sequence"] = first_input.dim() == (3 if first_input.is_floating_point() else 2)
        masks = [tensor for slot, tensor in inputs if slot.endswith("attention_mask") and tensor.dim() == 2]
        self._padding = masks[0].eq(0) if masks else None
        # This pass's gradients over the reference's, for each run of `rows`.
        self.gradient_scales: list[float] = []

    def exchange_tensor(self, site: Site, tensor: Any, fields: dict[str, Any]) -> Exchange:
        """`fields` describe the site in the measurement."""
        if not self._options.reference_directory:
            self._store_tensor(site, tensor)
            return Exchange(is_matched=True)
        stored = self.rows.load_tensor(site.call_key, site.get_key(), tensor) if self.rows else None
        if stored is None or stored[0].is_floating_point() != tensor.is_floating_point():
            return Exchange()
        other_call = self._find_other_call(site.call_key)
        reference, axis = stored[0].to(tensor.device), stored[1]
        if site.boundary == "input" and not tensor.requires_grad and _is_additive_mask(tensor):
            is_equal = torch.equal(tensor <= _MASK_VALUE, reference <= _MASK_VALUE)
            return Exchange(is_matched=True, is_deferred=not is_equal)
        if other_call is not None and site.get_key() not in other_call["tensors"]:
            return Exchange()
        own = tensor.detach()
        if site.boundary.endswith("gradient"):
            if not bool(reference.isfinite().all()):
                self._results.flags.add("non_finite_gradients")
                return Exchange()
            self.gradient_scales = self.gradient_scales or self._estimate_scales(own, reference, axis)
            own = self._scale_gradient(own, axis, -1)
        difference = measure.measure_difference(own, reference)
        if fields["has_caller"] and measure.is_permutation(difference):
            return Exchange()
        if site.boundary == "input" and fields["has_caller"] and not tensor.requires_grad:
            tolerance = _MAX_SUBSTITUTED_ERROR if tensor.is_floating_point() else 0
            if measure.get_relative_error(difference) > tolerance:
                return Exchange(is_matched=True, is_deferred=True)
        self._store_tensor(site, own)
        self._add_measurement(site, own, reference, difference, fields)
        return Exchange(self._scale_gradient(reference, axis, 1) if "gradient" in site.boundary else reference, True)

    def has_call(self, call_key: str) -> bool:
        """Whether the passes that this one follows have the call as a boundary."""
        if not self._options.reference_directory:
            return True
        is_in_reference = self.rows is not None and self.rows.find_call(call_key) is not None
        return is_in_reference and (not self._follows_other_side or self._find_other_call(call_key) is not None)

    def _find_other_call(self, call_key: str) -> dict[str, Any] | None:
        return self._fp32_rows.find_call(call_key) if self._fp32_rows and self._follows_other_side else None

    def _store_tensor(self, site: Site, tensor: Any) -> None:
        call = self.record["calls"].get(site.call_key)
        if self._options.stores_tensors and call is not None:
            call["tensors"][site.get_key()] = self._results.activation_writer.write_tensor(tensor)
            self._results.enforce_budget()

    def _load_fp32_tensor(self, site: Site, tensor: Any) -> Any:
        stored = self._fp32_rows.load_tensor(site.call_key, site.get_key(), tensor) if self._fp32_rows else None
        return None if stored is None else stored[0].to(tensor.device)

    def _add_measurement(
        self, site: Site, own: Any, reference: Any, difference: measure.Difference, fields: dict[str, Any]
    ) -> None:
        fp32_reference = self._load_fp32_tensor(site, own)
        differences = {"reference": (reference, difference)}
        if fp32_reference is not None:
            differences["fp32"] = fp32_reference, measure.measure_difference(own, fp32_reference)
        for other, other_difference in differences.values():
            if measure.get_relative_error(other_difference) > _MIN_DETAILED_ERROR and self.rows:
                gradient = self.rows.load_tensor(site.call_key, site.get_key(f"{site.boundary}_gradient"), own)
                other_difference.update(measure.measure_details(own, other, gradient and gradient[0], self._padding))
        self._results.measurements.append(
            {
                **fields,
                **{name: value for name, (_, value) in differences.items()},
                "key": f"{site.call_key} {site.get_key()}",
                "boundary": site.boundary,
                "slot": site.slot,
                "shape": list(own.shape),
                "batch": self.index,
            }
        )

    def _estimate_scales(self, gradient: Any, reference: Any, axis: int | None) -> list[float]:
        """A mean over another batch size or a loss scaler changes every gradient by one factor.

        The parameters' gradients show whether that factor is right.
        """
        assert self.rows is not None
        parts = self.rows.split_tensor(gradient, axis), self.rows.split_tensor(reference, axis)
        return [_estimate_scale(measure.measure_difference(*pair)) for pair in zip(*parts)]

    def _scale_gradient(self, gradient: Any, axis: int | None, exponent: int) -> Any:
        if self.rows is None or all(scale == 1 for scale in self.gradient_scales):
            return gradient
        scaled_gradient = measure.convert_to_float(gradient).clone()
        for part, scale in zip(self.rows.split_tensor(scaled_gradient, axis), self.gradient_scales):
            part.mul_(scale**exponent)
        return scaled_gradient


def _estimate_scale(difference: measure.Difference) -> float:
    """The reference's 16-bit rounding perturbs the estimate, so a nearby ratio of small integers replaces it."""
    scale: float = 1 + difference["product"] / difference["norm"] if difference["norm"] else 1.0
    residual = difference["error"] - (scale - 1) * difference["product"]
    if scale <= 0 or residual > _MAX_SCALE_RESIDUAL**2 * scale**2 * difference["norm"]:
        return 1.0
    mantissa, exponent = math.frexp(scale)
    ratio = Fraction(mantissa).limit_denominator(_MAX_SCALE_DENOMINATOR)
    return math.ldexp(ratio, exponent) if abs(ratio / mantissa - 1) < _SCALE_TOLERANCE else scale


def _is_additive_mask(tensor: Any) -> bool:
    return bool(tensor.is_floating_point() and tensor.max() == 0 and tensor.min() <= _MASK_VALUE)
