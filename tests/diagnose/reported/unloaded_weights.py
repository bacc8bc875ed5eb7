"""With strict=False, a checkpoint whose keys lack a prefix loads nothing.

Report: torchgeo/torchgeo#4036
Cause: init_differs
Ranks: 1 1
"""

from collections import OrderedDict

import torch
from torch import nn
from toy import FAULTY, make_loader, train


def make_encoder() -> nn.Module:
    return nn.Sequential(nn.Conv2d(3, 6, 3), nn.BatchNorm2d(6), nn.ReLU(), nn.Flatten())


pretrained = {key: 1.1 * value for key, value in make_encoder().state_dict().items()}
model = nn.Sequential(OrderedDict(encoder=make_encoder(), head=nn.Linear(6 * 16, 6)))
model.load_state_dict({("" if FAULTY else "encoder.") + key: value for key, value in pretrained.items()}, strict=False)
train(
    torch.optim.SGD(model.parameters(), 0.02),
    make_loader(3, 6, 6),
    lambda x, y: nn.functional.cross_entropy(model(x), y),
)
