"""Fingerprints each batch when it is fetched, and assigns it to the pass that uses it, despite prefetching."""

from __future__ import annotations

import contextlib
import weakref
from collections import deque
from typing import Any

import torch

from .. import native
from ..inspection import Tensor, find_tensors, get_attribute, get_row_count
from ..isolation import reraise_if_asynchronous
from .split_batch import Batch, SplitBatch, count_chunk_rows, describe_tensor

_MAX_QUEUE_LENGTH = 1024


class _LoaderState:
    """The batches of one loader that no pass has used yet."""

    def __init__(self) -> None:
        self.queue: deque[Batch] = deque(maxlen=_MAX_QUEUE_LENGTH)
        # The number of batches that the script prefetches. Older ones in the queue were skipped.
        self.prefetch_count = 0
        self.is_at_epoch_start = True
        self.is_exhausted = False
        # The number of samples that DistributedSampler repeats to give all ranks equal counts.
        self.padding_count = 0

    def restart_epoch(self) -> None:
        if not (self.is_exhausted and len(self.queue) <= self.prefetch_count):
            self.queue.clear()
        self.is_at_epoch_start, self.is_exhausted = True, False

    def pop_batch(self, addresses: set[int]) -> Batch:
        for index, batch in enumerate(self.queue):
            if addresses and any(_get_address(reference()) in addresses for _, reference, _ in batch.tensors):
                self.prefetch_count = max(self.prefetch_count, len(self.queue) - index)
                for _ in range(index):
                    self.queue.popleft()
                return self.queue.popleft()
        self.prefetch_count = self.prefetch_count or len(self.queue)
        while len(self.queue) > self.prefetch_count:
            self.queue.popleft()
        return self.queue.popleft()


def _get_address(tensor: Any) -> int:
    try:
        return 0 if tensor is None else int(Tensor.data_ptr(tensor))
    except RuntimeError as error:
        reraise_if_asynchronous(error)
        return 0


class BatchTracker:
    def __init__(self) -> None:
        self._loader_states: weakref.WeakKeyDictionary[Any, _LoaderState] = weakref.WeakKeyDictionary()
        # Loaders that were asked for a batch since a pass last used them, most recent last.
        self._requested_loaders: list[_LoaderState] = []
        # The loaders of this update's last pass, which may have fetched all micro-batches at once.
        self._used_loaders: list[_LoaderState] = []
        # Whether a batch was fetched since the last pass began.
        self.has_fetched = False
        self.has_batch_in_update = False
        # A batch of which the model has seen only a part.
        self._split_batch: SplitBatch | None = None

    def register_iterator(self, loader: Any, iterator: Any) -> None:
        loader_state = iterator._rundiff_loader_state = self._loader_states.setdefault(loader, _LoaderState())
        loader_state.restart_epoch()
        sampler = get_attribute(get_attribute(loader, "batch_sampler"), "sampler", get_attribute(loader, "sampler"))
        if isinstance(sampler, torch.utils.data.distributed.DistributedSampler):
            with contextlib.suppress(AttributeError, TypeError):
                loader_state.padding_count = sampler.total_size - len(sampler.dataset)

    def mark_exhausted(self, iterator: Any) -> None:
        loader_state = self._register_request(iterator)
        if loader_state is not None:
            loader_state.is_exhausted = True

    def register_batch(self, iterator: Any, batch: Any) -> None:
        loader_state = self._register_request(iterator)
        pending_indices = getattr(iterator, "_rundiff_indices", None)
        indices = pending_indices.popleft() if pending_indices else None
        if loader_state is None:
            return
        tensors = find_tensors(batch)
        submissions = [(native.TensorRole.BATCH, slot, native.submit_deferred(tensor)) for slot, tensor in tensors]
        sample_count = get_row_count(tensors)
        if isinstance(indices, list) and indices:
            sample_count = len(indices)
            if type(indices[0]) is int:
                submissions.append((native.TensorRole.INDICES, "", native.submit_deferred_integers(indices)))
        deferred_records = [
            (native.register_site(native.Phase.DATA, role, None, slot, True), handle)
            for role, slot, handle in submissions
            if handle is not None
        ]
        loader_state.queue.append(
            Batch(
                deferred_records,
                [(slot, weakref.ref(tensor), describe_tensor(tensor)) for slot, tensor in tensors],
                indices,
                sample_count,
                loader_state.is_at_epoch_start,
            )
        )
        loader_state.is_at_epoch_start = False

    def consume_batches(self, inputs: list[tuple[str, Any]], is_training: bool) -> tuple[int, int]:
        """Records the batches of a new pass. Returns their sample count and native.StepFlag bits."""
        if is_training:
            loader_states = self._used_loaders = self._requested_loaders or self._used_loaders
            self._requested_loaders = []
        else:
            loader_states, self._requested_loaders = self._requested_loaders[-1:], self._requested_loaders[:-1]
        has_fetched, self.has_fetched = self.has_fetched, False
        sample_count = flags = 0
        if is_training and self._split_batch is not None:
            # The script may have prefetched the next batch, or dropped the rest of this one.
            if not has_fetched or self._split_batch.contains_chunk(inputs):
                sample_count = self.consume_chunk(inputs)
            if sample_count:
                self._requested_loaders = loader_states if has_fetched else []
                self.has_batch_in_update = True
                return sample_count, native.StepFlag.FROM_DATA_LOADER
            self.record_partial_batches()
            self._split_batch = None
        for loader_state in loader_states:
            if loader_state.queue:
                is_only_batch = len(loader_state.queue) == 1
                batch = loader_state.pop_batch(
                    set() if is_only_batch else {_get_address(tensor) for _, tensor in inputs} - {0}
                )
                if is_training and len(loader_states) == 1 and count_chunk_rows(batch, inputs):
                    self._split_batch = SplitBatch(batch)
                    sample_count += self.consume_chunk(inputs)
                else:
                    batch.record_whole()
                    sample_count += batch.sample_count
                if loader_state.padding_count > 0 and not is_training:
                    native.record_scalar(
                        native.register_site(native.Phase.EVAL, native.TensorRole.OPTION, None, "padding", False),
                        loader_state.padding_count,
                    )
                flags |= native.StepFlag.FROM_DATA_LOADER | (native.StepFlag.NEW_EPOCH if batch.begins_epoch else 0)
        self.has_batch_in_update |= is_training and bool(flags)
        return sample_count, flags

    def consume_chunk(self, inputs: list[tuple[str, Any]]) -> int:
        """Returns the number of further samples of a split batch in `inputs`, or 0."""
        if self._split_batch is None:
            return 0
        row_count = self._split_batch.consume_chunk(inputs)
        if self._split_batch.is_exhausted():
            self.record_partial_batches()
            self._split_batch = None
        return row_count

    def record_partial_batches(self) -> None:
        """Records the samples of a split batch that this update has used."""
        if self._split_batch is not None:
            self._split_batch.record_used_rows()

    def end_update(self) -> None:
        self._used_loaders = []
        self.has_batch_in_update = False

    def _register_request(self, iterator: Any) -> _LoaderState | None:
        loader_state: _LoaderState | None = getattr(iterator, "_rundiff_loader_state", None)
        if loader_state is not None:
            self._requested_loaders = [
                other_state
                for other_state in self._requested_loaders
                if other_state is not loader_state and other_state.queue
            ] + [loader_state]
            self.has_fetched = True
        return loader_state
