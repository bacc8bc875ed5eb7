"""A GAN's discriminator keeps the gradient of the generator's pass.

Report: Lightning-AI/pytorch-lightning#557
Cause: stale_gradients
Ranks: 1 1
"""

from typing import Any

import lightning
import torch
from torch import Tensor, nn
from torch.nn.functional import softplus
from toy import FAULTY, make_loader


class Gan(lightning.LightningModule):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.automatic_optimization = False
        self.generator = nn.Sequential(nn.Linear(4, 24), nn.LeakyReLU(0.2), nn.Linear(24, 12))
        self.critic = nn.Sequential(nn.Linear(12, 24), nn.LeakyReLU(0.2), nn.Linear(24, 1))

    def training_step(self, batch: list[Tensor]) -> None:
        generator_optimizer, critic_optimizer = self.optimizers()
        fakes = self.generator(torch.randn(len(batch[0]), 4))
        self.manual_backward(softplus(-self.critic(fakes)).mean())
        generator_optimizer.step()
        generator_optimizer.zero_grad()
        if not FAULTY:
            critic_optimizer.zero_grad()
        self.manual_backward((softplus(-self.critic(batch[0])) + softplus(self.critic(fakes.detach()))).mean())
        critic_optimizer.step()
        critic_optimizer.zero_grad()

    def configure_optimizers(self) -> Any:
        return [torch.optim.Adam(module.parameters(), 2e-4, (0.5, 0.999)) for module in (self.generator, self.critic)]


lightning.Trainer(accelerator="cpu", max_epochs=2, barebones=True).fit(Gan(), make_loader(12))
