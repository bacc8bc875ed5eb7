"""Models and data for train.py, with fault injection points."""

import gzip
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint
from torch.utils.data import TensorDataset


class Fault:
    """The name of the injected fault while it is active."""

    active_name = ""


class WrongBackward(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        return x.clone()

    @staticmethod
    def backward(ctx, gradient):
        return gradient * 1.01 if Fault.active_name == "backward_percent" else gradient.flip(-1)


class Scale(nn.Module):
    """An identity layer."""

    def forward(self, x):
        if Fault.active_name in ("backward", "backward_percent"):
            return WrongBackward.apply(x)
        return x * 1.01 if Fault.active_name == "forward" else x


class Block(nn.Module):
    def __init__(self, channels):
        super().__init__()
        self.act = nn.ReLU()
        self.conv = nn.Conv2d(channels, channels, 3, padding=1)

    def forward(self, x):
        self.act.inplace = Fault.active_name == "inplace"
        return self.conv(self.act(x)) + x


class Mlp(nn.Module):
    def __init__(self, dropout, checkpointing):
        super().__init__()
        self.hidden = nn.Sequential(nn.Flatten(), nn.Linear(784, 48), nn.ReLU(inplace=True), nn.Dropout(dropout))
        self.scale = Scale()
        self.middle = nn.Sequential(nn.Linear(48, 32), nn.Tanh())
        self.head = nn.Linear(32, 10)
        self.checkpointing = checkpointing

    def forward(self, x):
        x = self.scale(self.hidden(x))
        x = checkpoint(self.middle, x, **self.checkpointing) if self.checkpointing else self.middle(x)
        return self.head(x + 0.05 * x * x if Fault.active_name == "functional" else x)


class Cnn(nn.Module):
    def __init__(self, normalize):
        super().__init__()
        self.stem = nn.Conv2d(1, 6, 5, stride=3)
        self.norm = nn.BatchNorm2d(6) if normalize else nn.Identity()
        self.block = Block(6)
        self.scale = Scale()
        self.head = nn.Linear(6 * 4 * 4, 10)

    def forward(self, x):
        x = self.scale(self.block(self.norm(self.stem(x))))
        return self.head(functional.max_pool2d(functional.relu(x), 2).flatten(1))


class Lstm(nn.Module):
    """Its input is time-major."""

    def __init__(self):
        super().__init__()
        self.rnn = nn.LSTM(112, 24)
        self.scale = Scale()
        self.head = nn.Linear(24, 10)

    def forward(self, x):
        states, _ = self.rnn(x.view(-1, 7, 112).transpose(0, 1))
        return self.head(self.scale(states).mean(0))


class Transformer(nn.Module):
    def __init__(self, dropout):
        super().__init__()
        self.embed = nn.Linear(112, 32)
        self.position = nn.Embedding(7, 32)
        self.encoder = nn.TransformerEncoder(nn.TransformerEncoderLayer(32, 4, 64, dropout, batch_first=True), 2)
        self.scale = Scale()
        self.head = nn.Linear(32, 10)

    def forward(self, x):
        x = self.embed(x.view(-1, 7, 112)) + self.position(torch.arange(7, device=x.device))
        return self.head(self.scale(self.encoder(x)).mean(1))


def make_lenet():
    features = [nn.Conv2d(1, 6, 5), nn.ReLU(), nn.MaxPool2d(2), nn.Conv2d(6, 16, 5), nn.ReLU(), nn.MaxPool2d(2)]
    head = [nn.Flatten(), nn.Linear(256, 120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, 10)]
    return nn.Sequential(*features, *head)


def make_model(args):
    checkpointing = {"use_reentrant": args.checkpoint == "reentrant"} if args.checkpoint else None
    return {
        "mlp": lambda: Mlp(args.dropout, checkpointing),
        "cnn": lambda: Cnn(False),
        "cnn-bn": lambda: Cnn(True),
        "lstm": Lstm,
        "transformer": lambda: Transformer(args.dropout),
        "lenet": make_lenet,
    }[args.model]()


def _read_idx(file, header_size):
    return torch.tensor(bytearray(gzip.decompress(Path(file).read_bytes())[header_size:]), dtype=torch.uint8)


def load_data(directory):
    """Returns training and validation data: MNIST from `directory`, or else noisy copies of ten patterns."""
    if directory:
        images = _read_idx(f"{directory}/train-images-idx3-ubyte.gz", 16).view(-1, 1, 28, 28) / 255
        labels = _read_idx(f"{directory}/train-labels-idx1-ubyte.gz", 8).long()
    else:
        generator = torch.Generator().manual_seed(1)
        labels = torch.randint(10, (1152,), generator=generator)
        patterns = torch.rand(10, 1, 28, 28, generator=generator)
        images = patterns[labels] - 1.5 + 2 * torch.rand(len(labels), 1, 28, 28, generator=generator)
    end = (len(labels) - 128) // 64 * 64
    return TensorDataset(images[:end], labels[:end]), TensorDataset(images[-128:], labels[-128:])
