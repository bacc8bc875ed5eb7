"""Scenarios whose hooks, modes, properties and overridden methods count their calls."""

import contextlib
import random
from collections.abc import Mapping

import torch
from torch import nn
from torch.nn import functional
from torch.utils import checkpoint, data

from .training import STEP_COUNT, build_model, build_optimizer, call_counts, track_model, train, train_step


def count_calls(name):
    return lambda *_: call_counts.update([name])


def run_module_hooks():
    model = build_model()
    for module in model.modules():
        module.register_forward_pre_hook(count_calls("before forward"))
        module.register_state_dict_pre_hook(count_calls("state_dict"))
    model[2].register_forward_hook(lambda module, inputs, output: output * random.uniform(0.9, 1.1))
    model[4].register_full_backward_hook(lambda module, gradients, _: (gradients[0] * random.uniform(0.9, 1.1),))
    nn.modules.module.register_module_forward_hook(count_calls("after any forward"))
    train(model)


def run_gradient_hooks():
    model = build_model()
    for parameter in model.parameters():
        parameter.register_hook(lambda gradient: gradient + 0.01 * torch.randn_like(gradient))
        parameter.register_post_accumulate_grad_hook(count_calls("accumulated"))
    train(model)


def run_optimizer_hooks():
    model = build_model()
    optimizer = build_optimizer(model)
    optimizer.register_step_pre_hook(count_calls("before step"))
    optimizer.register_step_post_hook(count_calls("after step"))
    optimizer.register_state_dict_pre_hook(count_calls("state_dict"))
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: random.uniform(0.5, 1))
    train(model, optimizer=optimizer, after_step=lambda step: scheduler.step())


def run_torch_function_mode():
    class CountingMode(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, types, args=(), kwargs=None):
            call_counts[function.__name__] += 1
            return function(*args, **(kwargs or {}))

    model = build_model()
    optimizer = build_optimizer(model)
    with CountingMode():
        for inputs, labels in data.DataLoader(create_dataset(), 16):
            optimizer.zero_grad()
            # Unlike Tensor.backward(), this leaves the mode on in the backward pass.
            torch.autograd.backward(functional.cross_entropy(model(inputs), labels))
            optimizer.step()


def run_torch_dispatch_mode():
    from torch.utils._python_dispatch import TorchDispatchMode

    class CountingMode(TorchDispatchMode):
        def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
            call_counts[str(operator)] += 1
            return operator(*args, **(kwargs or {}))

    class Block(nn.Linear):
        def forward(self, inputs):
            return checkpoint.checkpoint(nn.Tanh(), super().forward(inputs), use_reentrant=True)

    views = nn.Unflatten(1, (4, 4)), nn.ReLU(inplace=True), nn.Flatten()
    model = build_model(Block(16, 16), nn.Linear(16, 16), *views)
    with CountingMode():
        train(model)


def run_tensor_subclass():
    class CountingTensor(torch.Tensor):
        @classmethod
        def __torch_function__(cls, function, types, args=(), kwargs=None):
            call_counts[function.__name__] += 1
            return super().__torch_function__(function, types, args, kwargs)

    def compute_loss(model, inputs, labels):
        return functional.cross_entropy(model(inputs.as_subclass(CountingTensor)), labels)

    train(build_model(), compute_loss)


def run_subclass_with_logical_shape():
    """As a packed quantized tensor has, whose storage is far smaller than its shape says."""

    class PackedTensor(torch.Tensor):
        @property
        def shape(self):
            call_counts["shape"] += 1
            return torch.Size([1 << 30])

    model = build_model()
    model.register_buffer("packed", torch.zeros(4).as_subclass(PackedTensor))
    train(model)


def run_parametrizations():
    class Noise(nn.Module):
        def forward(self, tensor):
            return tensor + 0.01 * torch.randn_like(tensor)

    class Scale(nn.Module):
        def __init__(self):
            super().__init__()
            self.register_buffer("factor", torch.ones(16))

        def forward(self, inputs):
            return inputs * self.factor

    scale = nn.utils.parametrize.register_parametrization(Scale(), "factor", Noise())
    train(build_model(nn.utils.parametrizations.spectral_norm(nn.Linear(16, 16)), scale))


def run_overridden_methods():
    class CountingModel(nn.Module):
        def __init__(self):
            super().__init__()
            self.body = build_model()
            self.register_buffer("offset", torch.zeros(4))

        def __getattr__(self, name):
            call_counts[f"getattr {name}"] += 1
            return super().__getattr__(name)

        def parameters(self):
            call_counts["parameters"] += 1
            return [{"params": self.body.parameters()}]

        def modules(self):
            call_counts["modules"] += 1
            return []

        def forward(self, inputs):
            return self.body(inputs) + self.offset

    train(track_model(CountingModel()))


def run_lazy_containers():
    class LazyBatch(Mapping):
        def __getitem__(self, key):
            return torch.randn(16, 8)

        def __iter__(self):
            return iter(["inputs", "unused"])

        def __len__(self):
            return 2

    class CountingList(list):
        def __getitem__(self, index):
            call_counts["getitem"] += 1
            return super().__getitem__(index)

    class Model(nn.Linear):
        def forward(self, batch):
            return CountingList([super().forward(batch["inputs"])])

    train(track_model(Model(8, 4)), lambda model, _, labels: functional.cross_entropy(model(LazyBatch())[0], labels))


def create_dataset():
    return data.TensorDataset(torch.randn(16 * STEP_COUNT, 8), torch.randint(4, (16 * STEP_COUNT,)))


def run_sampler_properties():
    class RandomSeedSampler(data.SequentialSampler):
        @property
        def seed(self):
            return random.getrandbits(32)

    dataset, model = create_dataset(), build_model()
    optimizer = build_optimizer(model)
    for batch in data.DataLoader(dataset, 16, sampler=RandomSeedSampler(dataset)):
        train_step(model, optimizer, *batch)


def run_loader_workers():
    """The second epoch's worker is forked from a process that has a journal."""
    model = build_model()
    optimizer = build_optimizer(model)
    loader = data.DataLoader(create_dataset(), 32, shuffle=True, num_workers=1)
    for batch in (batch for _ in range(2) for batch in loader):
        train_step(model, optimizer, *batch)


def run_inference_mode_buffers():
    class CachedTables(nn.Module):
        def forward(self, inputs):
            if not self._buffers:
                self.register_buffer("small", torch.rand(16))
                self.register_buffer("large", torch.rand(1 << 16))
            return inputs + self.small + self.large[:16]

    model = build_model(CachedTables())
    with torch.inference_mode():
        model.eval()(torch.randn(2, 8))
    train(model.train())


def run_lazy_modules():
    train(build_model(nn.LazyLinear(16), nn.LazyBatchNorm1d()))


def run_double_backward():
    def compute_penalized_loss(model, inputs, labels):
        loss = functional.cross_entropy(model(inputs.requires_grad_()), labels)
        return loss + torch.autograd.grad(loss, inputs, create_graph=True)[0].square().sum()

    train(build_model(), compute_penalized_loss)


def run_caught_exception():
    def raise_once(module, inputs):
        call_counts["attempts"] += 1
        if call_counts["attempts"] == 3:
            raise MemoryError

    def compute_loss_with_retry(model, inputs, labels):
        with contextlib.suppress(MemoryError):
            return functional.cross_entropy(model(inputs), labels)
        return functional.cross_entropy(model(inputs[:8]), labels[:8])

    model = build_model()
    model[2].register_forward_pre_hook(raise_once)
    train(model, compute_loss_with_retry)
