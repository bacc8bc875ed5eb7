"""A small training script with injectable faults, and benign changes that resemble them."""

import contextlib
import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.distributed.algorithms.ddp_comm_hooks.default_hooks import fp16_compress_hook
from torch.nn import functional
from torch.utils.checkpoint import checkpoint
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset

CLASS_COUNT, TOKEN_COUNT, WIDTH = 5, 4, 24
# The field of Options for each short key in a run's name.
OPTION_FIELDS = {
    "ranks": "rank_count",
    "micro": "micro_batch_count",
    "batch": "batch_size",
    "steps": "step_count",
    "at": "start_step",
}


@dataclass
class Options:
    # The tokens without a value in a run's name.
    changes: frozenset[str]
    rank_count: int = 1
    micro_batch_count: int = 1
    batch_size: int = 32
    seed: int = 0
    step_count: int = 16
    # The first step at which the changes apply, for those that can start mid-training.
    start_step: int = 0

    @staticmethod
    def parse(name: str) -> "Options":
        tokens = [token.partition("=") for token in name.split(",")]
        numbers = {OPTION_FIELDS.get(key, key): int(value) for key, _, value in tokens if value}
        return Options(frozenset(key for key, _, value in tokens if not value), **numbers)


class ChangeFlags:
    def __init__(self, options: Options) -> None:
        self.options = options
        self.step = 0

    def is_active(self, change: str) -> bool:
        return change in self.options.changes and self.step >= self.options.start_step

    def is_configured(self, change: str) -> bool:
        return change in self.options.changes


class Gate(nn.Module):  # type: ignore[misc]
    """The identity function, unless a change is injected."""

    def __init__(self, flags: ChangeFlags) -> None:
        super().__init__()
        self.flags = flags
        self.rectifies = flags.is_configured("rectifies")
        self.backend = "other" if flags.is_configured("backend") else "default"

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        x = x if mask is None else x * mask
        if self.rectifies:
            return x.relu()
        if self.flags.is_active("backward"):
            return x.detach() + (x - x.detach()) * 1.5
        if self.flags.is_active("nan"):
            return x.sqrt()
        if self.flags.is_active("functional-dropout"):
            return functional.dropout(x, 0.2, self.training or self.flags.is_active("dropout-ignores-mode"))
        return x * 1.003 if self.flags.is_active("forward") else x * 3 / 3 if self.flags.is_active("rounding") else x


class Block(nn.Module):  # type: ignore[misc]
    def __init__(self, flags: ChangeFlags) -> None:
        super().__init__()
        self.flags = flags
        self.act = nn.ReLU(inplace=flags.is_active("inplace"))
        self.linear = nn.Linear(WIDTH, WIDTH)

    def forward(self, x: Tensor) -> Tensor:
        return self.linear(self.act(x)) + (x * 0.9 if self.flags.is_active("damped-skip") else x)


class Model(nn.Module):  # type: ignore[misc]
    def __init__(self, flags: ChangeFlags) -> None:
        super().__init__()
        self.flags = flags
        self.stem = nn.Sequential(
            nn.Linear(16, WIDTH), nn.ELU(inplace=flags.is_active("benign-inplace")), nn.Linear(WIDTH, WIDTH)
        )
        self.norm = (
            nn.BatchNorm1d(WIDTH, 0.1 if flags.is_active("eps") else 1e-5)
            if flags.is_configured("bn")
            else nn.Identity()
        )
        self.drop = nn.Dropout(0.2 if flags.is_configured("dropout") else 0.0)
        self.block = Block(flags)
        self.gate = Gate(flags)
        self.head = nn.Linear(WIDTH, CLASS_COUNT * TOKEN_COUNT)
        self.extra = nn.Linear(WIDTH, WIDTH) if flags.is_configured("extra") else None
        if flags.is_active("wider"):
            self.stem = nn.Sequential(nn.Linear(16, 2 * WIDTH), nn.ELU(), nn.Linear(2 * WIDTH, WIDTH))
        if flags.is_active("tied"):
            self.block.linear.weight = self.stem[2].weight
        if flags.is_active("no-bias"):
            self.head.bias = None

    def run_block(self, x: Tensor) -> Tensor:
        return self.block(self.drop(x))

    def forward(self, x: Tensor, mask: Tensor | None = None) -> Tensor:
        x = self.norm(self.stem(x))
        if self.flags.is_active("checkpoint"):
            preserves_rng = not self.flags.is_active("lost-rng")
            x = checkpoint(self.run_block, x, use_reentrant=False, preserve_rng_state=preserves_rng)
        else:
            x = self.run_block(x)
        mask = 1 - mask if mask is not None and self.flags.is_active("inverted") else mask
        if (
            self.extra
            and not self.flags.is_active("skipped")
            and not (self.flags.is_active("intermittent") and self.flags.step % 3 == 1)
        ):
            x = x + self.extra(x)
        x = x.exp() if self.flags.is_active("positive") else x
        x = self.gate(x.detach() if self.flags.is_active("detach") else x, mask)
        x = self.head(x + 0.1 * x * x if self.flags.is_active("functional") else x)
        return x.detach() + (x - x.detach()) * 0 if self.flags.is_active("zero-backward") else x


def make_data(count: int, seed: int, is_ragged: bool) -> TensorDataset:
    generator = torch.Generator().manual_seed(seed)
    inputs = torch.randn(count, 16, generator=generator)
    label_weights = torch.randn(16, TOKEN_COUNT * CLASS_COUNT, generator=torch.Generator().manual_seed(0))
    labels = (inputs @ label_weights).view(count, TOKEN_COUNT, CLASS_COUNT).argmax(2)
    if is_ragged:
        labels[torch.arange(TOKEN_COUNT) > torch.randint(TOKEN_COUNT, (count, 1), generator=generator)] = -100
    return TensorDataset(inputs, labels)


class Training:
    def __init__(self, options: Options, rank: int, directory: Path) -> None:
        self.options, self.rank, self.directory = options, rank, directory
        flags = self.flags = ChangeFlags(options)
        torch.manual_seed(options.seed + (rank if flags.is_active("per-rank-init") else 0))
        self.wrapped_model = self.model = Model(flags)
        if flags.is_active("zero-head"):
            nn.init.zeros_(self.model.head.weight)
        self.model.stem.requires_grad_(not flags.is_active("frozen"))
        self.model.to(torch.float64 if flags.is_active("double") else torch.float32)
        if options.rank_count > 1 and not flags.is_active("manual-reduce"):
            self.wrapped_model = nn.parallel.DistributedDataParallel(
                self.model, find_unused_parameters=flags.is_active("find-unused")
            )
            if flags.is_active("compress"):
                self.wrapped_model.register_comm_hook(None, fp16_compress_hook)
        torch.manual_seed(100 + (0 if flags.is_active("shared-seed") else rank))
        self.optimizer = self.make_optimizer()
        self.schedule = torch.optim.lr_scheduler.StepLR(self.optimizer, 1, 0.98)
        uses_scaler = flags.is_configured("scaler")
        self.scaler = torch.amp.GradScaler(
            "cpu", 2.0 ** (18 if flags.is_active("overflow") else 10), enabled=uses_scaler
        )

    def make_optimizer(self) -> Any:
        flags = self.flags
        parameters = list(self.model.parameters())[: -2 if flags.is_active("unoptimized-head") else None]
        if flags.is_configured("adam") or flags.is_configured("adamw"):
            return (torch.optim.AdamW if flags.is_active("adamw") else torch.optim.Adam)(
                parameters, 0.01, weight_decay=0.05
            )
        learning_rate = 0.1 * (
            2 if flags.is_active("rate") else 1 / self.options.batch_size if flags.is_active("rate-for-sum") else 1
        )
        learning_rate *= 1 + self.rank if flags.is_active("per-rank-lr") else 1
        groups = [{"params": parameters[:2]}, {"params": parameters[2:]}] if flags.is_active("groups") else parameters
        return torch.optim.SGD(
            groups, learning_rate, 0.8 if flags.is_active("momentum") else 0.9, foreach=flags.is_active("foreach")
        )

    def iterate_batches(self) -> Iterator[tuple[Tensor, Tensor]]:
        options, flags = self.options, self.flags
        data = make_data(192, 1, flags.is_configured("ragged"))
        size = options.batch_size // options.rank_count // options.micro_batch_count
        rank = 0 if flags.is_active("rank0-data") else self.rank
        sampler = DistributedSampler(
            data, options.rank_count, rank, not flags.is_active("sequential"), seed=int(flags.is_active("sampler-seed"))
        )
        loader_options: dict[str, Any] = {"shuffle": True} if flags.is_configured("shuffle") else {"sampler": sampler}
        loader = DataLoader(data, size, drop_last=flags.is_active("drop-last"), **loader_options)
        for epoch in itertools.count():
            sampler.set_epoch(0 if flags.is_active("no-set-epoch") else epoch)
            yield from loader

    def compute_loss(self, inputs: Tensor, labels: Tensor, token_count: float) -> Tensor:
        flags = self.flags
        inputs = (
            inputs * 2
            if flags.is_active("unnormalized")
            else inputs + 0.1 * torch.randn_like(inputs)
            if flags.is_active("augment")
            else inputs
        )
        labels = labels.roll(1, 0) if flags.is_active("labels") else labels
        is_masked = flags.is_configured("mask") or flags.is_configured("full-mask")
        arguments = {"mask": ((inputs[:, :1] > 0) | flags.is_configured("full-mask")).float()} if is_masked else {}
        if flags.is_active("cleared-cache"):
            torch.clear_autocast_cache()
        autocast_dtype = (
            torch.bfloat16 if flags.is_configured("bf16") else torch.float16 if flags.is_active("fp16") else None
        )
        with torch.autocast("cpu", autocast_dtype) if autocast_dtype else contextlib.nullcontext():
            logits = (self.model if flags.is_active("bypass") else self.wrapped_model)(
                inputs.to(self.model.head.weight.dtype), **arguments
            )
            logits, smoothing = logits.view(-1, CLASS_COUNT), 0.1 if flags.is_active("smoothing") else 0.0
            total = functional.cross_entropy(logits, labels.flatten(), reduction="sum", label_smoothing=smoothing)
        total = (
            total * 1e-4
            if flags.is_active("tiny")
            else total * 50
            if flags.is_active("spike") and flags.step == 1020
            else total
        )
        if flags.is_active("mean-of-means"):
            return total / (labels >= 0).sum() / self.options.micro_batch_count
        return (
            total
            / token_count
            * (
                self.options.batch_size
                if flags.is_active("sum")
                else self.options.micro_batch_count
                if flags.is_active("undivided")
                else 1
            )
        )

    def backward(self, micro_batches: list[tuple[Tensor, Tensor]]) -> float:
        flags, rank_count = self.flags, self.options.rank_count
        token_count = sum((labels >= 0).sum() for _, labels in micro_batches)
        if rank_count > 1:
            torch.distributed.all_reduce(token_count)
        total = 0.0
        for index, micro_batch in enumerate(micro_batches):
            if (index == 0 and not flags.is_active("no-zero")) or flags.is_active("zero-each"):
                self.model.zero_grad(set_to_none=not flags.is_active("zero-not-none"))
            with (
                self.wrapped_model.no_sync()
                if flags.is_active("no-sync") and index < len(micro_batches) - 1
                else contextlib.nullcontext()
            ):
                loss = self.compute_loss(*micro_batch, float(token_count) / rank_count)
                self.scaler.scale(loss).backward()
            total += loss.item()
        for parameter in self.model.parameters() if flags.is_active("manual-reduce") else ():
            torch.distributed.all_reduce(parameter.grad)
            parameter.grad /= 1 if flags.is_active("summed") else rank_count
        return total

    def update_weights(self) -> None:
        flags, parameters = self.flags, list(self.model.parameters())
        if not flags.is_active("still-scaled"):
            self.scaler.unscale_(self.optimizer)
        for change, max_norm in {"clip": 0.1, "clip-lower": 0.05, "clip-high": 5.0}.items():
            if flags.is_active(change):
                nn.utils.clip_grad_norm_(parameters, max_norm)
        if flags.is_active("clip-values"):
            nn.utils.clip_grad_value_(parameters, 0.01)
        for parameter in (
            parameters if flags.is_active("halved") else parameters[-2:] if flags.is_active("head-halved") else ()
        ):
            parameter.grad /= 2
        if flags.is_active("zero-late"):
            self.optimizer.zero_grad()
        if flags.is_active("reset-state") and flags.step == self.options.start_step:
            self.optimizer.state.clear()
        self.scaler.step(self.optimizer)
        self.scaler.update()
        for _ in range(2 if flags.is_active("schedule-twice") else 1):
            self.schedule.step()
        if flags.is_active("shrink"):
            self.model.head.weight.data *= 0.99

    def evaluate(self) -> None:
        flags = self.flags
        data = make_data(33 if flags.is_active("odd") else 32, 2, False)
        sampler = DistributedSampler(data, self.options.rank_count, self.rank, shuffle=False)
        self.model.train(flags.is_active("no-eval"))
        trained_weight = self.model.head.weight.data
        self.model.head.weight.data = trained_weight * 0.9 if flags.is_active("averaged") else trained_weight
        with torch.no_grad():
            for inputs, _ in DataLoader(data, 64, sampler=sampler):
                self.model(inputs.to(self.model.head.weight.dtype) * (2 if flags.is_active("eval-scaled") else 1))
        self.model.head.weight.data = trained_weight
        self.model.train(not flags.is_active("no-train"))

    def run(self) -> None:
        # Autocast clears its cache only when the outermost context exits, even if that one is disabled.
        is_nested = self.flags.is_active("outer-autocast")
        with torch.autocast("cpu", enabled=False) if is_nested else contextlib.nullcontext():
            self.train()

    def train(self) -> None:
        flags, lines = self.flags, ["step,loss"]
        with torch.random.fork_rng(devices=[], enabled=flags.is_active("forked")):
            if flags.is_active("sanity"):
                self.evaluate()
        batch_iterator = self.iterate_batches()
        for flags.step in range(self.options.step_count):
            loss = self.backward([next(batch_iterator) for _ in range(self.options.micro_batch_count)])
            self.update_weights()
            lines.append(f"{flags.step},{loss * (2 if flags.is_active('logs-double') else 1)}")
            if flags.step % 5 == 4:
                self.evaluate()
        if flags.is_configured("logs"):
            (self.directory / "metrics.csv").write_text("\n".join(lines) + "\n")
