"""The model ends in a softmax, and the loss applies another.

Report: bowang-lab/Transformer-GCN-QA#32
Cause: forward_differs
Ranks: 1 1
"""

import torch
from torch import nn
from toy import FAULTY, make_loader, train

layers = [nn.Conv1d(3, 8, 3), nn.GELU(), nn.AdaptiveMaxPool1d(2), nn.Flatten(), nn.Linear(16, 6)]
model = nn.Sequential(*layers, *([nn.Softmax(1)] if FAULTY else []))
criterion = nn.CrossEntropyLoss()
train(torch.optim.Adam(model.parameters()), make_loader(3, 12), lambda x, y: criterion(model(x), y))
