"""Scenarios in which several processes train. Each takes the learning rate of the second training."""

import concurrent.futures
import multiprocessing
import os
import resource
import signal
import subprocess
import sys
import tempfile
import time

import torch

from .training import STEP_COUNT, build_model, build_optimizer, draw_batch, train, train_step

FORK = multiprocessing.get_context("fork")


def run_training(learning_rate=0.05, seed=0, delay_seconds=0):
    time.sleep(delay_seconds)
    torch.manual_seed(seed)
    model = build_model()
    train(model, optimizer=build_optimizer(model, float(learning_rate)))


def run_processes(target, *argument_lists):
    processes = [FORK.Process(target=target, args=arguments) for arguments in argument_lists]
    for process in processes:
        process.start()
    for process in processes:
        process.join()
    return [process.exitcode for process in processes]


def run_sequential(learning_rate, _delay_seconds):
    run_processes(run_training, ())
    run_processes(run_training, (learning_rate,))


def run_concurrent_children(learning_rate, delay_seconds):
    """With a delay, the second process opens its journal first."""
    run_processes(run_training, (0.05, 0, float(delay_seconds)), (learning_rate, 1))


def run_child_of_training_parent(learning_rate, _delay_seconds):
    run_training()
    if os.fork() == 0:
        run_training(learning_rate, 1)
        os._exit(0)
    os.wait()


def run_pool_tasks(learning_rate, delay_seconds):
    """With a delay, the other worker takes both later tasks."""
    with FORK.Pool(2) as pool:
        pool.starmap(run_training, [(0.05, 0, float(delay_seconds)), (learning_rate, 1), (0.05, 2)], 1)


def run_executor_tasks(learning_rate, delay_seconds):
    with concurrent.futures.ProcessPoolExecutor(2, FORK) as executor:
        list(executor.map(run_training, [0.05, learning_rate, 0.05], range(3), [float(delay_seconds), 0, 0]))


def run_rank(rank, store_path, train_model):
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    torch.distributed.init_process_group("gloo", f"file://{store_path}", world_size=2, rank=rank)
    torch.manual_seed(rank)
    train_model(torch.nn.parallel.DistributedDataParallel(build_model()))


def run_ranks(train_model):
    with tempfile.TemporaryDirectory() as directory:
        run_processes(run_rank, *((rank, f"{directory}/store", train_model) for rank in range(2)))


def run_two_distributed_trainings(learning_rate, _delay_seconds):
    run_ranks(train)
    run_ranks(lambda model: train(model, optimizer=build_optimizer(model, float(learning_rate))))


def run_single_then_distributed(learning_rate, _delay_seconds):
    run_processes(run_training, ())
    run_ranks(lambda model: train(model, optimizer=build_optimizer(model, float(learning_rate))))


def run_new_interpreter():
    run_training()
    subprocess.run([sys.executable, sys.argv[0], "processes.training"], check=True)


def run_restart(checkpoint_step, failure):
    """The first attempt fails after step 3, unless `failure` is "none". The second resumes at `checkpoint_step`."""

    def run_attempt(restart_count, path):
        if failure == "exit":
            os.environ["TORCHELASTIC_RESTART_COUNT"] = str(restart_count)
        model = build_model()
        optimizer, first_step = build_optimizer(model), 0
        if os.path.exists(path):
            first_step, model_state, optimizer_state, generator_state = torch.load(path)
            model.load_state_dict(model_state)
            optimizer.load_state_dict(optimizer_state)
            torch.set_rng_state(generator_state)
        for step in range(first_step, STEP_COUNT):
            if step == int(checkpoint_step):
                torch.save((step, model.state_dict(), optimizer.state_dict(), torch.get_rng_state()), path)
            if step == 4 and restart_count == 0 and failure != "none":
                sys.exit(1) if failure == "exit" else signal.raise_signal(signal.SIGKILL)
            train_step(model, optimizer, *draw_batch())
            # The journal is written at this interval, and a process's start time has half of it as its resolution.
            time.sleep(0.025)

    with tempfile.TemporaryDirectory() as directory:
        if run_processes(run_attempt, (0, f"{directory}/checkpoint")) != [0]:
            run_processes(run_attempt, (1, f"{directory}/checkpoint"))


def run_journal_failures():
    """The first process is traced, the second cannot open a journal, and the third cannot finish its own."""

    def train_with_size_limit(byte_count):
        resource.setrlimit(resource.RLIMIT_FSIZE, (byte_count, byte_count))
        run_training()

    # The first optimizer imports modules that write to the temporary directory.
    build_optimizer(build_model())
    exit_codes = run_processes(run_training, ())
    for byte_count in 0, 20_000:
        exit_codes += run_processes(train_with_size_limit, (byte_count,))
    print("exit codes", exit_codes)


def run_journal_directory_is_a_file():
    directory = os.environ["RUNDIFF_JOURNAL"]
    with open(directory, "w"):
        run_training()
    os.remove(directory)
