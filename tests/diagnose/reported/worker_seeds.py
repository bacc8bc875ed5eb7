"""Every loader worker of every epoch augments with the same NumPy seed.

Report: pytorch/pytorch#5059
Cause: data_differs
Ranks: 1 1
"""

import numpy as np
import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, Dataset
from toy import FAULTY, make_dataset, train


class AugmentedDataset(Dataset):  # type: ignore[misc]
    data = make_dataset(20)

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, index: int) -> tuple[Tensor, Tensor]:
        x, y = self.data[index]
        return x.roll(int(np.random.randint(-1, 2))) * float(np.random.uniform(0.8, 1.2)), y


def seed_worker(_: int) -> None:
    np.random.seed(0 if FAULTY else torch.initial_seed() % 2**32)


model = nn.Sequential(nn.Linear(20, 32), nn.SiLU(), nn.Linear(32, 6))
loader = DataLoader(AugmentedDataset(), 24, shuffle=True, num_workers=2, worker_init_fn=seed_worker)
train(torch.optim.SGD(model.parameters(), 0.1), loader, lambda x, y: nn.functional.cross_entropy(model(x), y))
