"""Shared helpers of these scripts. Each reproduces a fault from a public bug report, enabled by --faulty.

A script's docstring names the report, the expected first cause, and the world sizes of its correct and faulty runs.
"""

import sys
from collections.abc import Callable, Iterable
from typing import Any

import torch
from torch import Tensor
from torch.utils.data import DataLoader, TensorDataset

FAULTY = "--faulty" in sys.argv

torch.manual_seed(7)


def make_dataset(*shape: int, count: int = 384, class_count: int = 6) -> TensorDataset:
    generator = torch.Generator().manual_seed(3)
    labels = torch.randint(class_count, (count,), generator=generator)
    centers = torch.randn(class_count, *shape, generator=generator)
    return TensorDataset(centers[labels] + torch.randn(count, *shape, generator=generator), labels)


def make_loader(*shape: int) -> DataLoader:
    return DataLoader(make_dataset(*shape), 24, shuffle=True)


def train(optimizer: Any, loader: Iterable[Any], compute_loss: Callable[..., Tensor], epoch_count: int = 2) -> None:
    for _ in range(epoch_count):
        for batch in loader:
            optimizer.zero_grad()
            compute_loss(*batch).backward()
            optimizer.step()
