"""model_zoo.py PROBE DIRECTORY SEED: traces many correct trainings, each with one and with four micro-batches.

The learning rates are high, so that rounding errors grow quickly. Writes DIRECTORY/MODEL-1 and DIRECTORY/MODEL-4.
"""

import gc
import importlib
import itertools
import multiprocessing
import os
import sys

import torch
import torch._dynamo
from torch import nn
from torch.nn import functional
from torch.utils.data import DataLoader, TensorDataset


class FunctionModule(nn.Module):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def forward(self, x):
        return self.function(x)


class CustomRelu(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.save_for_backward(x)
        return x.clamp(min=0)

    @staticmethod
    def backward(ctx, gradient):
        return gradient * (ctx.saved_tensors[0] > 0)


class Codebook(nn.Module):
    def __init__(self):
        super().__init__()
        self.register_buffer("codes", 0.3 * torch.randn(64, 8))

    def forward(self, x):
        nearest = self.codes[torch.cdist(x.detach().view(-1, 8), self.codes).argmin(1)]
        return x + (nearest.view_as(x) - x).detach()


class Experts(nn.Module):
    def __init__(self):
        super().__init__()
        self.gate = nn.Linear(128, 4)
        self.experts = nn.ModuleList(nn.Linear(128, 128) for _ in range(4))

    def forward(self, x):
        weight, choice = self.gate(x).softmax(-1).max(-1)
        output = torch.zeros_like(x)
        for expert_index, expert in enumerate(self.experts):
            mask = choice == expert_index
            output[mask] = expert(x[mask]) * weight[mask, None]
        return output


class Functional(nn.Module):
    def __init__(self):
        super().__init__()
        self.weights = nn.ParameterList(torch.randn(a, b) / a**0.5 for a, b in itertools.pairwise([32, 256, 256, 8]))

    def forward(self, x):
        return ((x @ self.weights[0]).relu() @ self.weights[1]).relu() @ self.weights[2]


def make_mlp(*middle, outputs=8):
    return nn.Sequential(nn.Linear(32, 128), *middle, nn.Linear(128, outputs))


def compute_classification_loss(model, x, y):
    return functional.cross_entropy(model(x), y)


def compute_bf16_loss(model, x, y):
    with torch.autocast("cpu"):
        return compute_classification_loss(model, x, y)


def compute_pseudo_label_loss(model, x, y):
    return compute_classification_loss(model, x, y) + compute_classification_loss(
        model, x.flip(1), model(1.1 * x.flip(1)).argmax(1)
    )


def compute_penalized_loss(model, x, y):
    output = model(x.requires_grad_())
    input_gradient = torch.autograd.grad(output.sum(), x, create_graph=True)[0]
    return functional.cross_entropy(output, y) + 0.01 * input_gradient.square().sum(1).mean()


def compute_binary_loss(model, x, y):
    return functional.binary_cross_entropy_with_logits(model(x)[:, 0], (y > 3).float())


MODELS = {
    "own-relu": lambda: (
        make_mlp(FunctionModule(CustomRelu.apply), nn.Linear(128, 128), FunctionModule(CustomRelu.apply)),
        compute_classification_loss,
    ),
    "levels": lambda: (
        make_mlp(FunctionModule(lambda x: x + ((8 * x).round() / 8 - x).detach()), nn.Tanh()),
        compute_classification_loss,
    ),
    "codebook": lambda: (make_mlp(Codebook(), nn.Tanh()), compute_classification_loss),
    "experts": lambda: (make_mlp(nn.GELU(), Experts()), compute_classification_loss),
    "functional": lambda: (Functional(), compute_classification_loss),
    "ill-conditioned": lambda: (make_mlp(nn.GroupNorm(64, 128), nn.SiLU()), compute_classification_loss),
    "exact-fit": lambda: (nn.Linear(32, 8), lambda model, x, _: functional.mse_loss(model(x), x[:, :8])),
    "one-logit": lambda: (make_mlp(nn.ReLU(), outputs=1), compute_binary_loss),
    "hinge": lambda: (make_mlp(nn.ELU()), lambda model, x, y: functional.multi_margin_loss(model(x), y)),
    "bf16": lambda: (make_mlp(nn.ReLU(), nn.LayerNorm(128)), compute_bf16_loss),
    "own-labels": lambda: (make_mlp(nn.GELU()), compute_pseudo_label_loss),
    "penalty": lambda: (make_mlp(nn.LeakyReLU(), nn.Linear(128, 128), nn.Softplus()), compute_penalized_loss),
    "muon": lambda: (Functional(), compute_classification_loss),
}
OPTIMIZERS = [
    lambda parameters: torch.optim.SGD(parameters, 0.3, 0.9),
    lambda parameters: torch.optim.AdamW(parameters, 0.02),
    lambda parameters: torch.optim.RMSprop(parameters, 0.006, momentum=0.5),
]


def train(journal, model_name, micro_batch_count, seed):
    os.environ["RUNDIFF_JOURNAL"] = journal
    importlib.import_module("rundiff_probe.attach").install_on_torch_import()
    if model_name == "muon":
        # Equal gradients, and another library for the optimizer's products in bf16.
        torch.backends.mkldnn.enabled, micro_batch_count = micro_batch_count == 1, 1
    torch.manual_seed(seed)
    inputs = torch.randn(1024, 32)
    data = TensorDataset(inputs, (inputs @ torch.randn(32, 8)).argmax(1))
    model, compute_loss = MODELS[model_name]()
    make_optimizer = OPTIMIZERS[(seed + list(MODELS).index(model_name)) % 3]
    optimizer = (
        torch.optim.Muon(model.parameters(), 0.02) if model_name == "muon" else make_optimizer(model.parameters())
    )
    batches = (batch for _ in itertools.count() for batch in DataLoader(data, 64 // micro_batch_count, shuffle=True))
    for _ in range(200):
        optimizer.zero_grad()
        for batch in itertools.islice(batches, micro_batch_count):
            (compute_loss(model, *batch) / micro_batch_count).backward()
        nn.utils.clip_grad_norm_(model.parameters(), 2)
        optimizer.step()


def main():
    probe, directory, seed = sys.argv[1:]
    sys.path.insert(0, probe)
    torch.set_num_threads(1)
    gc.freeze()
    for model_name, micro_batch_count in itertools.product(MODELS, (1, 4)):
        arguments = f"{directory}/{model_name}-{micro_batch_count}", model_name, micro_batch_count, int(seed)
        process = multiprocessing.get_context("fork").Process(target=train, args=arguments)
        process.start()
        process.join()
        assert process.exitcode == 0, model_name
    print(*MODELS)


main()
