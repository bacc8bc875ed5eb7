"""Trains one side of a trial pair, on CUDA if it is available. --fault makes the training deliberately wrong."""

import argparse
import datetime
import importlib
import multiprocessing
import os
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import faults
import lora
import torch
from torch import distributed
from torch.distributed.tensor import DTensor
from torch.optim.optimizer import register_optimizer_step_post_hook
from training_loop import LoopTraining

COLLECTIVE_TIMEOUT = datetime.timedelta(minutes=3)


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", choices=["moe", "vit", "unet", "lora"], required=True)
    parser.add_argument("--precision", choices=["fp32", "bf16", "fp16"], default="fp32")
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--sample-count", type=int, default=768)
    parser.add_argument("--validation-count", type=int, default=16)
    parser.add_argument("--dropout", type=float, default=0.0, help="vit and lora only")
    parser.add_argument("--attention", choices=["sdpa", "eager"], default="sdpa")
    parser.add_argument("--alternative-norm", action="store_true", help="manual in vit and unet, fused in moe and lora")
    parser.add_argument("--experts", choices=["eager", "grouped_mm", "batched_mm"], default="eager", help="moe only")
    parser.add_argument("--optimizer", choices=["loop", "foreach", "fused"], default="loop")
    parser.add_argument("--channels-last", action="store_true", help="vit and unet only")
    parser.add_argument("--checkpointing", action="store_true")
    parser.add_argument("--accumulation", type=int, default=1)
    parser.add_argument("--parallel", choices=["ddp", "fsdp"], help="uses two ranks; lora supports only ddp")
    parser.add_argument("--fault", help="a function in faults.py")
    parser.add_argument("--fault-step", type=int, default=0)
    parser.add_argument("--output-directory", type=Path, default=Path("output"))
    parser.add_argument("--save-states", action="store_true", help="writes each step's gradients and weights")
    options = parser.parse_args()
    if options.model == "lora" and options.parallel == "fsdp":
        parser.error("--model lora does not support --parallel fsdp")
    options.rank_count = 2 if options.parallel else 1
    options.evaluation_interval = max(10, options.steps // 8)
    return options


def concatenate_tensors(tensors):
    gathered = (tensor.full_tensor() if isinstance(tensor, DTensor) else tensor for tensor in tensors)
    return torch.cat([tensor.detach().flatten().double().cpu() for tensor in gathered])


def capture_state(model):
    parameters = [parameter for parameter in model.parameters() if parameter.requires_grad]
    gradients = [torch.zeros_like(parameter) if parameter.grad is None else parameter.grad for parameter in parameters]
    return {"gradients": concatenate_tensors(gradients), "weights": concatenate_tensors(parameters)}


def initialize_process(options, rank, store_path):
    """Returns the rank's device. NCCL needs one GPU per rank, so ranks that share a GPU use Gloo."""
    gpu_count = torch.cuda.device_count()
    device = torch.device("cuda", rank % gpu_count) if gpu_count else torch.device("cpu")
    if gpu_count:
        torch.cuda.set_device(device)
    if options.parallel:
        rank_count = str(options.rank_count)
        os.environ.update(
            RANK=str(rank),
            LOCAL_RANK=str(device.index if gpu_count else rank),
            WORLD_SIZE=rank_count,
            LOCAL_WORLD_SIZE=rank_count,
            MASTER_ADDR="127.0.0.1",
            GLOO_SOCKET_IFNAME="lo",
        )
        backend = "nccl" if gpu_count >= options.rank_count else "gloo"
        distributed.init_process_group(backend, f"file://{store_path}", COLLECTIVE_TIMEOUT, options.rank_count, rank)
    return device


def train_rank(options, rank=0, store_path=None):
    device = initialize_process(options, rank, store_path)
    if options.model == "lora":
        training = lora.LoraTraining(options, device)
    else:
        training = LoopTraining(importlib.import_module(options.model), options, device, rank)

    def begin_step(step):
        if options.fault and step == options.fault_step:
            getattr(faults, options.fault)(training)

    states = []
    if options.save_states:
        register_optimizer_step_post_hook(lambda *_: states.append(capture_state(training.model)))
    losses = training.run_steps(begin_step)
    if rank == 0:
        window = max(1, len(losses) // 10)
        print(f"loss {fmean(losses[:window]):.3f} -> {fmean(losses[-window:]):.3f}", flush=True)
        if options.save_states:
            torch.save(states, options.output_directory / "states.pt")
    if options.parallel:
        distributed.barrier()
        distributed.destroy_process_group()


def main():
    options = parse_options()
    options.output_directory.mkdir(parents=True, exist_ok=True)
    if not options.parallel:
        train_rank(options)
        return
    with tempfile.TemporaryDirectory() as store_directory:
        processes = [
            multiprocessing.get_context("fork").Process(
                target=train_rank, args=(options, rank, f"{store_directory}/store")
            )
            for rank in range(options.rank_count)
        ]
        for process in processes:
            process.start()
        for process in processes:
            process.join()
    sys.exit(any(process.exitcode for process in processes))


if __name__ == "__main__":
    main()
