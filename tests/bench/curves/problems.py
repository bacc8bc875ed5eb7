"""Small learning problems on synthetic data. Every tensor has a leading run dimension, so all seeds train at once."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

TRAIN_SIZE = 2048
VALIDATION_SIZE = 384
SIZE = TRAIN_SIZE + VALIDATION_SIZE


class Layers:
    """Affine layers of all runs. Each weight has the shape (run, inputs + 1, outputs); its last row is the bias."""

    def __init__(self, weights: list[Tensor], training: bool) -> None:
        self.weights = weights
        self.training = training

    def __call__(self, index: int, inputs: Tensor) -> Tensor:
        weight, bias = self.weights[index].split([inputs.shape[-1], 1], 1)
        return torch.baddbmm(bias, inputs.flatten(1, -2), weight).unflatten(1, inputs.shape[1:-1])


@dataclass(frozen=True)
class Problem:
    inputs: Tensor
    targets: Tensor
    # The input and output count of each layer.
    shapes: list[tuple[int, int]]
    forward: Callable[[Layers, Tensor], Tensor]
    # Maps outputs and targets to a tensor of shape (run, sample).
    loss: Callable[[Tensor, Tensor], Tensor]
    sgd_rate: float = 0.02
    adam_rate: float = 3e-3


def compute_cross_entropy(outputs: Tensor, targets: Tensor) -> Tensor:
    return functional.cross_entropy(outputs.transpose(1, 2), targets, reduction="none")


def compute_squared_error(outputs: Tensor, targets: Tensor) -> Tensor:
    return (outputs - targets).square().mean(-1)


def make_mlp(activation: Callable[[Tensor], Tensor], dropout: float = 0) -> Callable[[Layers, Tensor], Tensor]:
    def forward(layers: Layers, hidden: Tensor) -> Tensor:
        for index in range(len(layers.weights) - 1):
            hidden = functional.dropout(activation(layers(index, hidden)), dropout, layers.training)
        return layers(-1, hidden)

    return forward


def sample_teacher(inputs: Tensor, width: int, output_count: int) -> Tensor:
    """Outputs of a random network with one hidden layer, standardized."""
    hidden = torch.tanh(1.5 * inputs @ torch.randn(inputs.shape[1], width) / math.sqrt(inputs.shape[1]))
    outputs = hidden @ torch.randn(width, output_count)
    return (outputs - outputs.mean(0)) / outputs.std(0)


def sample_clusters(dimension: int, cluster_count: int, noise: float) -> tuple[Tensor, Tensor]:
    clusters = torch.randint(cluster_count, (SIZE,))
    inputs = torch.randn(cluster_count, dimension)[clusters] + noise * torch.randn(SIZE, dimension)
    return inputs / inputs.std(), clusters


def make_cluster_mlp() -> Problem:
    inputs, clusters = sample_clusters(24, 30, 1.1)
    return Problem(inputs, clusters % 10, [(24, 40), (40, 10)], make_mlp(torch.relu), compute_cross_entropy)


def make_teacher_regression() -> Problem:
    inputs = torch.randn(SIZE, 12)
    targets = sample_teacher(inputs, 8, 2) + 0.15 * torch.randn(SIZE, 2)
    return Problem(inputs, targets, [(12, 24), (24, 24), (24, 2)], make_mlp(torch.relu), compute_squared_error)


def make_adding_rnn() -> Problem:
    values = 2 * torch.rand(SIZE, 6) - 1
    marks = (torch.rand(SIZE, 6).argsort(1) < 2).float()

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        hidden = inputs.new_zeros(*inputs.shape[:2], 12)
        for token in inputs.unbind(2):
            hidden = torch.tanh(layers(0, torch.cat([token, hidden], -1)))
        return layers(1, hidden)

    inputs, targets = torch.stack([values, marks], -1), (values * marks).sum(1, keepdim=True)
    return Problem(inputs, targets, [(14, 12), (12, 1)], forward, compute_squared_error, 0.03, 6e-3)


def make_markov_language_model() -> Problem:
    logits = 1.5 * (torch.randn(12, 1, 12) + torch.randn(1, 12, 12) + torch.randn(12, 12, 12))
    tokens = [0, 1, 2]
    for _ in range(SIZE):
        tokens.append(int(torch.multinomial(logits[tokens[-2], tokens[-1]].softmax(0), 1)))
    windows = torch.tensor(tokens).unfold(0, 4, 1)
    inputs = functional.one_hot(windows[:, :3], 12).flatten(1).float()
    return Problem(inputs, windows[:, 3], [(36, 32), (32, 12)], make_mlp(torch.tanh), compute_cross_entropy, 0.05)


def make_matrix_factorization() -> Problem:
    rows, columns = torch.randint(40, (2, SIZE))
    ratings = (torch.randn(40, 3)[rows] * torch.randn(40, 3)[columns]).sum(1, keepdim=True) / math.sqrt(3)

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        return (layers(0, inputs[..., :40]) * layers(1, inputs[..., 40:])).sum(-1, keepdim=True)

    inputs = functional.one_hot(torch.stack([rows, columns], 1), 40).flatten(1).float()
    targets = ratings + 0.3 * torch.randn(SIZE, 1)
    return Problem(inputs, targets, [(40, 6), (40, 6)], forward, compute_squared_error, 0.03, 1e-2)


def make_spiral_mlp() -> Problem:
    arms, radius = torch.randint(3, (SIZE,)), torch.rand(SIZE)
    angle = 2 * math.pi * arms / 3 + 7 * radius + 0.35 * torch.randn(SIZE)
    inputs = 2 * radius[:, None] * torch.stack([angle.cos(), angle.sin()], 1)
    shapes = [(2, 16), (16, 16), (16, 16), (16, 3)]
    return Problem(inputs, arms, shapes, make_mlp(torch.relu), compute_cross_entropy, 0.03, 5e-3)


def make_softmax_regression() -> Problem:
    inputs, clusters = sample_clusters(48, 8, 2.5)
    return Problem(inputs, clusters, [(48, 8)], make_mlp(torch.relu), compute_cross_entropy, 0.005, 2e-3)


def make_waveform_convnet() -> Problem:
    classes = torch.randint(5, (SIZE,))
    phase = (0.5 + 0.5 * classes[:, None]) * torch.arange(18) + 2 * math.pi * torch.rand(SIZE, 1)
    patches = (phase.sin() + 0.6 * torch.randn(SIZE, 18)).unfold(1, 6, 3)

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        return layers(2, layers(1, layers(0, inputs).relu().mean(2)).relu())

    return Problem(patches, classes, [(6, 12), (12, 16), (16, 5)], forward, compute_cross_entropy)


def make_normalized_resnet() -> Problem:
    inputs = torch.randn(SIZE, 16)
    classes = (sample_teacher(inputs, 10, 6) + 0.1 * torch.randn(SIZE, 6)).argmax(1)

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        hidden = layers(0, inputs)
        for index in (1, 2):
            hidden = hidden + layers(index, functional.layer_norm(hidden, [20]).relu())
        return layers(3, hidden)

    return Problem(inputs, classes, [(16, 20), (20, 20), (20, 20), (20, 6)], forward, compute_cross_entropy, 0.01, 2e-3)


def make_autoencoder() -> Problem:
    inputs = sample_teacher(torch.randn(SIZE, 4), 12, 20) + 0.15 * torch.randn(SIZE, 20)
    shapes = [(20, 20), (20, 5), (5, 20), (20, 20)]
    return Problem(inputs, inputs, shapes, make_mlp(torch.tanh), compute_squared_error, 0.05)


def make_gated_rnn() -> Problem:
    tokens = torch.randint(6, (SIZE, 5))
    # The class is the token after the first 0, or the last token if there is none.
    position = torch.cat([tokens[:, :3] == 0, torch.ones(SIZE, 1, dtype=torch.bool)], 1).int().argmax(1) + 1

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        hidden = inputs.new_zeros(*inputs.shape[:2], 12)
        for token in inputs.unbind(2):
            gate, candidate = layers(0, torch.cat([token, hidden], -1)).chunk(2, -1)
            hidden = torch.lerp(hidden, candidate.tanh(), gate.sigmoid())
        return layers(1, hidden)

    inputs, classes = functional.one_hot(tokens, 6).float(), tokens[torch.arange(SIZE), position]
    return Problem(inputs, classes, [(18, 24), (12, 6)], forward, compute_cross_entropy, 0.05, 6e-3)


def make_retrieval_attention() -> Problem:
    items = torch.randn(SIZE, 4, 8)
    retrieved = items[torch.arange(SIZE), torch.randint(4, (SIZE,))]
    query = functional.pad(retrieved[:, None, :5] + 0.3 * torch.randn(SIZE, 1, 5), (0, 3))

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        items = inputs[:, :, 1:]
        scores = (layers(0, inputs[:, :, :1]) * layers(1, items)).sum(-1, keepdim=True) / math.sqrt(8)
        return layers(3, layers(2, (scores.softmax(2) * items).sum(2)).relu())

    shapes = [(8, 8), (8, 8), (8, 16), (16, 3)]
    return Problem(torch.cat([query, items], 1), retrieved[:, 5:], shapes, forward, compute_squared_error)


def make_sine_network() -> Problem:
    inputs = 6 * torch.rand(SIZE, 2) - 3
    targets = (inputs @ torch.randn(2, 6) + torch.randn(6)).sin().sum(1, keepdim=True) / 2 + 0.1 * torch.randn(SIZE, 1)
    return Problem(inputs, targets, [(2, 24), (24, 24), (24, 1)], make_mlp(torch.sin), compute_squared_error, 0.01)


def make_multilabel_dropout() -> Problem:
    labels = (torch.rand(SIZE, 10) < 0.25).float()
    inputs = (labels @ torch.randn(10, 28) + torch.randn(SIZE, 28)) / 2

    def compute_loss(outputs: Tensor, targets: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(outputs, targets, reduction="none").mean(-1)

    return Problem(inputs, labels, [(28, 32), (32, 10)], make_mlp(torch.relu, 0.2), compute_loss, 0.1)


def make_variational_autoencoder() -> Problem:
    inputs = torch.bernoulli(torch.sigmoid(4 * sample_teacher(torch.randn(SIZE, 3), 8, 24)))

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        mean, log_variance = layers(1, layers(0, inputs).relu()).chunk(2, -1)
        latent = mean + (log_variance / 2).exp() * torch.randn_like(mean)
        divergence = (mean.square() + log_variance.exp() - 1 - log_variance).sum(-1, keepdim=True) / 2
        return torch.cat([layers(3, layers(2, latent).relu()), divergence], -1)

    def compute_loss(outputs: Tensor, targets: Tensor) -> Tensor:
        errors = functional.binary_cross_entropy_with_logits(outputs[..., :-1], targets, reduction="none")
        return errors.sum(-1) + outputs[..., -1]

    return Problem(inputs, inputs, [(24, 20), (20, 8), (4, 20), (20, 24)], forward, compute_loss, 0.003)


def make_mixture_of_experts() -> Problem:
    inputs, clusters = sample_clusters(12, 4, 1)
    targets = (inputs * torch.randn(4, 12)[clusters]).sum(1, keepdim=True) / 3 + 0.2 * torch.randn(SIZE, 1)

    def forward(layers: Layers, inputs: Tensor) -> Tensor:
        return (layers(0, inputs).softmax(-1) * layers(1, inputs)).sum(-1, keepdim=True)

    def compute_loss(outputs: Tensor, targets: Tensor) -> Tensor:
        return (outputs - targets).abs().mean(-1)

    return Problem(inputs, targets, [(12, 8), (12, 8)], forward, compute_loss, 0.02, 5e-3)


# Thresholds are tuned on these problems only.
DEVELOPMENT_PROBLEMS: list[Callable[[], Problem]] = [
    make_cluster_mlp,
    make_teacher_regression,
    make_adding_rnn,
    make_markov_language_model,
    make_matrix_factorization,
    make_spiral_mlp,
    make_softmax_regression,
    make_waveform_convnet,
    make_normalized_resnet,
    make_autoencoder,
    make_gated_rnn,
    make_retrieval_attention,
    make_sine_network,
    make_multilabel_dropout,
    make_variational_autoencoder,
    make_mixture_of_experts,
]
