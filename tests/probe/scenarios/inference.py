"""Scenarios that call a model without a backward pass."""

import contextlib
import multiprocessing

import torch
from torch import nn
from torch.utils import data

from .training import STEP_COUNT, build_model, train

FAULT_STEP = 3
CONTEXTS = {"no_grad": torch.no_grad, "inference_mode": torch.inference_mode, "grad": contextlib.nullcontext}


class Scale(nn.Module):
    def __init__(self):
        super().__init__()
        self.factors = [1.0]

    def forward(self, inputs):
        return inputs * self.factors[0]


def run_loop(context="no_grad", mode="eval", call_count=STEP_COUNT, fault=""):
    scale = Scale()
    model, outputs = build_model(scale).train(mode == "train"), []
    with CONTEXTS[context]():
        for step in range(int(call_count)):
            scale.factors[0] = 1.1 if fault and step >= FAULT_STEP else 1.0
            # The retained outputs keep their autograd graphs alive.
            outputs.append(model(torch.randn(16, 8)))


def run_loader(context):
    model = build_model()
    with CONTEXTS[context]():
        for inputs in data.DataLoader(torch.randn(16 * STEP_COUNT, 8), 16):
            model(inputs)


def run_evaluation_before_training():
    model = build_model()
    with torch.no_grad():
        for _ in range(3):
            model(torch.randn(16, 8))
    train(model)


def run_launcher():
    """A dry run in an earlier process, and another in the launcher itself."""
    for target in run_loop, lambda: train(build_model()):
        process = multiprocessing.get_context("fork").Process(target=target)
        process.start()
        process.join()
    run_loop()


def run_failure_after_dry_run():
    model = build_model()
    torch.optim.SGD(model.parameters(), 0.1)
    model(torch.randn(16, 8))
    raise RuntimeError("the dataset is missing")
