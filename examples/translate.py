"""Trains a small translator on two CPU ranks with Lightning 1.1. No fault is injected.

Like many pretrained encoders, its model has a pooling layer that training never uses.
"""

from __future__ import annotations

from typing import Any

import pytorch_lightning as pl
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, TensorDataset

WORDS, LENGTH, WIDTH = 200, 4, 32


def make_sentences(count: int, seed: int) -> TensorDataset:
    """The target sentence is the source reversed, with each token mapped to another."""
    dictionary = torch.randperm(WORDS, generator=torch.Generator().manual_seed(0))
    source = torch.randint(WORDS, (count, LENGTH), generator=torch.Generator().manual_seed(seed))
    return TensorDataset(source, dictionary[source].flip(1))


class Translator(pl.LightningModule):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.embed = nn.Embedding(WORDS, WIDTH)
        self.reorder = nn.Linear(LENGTH, LENGTH)
        self.pooler = nn.Linear(WIDTH, WIDTH)
        self.head = nn.Linear(WIDTH, WORDS)

    def setup(self, _: str) -> None:
        # Spawned ranks get CPU weights in shared memory. On GPUs each has its own, which this reproduces.
        for parameter in self.parameters():
            parameter.data = parameter.data.clone()

    def forward(self, source: Tensor) -> Tensor:
        states = self.reorder(self.embed(source).transpose(1, 2)).transpose(1, 2)
        return self.head(states).transpose(1, 2)

    def training_step(self, batch: list[Tensor], _: int) -> Tensor:
        loss = functional.cross_entropy(self(batch[0]), batch[1])
        self.log("train_loss", loss)
        return loss

    def validation_step(self, batch: list[Tensor], _: int) -> None:
        scores = self(batch[0])
        self.log("val_loss", functional.cross_entropy(scores, batch[1]))
        self.log("val_accuracy", (scores.argmax(1) == batch[1]).float().mean())

    def configure_optimizers(self) -> Any:
        return torch.optim.Adam(self.parameters(), 0.01)


if __name__ == "__main__":
    pl.seed_everything(0)
    trainer = pl.Trainer(
        accelerator="ddp_cpu",
        num_processes=2,
        max_epochs=4,
        log_every_n_steps=1,
        checkpoint_callback=False,
        progress_bar_refresh_rate=0,
        weights_summary=None,
    )
    trainer.fit(
        Translator(), DataLoader(make_sentences(320, 1), 8, shuffle=True), DataLoader(make_sentences(256, 2), 128)
    )
