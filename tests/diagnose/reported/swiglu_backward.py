"""A fused SwiGLU returns its two gradients in swapped order.

Report: unslothai/unsloth#3314
Cause: backward_differs
Ranks: 1 1
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from toy import FAULTY, make_loader, train


class FusedSwiglu(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(context: Any, gate: Tensor, up: Tensor) -> Tensor:
        context.save_for_backward(gate, up)
        return gate * gate.sigmoid() * up

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        gate, up = context.saved_tensors
        sigmoid = gate.sigmoid()
        return gradient * gate * sigmoid, gradient * up * sigmoid * (1 + gate * (1 - sigmoid))


class Block(nn.Module):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.gate, self.up, self.down = nn.Linear(16, 40), nn.Linear(16, 40), nn.Linear(40, 16)

    def forward(self, x: Tensor) -> Tensor:
        gate, up = self.gate(x), self.up(x)
        return x + self.down(FusedSwiglu.apply(gate, up) if FAULTY else functional.silu(gate) * up)


model = nn.Sequential(Block(), nn.RMSNorm(16), Block(), nn.Linear(16, 6))
train(torch.optim.AdamW(model.parameters()), make_loader(16), lambda x, y: functional.cross_entropy(model(x), y))
