"""model_parallel.py PROBE DIRECTORY: traces one training on one rank, tensor parallel and pipeline parallel."""

import gc
import importlib
import multiprocessing
import os
import sys
from pathlib import Path

import torch
import torch._dynamo
from torch import distributed, nn
from torch.distributed import device_mesh, pipelining
from torch.distributed.tensor import parallel
from torch.nn import functional


def train(directory, mode, rank):
    os.environ.update(RUNDIFF_JOURNAL=f"{directory}/{mode}", GLOO_SOCKET_IFNAME="lo")
    importlib.import_module("rundiff_probe.attach").install_on_torch_import()
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(16, 32), nn.Tanh(), nn.Linear(32, 4))
    batches = torch.randn(40, 8, 16)
    if mode != "whole":
        distributed.init_process_group("gloo", f"file://{directory}/{mode}.store", world_size=2, rank=rank)
    if mode.startswith("tensors"):
        plan = {"0": parallel.ColwiseParallel(), "2": parallel.RowwiseParallel()}
        parallel.parallelize_module(model, device_mesh.init_device_mesh("cpu", (2,)), plan)
    if mode == "stages":
        model = model[2:] if rank else model[:2]
        stage = pipelining.PipelineStage(model, rank, 2, torch.device("cpu"))
        schedule = pipelining.ScheduleGPipe(stage, 2, functional.cross_entropy)
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    lines = ["step,loss"]
    for step, x in enumerate(batches):
        if mode == "tensors-faulty" and step == 5:
            model[1].register_forward_hook(lambda module, inputs, output: 1.02 * output)
        optimizer.zero_grad()
        losses = []
        if mode != "stages":
            losses.append(functional.cross_entropy(model(x), x[:, :4].argmax(1)))
            losses[0].backward()
        elif rank:
            schedule.step(target=x[:, :4].argmax(1), losses=losses)
        else:
            schedule.step(x)
        optimizer.step()
        if losses:
            lines.append(f"{step},{torch.stack(losses).mean().item()}")
    if rank or mode == "whole":
        Path(directory, mode, "metrics.csv").write_text("\n".join(lines) + "\n")
    if mode != "whole":
        distributed.barrier()


def main():
    probe, directory = sys.argv[1:]
    sys.path.insert(0, probe)
    os.makedirs(directory)
    torch.set_num_threads(1)
    gc.freeze()
    for mode in "whole", "tensors", "tensors-faulty", "stages":
        ranks = range(1 if mode == "whole" else 2)
        processes = [
            multiprocessing.get_context("fork").Process(target=train, args=(directory, mode, rank)) for rank in ranks
        ]
        for process in processes:
            process.start()
        for process in processes:
            process.join()
            assert process.exitcode == 0, mode


main()
