"""module_state.py SCENARIO [ARGUMENT]: trainings whose attributes, arguments, code and precision are known."""

import argparse
import contextlib
import functools
import gc
import importlib
import sys
import weakref

import torch
from torch import nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint

torch.set_num_threads(1)
torch.manual_seed(0)


def train(model, compute_loss=None, before_step=lambda step: None, step_count=8, optimizer_class=torch.optim.SGD):
    optimizer = optimizer_class(model.parameters(), 0.05)
    for step in range(step_count):
        before_step(step)
        inputs = torch.randn(6, 4)
        (compute_loss(inputs, step) if compute_loss else model(inputs).square().mean()).backward()
        optimizer.step()
        optimizer.zero_grad()


class Scale(nn.Module):
    offset = 0.5

    def __init__(self):
        super().__init__()
        self.config = argparse.Namespace(temperature=2.0, rope={"theta": 10000.0}, only_in_init=3)
        self.width = self.config.only_in_init
        self.factor, self.mode, self.bounds, self.call_count = 1.0, "zeros", [0, 1], 0
        self.api_key, self._gain, self._unused = "s3cr3t-value", 1, 7

    @property
    def forbidden(self):
        raise AssertionError("The probe evaluated a property.")

    def forward(self, inputs):
        scale = self.factor * self._gain * self.config.temperature / self.config.rope["theta"]
        return inputs * scale + self.offset


def run_attributes(backend=None):
    model = nn.Sequential(nn.Linear(4, 4), Scale())
    scale, wrapper = model[1], torch.compile(model, backend=backend) if backend else model

    def change_attributes(step):
        scale.call_count += 1
        if step == 3:
            scale.mode, scale.bounds[1], scale.config.rope["theta"] = "reflect", 2, 500.0
        if step == 5:
            scale.factor = 3.0
            with torch.no_grad():
                wrapper(torch.randn(6, 4))
            scale.factor = 1.0

    train(wrapper, before_step=change_attributes)


def run_late_attribute():
    model = nn.Sequential(nn.Linear(4, 4), nn.LayerNorm(4))
    train(model, before_step=lambda step: step == 1010 and setattr(model[1], "eps", 0.01), step_count=1060)


class Masked(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(4, 4)

    def forward(self, hidden, attention_mask=None, is_causal=False, labels=None, **kwargs):
        logits = self.linear(hidden if attention_mask is None else hidden * attention_mask)
        return logits if labels is None else functional.cross_entropy(logits[:-1], labels[1:])


def run_arguments():
    model = Masked()

    def compute_loss(inputs, step):
        hidden = torch.randn(2, step + 1, 4)
        outputs = model(hidden, torch.ones(4, dtype=torch.bool), True, extra=inputs) if step == 2 else model(hidden)
        return outputs.square().mean()

    train(model, compute_loss, step_count=30)


class MaskingBlock(nn.Module):
    def __init__(self, uses_keyword):
        super().__init__()
        self.inner = Masked()
        self.register_buffer("mask", torch.ones(4))
        self.call_inner = (
            (lambda inputs, mask: self.inner(inputs, attention_mask=mask.cumsum(0)))
            if uses_keyword
            else (lambda inputs, mask: self.inner(inputs, mask))
        )

    def forward(self, inputs):
        return self.call_inner(inputs, self.mask)


def run_mask(style):
    """The mask that is passed by keyword has other values."""
    train(nn.Sequential(nn.Linear(4, 4), MaskingBlock(style == "keyword")))


def run_labels():
    model = Masked()

    def compute_loss(inputs, step):
        logits = model(inputs)
        return model(inputs, labels=torch.arange(6) % 4) + functional.mse_loss(logits, torch.full((6, 4), 2.0))

    train(model, compute_loss, step_count=1)


class Double(torch.autograd.Function):
    @staticmethod
    def forward(context, inputs):
        return inputs * 2

    @staticmethod
    def backward(context, gradient):
        return double_gradient(gradient)


def double_gradient(gradient):
    return gradient + gradient


def pass_through(function):
    @functools.wraps(function)
    def wrapper(*args):
        return function(*args)

    return wrapper


def add_noise(inputs):
    return inputs + torch.randn_like(inputs)


def add_one(inputs):
    return inputs + 1


TRANSFORMS = {"noise": add_noise, "shift": add_one}


class Transform(nn.Module):
    def __init__(self, kind):
        super().__init__()
        self.kind = kind

    def forward(self, inputs):
        return TRANSFORMS[self.kind](inputs)


class Block(nn.Module):
    @pass_through
    def forward(self, inputs):
        return self.activate(Double.apply(inputs))

    def activate(self, inputs):
        return functional.silu(inputs)


class SignDescent(torch.optim.Optimizer):
    def __init__(self, parameters, learning_rate):
        super().__init__(parameters, {"lr": learning_rate})

    @torch.no_grad()
    def step(self):
        for parameter in self.param_groups[0]["params"]:
            parameter -= self.defaults["lr"] * parameter.grad.sign()


def run_code():
    model = nn.Sequential(nn.Linear(4, 4), Block(), nn.Tanh(), Transform("shift"))

    def replace_code(step):
        if step == 3:
            Block.activate = lambda self, inputs: functional.gelu(inputs)
        if step == 5:
            model[2].forward = lambda inputs: inputs.sin()

    train(model, before_step=replace_code, optimizer_class=SignDescent)


def run_imported_module(directory):
    sys.path.insert(0, directory)
    sys.dont_write_bytecode = True
    model, kernels = nn.Linear(4, 4), importlib.import_module("kernels")
    train(model, lambda inputs, step: kernels.compute_loss(model(inputs)))


class FullPrecision(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(4, 4)

    def forward(self, inputs):
        with torch.autocast("cpu", enabled=False):
            return self.linear(inputs.float())


def run_precision():
    """One context spans steps 2 to 4, and another step 6 with its update."""
    model = nn.Sequential(nn.Linear(4, 4), FullPrecision())
    with contextlib.ExitStack() as contexts:

        def switch_context(step):
            if step in (5, 7):
                contexts.close()
            if step in (2, 6):
                contexts.enter_context(torch.autocast("cpu", dtype=torch.bfloat16))

        def compute_loss(inputs, step):
            with torch.autocast("cpu", dtype=torch.bfloat16, enabled=step > 0):
                return model(inputs).square().mean()

        train(model, compute_loss, switch_context)


def run_checkpoint(kind):
    """From step 4 on, the recomputation draws another dropout mask. Each module is called twice."""
    model = nn.Sequential(nn.Linear(4, 4), nn.Dropout(0.5), nn.Linear(4, 4), nn.Tanh())

    def compute_loss(inputs, step):
        hidden = inputs.requires_grad_()
        for _ in range(2):
            hidden = checkpoint(model, hidden, use_reentrant=kind == "reentrant", preserve_rng_state=step < 4)
        return hidden.square().mean()

    train(model, compute_loss)


class ScaleGradientInPlace(torch.autograd.Function):
    @staticmethod
    def forward(context, inputs, factor):
        context.factor = factor
        return inputs.clone()

    @staticmethod
    def backward(context, gradient):
        gradient.data.mul_(context.factor)
        return gradient, None


class Overwriting(nn.Module):
    def __init__(self, fault):
        super().__init__()
        self.first, self.second = nn.Linear(4, 4), nn.Linear(4, 4)
        self.fault = lambda name: 2.0 if name == fault else 1.0

    def forward(self, inputs):
        hidden = self.first(inputs)
        hidden.detach().numpy()[:] *= self.fault("numpy")
        hidden.data.mul_(self.fault("data"))
        hidden.register_hook(self.scale_gradient)
        return ScaleGradientInPlace.apply(self.second(hidden), self.fault("function"))

    def scale_gradient(self, gradient):
        gradient.data.mul_(self.fault("hook"))


def run_unversioned_write(fault=None):
    train(nn.Sequential(nn.Linear(4, 4), Overwriting(fault), nn.Linear(4, 4)))


def run_model_release():
    model = nn.Sequential(nn.Linear(4, 4), Scale())
    model[1].config.model = model
    model[0].forward = functools.partial(nn.Linear.forward, model[0])
    train(model)
    reference = weakref.ref(model)
    del model
    gc.collect()
    assert reference() is None, "The probe keeps the model alive."


globals()[f"run_{sys.argv[1]}"](*sys.argv[2:])
