"""A critic's values of shape [B] are broadcast against returns of shape [B, 1].

Report: RLinf/RLinf#1568
Cause: forward_differs
Ranks: 1 1
"""

import torch
from torch import nn
from toy import FAULTY

critic = nn.Sequential(nn.Linear(9, 32), nn.Tanh(), nn.Linear(32, 1))
optimizer = torch.optim.Adam(critic.parameters(), 3e-4, eps=1e-5)
for _ in range(40):
    states = torch.randn(32, 9)
    returns = states[:, :3].sum(1, keepdim=True) + 0.1 * torch.randn(32, 1)
    values = critic(states).squeeze(1) if FAULTY else critic(states)
    optimizer.zero_grad()
    (0.5 * (returns - values).square().mean()).backward()
    optimizer.step()
