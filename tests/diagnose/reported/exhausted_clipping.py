"""clip_grad_norm_ gets a generator that the first step has exhausted.

Report: pytorch/pytorch#148259
Cause: gradient_clipping
Ranks: 1 1
"""

import torch
from torch import nn
from toy import FAULTY, make_loader

model = nn.ModuleDict({"rnn": nn.GRU(6, 16, batch_first=True), "head": nn.Linear(16, 6)})
optimizer = torch.optim.SGD(model.parameters(), 0.5, momentum=0.5, nesterov=True)
clip_parameters = model.parameters() if FAULTY else list(model.parameters())
for _ in range(2):
    for x, y in make_loader(7, 6):
        nn.functional.cross_entropy(model["head"](model["rnn"](x)[1][0]), y).backward()
        nn.utils.clip_grad_norm_(clip_parameters, 0.45)
        optimizer.step()
        optimizer.zero_grad()
