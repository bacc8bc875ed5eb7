"""Logs known values offline with wandb, mlflow, transformers and tensorboardX to the directory in argv[1]."""

import math
import os
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

OUTPUT_DIRECTORY = Path(sys.argv[1])
IGNORED_DIRECTORY = str(OUTPUT_DIRECTORY / ".git")  # Import skips .git directories.
os.environ.update(
    WANDB_MODE="offline",
    WANDB_ERROR_REPORTING="false",
    WANDB_SILENT="true",
    WANDB_DISABLE_GIT="true",
    WANDB_CONFIG_DIR=IGNORED_DIRECTORY,
    WANDB_CACHE_DIR=IGNORED_DIRECTORY,
    WANDB_DATA_DIR=IGNORED_DIRECTORY,
    MLFLOW_DISABLE_TELEMETRY="true",
    DO_NOT_TRACK="true",
    HF_HUB_OFFLINE="1",
    HF_HUB_DISABLE_TELEMETRY="1",
    HF_HOME=IGNORED_DIRECTORY,
)
STEPS = range(300)


def write_wandb_run() -> None:
    import wandb

    config = {"lr": 0.1, "model": {"width": 8}, "api_key": "abcdef123456"}
    settings = wandb.Settings(x_disable_stats=True)
    with wandb.init(dir=OUTPUT_DIRECTORY, name="calm-sun-1", config=config, settings=settings) as run:
        run.config.update({"late": True})
        for step in STEPS:
            run.log({"loss": 1 / (step + 1)}, step=step)
        run.log({"val": {"acc": 0.5}, "odd": math.nan, "weights": wandb.Histogram([1, 2]), "note": "x"}, step=300)
        run.log({"odd": -math.inf}, step=301)


def write_resumed_wandb_run() -> None:
    """Two offline parts of one run, as a requeued job writes them. `score` has a step metric, and `loss` has none."""
    import wandb

    for part in range(2):
        settings = wandb.Settings(x_disable_stats=True)
        with wandb.init(
            dir=OUTPUT_DIRECTORY / "requeued", id="job", name="job", resume="allow", settings=settings
        ) as run:
            run.define_metric("val/*", step_metric="update")
            for index in (2 * part, 2 * part + 1):
                run.log({"loss": index, "val/score": index, "update": 10 * index})
        # The directories are named by timestamp, with one-second resolution.
        time.sleep(1 - part)


def write_asynchronous_mlflow_run() -> None:
    from mlflow import MlflowClient

    for name, tracking_uri in (
        ("async-files", (OUTPUT_DIRECTORY / "async").as_uri()),
        ("async-sqlite", f"sqlite:///{OUTPUT_DIRECTORY}/store.db"),
    ):
        client = MlflowClient(tracking_uri)
        experiment = client.create_experiment("asynchronous", artifact_location=IGNORED_DIRECTORY)
        run = client.create_run(experiment, run_name=name).info.run_id
        for step in (0, 3, 1, 2, 4):
            client.log_metric(run, "loss", step, timestamp=1 + step // 2, step=step)
        for index in (1, 0, 2):
            client.log_metric(run, "stepless", index, timestamp=1 + index)


def write_purged_events() -> None:
    from torch.utils.tensorboard import SummaryWriter

    with SummaryWriter(OUTPUT_DIRECTORY / "purged") as writer:
        for step in range(4):
            writer.add_scalar("loss", step, step)
            writer.add_scalar("val", step, step)
    with SummaryWriter(OUTPUT_DIRECTORY / "purged", purge_step=2) as writer:
        writer.add_scalar("loss", 9, 2)
        for value in (7, 8):
            writer.add_scalar("stepless", value)


def write_mlflow_runs() -> None:
    from mlflow import MlflowClient
    from mlflow.entities import Metric, Param

    for name, tracking_uri in (
        ("in-files", (OUTPUT_DIRECTORY / "any-name").as_uri()),
        ("in-sqlite", f"sqlite:///{OUTPUT_DIRECTORY}/store.db"),
    ):
        client = MlflowClient(tracking_uri)
        experiment = client.create_experiment("trial", artifact_location=IGNORED_DIRECTORY)
        run = client.create_run(experiment, run_name=name).info.run_id
        metrics = [Metric("loss", 1 / (step + 1), 1000 * step, step) for step in STEPS]
        metrics += [Metric("val/acc", 0.5, 0, 300), Metric("odd", math.nan, 0, 300), Metric("odd", -math.inf, 0, 301)]
        client.log_batch(run, metrics, [Param("lr", "0.1"), Param("model.width", "8")])
        deleted_run = client.create_run(experiment).info.run_id
        client.log_metric(deleted_run, "loss", 1)
        client.delete_run(deleted_run)


def write_tensorboardx_run() -> None:
    from tensorboardX import SummaryWriter

    with SummaryWriter(str(OUTPUT_DIRECTORY / "tbx")) as writer:
        for step in STEPS:
            writer.add_scalar("loss", step / 4, step)
        writer.add_text("note", "x")
        writer.add_hparams({"lr": 0.1}, {"best": 0.25})


def write_trainer_runs() -> None:
    """The loss equals the batch number, which gives the test its expected values."""
    import torch
    from transformers import Trainer, TrainingArguments

    class BatchCounter(torch.nn.Module):
        def __init__(self) -> None:
            super().__init__()
            self.weight = torch.nn.Parameter(torch.zeros(()))
            self.batch_count = 0

        def forward(self, labels: torch.Tensor) -> dict[str, torch.Tensor]:
            self.batch_count += self.training
            return {"loss": 0 * self.weight + self.batch_count}

    dataset = [{"labels": 0}] * 4
    for name, report_to in (("trainer", "none"), ("trainer-with-events", "tensorboard")):
        arguments = TrainingArguments(
            str(OUTPUT_DIRECTORY / name),
            use_cpu=True,
            max_steps=4,
            logging_steps=1,
            save_steps=2,
            eval_strategy="steps",
            eval_steps=2,
            per_device_train_batch_size=2,
            report_to=report_to,
        )
        with (OUTPUT_DIRECTORY / f"{name}-printed.log").open("w") as stdout_file, redirect_stdout(stdout_file):
            Trainer(BatchCounter(), arguments, train_dataset=dataset, eval_dataset=dataset).train()


for write_runs in (write_wandb_run, write_mlflow_runs, write_tensorboardx_run, write_trainer_runs):
    write_runs()
write_resumed_wandb_run()
write_asynchronous_mlflow_run()
write_purged_events()
