"""Checks the labels of pairs.py without Rundiff, from each step's gradients and weights.

A healthy pair's gradients must agree in fp32, unless its seeds differ. A faulty side must be bitwise equal to the same
side without the fault before the expected step, and differ at that step. On a GPU that needs deterministic kernels, so
the trainings run on the CPU.
"""

import argparse
import functools
import os
import re
import sys
import tempfile
from pathlib import Path

import torch
from pairs import build_pairs
from training_server import TrainingServer

# lora_A has a zero gradient at step 0, and the optimizers' implementations first affect step 1.
HEALTHY_STEP_COUNT = 3
MAX_RELATIVE_ERROR = 1e-4


@functools.cache
def load_states(server, side):
    server.run_training(f"{side.format_arguments()} --save-states")
    return torch.load(server.output_directory / "states.pt")


def compute_relative_error(a, b):
    return ((a - b).norm() / a.norm()).item()


def check_healthy_pair(server, pair):
    sides = [side._replace(precision="fp32", step_count=HEALTHY_STEP_COUNT) for side in (pair.a, pair.b)]
    steps = zip(*(load_states(server, side) for side in sides), strict=True)
    errors = [compute_relative_error(a["gradients"], b["gradients"]) for a, b in steps]
    is_reseeded = "seed" in pair.b.variant.split("+")
    is_valid = all(error > MAX_RELATIVE_ERROR if is_reseeded else error < MAX_RELATIVE_ERROR for error in errors)
    return is_valid, f"relative gradient error {max(errors):.1e}"


def check_fault(server, pair):
    sides = pair.b._replace(fault="", fault_step=0), pair.b
    for step, (a, b) in enumerate(zip(*(load_states(server, side) for side in sides), strict=True)):
        errors = {key: compute_relative_error(a[key], b[key]) for key in a}
        if any(errors.values()):
            description = ", ".join(f"{key} by {error:.1e}" for key, error in errors.items())
            return step == pair.expectation.step, f"step {step} changes the {description}"
    return False, "the fault has no effect"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression that selects pairs by name")
    pattern = parser.parse_args().pattern
    pairs = {name: pair for name, pair in build_pairs().items() if re.search(pattern, name)}
    if not pairs:
        parser.error(f"pattern {pattern!r} matches no pair")
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    invalid_count = 0
    with tempfile.TemporaryDirectory() as directory, TrainingServer(Path(directory)) as server:
        for name, pair in pairs.items():
            is_valid, description = (check_fault if pair.expectation else check_healthy_pair)(server, pair)
            invalid_count += not is_valid
            print(f"{'valid' if is_valid else 'INVALID':8}{name}: {description}", flush=True)
    print(f"{invalid_count} of {len(pairs)} labels are invalid")
    return invalid_count > 0


if __name__ == "__main__":
    sys.exit(main())
