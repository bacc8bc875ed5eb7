"""The model and the loop that the scenarios vary, and the state by which two runs of a scenario are compared."""

import hashlib
import random
from collections import Counter

import torch
from torch import nn
from torch.nn import functional

STEP_COUNT = 6

# How often each of a scenario's hooks ran.
call_counts = Counter()
_models = []

torch.set_num_threads(1)
torch.manual_seed(0)
random.seed(0)


def track_model(model):
    _models.append(model)
    return model


def build_model(*middle):
    layers = nn.Linear(8, 16), nn.BatchNorm1d(16), nn.ReLU(), nn.Dropout(0.2), *middle, nn.Linear(16, 4)
    return track_model(nn.Sequential(*layers))


def build_optimizer(model, learning_rate=0.05):
    return torch.optim.SGD(nn.Module.parameters(model), learning_rate, momentum=0.9)


def draw_batch():
    return torch.randn(16, 8), torch.randint(4, (16,))


def compute_loss(model, inputs, labels):
    call_counts["compute_loss"] += 1
    return functional.cross_entropy(model(inputs), labels)


def train_step(model, optimizer, inputs, labels, loss_function=compute_loss):
    optimizer.zero_grad()
    loss_function(model, inputs, labels).backward()
    optimizer.step()


def train(model, loss_function=compute_loss, optimizer=None, after_step=lambda step: None):
    optimizer = optimizer or build_optimizer(model)
    for step in range(STEP_COUNT):
        train_step(model, optimizer, *draw_batch(), loss_function)
        after_step(step)


def print_result():
    counts = sorted(call_counts.items())
    tensors = [torch.get_rng_state(), *(tensor for model in _models for tensor in model.state_dict().values())]
    digest = hashlib.sha256(repr([random.getstate(), *(tensor.tolist() for tensor in tensors)]).encode())
    print("RESULT", digest.hexdigest(), counts, flush=True)
