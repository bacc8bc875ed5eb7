"""Every forward pass runs under no_sync(), which disables the all-reduce of its backward pass.

Report: huggingface/accelerate#1726
Cause: ranks_out_of_sync
Ranks: 2 2
"""

import contextlib

import torch
from torch import distributed, nn
from torch.utils.data import DataLoader, DistributedSampler
from toy import FAULTY, make_dataset

distributed.init_process_group("gloo")
model = nn.parallel.DistributedDataParallel(nn.Sequential(nn.Linear(11, 24), nn.Hardswish(), nn.Linear(24, 6)))
optimizer = torch.optim.NAdam(model.parameters())
data = make_dataset(11)
for index, (x, y) in enumerate(DataLoader(data, 4, sampler=DistributedSampler(data))):
    is_last = index % 3 == 2
    with model.no_sync() if FAULTY or not is_last else contextlib.nullcontext():
        loss = nn.functional.cross_entropy(model(x), y) / 3
    loss.backward()
    if is_last:
        optimizer.step()
        optimizer.zero_grad()
distributed.destroy_process_group()
