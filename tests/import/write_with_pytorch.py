"""Writes runs with PyTorch's SummaryWriter and Lightning's CSVLogger into the directory in argv[1]."""

import sys
from pathlib import Path

import torch
from lightning.pytorch.loggers import CSVLogger
from torch.utils.tensorboard import SummaryWriter

output_directory = Path(sys.argv[1])
with SummaryWriter(output_directory / "writer") as writer:
    for step in range(300):
        writer.add_scalar("train/loss", 1 / (step + 1), step, walltime=1000 + step)
        writer.add_scalar("tensor", 1 / (step + 1), step, new_style=True)
        writer.add_scalar("double", 1 / (step + 1), step, new_style=True, double_precision=True)
    writer.add_scalar("损失", float("nan"), 2**40)
    writer.add_histogram("weights", torch.arange(10.0), 0)
    writer.add_image("image", torch.zeros(3, 8, 8), 0)
    writer.add_text("text", "hello", 0)
    writer.add_hparams({"lr": 0.1, "batch": 64, "optimizer": "sgd"}, {"best": 0.5})

logger = CSVLogger(output_directory, name="csv")
logger.log_hyperparams({"model": {"width": 8}})
for step in range(300):
    logger.log_metrics({"loss": 1 / (step + 1)} | ({"acc": 0.5} if step == 200 else {}), step)
logger.finalize("success")
