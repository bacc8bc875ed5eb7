"""variants.py SCRIPT VARIANT: small scripts, each in variants that do or do not compute the same."""

import math
import sys

import numpy
import torch
from torch import nn
from torch.nn import functional

script, variant = sys.argv[1:]
torch.manual_seed(0)
batches = [(torch.randn(32, 16), torch.randint(4, (32,))) for _ in range(28)]
validation_batch = torch.randn(64, 16), torch.randint(4, (64,))
torch.manual_seed(2 if variant == "seed" else 1)


def train(model, optimizer, after_step=lambda step: None):
    for step, (x, y) in enumerate(batches):
        optimizer.zero_grad()
        functional.cross_entropy(model(x), y).backward()
        optimizer.step()
        after_step(step)


def train_lora():
    class LoraModel(nn.Module):
        def __init__(self):
            super().__init__()
            self.base, self.drop = nn.Linear(16, 4).requires_grad_(False), nn.Dropout(0.1)
            self.down, self.up = nn.Linear(16, 8, bias=False), nn.Linear(8, 4, bias=False)
            nn.init.zeros_(self.up.weight)

        def forward(self, x):
            return self.base(x) + self.up(self.down(self.drop(x)))

    model = LoraModel()
    if variant == "masks":
        torch.rand(1)
    train(model, torch.optim.AdamW([model.down.weight, model.up.weight]))


def train_parameter_groups():
    model = nn.Sequential(nn.Linear(16, 32), nn.Tanh(), nn.Linear(32, 4))
    decays = (0.0, 0.1) if variant == "wrong_decay" else (0.1, 0.0)
    parameter_groups = [
        {
            "params": [parameter for parameter in model.parameters() if parameter.dim() == axis_count],
            "weight_decay": decay,
        }
        for axis_count, decay in zip((2, 1), decays, strict=True)
    ]
    optimizer = torch.optim.AdamW(
        parameter_groups[::-1] if variant == "reordered" else parameter_groups, 1e-2, fused=variant != "plain"
    )

    def after_step(step):
        for group in optimizer.param_groups:
            group["lr"] = 1e-2 * (1 + (numpy if variant == "numpy" else math).cos(math.pi * (step + 1) / 30)) / 2
        if step % 4 == 3:
            with torch.no_grad():
                model(validation_batch[0] * 3 + 5 if variant == "unnormalized" else validation_batch[0])

    train(model, optimizer, after_step)


def train_plateau_schedule():
    model = nn.Linear(16, 4)
    optimizer, losses = torch.optim.SGD(model.parameters(), 1.0), []

    def after_step(step):
        if step % 2:
            with torch.no_grad():
                losses.append(functional.cross_entropy(model(validation_batch[0]), validation_batch[1]).item())
            optimizer.param_groups[0]["lr"] /= 1 if losses[-1] == min(losses) else 2

    train(model, optimizer, after_step)


def train_plain_tensors():
    weight = torch.randn(16, 4, requires_grad=True)
    train(lambda x: x @ weight, torch.optim.SGD([weight], 0.1))


def print_settings():
    """Prints the seeds and the thread count that are in effect after the settings are applied."""
    seeds = []
    torch.cuda.random._lazy_call = lambda call, **_: seeds.append(call.__closure__[-1].cell_contents)
    torch.manual_seed(1)
    torch.cuda.manual_seed_all(1)
    numpy.random.seed(seed=1)
    loader = torch.utils.data.DataLoader([0], num_workers=1, collate_fn=lambda _: torch.get_num_threads())
    print(f"GPUs {seeds[-1]}, NumPy {numpy.random.get_state()[1][0]}, a worker's threads {next(iter(loader))}")
    train_plain_tensors()


SCRIPTS = {
    "lora": train_lora,
    "groups": train_parameter_groups,
    "plateau": train_plateau_schedule,
    "tensors": train_plain_tensors,
    "settings": print_settings,
}
SCRIPTS[script]()
