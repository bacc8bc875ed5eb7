"""Trains on two ranks under Lightning 1.1, with one layer that training never uses."""

import pytorch_lightning
import torch
from torch.utils.data import DataLoader, TensorDataset


class Task(pytorch_lightning.LightningModule):
    def __init__(self):
        super().__init__()
        self.used = torch.nn.Linear(8, 2)
        self.unused = torch.nn.Linear(2, 2)

    def training_step(self, batch, _):
        loss = torch.nn.functional.cross_entropy(self.used(batch[0]), batch[1])
        self.log("train_loss", loss)
        return loss

    def configure_optimizers(self):
        # Spawned ranks get the parent's weights in shared memory, and would race to update them.
        for parameter in self.parameters():
            parameter.data = parameter.data.clone()
        return torch.optim.SGD(self.parameters(), 0.1)


if __name__ == "__main__":
    pytorch_lightning.seed_everything(3)
    features = torch.randn(128, 8)
    trainer = pytorch_lightning.Trainer(
        accelerator="ddp_cpu", num_processes=2, max_epochs=2, log_every_n_steps=1, progress_bar_refresh_rate=0
    )
    trainer.fit(Task(), DataLoader(TensorDataset(features, (features[:, 0] > 0).long()), 16, shuffle=True))
