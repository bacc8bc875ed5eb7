"""Trains one model in each given layout at once. Each rank is a forked process.

A run is NAME:LAYOUT:RANK_COUNT[:OPTION], and its journals are written to DIRECTORY/NAME.
"""

from __future__ import annotations

import argparse
import importlib
import json
import multiprocessing
import os
import sys
import tempfile
from multiprocessing import connection
from typing import Any, NamedTuple

import torch
from torch import distributed, nn
from torch.distributed import fsdp
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor import Shard, parallel
from torch.nn import functional

STEP_COUNT, BATCH_SIZE, VOCABULARY_SIZE, WIDTH = 5, 8, 37, 16


class Run(NamedTuple):
    name: str
    layout: str
    rank_count: int
    # "untraced", "local-clipping", "scaled-activation", or "leader" or "follower" for lockstep.
    option: str = ""


class Block(nn.Module):
    def __init__(self, inner_width: int) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(WIDTH)
        self.up = nn.Linear(WIDTH, inner_width)
        self.activation = nn.Tanh()
        self.down = nn.Linear(inner_width, WIDTH)

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        return hidden + self.down(self.activation(self.up(self.norm(hidden))))


class Model(nn.Module):
    """Has tied and unevenly sharded parameters. A shard of the second block has the shape of its input."""

    def __init__(self) -> None:
        super().__init__()
        self.embedding = nn.Embedding(VOCABULARY_SIZE, WIDTH)
        self.blocks = nn.Sequential(Block(70), Block(2 * WIDTH))
        self.head = nn.Linear(WIDTH, VOCABULARY_SIZE, bias=False)
        self.head.weight = self.embedding.weight

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.head(self.blocks(self.embedding(tokens)))


def shard_model(model: Model, layout: str, rank_count: int) -> tuple[nn.Module, int, int]:
    """Returns the model, the number of data-parallel replicas, and this rank's replica."""
    rank = distributed.get_rank() if rank_count > 1 else 0
    mesh = None
    if layout.startswith("tp"):
        meshes = init_device_mesh("cpu", (rank_count // 2, 2), mesh_dim_names=("dp", "tp"))
        for block in model.blocks:
            plan = {"up": parallel.ColwiseParallel(), "down": parallel.RowwiseParallel()}
            parallel.parallelize_module(block, meshes["tp"], plan)
        mesh, rank_count, rank = meshes["dp"], rank_count // 2, rank // 2
    if layout == "hsdp":
        mesh = init_device_mesh("cpu", (2, rank_count // 2), mesh_dim_names=("replicate", "shard"))
    if layout in ("fsdp2", "hsdp", "tp-fsdp2"):
        fsdp.fully_shard(model.blocks[0], mesh=mesh)
        last_axis = (lambda parameter: Shard(parameter.dim() - 1)) if layout == "fsdp2" else None
        fsdp.fully_shard(model.blocks[1], mesh=mesh, shard_placement_fn=last_axis)
        fsdp.fully_shard(model, mesh=mesh)
    elif layout.startswith("fsdp1"):
        options = {"use_orig_params": layout == "fsdp1-orig", "device_id": torch.device("cpu")}
        policy = fsdp.wrap.ModuleWrapPolicy({Block})
        return fsdp.FullyShardedDataParallel(model, auto_wrap_policy=policy, **options), rank_count, rank
    elif layout == "ddp":
        return nn.parallel.DistributedDataParallel(model), rank_count, rank
    return model, rank_count, rank


def make_engine(model: nn.Module, optimizer: torch.optim.Optimizer, stage: int) -> Any:
    os.environ["DS_ACCELERATOR"] = "cpu"
    sys.path.append(os.environ["RUNDIFF_TEST_DEEPSPEED"])
    import deepspeed

    # Disables the compilation of optional operators.
    deepspeed.ops.__compatible_ops__.update(dict.fromkeys(deepspeed.ops.__compatible_ops__, False))
    zero_options = {"stage": stage, "reduce_bucket_size": 1000, "allgather_bucket_size": 1000}
    config = {"train_micro_batch_size_per_gpu": BATCH_SIZE // 2, "zero_optimization": zero_options}
    return deepspeed.initialize(model=model, optimizer=optimizer, config={**config, "gradient_clipping": 0})[0]


def clip_local_gradients(model: nn.Module) -> None:
    gradients = [parameter.grad for parameter in model.parameters() if parameter.grad is not None]
    gradients = [getattr(gradient, "_local_tensor", gradient) for gradient in gradients]
    torch._foreach_mul_(gradients, 1 / nn.utils.get_total_norm(gradients))


def attach_probe(arguments: argparse.Namespace, run: Run, scratch_directory: str) -> None:
    lockstep = {"lockstep_side": run.option, "lockstep_folder": scratch_directory, "lockstep_port": 0}
    settings = lockstep if run.option in ("leader", "follower") else {}
    os.environ.update(RUNDIFF_JOURNAL=f"{arguments.directory}/{run.name}", RUNDIFF_SET=json.dumps(settings))
    sys.path.insert(0, arguments.probe)
    importlib.import_module("rundiff_probe.attach").install_on_torch_import()


def train(arguments: argparse.Namespace, run: Run, rank: int, scratch_directory: str) -> None:
    os.environ.update(GLOO_SOCKET_IFNAME="lo", RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(run.rank_count))
    if run.option != "untraced":
        attach_probe(arguments, run, scratch_directory)
    if run.rank_count > 1:
        store_url = f"file://{scratch_directory}/{run.name}.store"
        distributed.init_process_group("gloo", store_url, world_size=run.rank_count, rank=rank)
    torch.manual_seed(0)
    batches = torch.randint(VOCABULARY_SIZE, (STEP_COUNT, BATCH_SIZE, 7))
    # Only lockstep makes a follower's weights equal to the leader's.
    torch.manual_seed(run.option == "follower")
    network = Model()
    if run.option == "scaled-activation":
        network.blocks[0].activation.register_forward_hook(lambda module, inputs, output: 1.05 * output)
    model, replica_count, replica_index = shard_model(network, run.layout, run.rank_count)
    parameters = list(model.parameters())
    # A large epsilon keeps Adam from amplifying rounding error.
    optimizer = torch.optim.AdamW([{"params": parameters[:1]}, {"params": parameters[1:]}], 0.01, eps=1e-3)
    engine = make_engine(model, optimizer, int(run.layout[4:])) if run.layout.startswith("zero") else None
    for step, batch in enumerate(batches):
        tokens = batch.chunk(replica_count)[replica_index]
        loss = functional.cross_entropy((engine or model)(tokens[:, :-1]).flatten(0, 1), tokens[:, 1:].flatten())
        if engine is not None:
            engine.backward(loss)
            engine.step()
        else:
            loss.backward()
            if run.option == "local-clipping":
                clip_local_gradients(model)
            optimizer.step()
            optimizer.zero_grad()
        if step == STEP_COUNT - 1:
            with torch.no_grad():
                (engine or model)(tokens)
    if rank == 0:
        print(f"{run.name} loss {loss.item().hex()}\n", end="", flush=True)
    if run.rank_count > 1:
        distributed.barrier()


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("probe")
    parser.add_argument("directory")
    parser.add_argument("runs", nargs="+", type=lambda text: text.split(":"))
    arguments = parser.parse_args()
    runs = [Run(name, layout, int(rank_count), *option) for name, layout, rank_count, *option in arguments.runs]
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as scratch_directory:
        processes = [
            multiprocessing.get_context("fork").Process(target=train, args=(arguments, run, rank, scratch_directory))
            for run in runs
            for rank in range(run.rank_count)
        ]
        for process in processes:
            process.start()
        # A rank that fails would leave the others waiting.
        while any(process.is_alive() for process in processes) and not any(process.exitcode for process in processes):
            connection.wait([process.sentinel for process in processes if process.is_alive()], timeout=1)
        for process in processes:
            process.kill()
            process.join()
    sys.exit(any(process.exitcode for process in processes))


if __name__ == "__main__":
    main()
