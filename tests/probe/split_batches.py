"""split_batches.py BATCH_SIZE CHUNK_SIZE MODE: trains on 12 samples per step, in chunks of a loader's batches."""

from __future__ import annotations

import sys

import torch
from torch.nn import functional

STEP_SIZE = 12

batch_size, chunk_size, mode = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3]
torch.manual_seed(0)
model = torch.nn.Linear(5, 3)
optimizer = torch.optim.SGD(model.parameters(), 0.1, momentum=0.9)
dataset = torch.utils.data.TensorDataset(torch.randn(4 * STEP_SIZE, 5), torch.randint(3, (4 * STEP_SIZE,)))
for inputs, labels in torch.utils.data.DataLoader(dataset, batch_size):
    if mode == "copies":
        inputs = inputs.clone()
    for step_inputs, step_labels in zip(inputs.split(STEP_SIZE), labels.split(STEP_SIZE), strict=True):
        losses = (
            functional.cross_entropy(model(chunk), chunk_labels, reduction="sum") / STEP_SIZE
            for chunk, chunk_labels in zip(step_inputs.split(chunk_size), step_labels.split(chunk_size), strict=True)
        )
        for loss in [sum(losses)] if mode == "one-backward" else losses:
            loss.backward()
        optimizer.step()
        optimizer.zero_grad()
