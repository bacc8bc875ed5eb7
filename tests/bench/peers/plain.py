"""Trains recipes in a plain PyTorch loop, with its own loaders, optimizers, autocast and DistributedDataParallel.

usage: plain.py JOBS RESULTS [RENDEZVOUS]

JOBS is a JSON list of {"recipe", "settings"}, with every setting. RESULTS receives a list of {metric: values}, with
validation at the last step only. With the file RENDEZVOUS, the process joins the group that RANK and WORLD_SIZE define.
"""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import count, islice
from pathlib import Path

import torch
from recipes import Settings, exit_process_group, load_data, make_model, make_optimizers
from torch import Tensor, distributed, nn
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset

RANK, WORLD_SIZE = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))


def iterate_batches(data: TensorDataset, settings: Settings) -> Iterator[list[Tensor]]:
    batch_size = settings["batch_size"] // WORLD_SIZE
    sampler = DistributedSampler(data, WORLD_SIZE, RANK, settings["shuffle"], settings["seed"])
    # Without its own generator, a DataLoader consumes the global RNG, which the model also samples from.
    loader = DataLoader(data, batch_size, sampler=sampler, drop_last=True, generator=torch.Generator())
    if WORLD_SIZE == 1 and not settings["same_batches"]:
        loader = DataLoader(data, batch_size, shuffle=True, drop_last=True)
    for epoch in count():
        if settings["set_epoch"]:
            sampler.set_epoch(epoch)
        yield from loader


def average_over_ranks(value: Tensor) -> float:
    if WORLD_SIZE > 1:
        distributed.all_reduce(value)
    return float(value / WORLD_SIZE)


def train_recipe(recipe: str, settings: Settings) -> dict[str, list[float]]:
    torch.set_num_threads(settings["threads"])
    training_data, validation_data = load_data(recipe, settings)
    torch.manual_seed(settings["seed"] + (RANK if settings.get("seed_per_rank") else 0))
    model = make_model(recipe, settings)
    optimizers = make_optimizers(model, settings)
    if WORLD_SIZE > 1:
        model = nn.parallel.DistributedDataParallel(model, find_unused_parameters=settings["find_unused_parameters"])
    dtype = {"bf16": torch.bfloat16, "fp16": torch.float16}.get(settings["precision"])
    autocast = torch.autocast("cpu", dtype, enabled=dtype is not None)
    scaler = torch.amp.GradScaler("cpu", enabled=dtype is torch.float16)
    micro_batch_count = settings["accumulate"]

    losses = []
    for inputs, targets in islice(iterate_batches(training_data, settings), settings["steps"]):
        total_loss = torch.zeros(())
        for objective, optimizer in enumerate(optimizers):
            model.zero_grad()
            for micro_batch_index, (x, y) in enumerate(
                zip(inputs.chunk(micro_batch_count), targets.chunk(micro_batch_count), strict=True)
            ):
                with model.no_sync() if WORLD_SIZE > 1 and micro_batch_index + 1 < micro_batch_count else nullcontext():
                    with autocast:
                        loss = model(x, y, objective)[0]
                    scaler.scale(
                        loss * len(x) if settings["loss_reduction"] == "sum" else loss / micro_batch_count
                    ).backward()
                total_loss += loss.detach() / micro_batch_count
            if settings["clip_norm"]:
                scaler.unscale_(optimizer)
                nn.utils.clip_grad_norm_(model.parameters(), settings["clip_norm"])
            scaler.step(optimizer)
        scaler.update()
        losses.append(average_over_ranks(total_loss))

    inputs, targets = validation_data.tensors
    with torch.no_grad(), autocast:
        scores = [model.eval()(inputs, targets, objective) for objective in range(len(optimizers))]
    metrics = {"train/loss": losses, "val/loss": [sum(float(loss) for loss, _ in scores)]}
    if (logits := scores[0][1]) is not None:
        metrics["val/accuracy"] = [float((logits.argmax(1) == targets).double().mean())]
    return metrics


def main() -> None:
    jobs, results, *rendezvous = sys.argv[1:]
    if rendezvous:
        os.environ["GLOO_SOCKET_IFNAME"] = "lo"
        distributed.init_process_group("gloo", f"file://{rendezvous[0]}", rank=RANK, world_size=WORLD_SIZE)
    metrics = [train_recipe(job["recipe"], job["settings"]) for job in json.loads(Path(jobs).read_text())]
    if RANK == 0:
        Path(results).write_text(json.dumps(metrics))
    if rendezvous:
        exit_process_group()


if __name__ == "__main__":
    main()
