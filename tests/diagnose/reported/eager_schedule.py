"""Under Accelerate, a scheduler is stepped for each micro-batch.

Report: starVLA/starVLA#210
Cause: learning_rate_differs
Ranks: 1 1
"""

import torch
from accelerate import Accelerator
from torch import nn
from toy import FAULTY, make_loader

accelerator = Accelerator(cpu=True, gradient_accumulation_steps=2)
model = nn.Sequential(nn.Linear(18, 24), nn.LayerNorm(24), nn.Mish(), nn.Linear(24, 6))
optimizer = torch.optim.AdamW(model.parameters(), 0.003)
schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.003, total_steps=60)
model, optimizer, loader = accelerator.prepare(model, optimizer, make_loader(18))
for _ in range(3):
    for x, y in loader:
        with accelerator.accumulate(model):
            accelerator.backward(nn.functional.cross_entropy(model(x), y))
            optimizer.step()
            optimizer.zero_grad()
            if FAULTY or accelerator.sync_gradients:
                schedule.step()
