"""Finds this pass's samples in a stored pass that may split the batch over other ranks and micro-batches."""

from __future__ import annotations

from typing import Any, Iterator, NamedTuple

import torch

from .store import TensorRecord, load_tensor

_PROJECTION_COUNT = 6
# Relative. It admits the rounding of a floating-point input to 16 bits.
_FLOAT_ROW_TOLERANCE = 2e-2
_INTEGER_ROW_TOLERANCE = 1e-9


def compute_row_signatures(tensor: Any) -> list[list[float]]:
    """Returns a few fixed projections of each sample."""
    rows = tensor.detach().cpu().reshape(tensor.shape[0], -1).double().nan_to_num(0, 0, 0)
    generator = torch.Generator().manual_seed(0)
    weights = torch.rand(rows.shape[1], _PROJECTION_COUNT, generator=generator, dtype=torch.float64, device="cpu")
    signatures: list[list[float]] = (rows @ (weights - 0.5)).tolist()
    return signatures


class RowRun(NamedTuple):
    """Consecutive samples of this pass that come from one stored batch."""

    batch: dict[str, Any]
    rows: list[int]


class RowMap:
    def __init__(self, runs: list[RowRun]) -> None:
        self.runs = runs
        self.sample_count = sum(len(run.rows) for run in runs)
        # The stored batch has the same samples in the same order, so any tensor is comparable.
        self.is_identity = len(runs) == 1 and runs[0].rows == list(range(len(runs[0].batch["rows"])))

    def find_call(self, call_key: str) -> dict[str, Any] | None:
        calls = [run.batch["calls"].get(call_key) for run in self.runs]
        return calls[0] if all(calls) else None

    def load_tensor(self, call_key: str, key: str, tensor: Any) -> tuple[Any, int | None] | None:
        """Returns the stored counterpart of `tensor` and its sample axis, or None if there is none."""
        records = [run.batch["calls"].get(call_key, {}).get("tensors", {}).get(key) for run in self.runs]
        if not all(records):
            return None
        shape, stored_shape = list(tensor.shape), records[0]["shape"]
        if self.is_identity:
            is_reshaped = shape[-1:] == stored_shape[-1:] and tensor.numel() == torch.Size(stored_shape).numel()
            return (load_tensor(records[0]).reshape(shape), None) if is_reshaped else None
        axis = self._find_sample_axis(shape, records)
        if axis is not None:
            return torch.cat(list(self._select_rows(records, axis)), axis), axis
        # Without a sample axis, only a table such as the rotary angles is known not to depend on the batch.
        is_table = shape == stored_shape and len(shape) > 1 and not tensor.requires_grad and "gradient" not in key
        return (load_tensor(records[0]), None) if is_table else None

    def split_tensor(self, tensor: Any, axis: int | None) -> list[Any]:
        """Returns one view for each run."""
        if axis is None:
            return [tensor]
        return list(tensor.split([len(run.rows) * tensor.shape[axis] // self.sample_count for run in self.runs], axis))

    def _find_sample_axis(self, shape: list[int], records: list[TensorRecord]) -> int | None:
        for axis, size in enumerate(shape):
            if size and size % self.sample_count == 0:
                expected_shapes = [
                    [*shape[:axis], size // self.sample_count * len(run.batch["rows"]), *shape[axis + 1 :]]
                    for run in self.runs
                ]
                if expected_shapes == [record["shape"] for record in records]:
                    return axis
        return None

    def _select_rows(self, records: list[TensorRecord], axis: int) -> Iterator[Any]:
        tensors: dict[str, Any] = {}
        for run, record in zip(self.runs, records):
            if record["file"] not in tensors:
                tensors[record["file"]] = load_tensor(record)
            samples = tensors[record["file"]].chunk(len(run.batch["rows"]), axis)
            yield from (samples[row] for row in run.rows)


def match_rows(indices: list[dict[str, Any]], batch: dict[str, Any], rank: int, world_size: int) -> RowMap | None:
    """Matches the samples by content. Failing that, an equal layout has a stored batch at the same position."""
    candidates = [
        stored_batch
        for index in sorted(indices, key=lambda index: index["rank"] != rank)
        for stored_batch in index["batches"]
        if stored_batch["is_training"] == batch["is_training"] and stored_batch["row_shape"] == batch["row_shape"]
    ]
    same_position = [
        RowMap([RowRun(stored_batch, list(range(len(batch["rows"]))))])
        for stored_batch in (indices[rank]["batches"] if len(indices) == world_size else ())
        if stored_batch["position"] == batch["position"] and len(stored_batch["rows"]) == len(batch["rows"])
    ]
    runs = [run for row_map in same_position for run in _match_content([row_map.runs[0].batch], batch)]
    runs = runs or _match_content(candidates, batch)
    return RowMap(runs) if runs else next(iter(same_position), None)


def _match_content(candidates: list[dict[str, Any]], batch: dict[str, Any]) -> list[RowRun]:
    """Returns no runs unless every sample is found."""
    sources = [(candidate, row) for candidate in candidates for row in range(len(candidate["rows"]))]
    if not sources:
        return []
    stored_rows = torch.tensor(
        [candidate["rows"][row] for candidate, row in sources], dtype=torch.float64, device="cpu"
    )
    tolerance = _FLOAT_ROW_TOLERANCE if batch["has_float_rows"] else _INTEGER_ROW_TOLERANCE
    is_used = torch.zeros(len(sources), dtype=torch.bool, device="cpu")
    runs: list[RowRun] = []
    for signature in torch.tensor(batch["rows"], dtype=torch.float64, device="cpu"):
        distances = (stored_rows - signature).norm(dim=1).masked_fill(is_used, float("inf"))
        index = int(distances.argmin())
        if distances[index] > tolerance * signature.norm():
            return []
        is_used[index] = True
        candidate, row = sources[index]
        if not runs or runs[-1].batch is not candidate:
            runs.append(RowRun(candidate, []))
        runs[-1].rows.append(row)
    return runs
