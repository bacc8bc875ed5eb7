"""Trains one residual model eagerly, or compiled in one of several ways."""

import torch
from torch import nn
from torch.nn import functional
from torch.utils import checkpoint

from .training import build_optimizer, draw_batch, track_model, train_step

STEP_COUNT = 3


class ScaleGradient(torch.autograd.Function):
    @staticmethod
    def forward(context, inputs, factor):
        context.factor = factor
        return inputs.clone()

    @staticmethod
    def backward(context, gradient):
        return gradient * context.factor, None


class Activation(nn.Module):
    def __init__(self, gradient_factor):
        super().__init__()
        self.gradient_factors = [gradient_factor]

    def forward(self, inputs):
        return ScaleGradient.apply(inputs, self.gradient_factors[0]).tanh()


class Block(nn.Module):
    def __init__(self, gradient_factor, has_graph_break):
        super().__init__()
        self.linear, self.activation, self.dropout = nn.Linear(8, 8), Activation(gradient_factor), nn.Dropout(0.2)
        self.has_graph_break = has_graph_break

    def forward(self, inputs, *, offset):
        hidden = self.dropout(self.activation(self.linear(inputs + offset)))
        if self.has_graph_break:
            torch._dynamo.graph_break()
        return {"hidden": inputs + self.activation(hidden), "unused": None}


class Model(nn.Module):
    def __init__(self, gradient_factor, variant):
        super().__init__()
        self.stem, self.head = nn.Linear(8, 8), nn.Linear(8, 4)
        self.blocks = nn.ModuleList([Block(1.0, variant == "break"), Block(gradient_factor, False)])
        self.uses_checkpointing = variant == "checkpoint"

    def forward(self, inputs):
        hidden = self.stem(inputs)
        for block in self.blocks:
            if self.uses_checkpointing:
                hidden = checkpoint.checkpoint(block, hidden, offset=inputs, use_reentrant=False)["hidden"]
            else:
                hidden = block(hidden, offset=inputs)["hidden"]
        return self.head(hidden)


def compute_loss(model, inputs, labels):
    return functional.cross_entropy(model(inputs), labels)


def run_training(variant="eager", backend="aot_eager", gradient_factor="1"):
    model, loss_function = track_model(Model(float(gradient_factor), variant)), compute_loss
    optimizer = build_optimizer(model)
    if variant == "blocks":
        for block in model.blocks:
            block.compile(backend=backend, fullgraph=True)
    elif variant == "function":
        loss_function = torch.compile(compute_loss, backend=backend, fullgraph=True)
    elif variant != "eager":
        model = torch.compile(model, backend=backend, fullgraph=variant != "break")
    for _ in range(STEP_COUNT):
        train_step(model, optimizer, *draw_batch(), loss_function)
