"""The problems that measure the published error rates. One that is used to tune a threshold moves to problems.py."""

import math
from collections.abc import Callable

import torch
from torch import Tensor
from torch.nn import functional

from curves.problems import (
    SIZE,
    Layers,
    Problem,
    compute_cross_entropy,
    compute_squared_error,
    make_mlp,
    sample_clusters,
    sample_teacher,
)


def make_token_transformer() -> Problem:
    tokens = torch.randint(6, (SIZE, 4))
    scores = torch.randn(4, 6, 5)[torch.arange(4), tokens].sum(1) + torch.randn(6, 6, 5)[tokens[:, 0], tokens[:, 3]]

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        hidden = layers(0, inputs)
        keys, values = layers(1, hidden).chunk(2, -1)
        attention = ((keys * hidden[:, :, -1:]).sum(-1, keepdim=True) / math.sqrt(8)).softmax(2)
        last = functional.layer_norm(hidden[:, :, -1] + (attention * values).sum(2), [8])
        return layers(3, functional.gelu(layers(2, last)))

    inputs = functional.one_hot(tokens + 6 * torch.arange(4), 24).float()
    classes = torch.multinomial(scores.softmax(1), 1)[:, 0]
    return Problem(inputs, classes, [(24, 8), (8, 16), (8, 16), (16, 5)], forward, compute_cross_entropy)


def make_graph_network() -> Problem:
    features = torch.randn(SIZE, 5, 3)
    edges = (torch.rand(SIZE, 5, 5) < 0.4).float().triu(1)
    neighbor_sums = (edges + edges.mT) @ features
    inputs = torch.cat([features, neighbor_sums], -1)
    targets = sample_teacher(inputs.flatten(0, 1), 6, 2).unflatten(0, (SIZE, 5)).sum(1) / 2

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        return layers(2, layers(1, layers(0, inputs).relu().sum(2)).relu())

    noisy_targets = targets + 0.2 * torch.randn(SIZE, 2)
    return Problem(inputs, noisy_targets, [(6, 12), (12, 12), (12, 2)], forward, compute_squared_error, 0.005)


def make_forecasting_lstm() -> Problem:
    phase = (0.4 + torch.rand(SIZE, 1)) * torch.arange(10) + 2 * math.pi * torch.rand(SIZE, 1)
    series = (0.5 + torch.rand(SIZE, 1)) * phase.sin() + 0.15 * torch.randn(SIZE, 10)

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        hidden = cell = inputs.new_zeros(*inputs.shape[:2], 8)
        for samples in inputs.unbind(2):
            gates, candidate = layers(0, torch.cat([samples, hidden], -1)).split([24, 8], -1)
            input_gate, forget_gate, output_gate = gates.sigmoid().chunk(3, -1)
            cell = forget_gate * cell + input_gate * candidate.tanh()
            hidden = output_gate * cell.tanh()
        return layers(1, hidden)

    inputs = series[:, :9].unflatten(1, (3, 3))
    return Problem(inputs, series[:, 9:], [(11, 32), (8, 1)], forward, compute_squared_error, 0.05, 5e-3)


def make_diffusion_denoiser() -> Problem:
    points, _ = sample_clusters(6, 5, 0.15)
    angle, noise = 0.1 + 1.2 * torch.rand(SIZE, 1), torch.randn(SIZE, 6)
    inputs = torch.cat([angle.cos() * points + angle.sin() * noise, angle.cos(), angle.sin()], 1)
    shapes = [(8, 24), (24, 24), (24, 6)]
    return Problem(inputs, noise, shapes, make_mlp(functional.silu), compute_squared_error, 0.05)


def make_patch_mixer() -> Problem:
    pixels, clusters = sample_clusters(24, 12, 1.3)

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        hidden = layers(0, inputs)
        hidden = hidden + layers(1, hidden.mT).relu().mT
        return layers(3, layers(2, hidden.flatten(2)).relu())

    shapes = [(6, 6), (4, 4), (24, 16), (16, 6)]
    return Problem(pixels.unflatten(1, (4, 6)), clusters % 6, shapes, forward, compute_cross_entropy)


def make_siamese_network() -> Problem:
    first = torch.randn(SIZE, 4)
    is_match = torch.rand(SIZE, 1) < 0.5
    latents = torch.stack([first, torch.where(is_match, first, torch.randn(SIZE, 4))], 1)
    inputs = sample_teacher(latents.flatten(0, 1), 10, 14).unflatten(0, (SIZE, 2)) + 0.5 * torch.randn(SIZE, 2, 14)

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        left, right = layers(1, layers(0, inputs).relu()).unbind(2)
        return layers(2, (left - right).abs())

    def compute_loss(outputs: Tensor, targets: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(outputs, targets, reduction="none").mean(-1)

    return Problem(inputs, is_match.float(), [(14, 16), (16, 6), (6, 1)], forward, compute_loss, 0.03)


def make_poisson_glu() -> Problem:
    inputs = torch.randn(SIZE, 10)
    counts = torch.poisson((0.5 + 0.7 * sample_teacher(inputs, 8, 3)).exp())

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        return functional.softplus(layers(1, functional.glu(layers(0, inputs)))) + 1e-3

    def compute_deviance(rates: Tensor, targets: Tensor) -> Tensor:
        return 2 * (torch.xlogy(targets, targets) - targets * rates.log() - targets + rates).mean(-1)

    return Problem(inputs, counts, [(10, 32), (16, 3)], forward, compute_deviance, 0.01)


def make_radial_basis_network() -> Problem:
    inputs = torch.randn(SIZE, 6)
    targets = sample_teacher(1.5 * inputs, 12, 1) + 0.1 * torch.randn(SIZE, 1) / torch.rand(SIZE, 1).add(0.01).sqrt()

    def compute_loss(outputs: Tensor, targets: Tensor) -> Tensor:
        return functional.huber_loss(outputs, targets, reduction="none", delta=0.5).mean(-1)

    forward = make_mlp(lambda hidden: (-hidden.square()).exp())
    return Problem(inputs, targets, [(6, 32), (32, 1)], forward, compute_loss, 0.03, 5e-3)


HELD_OUT_PROBLEMS: list[Callable[[], Problem]] = [
    make_token_transformer,
    make_graph_network,
    make_forecasting_lstm,
    make_diffusion_denoiser,
    make_patch_mixer,
    make_siamese_network,
    make_poisson_glu,
    make_radial_basis_network,
]
