"""Trains healthy and faulty runs of each problem, and caches their loss curves."""

import hashlib
import json
import math
import os
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from curves.held_out import HELD_OUT_PROBLEMS
from curves.problems import DEVELOPMENT_PROBLEMS, TRAIN_SIZE, Layers, Problem

PROBLEMS = {"development": DEVELOPMENT_PROBLEMS, "held-out": HELD_OUT_PROBLEMS}

STEP_COUNT = 1000
VALIDATION_INTERVAL = 20
SEED_COUNT = 30
SEEDS_PER_FAULT = 5

RATE_FACTORS = {"lr_up": 5.0, "lr_down": 0.1, "slow": 0.5}
BAD_LABEL_FRACTION = 0.05
SHARD_SIZE = TRAIN_SIZE // 8
VALIDATION_FACTOR = 1.5
FAULTS = ["lr_up", "lr_down", "bad_labels", "small_shard", "slow", "val_only"]

# Three runs use each seed: a healthy one, a healthy one whose forward pass rounds the weights to bfloat16, and a faulty
# one. The seed determines the initial weights and the batch order, but not dropout or sampling noise.
GROUPS = np.array(["healthy"] * SEED_COUNT + ["bfloat16"] * SEED_COUNT + np.repeat(FAULTS, SEEDS_PER_FAULT).tolist())
SEEDS = torch.arange(len(GROUPS)) % SEED_COUNT


@dataclass(frozen=True)
class Recipe:
    name: str
    batch_size: int
    uses_adam: bool
    schedule: Callable[[int], float] = lambda _: 1


def compute_cosine_factor(step: int) -> float:
    return min(1, (step + 1) / 50) * (1.1 + 0.9 * math.cos(math.pi * step / STEP_COUNT))


RECIPES = [Recipe("sgd", 32, False), Recipe("adam", 64, True), Recipe("cosine", 16, True, compute_cosine_factor)]


def get_mask(group: str) -> Tensor:
    return torch.from_numpy(group == GROUPS)


def sample_batches(batch_size: int, shard_onset: int) -> Tensor:
    """Sample indices of shape (run, step, sample), shuffled in each epoch."""

    def shuffle_epochs(size: int) -> Tensor:
        order = torch.rand(SEED_COUNT, math.ceil(STEP_COUNT * batch_size / size), size).argsort(-1).flatten(1)
        return order[:, : STEP_COUNT * batch_size]

    order = shuffle_epochs(TRAIN_SIZE)
    batches, shards = (
        indices.unflatten(1, (STEP_COUNT, batch_size))[SEEDS]
        for indices in (order, order.gather(1, shuffle_epochs(SHARD_SIZE)))
    )
    batches[get_mask("small_shard"), shard_onset:] = shards[get_mask("small_shard"), shard_onset:]
    return batches


def train_runs(problem: Problem, recipe: Recipe, onsets: dict[str, int]) -> tuple[Tensor, Tensor]:
    """The training and validation losses, each of shape (run, point)."""
    initial = [(2 * torch.rand(SEED_COUNT, (m + 1) * n) - 1) / math.sqrt(m) for m, n in problem.shapes]
    weights = torch.cat(initial, 1)[SEEDS]
    # The optimizer computes each step at rate 1 into `update`, so that each run can apply a rate of its own.
    update = torch.zeros_like(weights)
    optimizer = torch.optim.Adam([update], 1, fused=True) if recipe.uses_adam else torch.optim.SGD([update], 1, 0.9)
    rates = torch.full((len(GROUPS), 1), problem.adam_rate if recipe.uses_adam else problem.sgd_rate)

    def compute_losses(used: Tensor, inputs: Tensor, targets: Tensor, training: bool) -> Tensor:
        parts = zip(used.split([part.shape[1] for part in initial], 1), problem.shapes, strict=True)
        layers = Layers([part.unflatten(1, (m + 1, n)) for part, (m, n) in parts], training)
        return problem.loss(problem.forward(layers, inputs), targets).mean(1)

    def round_weights() -> Tensor:
        used = weights.clone()
        used[SEED_COUNT : 2 * SEED_COUNT] = used[SEED_COUNT : 2 * SEED_COUNT].bfloat16()
        return used

    batches = sample_batches(recipe.batch_size, onsets["small_shard"])
    mislabelled = get_mask("bad_labels")[:, None] & (torch.rand(len(GROUPS), TRAIN_SIZE) < BAD_LABEL_FRACTION)
    label_indices = torch.where(mislabelled, torch.randint(TRAIN_SIZE, mislabelled.shape), torch.arange(TRAIN_SIZE))
    validation = [
        data[TRAIN_SIZE:].expand(len(GROUPS), *data[TRAIN_SIZE:].shape).contiguous()
        for data in (problem.inputs, problem.targets)
    ]
    train_losses, validation_losses = [], []
    for step, batch in enumerate(batches.unbind(1)):
        for fault, factor in RATE_FACTORS.items():
            if step == onsets[fault]:
                rates[get_mask(fault)] *= factor
        labels = label_indices.gather(1, batch) if step >= onsets["bad_labels"] else batch
        used = round_weights().requires_grad_()
        losses = compute_losses(used, problem.inputs[batch], problem.targets[labels], True)
        (update.grad,) = torch.autograd.grad(losses.sum(), used)
        update.zero_()
        optimizer.step()
        weights.addcmul_(update, rates, value=recipe.schedule(step))
        train_losses.append(losses.detach())
        if (step + 1) % VALIDATION_INTERVAL == 0:
            losses = compute_losses(round_weights(), validation[0], validation[1], False)
            losses[get_mask("val_only")] *= VALIDATION_FACTOR if step >= onsets["val_only"] else 1
            validation_losses.append(losses)
    return torch.stack(train_losses, 1), torch.stack(validation_losses, 1)


def get_cache_directory() -> Path:
    """Specific to this package's source, so that a change to a problem or a fault invalidates the cache."""
    source = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))
    root = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return root / "rundiff/curves" / hashlib.sha256(source).hexdigest()[:16]


def generate_tasks(split: str) -> Iterator[Path]:
    """Yields an .npz file for each problem of `split` and each recipe, and trains those that are not cached."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    directory = get_cache_directory() / split
    directory.mkdir(parents=True, exist_ok=True)
    for make_problem in PROBLEMS[split]:
        for recipe in RECIPES:
            file = directory / f"{make_problem.__name__.removeprefix('make_')}-{recipe.name}.npz"
            if not file.exists():
                torch.manual_seed(zlib.crc32(file.stem.encode()))
                onsets = {fault: 0 if fault == "slow" else 100 * int(torch.randint(1, 8, ())) for fault in FAULTS}
                train, validation = train_runs(make_problem(), recipe, onsets)
                temporary = file.with_suffix(".tmp")
                with temporary.open("wb") as stream:
                    np.savez(stream, train=train, val=validation, group=GROUPS, onsets=json.dumps(onsets))
                temporary.replace(file)
            yield file
