"""A whole 500-step run, from the command to the stored result, against Lightning training the same model."""

import json
import random
import socket
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

from measure import Row, measure_alternately, run_timed

Settings = dict[str, str | float]

PEER_SCRIPT = Path(__file__).parent / "peers/with_lightning.py"
COMMON_SETTINGS: Settings = {
    "steps": 500,
    "batch_size": 64,
    "threads": 1,
    "eval_every": 100,
    "seed": 0,
    "device": "cpu",
}
SGD: Settings = {"optimizer": "sgd", "lr": 0.01, "momentum": 0.9, "weight_decay": 0}
ADAM: Settings = {**SGD, "optimizer": "adam", "lr": 0.001}
RECIPES: dict[str, Settings] = {
    "lenet": {**SGD, "sizes": "6,16,120,84"},
    "mlp": {**SGD, "sizes": "128"},
    "resnet": {**SGD, "sizes": "16,32"},
    "preact": {**SGD, "sizes": "16,2"},
    "lstm": {**ADAM, "sizes": "32,20", "tbptt": 0},
    "vae": {**ADAM, "sizes": "128,16"},
    "gpt": {**ADAM, "sizes": "32,2,2,16"},
    "two-heads": {**SGD, "sizes": "128"},
}
TARGETS = {("lenet", 1): 2, ("mlp", 1): 4}


def write_data(directory: Path) -> None:
    """Writes the datasets for both sides: noise images with a bright row that encodes the label, and a text corpus."""
    generator = random.Random(0)
    for split, sample_count in ("train", 3200), ("t10k", 1000):
        labels = bytes(generator.choices(range(10), k=sample_count))
        images = (
            generator.randbytes(56 * label) + b"\xff" * 56 + generator.randbytes(728 - 56 * label) for label in labels
        )
        (directory / f"{split}-images-idx3-ubyte").write_bytes(
            struct.pack(">4I", 0x803, sample_count, 28, 28) + b"".join(images)
        )
        (directory / f"{split}-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 0x801, sample_count) + labels)
    (directory / "squares.txt").write_text("".join(f"{n}*{n}={n * n}\n" for n in generator.choices(range(100), k=6000)))


def make_launcher_command(rank_count: int) -> list[str]:
    if rank_count == 1:
        return [sys.executable]
    with socket.create_server(("127.0.0.1", 0)) as port_socket:
        rendezvous_arguments = ["--master-addr=127.0.0.1", f"--master-port={port_socket.getsockname()[1]}"]
    return [sys.executable, "-m", "torch.distributed.run", f"--nproc-per-node={rank_count}", *rendezvous_arguments]


def time_recipe(bin_directory: Path, directory: Path, recipe: str, rank_count: int) -> Row:
    settings = {**COMMON_SETTINGS, **RECIPES[recipe], "world_size": rank_count}
    if recipe != "lstm":
        settings["data"] = str(directory)
    arguments = [argument for name, value in settings.items() for argument in ("--set", f"{name}={value}")]
    env = {"RUNDIFF_WORKSPACE": str(directory / "workspace"), "GLOO_SOCKET_IFNAME": "lo"}
    rundiff_cost, peer_cost = measure_alternately(
        lambda: run_timed([bin_directory / "rundiff", "train", recipe, *arguments], env),
        lambda: run_timed(
            [
                "timeout",
                "120",
                *make_launcher_command(rank_count),
                PEER_SCRIPT,
                recipe,
                json.dumps(settings),
                directory / "logs",
            ],
            env,
        ),
        repeat_count=5 if (recipe, rank_count) in TARGETS else 3,
    )
    case, peer = f"train {recipe}, 500 steps", "Lightning"
    if rank_count > 1:
        case, peer = f"{case}, {rank_count} ranks", "torchrun with Lightning"
    return Row(case, peer, "s", rundiff_cost.seconds, peer_cost.seconds, TARGETS.get((recipe, rank_count), 2))


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    write_data(directory)
    for recipe in RECIPES:
        yield time_recipe(bin_directory, directory, recipe, 1)
    for recipe in "lenet", "mlp":
        yield time_recipe(bin_directory, directory, recipe, 2)
