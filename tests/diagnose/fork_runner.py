"""Traces injected_faults.py once per RUN in forked processes, two at a time, importing torch only once.

usage: fork_runner.py PROBE_DIRECTORY OUTPUT_DIRECTORY RUN...

A RUN is a list of options, such as "ranks=2,bypass", and also the name of its journal directory.
"""

import argparse
import gc
import importlib
import multiprocessing
import os
import sys
from multiprocessing.connection import wait
from multiprocessing.process import BaseProcess
from pathlib import Path

import injected_faults
import torch


def train_rank(directory: Path, options: injected_faults.Options, rank: int) -> None:
    directory.mkdir(parents=True, exist_ok=True)
    os.environ.update(RUNDIFF_JOURNAL=str(directory), GLOO_SOCKET_IFNAME="lo")
    importlib.import_module("rundiff_probe.attach").install_on_torch_import()
    # Give each run a distinct recorded setting, as a script's own arguments would.
    parser = argparse.ArgumentParser()
    parser.add_argument("--variant", default=directory.name)
    parser.parse_args([])
    if options.rank_count > 1:
        store = f"file://{directory}.store"
        torch.distributed.init_process_group("gloo", store, world_size=options.rank_count, rank=rank)
    injected_faults.Training(options, rank, directory).run()


def main() -> None:
    probe_directory, directory, *runs = sys.argv[1:]
    sys.path.insert(0, probe_directory)
    torch.set_num_threads(1)
    # Every optimizer imports it.
    importlib.import_module("torch._dynamo")
    gc.freeze()
    processes: list[BaseProcess] = []
    for run in runs:
        while len(sentinels := [process.sentinel for process in processes if process.is_alive()]) >= 2:
            wait(sentinels)
        options = injected_faults.Options.parse(run)
        for rank in range(options.rank_count):
            arguments = Path(directory, run), options, rank
            processes.append(multiprocessing.get_context("fork").Process(target=train_rank, name=run, args=arguments))
            processes[-1].start()
    for process in processes:
        process.join()
    sys.exit(any(process.exitcode for process in processes))


if __name__ == "__main__":
    main()
