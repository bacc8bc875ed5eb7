"""Trains a small transformer under bfloat16 autocast. --fault selects a deliberately broken variant."""

import argparse

import torch
import torch.nn.functional as F
from torch import nn

parser = argparse.ArgumentParser()
parser.add_argument("--eager", action="store_true", help="attention without the fused kernel")
parser.add_argument("--float-mask", action="store_true", help="an additive mask in place of the boolean one")
parser.add_argument("--fault", action="append", default=[])
parser.add_argument("--at", type=int, default=0, help="the first step with the faults")
args = parser.parse_args()
WIDTH, LENGTH, VOCABULARY_SIZE = 32, 24, 40
active_faults = set()


def has_fault(name, layer_index=1):
    return name in active_faults and layer_index == 1


class Activation(nn.Module):
    def __init__(self, layer_index):
        super().__init__()
        self.layer_index = layer_index

    def forward(self, x):
        if has_fault("gradient_factor", self.layer_index):
            x = x.view_as(x)
            x.register_hook(lambda gradient: gradient * 1.06)
        if has_fault("gradient_gap", self.layer_index):
            x = x.view_as(x)
            x.register_hook(lambda gradient: gradient * (torch.arange(LENGTH) % 12 > 0)[:, None])
        if has_fault("one_unit", self.layer_index):
            return x * torch.sigmoid(x)
        return F.gelu(x) if has_fault("activation", self.layer_index) else F.silu(x)


class Positions(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("frequencies", (0.3 if "buffer" in args.fault else 0.7) ** torch.arange(WIDTH))
        self.register_buffer("unused_table", torch.ones(8 if args.eager else 4))
        self.padding, self.eps = 1, 1e-3

    def forward(self, positions):
        frequencies = self.frequencies
        if has_fault("rounded_angles"):
            frequencies = frequencies.bfloat16()
        return torch.sin(positions[:, None].float() * frequencies)


class Attention(nn.Module):
    def __init__(self):
        super().__init__()
        self.qkv, self.out = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.scale = WIDTH**-0.5

    def forward(self, x, mask):
        query, key, value = self.qkv(x)[:, None].chunk(3, -1)
        if not args.eager:
            return self.out(F.scaled_dot_product_attention(query, key, value, mask, scale=self.scale)[:, 0])
        scores = query @ key.mT * self.scale
        scores = scores + mask if args.float_mask else scores.masked_fill(~mask, -torch.inf)
        return self.out((scores.softmax(-1) @ value)[:, 0])


class Block(nn.Module):
    def __init__(self, layer_index):
        super().__init__()
        self.norm, self.attention = nn.LayerNorm(WIDTH), Attention()
        self.up, self.activation = nn.Linear(WIDTH, 2 * WIDTH), Activation(layer_index)
        self.down = nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, x, mask):
        x = x + self.attention(self.norm(x), mask)
        return x + self.down(self.activation(self.up(x)))


class Transformer(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding, self.positions = nn.Embedding(VOCABULARY_SIZE, WIDTH), Positions()
        self.blocks = nn.ModuleList(Block(index) for index in range(3))
        self.head = nn.Linear(WIDTH, VOCABULARY_SIZE)

    def forward(self, tokens, offsets):
        x = self.embedding(tokens) + self.positions(torch.arange(LENGTH) + offsets)
        mask = torch.ones(LENGTH, LENGTH, dtype=torch.bool).tril()
        if args.float_mask:
            mask = torch.zeros(LENGTH, LENGTH).masked_fill(~mask, -1e4)
        for block in self.blocks:
            x = block(x, mask)
        return self.head(x)


class Optimizer(torch.optim.AdamW):
    def step(self):
        previous_weights = [parameter.detach().clone() for parameter in model.parameters()]
        super().step()
        for parameter, weight in zip(model.parameters(), previous_weights, strict=True):
            parameter.data.lerp_(weight, 0.3 if has_fault("update_factor") else 0)


torch.set_num_threads(1)
torch.manual_seed(0)
model = Transformer()
optimizer = Optimizer(model.parameters(), lr=1e-3)
offsets = torch.linspace(0, 50, LENGTH)
for step in range(14):
    if step == args.at:
        active_faults.update(args.fault)
        model.blocks[1].attention.scale *= 1.3 if has_fault("scale") else 1.01 if has_fault("slight_scale") else 1
        model.blocks[2].norm.eps *= 2 if has_fault("epsilon") else 1
    tokens = (torch.randint(VOCABULARY_SIZE, (4, 1)) + 3 * torch.arange(LENGTH + 1)) % VOCABULARY_SIZE
    with torch.autocast("cpu", torch.bfloat16):
        loss = F.cross_entropy(
            model(tokens[:, :-1], offsets.bfloat16() if has_fault("cast_input") else offsets).flatten(0, 1),
            tokens[:, 1:].flatten(),
        )
    (loss * (0.9 if has_fault("loss_factor") else 1)).backward()
    optimizer.step()
    optimizer.zero_grad()
active_faults.clear()
with torch.no_grad():
    model.eval()(tokens[:, :-1], offsets)
