"""Trains with two optimizers on any number of ranks, at one global batch size. No fault is injected."""

import argparse
import os

import torch
from shapes import make_images
from torch import distributed, nn
from torch.nn import functional
from torch.utils.data import DataLoader, DistributedSampler

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--dropout", type=float, default=0.0)
args = parser.parse_args()

distributed.init_process_group("gloo")
ranks = int(os.environ["WORLD_SIZE"])
torch.manual_seed(0)
features = nn.Sequential(nn.Conv2d(1, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.Flatten(), nn.Dropout(args.dropout))
head = nn.Linear(8 * 6 * 6, 10)
model = nn.parallel.DistributedDataParallel(nn.Sequential(features, head))
optimizers = torch.optim.SGD(features.parameters(), 0.02, momentum=0.9), torch.optim.SGD(head.parameters(), 0.05)

training, validation = make_images(512, 1), make_images(125, 2)
sampler = DistributedSampler(training) if ranks > 1 else None
loader = DataLoader(training, 32 // ranks, shuffle=sampler is None, sampler=sampler)

for epoch in range(2):
    if sampler is not None:
        sampler.set_epoch(epoch)
    model.train()
    for inputs, labels in loader:
        model.zero_grad()
        functional.cross_entropy(model(inputs), labels).backward()
        for optimizer in optimizers:
            optimizer.step()
    model.eval()
    sums = torch.zeros(2)
    with torch.no_grad():
        for inputs, labels in DataLoader(validation, 128, sampler=DistributedSampler(validation, shuffle=False)):
            sums += torch.tensor([functional.cross_entropy(model(inputs), labels, reduction="sum"), len(labels)])
    distributed.all_reduce(sums)
    if distributed.get_rank() == 0:
        print(f"epoch {epoch} val_loss {sums[0] / sums[1]:.4f}")

distributed.destroy_process_group()
