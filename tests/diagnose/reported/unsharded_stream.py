"""An IterableDataset is not sharded, so every rank loads all samples.

Report: huggingface/datasets#5360
Cause: ranks_share_data
Ranks: 2 2
"""

import itertools
from collections.abc import Iterator
from typing import Any

import torch
from torch import distributed, nn
from torch.utils.data import DataLoader, IterableDataset
from toy import FAULTY, make_dataset, train


class Stream(IterableDataset):  # type: ignore[misc]
    def __iter__(self) -> Iterator[Any]:
        all_samples = zip(*make_dataset(14).tensors, strict=True)
        if FAULTY:
            return all_samples
        return itertools.islice(all_samples, distributed.get_rank(), None, distributed.get_world_size())


distributed.init_process_group("gloo")
model = nn.parallel.DistributedDataParallel(nn.Sequential(nn.Linear(14, 20), nn.ReLU(), nn.Linear(20, 6)))
optimizer = torch.optim.Adagrad(model.parameters())
train(optimizer, DataLoader(Stream(), 12), lambda x, y: nn.functional.cross_entropy(model(x), y))
distributed.destroy_process_group()
