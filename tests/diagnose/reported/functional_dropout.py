"""functional.dropout does not receive the training flag, so it stays active in evaluation.

Report: rixwew/pytorch-fm#21
Cause: train_eval_mode
Ranks: 1 1
"""

import torch
from torch import Tensor, nn
from torch.nn import functional
from toy import FAULTY, make_dataset, make_loader, train


class Pooling(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.score = nn.Linear(10, 1)

    def forward(self, x: Tensor) -> Tensor:
        weights = functional.dropout(self.score(x).softmax(1), 0.2, training=FAULTY or self.training)
        return (weights * x).sum(1)


model = nn.Sequential(nn.Linear(8, 10), Pooling(), nn.Linear(10, 6))
optimizer = torch.optim.RMSprop(model.parameters(), 0.003)
for _ in range(2):
    model.train()
    train(optimizer, make_loader(5, 8), lambda x, y: functional.cross_entropy(model(x), y), epoch_count=1)
    model.eval()
    with torch.no_grad():
        model(make_dataset(5, 8, count=50).tensors[0])
