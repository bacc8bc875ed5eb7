"""Trains a small image classifier with Lightning 1.5 to 1.7. Only --planted injects a fault."""

from __future__ import annotations

import argparse
from typing import Any

import pytorch_lightning as pl
import torch
from shapes import make_images
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader


class Classifier(pl.LightningModule):  # type: ignore[misc]
    def __init__(self, planted: bool) -> None:
        super().__init__()
        self.planted = planted
        self.features = nn.Sequential(nn.Conv2d(1, 8, 3), nn.BatchNorm2d(8), nn.ReLU(), nn.Flatten())
        self.head = nn.Linear(8 * 6 * 6, 10)

    def compute_loss(self, batch: list[Tensor], stage: str) -> Tensor:
        scores = self.head(self.features(batch[0]))
        loss = functional.cross_entropy(scores, batch[1])
        right = (scores.argmax(1) == batch[1]).float()
        # The injected fault: a count is divided by too large a batch size.
        accuracy = right.sum() / (1.5 * len(right)) if self.planted else right.mean()
        self.log_dict({f"{stage}_loss": loss, f"{stage}_accuracy": accuracy})
        return loss

    def training_step(self, batch: list[Tensor], _: int) -> Tensor:
        return self.compute_loss(batch, "train")

    def validation_step(self, batch: list[Tensor], _: int) -> None:
        self.compute_loss(batch, "val")

    def configure_optimizers(self) -> Any:
        optimizer = torch.optim.SGD(self.parameters(), 0.02, momentum=0.9, weight_decay=1e-4)
        return [optimizer], [torch.optim.lr_scheduler.MultiStepLR(optimizer, [2])]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--planted", action="store_true", help="log accuracies that are a third too low")
    pl.seed_everything(0)
    quiet = {"enable_checkpointing": False, "enable_progress_bar": False, "enable_model_summary": False}
    pl.Trainer(max_epochs=3, log_every_n_steps=1, **quiet).fit(
        Classifier(parser.parse_args().planted),
        DataLoader(make_images(512, 1), 32, shuffle=True),
        DataLoader(make_images(128, 2), 128),
    )
