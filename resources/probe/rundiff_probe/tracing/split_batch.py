"""Follows a loader's batch that the script passes to the model in chunks, over one update or several."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

from .. import native
from ..inspection import Tensor
from ..isolation import call_without_dispatch


class TensorDescription(NamedTuple):
    """What is known of a batch's tensor after the script has freed it."""

    shape: tuple[int, ...]
    dtype: Any
    version: int | None


def _get_shape(tensor: Any) -> tuple[int, ...]:
    return () if getattr(tensor, "is_nested", False) else tuple(Tensor.size(tensor))


def describe_tensor(tensor: Any) -> TensorDescription:
    return TensorDescription(_get_shape(tensor), tensor.dtype, None if Tensor.is_inference(tensor) else tensor._version)


class Batch(NamedTuple):
    # Pairs of a site index and a fingerprint handle.
    deferred_records: list[tuple[int, int]]
    # Each with its slot and a weak reference.
    tensors: list[tuple[str, Callable[[], Any], TensorDescription]]
    indices: Any
    sample_count: int
    begins_epoch: bool

    def record_whole(self) -> None:
        for site, handle in self.deferred_records:
            native.record_deferred(site, handle)


def count_chunk_rows(batch: Batch, inputs: list[tuple[str, Any]]) -> int:
    """Returns the row count of `inputs` if they are a chunk of `batch`, and otherwise 0."""
    sample_count, row_count = batch.sample_count, 0
    for _, tensor in inputs:
        shape = _get_shape(tensor)
        if shape[:1] == (sample_count,):
            return 0
        if not row_count and shape and shape[0] < sample_count:
            # Shifted tokens have another length, and a time-major input has all samples on its second axis.
            is_chunk = any(
                batch_shape[:1] == (sample_count,)
                and len(batch_shape) == len(shape)
                and (batch_shape[1:] == shape[1:] or (dtype == tensor.dtype and sample_count not in shape[1:]))
                for _, _, (batch_shape, dtype, _) in batch.tensors
            )
            row_count = shape[0] if is_chunk else 0
    return row_count


class SplitBatch:
    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._remaining_count = batch.sample_count
        # The first row, if it is known, and the row count of each chunk that is not recorded yet.
        self._chunks: list[tuple[int | None, int]] = []

    def is_exhausted(self) -> bool:
        return self._remaining_count == 0

    def contains_chunk(self, inputs: list[tuple[str, Any]]) -> bool:
        return self._find_first_row(inputs) is not None

    def consume_chunk(self, inputs: list[tuple[str, Any]]) -> int:
        row_count = count_chunk_rows(self._batch, inputs)
        if not 0 < row_count <= self._remaining_count:
            return 0
        self._remaining_count -= row_count
        self._chunks.append((self._find_first_row(inputs), row_count))
        return row_count

    def record_used_rows(self) -> None:
        """Records nothing for a part of the batch whose rows are unknown; the model's inputs then stand for it."""
        chunks, self._chunks = self._chunks, []
        row_count = sum(count for _, count in chunks)
        if row_count == self._batch.sample_count:
            self._batch.record_whole()
            return
        first_rows = [first_row for first_row, _ in chunks if first_row is not None]
        ends = [first_row + count for first_row, count in chunks if first_row is not None]
        if chunks and len(first_rows) == len(chunks) and first_rows[1:] == ends[:-1]:
            call_without_dispatch(lambda: self._record_rows(first_rows[0], row_count))

    def _record_rows(self, first_row: int, row_count: int) -> None:
        batch = self._batch
        for slot, reference, description in batch.tensors:
            tensor = reference()
            has_rows = tensor is not None and description.shape[:1] == (batch.sample_count,)
            if has_rows and describe_tensor(tensor) == description and first_row + row_count <= batch.sample_count:
                site = native.register_site(native.Phase.DATA, native.TensorRole.BATCH, None, slot, True)
                native.record_tensor(site, 0, Tensor.narrow(Tensor.detach(tensor), 0, first_row, row_count), True)
        if isinstance(batch.indices, list) and batch.indices and type(batch.indices[0]) is int:
            native.record_deferred(
                native.register_site(native.Phase.DATA, native.TensorRole.INDICES, None, "", True),
                native.submit_deferred_integers(batch.indices[first_row : first_row + row_count]),
            )

    def _find_first_row(self, inputs: list[tuple[str, Any]]) -> int | None:
        """Returns the batch's row at which one of `inputs` begins, if it is a view of consecutive rows."""
        for _, reference, description in self._batch.tensors:
            base = reference()
            for _, tensor in inputs if base is not None and description.shape else ():
                is_view = tensor._base is not None and (tensor._base is base or tensor._base is base._base)
                if is_view and Tensor.dim(tensor) and Tensor.stride(tensor, 0) == Tensor.stride(base, 0) > 0:
                    row = (Tensor.storage_offset(tensor) - Tensor.storage_offset(base)) // Tensor.stride(base, 0)
                    if 0 <= row < description.shape[0]:
                        return int(row)
        return None
