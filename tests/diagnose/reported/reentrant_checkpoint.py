"""A reentrant checkpoint of the first block leaves it without gradients.

Report: ai2cm/ace#1493
Cause: unused_parameters
Ranks: 1 1
"""

import torch
from torch import Tensor, nn
from torch.utils.checkpoint import checkpoint
from toy import FAULTY, make_loader, train


class Model(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.encoder = nn.Sequential(nn.Conv2d(2, 8, 1), nn.GELU(), nn.Conv2d(8, 8, 1, bias=False))
        self.decoder = nn.Sequential(nn.GroupNorm(2, 8), nn.Flatten(), nn.Linear(8 * 16, 6))

    def forward(self, x: Tensor) -> Tensor:
        return self.decoder(checkpoint(self.encoder, x, use_reentrant=FAULTY))


model = Model()
train(
    torch.optim.AdamW(model.parameters()), make_loader(2, 4, 4), lambda x, y: nn.functional.cross_entropy(model(x), y)
)
