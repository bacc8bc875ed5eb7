"""Trains for three steps. With --fault, the activation's output is 5% too large."""

import sys

import torch


class Activation(torch.nn.Module):
    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return inputs.tanh()


class ScaledActivation(torch.nn.Module):
    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        return inputs.tanh() * 1.05


torch.manual_seed(0)
activation = ScaledActivation() if "--fault" in sys.argv else Activation()
model = torch.nn.Sequential(torch.nn.Linear(4, 8), activation, torch.nn.Linear(8, 1))
optimizer = torch.optim.SGD(model.parameters(), 0.1)
for _ in range(3):
    optimizer.zero_grad()
    model(torch.randn(16, 4)).square().mean().backward()
    optimizer.step()
