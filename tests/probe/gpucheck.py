"""Builds the probe and checks it on the GPU with this Python's PyTorch. Exits with 1 if a check fails.

The journals stay in DIR, for `rundiff compare DIR/NAME DIR/NAME-fault` on a machine that has it.
"""

import argparse
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build/probecheck"
sys.path.insert(0, str(ROOT / "tests/bench"))
from overhead import measure_overheads  # noqa: E402

# Each is run plain, recorded, and recorded with a fault.
SCRIPTS = {
    "cnn": "--model cnn-bn --optimizer adam --fault inplace",
    "lstm": "--model lstm --optimizer adam --fault backward",
    "transformer": "--model transformer --optimizer adam --dropout 0.1 --fault gradient",
    "scaler": "--amp 18 --fault backward_percent",
    "dataparallel": "--style dataparallel --fault forward",
    "checkpoint": "--checkpoint reentrant --workers 2 --fault backward",
    "lightning": "--style lightning --model cnn --fault backward_percent",
    "compiled": "--compile inductor --fault gradient",
    "ranks": "--model cnn --fault backward_percent --fault-rank 1",
    "lenet": "--model lenet --steps 300 --eval-every 100 --fault rate",
    "lenet-accumulated": "--model lenet --steps 300 --eval-every 100 --accumulate 2 --fault rate",
}
# Of scenarios/graphs.py.
GRAPH_SCENARIOS = (
    "eager",
    "captured_passes",
    "captured_step",
    "captured_zero_grad",
    "graphed_callable",
    "reduce_overhead",
)


def make_probe_prefix(journal):
    return ["env", f"PYTHONPATH={BUILD}/lib/rundiff/probe", f"RUNDIFF_JOURNAL={journal}"]


def train_and_hash_weights(name, prefix, fault_step):
    launcher = ["-m", "torch.distributed.run", "--standalone", "--local-addr", "127.0.0.1", "--nproc-per-node", "2"]
    command = [*prefix, sys.executable, *(launcher if name == "ranks" else []), ROOT / "tests/probe/train.py"]
    options = [*SCRIPTS[name].split(), "--device", "cuda", "--at", str(fault_step)]
    process = subprocess.run([*command, *options], capture_output=True, text=True, timeout=150)
    match = re.search(r"weights (\w+)", process.stderr)
    return match[1] if match and process.returncode == 0 else f"failed: {process.stderr[-600:]}"


def find_probe_errors(journal_directory):
    journal = journal_directory / "rank0.journal"
    if not journal.exists():
        return ["no journal"]
    return re.findall(rb"probe\.(?:tracing_stopped|internal_error)", journal.read_bytes())


def check_scripts(directory):
    unreachable_step = 10**9
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        runs = {
            name: [
                pool.submit(train_and_hash_weights, name, prefix, fault_step)
                for prefix, fault_step in (
                    ([], unreachable_step),
                    (make_probe_prefix(directory / name), unreachable_step),
                    (make_probe_prefix(directory / f"{name}-fault"), 12),
                )
            ]
            for name in SCRIPTS
        }
    for name, futures in runs.items():
        plain_hash, recorded_hash, _ = (future.result() for future in futures)
        errors = find_probe_errors(directory / name)
        has_passed = plain_hash == recorded_hash and not plain_hash.startswith("failed") and not errors
        yield (
            has_passed,
            f"{name}: traced to its end with the same weights",
            "" if has_passed else (plain_hash, recorded_hash, errors),
        )


def check_cuda_graphs(directory):
    """`rundiff compare DIR/graphs-eager DIR/graphs-NAME` must then find no divergence."""
    for name in GRAPH_SCENARIOS:
        journal = directory / f"graphs-{name}"
        command = [sys.executable, ROOT / "tests/probe/scenarios/main.py", f"graphs.{name}", "cuda"]
        plain, recorded = (
            subprocess.run([*prefix, *command], capture_output=True, text=True, timeout=300)
            for prefix in ([], make_probe_prefix(journal))
        )
        errors = find_probe_errors(journal)
        has_passed = plain.returncode == recorded.returncode == 0 and plain.stdout == recorded.stdout and not errors
        details = "" if has_passed else (plain.stdout, recorded.stdout, recorded.stderr[-600:], errors)
        yield has_passed, f"graphs.{name}: traced to its end with the same weights", details


def check_overheads(directory):
    for model, steps, limit in ("large-transformer", 3, 3), ("large-cnn", 3, 3), ("lenet", 15, None):
        tools = {"record": make_probe_prefix(directory / f"timed-{model}"), "hooks": []}
        seconds, overheads = measure_overheads(model, "cuda", tools, steps, 7)
        probe_overhead, hook_overhead = overheads["record"], overheads["hooks"]
        details = f"{seconds * 1e3:.1f} ms per step, {probe_overhead:+.1f}% recorded, {hook_overhead:+.1f}% with hooks"
        yield probe_overhead <= (limit or hook_overhead), f"{model}: overhead", details


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("directory", type=Path)
    directory = parser.parse_args().directory.resolve()
    options = "-DRUNDIFF_VIEWER=OFF", "-DRUNDIFF_WORKER=OFF", "-DCMAKE_CUDA_ARCHITECTURES=native"
    subprocess.run(["cmake", "-S", ROOT, "-B", BUILD, *options], stdout=subprocess.DEVNULL, check=True)
    subprocess.run(["cmake", "--build", BUILD, "--parallel"], stdout=subprocess.DEVNULL, check=True)
    has_failed = False
    for run_checks in check_scripts, check_cuda_graphs, check_overheads:
        for has_passed, name, details in run_checks(directory):
            print(f"{'ok' if has_passed else 'FAILED':8}{name} {details}", flush=True)
            has_failed |= not has_passed
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
