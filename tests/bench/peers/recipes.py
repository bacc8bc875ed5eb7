# mypy: allow-subclassing-any
"""The built-in recipes as a PyTorch user would write them, for the parity tests and the benchmarks' peers.

A model's forward(inputs, targets, objective) returns the mean loss, and a classifier's logits.
"""

import os
import struct
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.utils.data import TensorDataset

Settings = dict[str, Any]
LossAndLogits = tuple[Tensor, Tensor | None]
CLASS_COUNT, PIXEL_COUNT = 10, 28 * 28


def parse_sizes(settings: Settings) -> list[int]:
    return [int(size) for size in settings["sizes"].split(",")]


def read_idx(file: Path) -> Tensor:
    data = bytearray(file.read_bytes())
    shape = struct.unpack_from(f">{data[3]}I", data, 4)
    return torch.frombuffer(data, dtype=torch.uint8, offset=4 + 4 * len(shape)).view(shape)


def read_text(settings: Settings) -> tuple[Tensor, Tensor]:
    text = b"".join(file.read_bytes() for file in sorted(Path(settings["data"]).glob("*.txt")))
    alphabet, tokens = torch.frombuffer(bytearray(text), dtype=torch.uint8).unique(return_inverse=True)
    return alphabet, tokens


def load_data(recipe: str, settings: Settings) -> list[TensorDataset]:
    """The training and the validation set."""
    if recipe == "lstm":
        sample_count, split, length = 4201, 3200, parse_sizes(settings)[1]
        generator = torch.Generator().manual_seed(0)
        numbers, markers = torch.rand(sample_count, length, generator=generator), torch.zeros(sample_count, length)
        for low, high in (0, length // 2), (length // 2, length):
            markers[torch.arange(sample_count), torch.randint(low, high, (sample_count,), generator=generator)] = 1
        inputs, targets = torch.stack([numbers, markers], 2), (numbers * markers).sum(1, keepdim=True)
    elif recipe == "gpt":
        context = parse_sizes(settings)[3]
        windows = read_text(settings)[1].unfold(0, context + 1, context)
        inputs, targets, split = windows[:, :-1], windows[:, 1:], len(windows) * 9 // 10
    else:
        return [
            TensorDataset(
                read_idx(Path(settings["data"], f"{part}-images-idx3-ubyte")).unsqueeze(1) / 255,
                read_idx(Path(settings["data"], f"{part}-labels-idx1-ubyte")).long(),
            )
            for part in ("train", "t10k")
        ]
    return [TensorDataset(inputs[:split], targets[:split]), TensorDataset(inputs[split:], targets[split:])]


def make_hidden_layers(widths: list[int], inplace: bool) -> Iterator[nn.Module]:
    yield nn.Flatten()
    for in_width, out_width in pairwise(widths):
        yield from (nn.Linear(in_width, out_width), nn.ReLU(inplace))


def make_convolution(in_width: int, out_width: int, kernel: int, stride: int = 1) -> nn.Module:
    return nn.Conv2d(in_width, out_width, kernel, stride, kernel // 2, bias=False)


def make_normalized_convolution(in_width: int, out_width: int, kernel: int, stride: int = 1) -> nn.Module:
    return nn.Sequential(make_convolution(in_width, out_width, kernel, stride), nn.BatchNorm2d(out_width))


class Residual(nn.Module):
    def __init__(self, branch: list[nn.Module], skip: list[nn.Module]) -> None:
        super().__init__()
        self.branch, self.skip = nn.Sequential(*branch), nn.Sequential(*skip)

    def forward(self, inputs: Tensor) -> Tensor:
        return self.branch(inputs) + self.skip(inputs)


class Classifier(nn.Module):
    """With two heads, the second predicts whether the label is odd."""

    def __init__(self, features: list[nn.Module], width: int, heads: int = 1) -> None:
        super().__init__()
        self.features = nn.Sequential(*features)
        self.heads = nn.ModuleList(nn.Linear(width, class_count) for class_count in (CLASS_COUNT, 2)[:heads])

    def forward(self, inputs: Tensor, targets: Tensor, objective: int) -> LossAndLogits:
        logits = self.heads[objective](self.features(inputs))
        return functional.cross_entropy(logits, targets % 2 if objective else targets), None if objective else logits


class AddingLstm(nn.Module):
    def __init__(self, width: int, window: int) -> None:
        super().__init__()
        self.lstm, self.head, self.window = nn.LSTM(2, width, batch_first=True), nn.Linear(width, 1), window

    def forward(self, inputs: Tensor, targets: Tensor, objective: int) -> LossAndLogits:
        state = None
        for part in inputs.split(self.window or inputs.size(1), 1):
            outputs, last_state = self.lstm(part, state)
            state = tuple(component.detach() for component in last_state)
        return functional.mse_loss(self.head(outputs[:, -1]), targets), None


class Vae(nn.Module):
    def __init__(self, width: int, latent: int, inplace: bool) -> None:
        super().__init__()
        self.encoder = nn.Sequential(*make_hidden_layers([PIXEL_COUNT, width], inplace), nn.Linear(width, 2 * latent))
        self.decoder = nn.Sequential(*make_hidden_layers([latent, width], inplace), nn.Linear(width, PIXEL_COUNT))

    def forward(self, inputs: Tensor, targets: Tensor, objective: int) -> LossAndLogits:
        mean, log_variance = self.encoder(inputs).chunk(2, 1)
        deviation = (log_variance * 0.5).exp()
        latent_code = mean + deviation * torch.randn_like(deviation) if self.training else mean
        reconstruction_loss = functional.binary_cross_entropy_with_logits(
            self.decoder(latent_code), inputs.flatten(1), reduction="sum"
        )
        divergence = (mean.square() + deviation.square() - log_variance - 1).sum() * 0.5
        return (reconstruction_loss + divergence) / len(inputs), None


class Block(nn.Module):
    def __init__(self, width: int, heads: int, inplace: bool) -> None:
        super().__init__()
        self.heads = heads
        self.qkv_projection = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.output_projection = nn.Sequential(nn.Linear(width, width), nn.Dropout(0.1, inplace))
        expansion = nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU()
        self.mlp = nn.Sequential(*expansion, nn.Linear(4 * width, width), nn.Dropout(0.1, inplace))

    def forward(self, inputs: Tensor) -> Tensor:
        q, k, v = (
            part.unflatten(2, (self.heads, -1)).transpose(1, 2) for part in self.qkv_projection(inputs).chunk(3, 2)
        )
        attended = functional.scaled_dot_product_attention(q, k, v, is_causal=True)
        inputs = inputs + self.output_projection(attended.transpose(1, 2).flatten(2))
        return inputs + self.mlp(inputs)


class Gpt(nn.Module):
    def __init__(self, alphabet: int, sizes: list[int], inplace: bool) -> None:
        super().__init__()
        width, layers, heads, context = sizes
        self.tokens, self.positions = nn.Embedding(alphabet, width), nn.Embedding(context, width)
        blocks = [Block(width, heads, inplace) for _ in range(layers)]
        self.layers = nn.Sequential(*blocks, nn.LayerNorm(width), nn.Linear(width, alphabet))

    def forward(self, inputs: Tensor, targets: Tensor, objective: int) -> LossAndLogits:
        logits = self.layers(self.tokens(inputs) + self.positions.weight)
        return functional.cross_entropy(logits.flatten(0, 1), targets.flatten()), None


def make_lenet(sizes: list[int], inplace: bool) -> nn.Module:
    layers = []
    for in_width, out_width in pairwise([1, *sizes[:2]]):
        layers += [nn.Conv2d(in_width, out_width, 5), nn.ReLU(inplace), nn.MaxPool2d(2)]
    return Classifier([*layers, *make_hidden_layers([sizes[1] * 4 * 4, *sizes[2:]], inplace)], sizes[-1])


def make_resnet(sizes: list[int], inplace: bool) -> nn.Module:
    layers = [make_normalized_convolution(1, sizes[0], 7, 4), nn.ReLU(inplace)]
    for index, (in_width, out_width) in enumerate(pairwise([sizes[0], *sizes])):
        branch = [
            make_normalized_convolution(in_width, out_width, 3, 2 if index else 1),
            nn.ReLU(inplace),
            make_normalized_convolution(out_width, out_width, 3),
        ]
        layers += [
            Residual(branch, [make_normalized_convolution(in_width, out_width, 1, 2)] if index else []),
            nn.ReLU(inplace),
        ]
    return Classifier([*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten()], sizes[-1])


def make_preact(sizes: list[int], inplace: bool) -> nn.Module:
    channels, blocks = sizes
    layers = [make_normalized_convolution(1, channels, 7, 4)]
    for _ in range(blocks):
        branch_layers = [nn.Sequential(nn.ReLU(inplace), make_convolution(channels, channels, 3)) for _ in range(2)]
        layers.append(Residual(branch_layers, []))
    model = Classifier([*layers, nn.Flatten()], channels * 7 * 7)
    nn.init.kaiming_normal_(model.heads[0].weight)
    return model


def make_model(recipe: str, settings: Settings) -> nn.Module:
    sizes, inplace = parse_sizes(settings), settings.get("inplace", False)
    match recipe:
        case "mlp" | "two-heads":
            return Classifier(
                [*make_hidden_layers([PIXEL_COUNT, *sizes], inplace)], sizes[-1], heads=1 if recipe == "mlp" else 2
            )
        case "lstm":
            return AddingLstm(sizes[0], settings["tbptt"])
        case "vae":
            return Vae(sizes[0], sizes[1], inplace)
        case "gpt":
            return Gpt(len(read_text(settings)[0]), sizes, inplace)
    return {"lenet": make_lenet, "resnet": make_resnet, "preact": make_preact}[recipe](sizes, inplace)


def make_optimizers(model: nn.Module, settings: Settings) -> list[torch.optim.Optimizer]:
    """One optimizer per objective."""
    groups = [list(model.parameters())]
    if isinstance(model, Classifier):
        groups = [[*model.features.parameters(), *head.parameters()] for head in model.heads]
    optimizer_class = {"sgd": torch.optim.SGD, "adam": torch.optim.Adam, "adamw": torch.optim.AdamW}[
        settings["optimizer"]
    ]
    momentum = settings["momentum"]
    options = {"momentum": momentum} if settings["optimizer"] == "sgd" else {"betas": (momentum, 0.999)}
    return [
        optimizer_class(group, lr=settings["lr"], weight_decay=settings["weight_decay"], **options) for group in groups
    ]


def exit_process_group() -> None:
    """Exits without interpreter shutdown, in which a rank occasionally hangs after its peer has exited."""
    torch.distributed.barrier()
    os._exit(0)
