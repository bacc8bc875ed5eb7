"""Builds the worker against this Python's PyTorch and checks it on the GPU. Exits with 1 if a check fails."""

import argparse
import math
import os
import re
import socket
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import torch

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "tests/bench/peers"))
from recipes import make_model, make_optimizers  # noqa: E402

RECIPES = "mlp", "lenet", "resnet", "preact", "lstm", "vae", "gpt", "two-heads"
# These use dropout or noise, and the GPU's RNG differs from the CPU's.
STOCHASTIC_RECIPES = "vae", "gpt"
ROUNDING_TOLERANCE = 1e-4
CORE_COUNT = len(os.sched_getaffinity(0))
KERNEL_CHECK = "check_fingerprint_gpu"

Scalars = dict[str, list[tuple[float, float]]]
CheckResult = tuple[bool, str]
Check = tuple[str, Callable[[], CheckResult]]


def build_worker() -> Path:
    directory = ROOT / "build/gpucheck"
    options = "-DRUNDIFF_VIEWER=OFF", "-DRUNDIFF_REQUIRE_CUDA=ON", f"-DPython3_EXECUTABLE={sys.executable}"
    subprocess.run(["cmake", "-S", ROOT, "-B", directory, *options], stdout=sys.stderr, check=True)
    subprocess.run(["cmake", "--build", directory, f"-j{CORE_COUNT}"], stdout=sys.stderr, check=True)
    subprocess.run(["cmake", "--build", directory, "--target", KERNEL_CHECK], stdout=sys.stderr, check=True)
    return directory / "bin/rundiff-worker"


def read_scalars(journal: Path) -> Scalars:
    """Each metric's wall times and values, and as "trace" the hash and norm of each step's phases up to the update.

    core/journal has the format; `rundiff` is not built here.
    """
    data, offset = journal.read_bytes(), 8
    scalars: Scalars = {}
    while offset < len(data):
        length, kind = struct.unpack_from("<I4xB", data, offset)
        body, offset = data[offset + 9 : offset + 8 + length], offset + 8 + length
        if kind == 1:
            scalars.setdefault(body[4:-24].decode(), []).append(struct.unpack("<dd", body[-16:]))
        elif kind == 8:
            scalars.setdefault("trace", []).extend(struct.iter_unpack("<Qf20x", body[-6 * 32 : -32]))
    return scalars


def find_free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return int(server.getsockname()[1])


@dataclass(frozen=True)
class Worker:
    program: Path
    device: str

    def train(self, recipe: str, settings: str, rank_count: int = 1) -> Scalars:
        with tempfile.TemporaryDirectory() as directory:
            command = [str(self.program), recipe, "--journal", directory]
            command += [f"--set={argument}" for argument in [f"device={self.device}", *settings.split()]]
            job = {
                **os.environ,
                "WORLD_SIZE": str(rank_count),
                "MASTER_ADDR": "127.0.0.1",
                "MASTER_PORT": str(find_free_port()),
            }
            processes = []
            for rank in map(str, range(rank_count)):
                # NCCL refuses two ranks on one GPU, unless they have different host ids.
                hosts = {"NCCL_HOSTID": rank} if torch.cuda.device_count() < rank_count else {}
                env = {**job, **hosts, "RANK": rank, "LOCAL_RANK": rank}
                processes.append(subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE))
            try:
                for process in processes:
                    error_message = process.communicate(timeout=120)[1].decode().strip().rpartition("\n")[2]
                    if process.returncode:
                        raise RuntimeError(f"exit {process.returncode}: {error_message}")
            finally:
                for process in processes:
                    process.kill()
            return read_scalars(Path(directory, "rank0.journal"))

    def train_losses(self, recipe: str, settings: str, rank_count: int = 1) -> list[float]:
        return [value for _, value in self.train(recipe, settings, rank_count)["train/loss"]]


def check_relative_error(limit: float, a: list[float], b: list[float]) -> CheckResult:
    errors = [abs(x - y) / abs(x) for x, y in zip(a, b, strict=True)]
    max_error = math.nan if any(map(math.isnan, errors)) else max(errors)
    return max_error <= limit, f"max relative error {max_error:.1e}, limit {limit:g}"


def check_bitwise_equal(worker: Worker, recipe: str, change: str) -> CheckResult:
    settings = "steps=60 eval_every=25 deterministic=true "
    return check_relative_error(
        0, worker.train_losses(recipe, settings), worker.train_losses(recipe, settings + change)
    )


def check_matches_cpu(worker: Worker, recipe: str) -> CheckResult:
    return check_relative_error(
        ROUNDING_TOLERANCE, worker.train_losses(recipe, "steps=3 device=cpu"), worker.train_losses(recipe, "steps=3")
    )


def check_trace_matches_cpu(worker: Worker, recipe: str) -> CheckResult:
    cpu, gpu = (worker.train(recipe, f"steps=2 {extra}").get("trace", []) for extra in ("device=cpu", ""))
    if len(gpu) != 10 or cpu[0][0] != gpu[0][0]:
        return False, "steps are missing, or the first batch has a different hash"
    return check_relative_error(10 * ROUNDING_TOLERANCE, [norm for _, norm in cpu], [norm for _, norm in gpu])


def check_graph_trace_matches_eager(worker: Worker, recipe: str) -> CheckResult:
    settings = "steps=20 accumulate=2 deterministic=true "
    eager, graph = (worker.train(recipe, settings + extra).get("trace", []) for extra in ("", "cuda_graph=true"))
    # The data, the gradients and the weights.
    matches = [eager[phase::5] == graph[phase::5] for phase in (0, 3, 4)]
    return len(graph) == 100 and all(matches), f"{sum(matches)} of 3 phases have the same fingerprints"


def check_reduced_precision(worker: Worker, recipe: str, setting: str) -> CheckResult:
    fp32_run, reduced_run = (worker.train(recipe, f"steps=150 deterministic=true {extra}") for extra in ("", setting))
    initial_loss, fp32_loss, reduced_loss = (
        reduced_run["train/loss"][0][1],
        fp32_run["val/loss"][-1][1],
        reduced_run["val/loss"][-1][1],
    )
    is_close = math.isclose(initial_loss, fp32_run["train/loss"][0][1], rel_tol=0.02)
    has_learned = initial_loss - reduced_loss > 0.8 * (initial_loss - fp32_loss)
    return (
        is_close and has_learned and reduced_loss != fp32_loss,
        f"val/loss {reduced_loss:.6g} vs. {fp32_loss:.6g} in fp32",
    )


def check_matches_single_rank(worker: Worker, recipe: str, settings: str) -> CheckResult:
    return check_relative_error(
        ROUNDING_TOLERANCE, *(worker.train_losses(recipe, f"steps=5 {settings}", rank_count) for rank_count in (1, 2))
    )


def measure_python_step_seconds(device: str, warm_up_step_count: int, step_count: int) -> float:
    """An optimized Python loop: the data is on the device, and no loss is read back."""
    settings = {"sizes": "6,16,120,84", "optimizer": "sgd", "lr": 0.05, "momentum": 0.9, "weight_decay": 0}
    model = make_model("lenet", settings).to(device)
    optimizer = make_optimizers(model, settings)[0]
    images, labels = torch.rand(3200, 1, 28, 28, device=device), torch.randint(10, (3200,), device=device)
    batches = torch.randperm(3200, device=device).split(64)
    for count in warm_up_step_count, step_count:
        start = time.perf_counter()
        for step in range(count):
            optimizer.zero_grad()
            loss = model(images[batches[step % 50]], labels[batches[step % 50]], 0)[0]
            loss.backward()
            optimizer.step()
        loss.item()
    return (time.perf_counter() - start) / step_count


def measure_worker_step_seconds(
    worker: Worker, recipe: str, settings: str, warm_up_step_count: int, step_count: int
) -> float:
    points = worker.train(recipe, f"steps={warm_up_step_count + step_count + 1} eval_every=0 {settings}")["train/loss"]
    return (points[-1][0] - points[warm_up_step_count][0]) / step_count


def check_speedup(worker: Worker, setting: str, target: float) -> CheckResult:
    warm_up_step_count, step_count = 100, 2000 if worker.device == "cuda" else 200
    worker_seconds = measure_worker_step_seconds(worker, "lenet", setting, warm_up_step_count, step_count)
    python_seconds = measure_python_step_seconds(worker.device, warm_up_step_count, step_count)
    speedup = python_seconds / worker_seconds
    details = (
        f"{worker_seconds * 1e3:.3f} ms per step vs. {python_seconds * 1e3:.3f}: {speedup:.1f}x, target {target:g}"
    )
    return speedup >= target, details


def check_tracing_overhead(worker: Worker, recipe: str, settings: str, step_count: int, limit: float) -> CheckResult:
    """Measures fully traced steps."""
    if worker.device != "cuda":
        raise RuntimeError("a model this large needs a GPU")
    untraced_seconds, traced_seconds = (
        measure_worker_step_seconds(worker, recipe, f"{settings} trace={flag}", 10, step_count)
        for flag in ("false", "true")
    )
    overhead = traced_seconds / untraced_seconds - 1
    details = f"{traced_seconds * 1e3:.3f} ms per step vs. {untraced_seconds * 1e3:.3f}"
    return overhead <= limit, f"{details}: {overhead:.1%} overhead, limit {limit:.0%}"


def check_kernel(worker: Worker, *arguments: str) -> CheckResult:
    if worker.device != "cuda":
        raise RuntimeError("the kernel needs a GPU")
    completed_process = subprocess.run(
        [worker.program.with_name(KERNEL_CHECK), *arguments], capture_output=True, text=True, timeout=120
    )
    return completed_process.returncode == 0, "".join(
        f"\n  {line}" for line in (completed_process.stdout + completed_process.stderr).splitlines()
    )


def list_checks(worker: Worker) -> Iterator[Check]:
    yield "kernel: results", partial(check_kernel, worker)
    for recipe in RECIPES:
        yield f"{recipe}: one seed twice", partial(check_bitwise_equal, worker, recipe, "")
        yield f"{recipe}: graph against eager", partial(check_bitwise_equal, worker, recipe, "cuda_graph=true")
        yield f"{recipe}: traced against not", partial(check_bitwise_equal, worker, recipe, "trace=false")
        if recipe not in STOCHASTIC_RECIPES:
            yield f"{recipe}: trace against the CPU's", partial(check_trace_matches_cpu, worker, recipe)
            yield f"{recipe}: against the CPU", partial(check_matches_cpu, worker, recipe)
    for recipe in "gpt", "two-heads":
        yield f"{recipe}: a graph's trace", partial(check_graph_trace_matches_eager, worker, recipe)
    for recipe in "lenet", "gpt":
        for setting in "precision=bf16", "precision=fp16", "tf32=true":
            yield f"{recipe}: {setting}", partial(check_reduced_precision, worker, recipe, setting)
    for backend in "backend=gloo", "backend=nccl":
        flags = {"mlp": "accumulate=2", "resnet": "sync_batchnorm=true", "two-heads": "find_unused_parameters=true"}
        for recipe, flag in flags.items():
            yield (
                f"{recipe}: two ranks, {backend}",
                partial(check_matches_single_rank, worker, recipe, f"{backend} {flag}"),
            )


def list_timings(worker: Worker) -> Iterator[Check]:
    yield "kernel: speed", partial(check_kernel, worker, "speed")
    yield "lenet: speed, eager", partial(check_speedup, worker, "", 1)
    yield "lenet: speed, eager, untraced", partial(check_speedup, worker, "trace=false", 1)
    yield "lenet: speed, graph", partial(check_speedup, worker, "cuda_graph=true", 3)
    for model_settings in "sizes=1024,8,16,128 batch_size=64", "sizes=2048,4,16,128 batch_size=32":
        yield (
            f"gpt: speed, tracing, {model_settings}",
            partial(check_tracing_overhead, worker, "gpt", model_settings, 20, 0.03),
        )


def run_check(check: Check, rehearse: bool) -> str:
    name, check_function = check
    try:
        passed, details = check_function()
        # A rehearsal's timings come from a machine that may be busy, and have no target.
        result = "timed" if rehearse and "speed" in name else "ok" if passed else "FAILED"
    except (RuntimeError, subprocess.TimeoutExpired) as error:
        details = str(error)
        result = "skipped" if rehearse and "needs a GPU" in details else "FAILED"
    print(f"{result:8}{name}: {details}\n", end="", flush=True)
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--worker", type=Path, help="an existing rundiff-worker executable")
    parser.add_argument(
        "--rehearse", action="store_true", help="run the checks on the CPU, which proves nothing of GPUs"
    )
    parser.add_argument("only", nargs="?", default="", help="a pattern for the names of the checks to run")
    arguments = parser.parse_args()
    if not arguments.rehearse and not torch.cuda.is_available():
        parser.error("PyTorch finds no GPU. --rehearse runs without one.")
    torch.set_num_threads(1)
    worker = Worker(arguments.worker or build_worker(), "cpu" if arguments.rehearse else "cuda")

    print(
        f"PyTorch {torch.__version__}, {'REHEARSAL on the CPU' if arguments.rehearse else torch.cuda.get_device_name()}"
    )
    results: list[str] = []
    # Checks are dominated by process startup and run in parallel. Timings run one at a time.
    for group, thread_count in (list_checks, min(max(CORE_COUNT * 3 // 4, 1), 12)), (list_timings, 1):
        selected_checks = [check for check in group(worker) if re.search(arguments.only, check[0])]
        with ThreadPoolExecutor(thread_count) as pool:
            results += pool.map(partial(run_check, rehearse=arguments.rehearse), selected_checks)
    return int(not results or "FAILED" in results)


if __name__ == "__main__":
    sys.exit(main())
