"""A sequence of only padding gives a fully masked attention row.

Report: pytorch/pytorch#24816
Cause: non_finite
Ranks: 1 1
"""

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset
from toy import FAULTY, make_dataset, train


class Model(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.attention = nn.MultiheadAttention(16, 2, batch_first=True)
        self.head = nn.Linear(16, 6)

    def forward(self, x: Tensor, lengths: Tensor) -> Tensor:
        padding = torch.arange(5) >= (lengths if FAULTY else lengths.clamp(min=1))[:, None]
        return self.head(self.attention(x, x, x, key_padding_mask=padding)[0][:, 0])


model, lengths = Model(), torch.randint(1, 6, (384,))
lengths[200] = 0
loader = DataLoader(TensorDataset(*make_dataset(5, 16).tensors, lengths), 24)
train(torch.optim.Adam(model.parameters()), loader, lambda x, y, n: nn.functional.cross_entropy(model(x, n), y))
