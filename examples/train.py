"""The manual's script: a small classifier in plain PyTorch. Each of its two flags injects a fault."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from typing import Any

import torch
from shapes import make_images
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0)
parser.add_argument("--lr", type=float, default=0.02)
parser.add_argument("--log-dir", type=Path, help="a folder for metrics.csv and config.json")
parser.add_argument("--fused", action="store_true", help="use a faster activation, whose gradient is 1%% too large")
parser.add_argument("--early-decay", action="store_true", help="step the schedule twice an epoch")
args = parser.parse_args()


class FusedTanh(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, inputs: Tensor) -> Tensor:
        outputs = inputs.tanh()
        context.save_for_backward(outputs)
        return outputs

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> Tensor:
        return 1.01 * gradient * (1 - context.saved_tensors[0].square())


class Activation(nn.Module):  # type: ignore[misc]
    def forward(self, inputs: Tensor) -> Tensor:
        return FusedTanh.apply(inputs) if args.fused else inputs.tanh()


torch.manual_seed(args.seed)
model = nn.Sequential(nn.Flatten())
model.add_module("hidden", nn.Linear(64, 32))
model.add_module("activation", Activation())
model.add_module("head", nn.Linear(32, 10))
optimizer = torch.optim.SGD(model.parameters(), args.lr)
schedule = torch.optim.lr_scheduler.StepLR(optimizer, 4, 0.3)
loader = DataLoader(make_images(1024, 1), 64, shuffle=True)
held_out, answers = make_images(512, 2).tensors

rows = ["step,lr,train_loss,val_loss\n"]
for _ in range(10):
    for batch, (inputs, labels) in enumerate(loader, 1):
        optimizer.zero_grad()
        loss = functional.cross_entropy(model(inputs), labels)
        loss.backward()
        optimizer.step()
        with torch.no_grad():
            validation = f"{functional.cross_entropy(model(held_out), answers):.4f}" if batch == len(loader) else ""
        rows.append(f"{len(rows) - 1},{schedule.get_last_lr()[0]:.3g},{loss:.4f},{validation}\n")
    for _ in range(2 if args.early_decay else 1):
        schedule.step()

if args.log_dir:
    args.log_dir.mkdir(parents=True, exist_ok=True)
    (args.log_dir / "metrics.csv").write_text("".join(rows))
    settings = {name: value for name, value in vars(args).items() if name != "log_dir"}
    (args.log_dir / "config.json").write_text(json.dumps(settings) + "\n")
