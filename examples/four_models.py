"""Trains an MLP, a CNN, an LSTM and a VAE side by side, with Lightning 0.6 or 0.7 or with a plain loop.

No fault is injected. It sets no seed, as the scripts of the report did not.
"""

from __future__ import annotations

import argparse
from typing import Any

import pytorch_lightning as pl
import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import DataLoader, TensorDataset

LENGTH, WIDTH, EPOCHS = 16, 12, 2


def make_noisy_wave_loader() -> DataLoader:
    generator = torch.Generator().manual_seed(1)
    pitch, phase = torch.rand(2, 320, 1, generator=generator)
    clean = torch.sin(pitch * torch.arange(LENGTH) + 6 * phase)
    return DataLoader(
        TensorDataset(clean + 0.3 * torch.randn(clean.shape, generator=generator), clean), 16, shuffle=True
    )


class Denoisers(pl.LightningModule):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.mlp = nn.Sequential(nn.Linear(LENGTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, LENGTH))
        self.cnn = nn.Sequential(nn.Conv1d(1, WIDTH, 5, padding=2), nn.ReLU(), nn.Conv1d(WIDTH, 1, 1))
        self.lstm, self.readout = nn.LSTM(1, WIDTH, batch_first=True), nn.Linear(WIDTH, 1)
        self.encoder, self.decoder = nn.Linear(LENGTH, 2 * WIDTH), nn.Linear(WIDTH, LENGTH)

    def forward(self, noisy: Tensor, clean: Tensor) -> Tensor:
        mean, log_variance = self.encoder(noisy).chunk(2, 1)
        guesses = (
            self.mlp(noisy),
            self.cnn(noisy[:, None])[:, 0],
            self.readout(self.lstm(noisy[..., None])[0])[..., 0],
            self.decoder(mean + torch.randn_like(mean) * (log_variance / 2).exp()),
        )
        divergence = (mean.square() + log_variance.exp() - log_variance - 1).mean() / 2
        return sum(functional.mse_loss(guess, clean) for guess in guesses) + 0.01 * divergence

    def training_step(self, batch: list[Tensor], _: int) -> dict[str, Any]:
        loss = self(*batch)
        return {"loss": loss, "log": {"train_loss": loss}}

    def train_dataloader(self) -> DataLoader:
        return make_noisy_wave_loader()

    def configure_optimizers(self) -> Any:
        return torch.optim.Adam(self.parameters(), 0.01)


def train_without_lightning(model: Denoisers) -> None:
    optimizer, loader = model.configure_optimizers(), make_noisy_wave_loader()
    for epoch in range(EPOCHS):
        for step, batch in enumerate(loader, epoch * len(loader)):
            optimizer.zero_grad()
            loss = model(*batch)
            loss.backward()
            optimizer.step()
            print(f"step {step} train_loss {loss.item()}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plain", action="store_true", help="train without Lightning's Trainer")
    parser.add_argument("--clip", type=float, default=0.0, help="the Trainer's gradient_clip_val")
    args = parser.parse_args()
    if args.plain:
        train_without_lightning(Denoisers())
    else:
        quiet = {"checkpoint_callback": False, "show_progress_bar": False, "weights_summary": None}
        trainer = pl.Trainer(
            max_epochs=EPOCHS, gradient_clip_val=args.clip, early_stop_callback=False, row_log_interval=1, **quiet
        )
        trainer.fit(Denoisers())
