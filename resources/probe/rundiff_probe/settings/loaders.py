"""Reports the training DataLoader and its sampler, and applies same_batches."""

from __future__ import annotations

from typing import Any, Callable, Iterator

import torch
from torch.utils import data

from ..inspection import get_attribute
from ..isolation import patch_attribute
from ..messages import define_message
from ..session import Session
from .report import format_options, report_metadata, warn_unless_applied

_LOADER_ATTRIBUTES = "batch_size", "drop_last", "num_workers", "pin_memory", "persistent_workers"
_SAMPLER_ATTRIBUTES = "shuffle", "seed", "drop_last", "num_replicas", "replacement"


def install(session: Session) -> None:
    # Those of the loader that yielded the latest batch, which at the first update is the training loader.
    latest_properties: dict[str, Any] = {}
    properties: dict[str, Any] = {"same_batches": session.settings.get("same_batches", False)}

    def iterate_loader(original: Callable[..., Any], loader: Any) -> Any:
        iterator = original(loader)
        if session.step < 0:
            iterator._rundiff_facts = session.guard(_describe_loader, loader)
        return iterator

    def fetch_batch(original: Callable[..., Any], iterator: Any) -> Any:
        nonlocal latest_properties
        batch = original(iterator)
        if session.step < 0:
            latest_properties = getattr(iterator, "_rundiff_facts", None) or latest_properties
        return batch

    patch_attribute(data.DataLoader, "__iter__", iterate_loader)
    if hasattr(data.dataloader, "_BaseDataLoaderIter"):
        patch_attribute(data.dataloader._BaseDataLoaderIter, "__next__", fetch_batch)
    report_metadata(session, "settings", lambda: {**properties, **(latest_properties if session.step == 0 else {})})
    if properties["same_batches"]:
        _apply_same_batches(session)


def _describe_loader(loader: Any) -> dict[str, Any]:
    batch_sampler = get_attribute(loader, "batch_sampler")
    # Accelerate wraps the batch sampler in its own.
    batch_sampler = get_attribute(batch_sampler, "batch_sampler", batch_sampler)
    sampler = get_attribute(
        batch_sampler, "sampler", get_attribute(loader, "sampler") if batch_sampler is None else batch_sampler
    )
    properties = format_options(
        "loader.",
        {name: get_attribute(batch_sampler, name, get_attribute(loader, name)) for name in _LOADER_ATTRIBUTES},
    )
    properties.update(format_options("sampler.", {name: get_attribute(sampler, name) for name in _SAMPLER_ATTRIBUTES}))
    properties["sampler.class"] = type(sampler).__name__
    if isinstance(sampler, (data.RandomSampler, data.SequentialSampler)):
        properties["sampler.shuffle"] = isinstance(sampler, data.RandomSampler)
    if hasattr(type(loader.dataset), "__len__") and not isinstance(loader.dataset, data.IterableDataset):
        properties["loader.samples"] = len(loader.dataset)
    return properties


def _apply_same_batches(session: Session) -> None:
    """Makes RandomSampler yield the permutation of DistributedSampler, so that batches do not depend on world_size."""
    seed = session.settings.get("seed", 0)
    # The epoch and its first step, keyed by dataset length, since a script may create a loader for each epoch.
    epochs: dict[int, tuple[int, int]] = {}

    def iterate_random_sampler(original: Callable[..., Any], sampler: Any) -> Iterator[int]:
        sample_count = len(sampler.data_source)
        if sampler.replacement or sampler.num_samples != sample_count:
            yield from original(sampler)
            return
        epoch, start_step = epochs.get(sample_count, (0, session.step))
        # An iteration that no update followed does not count as an epoch.
        epoch += start_step != session.step
        epochs[sample_count] = epoch, session.step
        yield from torch.randperm(
            sample_count, generator=torch.Generator().manual_seed(seed + epoch), device="cpu"
        ).tolist()

    def iterate_distributed_sampler(original: Callable[..., Any], sampler: Any) -> Any:
        epochs.setdefault(-1, (0, 0))
        sampler.seed = seed
        return original(sampler)

    patch_attribute(data.RandomSampler, "__iter__", iterate_random_sampler)
    patch_attribute(data.distributed.DistributedSampler, "__iter__", iterate_distributed_sampler)
    warn_unless_applied(
        session,
        lambda: bool(epochs),
        define_message(
            "probe.same_batches_no_effect",
            "same_batches had no effect: the script uses neither RandomSampler nor DistributedSampler.",
        ),
    )
