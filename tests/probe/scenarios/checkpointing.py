"""Scenarios that recompute or offload what the backward pass needs."""

import functools

import torch
from torch import nn
from torch.utils import checkpoint

from .training import build_model, call_counts, compute_loss, track_model, train


class CheckpointedBlock(nn.Module):
    def __init__(self, **options):
        super().__init__()
        self.body, self.options = nn.Sequential(nn.Linear(16, 16), nn.BatchNorm1d(16), nn.Dropout(0.1)), options
        self.body.register_forward_hook(lambda *_: call_counts.update(["body"]))

    def forward(self, inputs):
        return checkpoint.checkpoint(self.body, inputs, **self.options)


def create_selective_contexts():
    def choose_policy(context, operator, *args, **kwargs):
        call_counts[f"{operator} recompute={context.is_recompute}"] += 1
        policy = checkpoint.CheckpointPolicy
        return policy.MUST_SAVE if operator is torch.ops.aten.addmm.default else policy.PREFER_RECOMPUTE

    return checkpoint.create_selective_checkpoint_contexts(choose_policy)


def run_reentrant_block():
    train(build_model(CheckpointedBlock(use_reentrant=True)))


def run_non_reentrant_block():
    train(build_model(CheckpointedBlock(use_reentrant=False)))


def run_selective_block():
    train(build_model(CheckpointedBlock(use_reentrant=False, context_fn=create_selective_contexts)))


def run_non_reentrant_loss():
    train(build_model(), functools.partial(checkpoint.checkpoint, compute_loss, use_reentrant=False))


def run_reentrant_loss():
    def compute_checkpointed_loss(model, inputs, labels):
        return checkpoint.checkpoint(compute_loss, model, inputs.requires_grad_(), labels, use_reentrant=True)

    train(build_model(), compute_checkpointed_loss)


def run_selective_loss():
    options = {"use_reentrant": False, "context_fn": create_selective_contexts}
    train(build_model(), functools.partial(checkpoint.checkpoint, compute_loss, **options))


def run_nested_regions():
    model = build_model(CheckpointedBlock(use_reentrant=False))
    train(model, functools.partial(checkpoint.checkpoint, compute_loss, use_reentrant=False))


def run_sequential_segments():
    model = build_model()
    train(
        track_model(model),
        lambda _, inputs, labels: compute_loss(
            functools.partial(checkpoint.checkpoint_sequential, model, 2, use_reentrant=False), inputs, labels
        ),
    )


def run_offloading_once():
    """Each tensor can be unpacked only once."""
    storage = {}

    def pack_tensor(tensor):
        call_counts["pack"] += 1
        storage[call_counts["pack"]] = tensor.detach()
        return call_counts["pack"]

    def compute_offloaded_loss(*arguments):
        with torch.autograd.graph.saved_tensors_hooks(pack_tensor, storage.pop):
            return compute_loss(*arguments)

    train(build_model(), compute_offloaded_loss)


def run_offloading_to_cpu():
    def compute_offloaded_loss(*arguments):
        with torch.autograd.graph.save_on_cpu():
            return compute_loss(*arguments)

    train(build_model(), compute_offloaded_loss)


def run_hooks_on_saved_labels():
    def unpack_tensor(tensor):
        call_counts["unpack"] += 1
        return tensor

    def compute_hooked_loss(*arguments):
        loss = compute_loss(*arguments)
        loss.grad_fn._raw_saved_target.register_hooks(torch.clone, unpack_tensor)
        return loss

    train(build_model(), compute_hooked_loss)
