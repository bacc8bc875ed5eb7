# mypy: allow-subclassing-any
"""Trains a recipe with Lightning, without the default features that Rundiff does not have.

usage: with_lightning.py RECIPE SETTINGS_AS_JSON LOG_DIRECTORY
"""

import json
import sys

import lightning
import torch
from lightning.pytorch.loggers import CSVLogger
from lightning.pytorch.strategies import DDPStrategy
from recipes import Settings, exit_process_group, load_data, make_model, make_optimizers
from torch import Tensor
from torch.utils.data import DataLoader


class Recipe(lightning.LightningModule):
    def __init__(self, recipe: str, settings: Settings) -> None:
        super().__init__()
        self.model = make_model(recipe, settings)
        self.optimizer_list = make_optimizers(self.model, settings)
        self.automatic_optimization = len(self.optimizer_list) == 1

    def configure_optimizers(self) -> list[torch.optim.Optimizer]:
        return self.optimizer_list

    def training_step(self, batch: list[Tensor]) -> Tensor:
        if self.automatic_optimization:
            loss = self.model(*batch, 0)[0]
        else:
            for objective, optimizer in enumerate(self.optimizers()):
                optimizer.zero_grad()
                loss = self.model(*batch, objective)[0]
                self.manual_backward(loss)
                optimizer.step()
        self.log("train/loss", loss)
        return loss

    def validation_step(self, batch: list[Tensor]) -> None:
        loss, logits = self.model(*batch, 0)
        self.log("val/loss", loss, sync_dist=True)
        if logits is not None:
            self.log("val/accuracy", (logits.argmax(1) == batch[1]).float().mean(), sync_dist=True)


def main() -> None:
    name, settings, log_directory = sys.argv[1], json.loads(sys.argv[2]), sys.argv[3]
    torch.set_num_threads(settings["threads"])
    torch.manual_seed(settings["seed"])
    recipe, rank_count = Recipe(name, settings), settings["world_size"]
    trainer = lightning.Trainer(
        accelerator="cpu",
        devices=rank_count,
        strategy=DDPStrategy() if rank_count > 1 else "auto",
        # Lightning counts each optimizer's steps.
        max_steps=settings["steps"] * len(recipe.optimizer_list),
        val_check_interval=settings["eval_every"],
        check_val_every_n_epoch=None,
        logger=CSVLogger(log_directory),
        num_sanity_val_steps=0,
        enable_checkpointing=False,
        enable_progress_bar=False,
        enable_model_summary=False,
    )
    training_data, validation_data = load_data(name, settings)
    batch_size = settings["batch_size"] // rank_count
    trainer.fit(
        recipe,
        DataLoader(training_data, batch_size, shuffle=True, drop_last=True),
        DataLoader(validation_data, batch_size),
    )
    if rank_count > 1:
        exit_process_group()


if __name__ == "__main__":
    main()
