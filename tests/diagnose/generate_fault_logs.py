"""Trains one small classifier many times, with and without injected faults, and logs each run for TensorBoard.

usage: generate_fault_logs.py OUTPUT_DIRECTORY
"""

import copy
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torch import nn
from torch.utils.tensorboard import SummaryWriter

STEP_COUNT = 300
CHECKPOINT_STEP = 150


@dataclass(frozen=True)
class RunConfig:
    seed: int = 0
    lr: float = 0.02
    batch_size: int = 32
    accumulate: int = 1
    log_lr: bool = True
    log_every: int = 1
    # The logged step is the true one times `step_factor`, plus `step_shift`.
    step_factor: int = 1
    step_shift: int = 0
    # "mean", "sum" or "running".
    loss_reduction: str = "mean"
    # The loss is multiplied by this before backward().
    loss_factor: float = 1
    lr_drop_step: int = STEP_COUNT
    # "frozen" zeroes the gradient, "sqrt" produces NaN, and "overflow" logs one infinite loss.
    fault: str = ""
    # "rewind" repeats steps after a crash, "pause" continues after a delay, and "new-log" starts a new log.
    resume_mode: str = ""
    restored_state: tuple[str, ...] = ("model", "optimizer")


def make_model_and_optimizer(run: RunConfig) -> tuple[nn.Module, torch.optim.Optimizer]:
    torch.manual_seed(run.seed)
    model = nn.Sequential(nn.Linear(16, 32), nn.ReLU(), nn.Linear(32, 10))
    return model, torch.optim.SGD(model.parameters(), run.lr, momentum=0.9)


class Training:
    def __init__(self, run: RunConfig, directory: Path) -> None:
        self.run = run
        self.model, self.optimizer = make_model_and_optimizer(run)
        self.writer = SummaryWriter(str(directory))
        self.running_loss = 0.0
        generator = torch.Generator().manual_seed(99)
        self.inputs = torch.randn(2400, 16, generator=generator)
        self.labels = (self.inputs @ torch.randn(16, 10, generator=generator)).argmax(1)
        settings = {"seed": run.seed, "lr": run.lr, "batch_size": run.batch_size, "accumulate": run.accumulate}
        (directory / "hparams.yaml").write_text("".join(f"{key}: {value}\n" for key, value in settings.items()))

    def compute_loss(self, indices: torch.Tensor) -> torch.Tensor:
        logits = self.model(self.inputs[indices])
        if self.run.fault == "frozen":
            logits = logits.detach() + 0 * logits
        return nn.functional.cross_entropy(logits, self.labels[indices])

    def run_step(self, step: int, should_log: bool = True) -> None:
        run = self.run
        learning_rate = run.lr * (0.1 if step >= run.lr_drop_step else 1)
        self.optimizer.param_groups[0]["lr"] = learning_rate
        generator = torch.Generator().manual_seed(1000 * run.seed + step)
        indices = torch.randint(2000, (run.batch_size * run.accumulate,), generator=generator)
        loss = (
            torch.stack([self.compute_loss(chunk) for chunk in indices.chunk(run.accumulate)]).mean() * run.loss_factor
        )
        if run.fault == "sqrt":
            loss = loss + 0 * (loss - 0.7).sqrt()
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()

        self.running_loss = 0.9 * self.running_loss + 0.1 * loss.item()
        value = {"mean": loss.item(), "sum": loss.item() * len(indices), "running": self.running_loss}[
            run.loss_reduction
        ]
        logged_step = step * run.step_factor + run.step_shift
        if should_log and step % run.log_every == run.log_every - 1:
            self.writer.add_scalar(
                "train/loss", float("inf") if run.fault == "overflow" and step == 99 else value, logged_step
            )
            if run.log_lr:
                self.writer.add_scalar("lr", learning_rate, logged_step)
        if should_log and step % 20 == 19:
            self.writer.add_scalar("val/loss", self.compute_loss(torch.arange(2000, 2400)).item(), logged_step)

    def resume(self) -> None:
        checkpoint = copy.deepcopy({"model": self.model.state_dict(), "optimizer": self.optimizer.state_dict()})
        if self.run.resume_mode == "rewind":
            for step in range(CHECKPOINT_STEP, CHECKPOINT_STEP + 15):
                self.run_step(step)
        if self.run.resume_mode == "pause":
            time.sleep(1.5)
        self.model, self.optimizer = make_model_and_optimizer(self.run)
        if "model" in self.run.restored_state:
            self.model.load_state_dict(checkpoint["model"])
        if "optimizer" in self.run.restored_state:
            self.optimizer.load_state_dict(checkpoint["optimizer"])

    def train(self) -> None:
        for step in range(STEP_COUNT):
            if step == CHECKPOINT_STEP and self.run.resume_mode:
                self.resume()
            self.run_step(step, should_log=self.run.resume_mode != "new-log" or step >= CHECKPOINT_STEP)
        self.writer.close()


RUNS = {
    "base": RunConfig(),
    "other-seed": RunConfig(seed=1),
    "accumulated": RunConfig(batch_size=16, accumulate=2),
    "double-batch": RunConfig(accumulate=2, batch_size=64),
    "rate-drops": RunConfig(lr_drop_step=100),
    "unlogged": RunConfig(log_lr=False),
    "unlogged-rate": RunConfig(log_lr=False, lr=0.005),
    "rare": RunConfig(log_every=10),
    "rare-rate-drops": RunConfig(log_every=10, lr_drop_step=104),
    "from-one": RunConfig(step_shift=1),
    "rare-from-one": RunConfig(step_shift=1, log_every=10),
    "two-a-step": RunConfig(step_factor=2),
    "other-seed-from-one": RunConfig(seed=1, step_shift=1),
    "logs-sum": RunConfig(loss_reduction="sum"),
    "logs-average": RunConfig(loss_reduction="running"),
    "trains-on-double": RunConfig(loss_factor=2),
    "frozen": RunConfig(fault="frozen"),
    "frozen-other-seed": RunConfig(fault="frozen", seed=1),
    "nan": RunConfig(fault="sqrt"),
    "overflow": RunConfig(fault="overflow"),
    "rewinds": RunConfig(resume_mode="rewind"),
    "rewinds-without-momentum": RunConfig(resume_mode="rewind", restored_state=("model",)),
    "rewinds-without-weights": RunConfig(resume_mode="rewind", restored_state=()),
    "rewinds-and-rate-drops": RunConfig(resume_mode="rewind", lr_drop_step=60),
    "pauses-without-momentum": RunConfig(resume_mode="pause", restored_state=("model",)),
    "new-log": RunConfig(resume_mode="new-log"),
    "new-log-without-momentum": RunConfig(resume_mode="new-log", restored_state=("model",)),
    "new-log-without-weights": RunConfig(resume_mode="new-log", restored_state=()),
}
GROUPS = {
    "seeds": RunConfig(),
    "more-seeds": RunConfig(),
    "slow-seeds": RunConfig(lr=0.005),
    "frozen-seeds": RunConfig(fault="frozen"),
}


def main() -> None:
    torch.set_num_threads(1)
    runs = dict(RUNS)
    for index, (group, run) in enumerate(GROUPS.items(), 1):
        runs |= {f"{group}/{group}-{seed}": replace(run, seed=10 * index + seed) for seed in range(3)}
    for name, run in runs.items():
        Training(run, Path(sys.argv[1]) / name).train()


if __name__ == "__main__":
    main()
