"""The examples' images: noisy copies of ten patterns, 8 by 8."""

import torch
from torch.utils.data import TensorDataset


def make_images(count: int, seed: int) -> TensorDataset:
    patterns = torch.randn(10, 1, 8, 8, generator=torch.Generator().manual_seed(0))
    generator = torch.Generator().manual_seed(seed)
    labels = torch.randint(10, (count,), generator=generator)
    return TensorDataset(patterns[labels] + 1.5 * torch.randn(count, 1, 8, 8, generator=generator), labels)
