"""Scenarios that print the effect of the settings seed and tf32, and one that reads environment variables."""

import os
import sys
import tempfile
import time

import torch

from .processes import run_processes, run_training


def run_ranks(seed_rank):
    def run_rank(rank, store_path):
        os.environ.update(RANK=str(rank), WORLD_SIZE="2", GLOO_SOCKET_IFNAME="lo")
        # So that a short delay is longer than the wait for a rank that may not exist.
        sys.modules["rundiff_probe.settings.rank_seeds"]._NOTICE_SECONDS = 0.05
        seed_rank(rank)
        torch.distributed.init_process_group("gloo", f"file://{store_path}", world_size=2, rank=rank)
        seeds = [None, None]
        torch.distributed.all_gather_object(seeds, torch.initial_seed())
        if rank == 0:
            print("seeds", seeds, flush=True)

    with tempfile.TemporaryDirectory() as directory:
        run_processes(run_rank, *((rank, f"{directory}/store") for rank in range(2)))


def run_late_rank(late_rank_index, factor):
    def seed_rank(rank):
        time.sleep(0.3 if rank == int(late_rank_index) else 0)
        torch.manual_seed(42 + int(factor) * rank)

    run_ranks(seed_rank)


def run_seed_on_one_rank():
    run_ranks(lambda rank: rank and torch.manual_seed(42))


def run_lightning_sampler():
    from lightning.fabric import Fabric, seed_everything
    from lightning.fabric.utilities.seed import reset_seed

    seed_everything(42)
    reset_seed()
    seed_everything()
    loader = torch.utils.data.DataLoader(range(8), shuffle=True)
    sampler = Fabric._get_distributed_sampler(loader, num_replicas=2, rank=0)
    print("seeds", [torch.initial_seed(), sampler.seed])


def run_tf32_switches():
    backends = torch.backends
    operators = backends.cuda.matmul, backends.cudnn.conv, backends.cudnn.rnn
    run_training()
    precisions = set()
    for owner in backends, backends.cudnn, *operators:
        owner.fp32_precision = "tf32"
        precisions.update(operator.fp32_precision for operator in operators)
    for owner in backends.cuda.matmul, backends.cudnn:
        owner.allow_tf32 = True
        precisions.update(operator.fp32_precision for operator in operators)
    torch.set_float32_matmul_precision("medium")
    precisions.update(operator.fp32_precision for operator in operators)
    print(precisions, backends.cuda.matmul.allow_tf32, backends.cudnn.allow_tf32, torch.get_float32_matmul_precision())


def run_environment_reads():
    os.environ.update(dict.fromkeys(["BY_INDEX", "BY_GETENV", "BY_LIBRARY", "ONLY_COPIED"], "1"))
    copies = dict(os.environ), os.environ.copy(), {name: os.environ[name] for name in os.environ}
    assert all(copy["ONLY_COPIED"] == "1" for copy in copies)
    assert os.environ["BY_INDEX"] == os.getenv("BY_GETENV") == os.path.expandvars("$BY_LIBRARY")
    assert "BY_CONTAINS" not in os.environ
    run_training()
