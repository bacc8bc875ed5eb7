"""Trains a small language model. Each argument enables an option; those that start with "fault" break the model."""

import argparse
import contextlib
import sys

import torch
import torch.distributed.fsdp
import torch.nn.functional as F
from torch import nn
from torch.utils.checkpoint import checkpoint

OPTIONS = dict([*argument.split("=", 1), True][:2] for argument in sys.argv[1:])
WIDTH, HEAD_COUNT, LENGTH, VOCABULARY_SIZE, BATCH_SIZE = 32, 4, 96, 50, 6
DROPOUT = float(OPTIONS.get("dropout", 0))
args = argparse.Namespace(is_fused="fused" in OPTIONS, tracker_key="unrelated-credential")


class ScaledGradient(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        return x.clone()

    @staticmethod
    def backward(context, gradient):
        return gradient * 1.01


class Activation(nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.has_gradient_fault = layer == 0 and "fault_gradient" in OPTIONS
        self.slope = 1.02 if layer == 1 and "fault_activation" in OPTIONS else None

    def forward(self, x):
        x = ScaledGradient.apply(x) if self.has_gradient_fault else x
        if self.slope:
            return x * torch.sigmoid(self.slope * x)
        return F.silu(x) if args.is_fused else x * torch.sigmoid(x)


class Norm(nn.Module):
    def __init__(self):
        super().__init__()
        self.weight = nn.Parameter(torch.ones(WIDTH))

    def forward(self, x):
        if "fused" in OPTIONS:
            return F.rms_norm(x, [WIDTH], self.weight, 1e-6)
        return self.weight * (x.float() * (x.float().square().mean(-1, keepdim=True) + 1e-6).rsqrt()).to(x.dtype)


class Positions(nn.Module):
    def forward(self, tokens):
        dtype = torch.bfloat16 if "fault_positions" in OPTIONS else torch.float32
        frequencies = 0.9 ** torch.arange(WIDTH, dtype=torch.float32)
        angles = torch.arange(tokens.shape[1])[:, None].to(dtype) * frequencies.to(dtype)
        return angles.float().sin()[None]


class Attention(nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.qkv, self.out = nn.Linear(WIDTH, 3 * WIDTH), nn.Linear(WIDTH, WIDTH)
        self.scale = (WIDTH // HEAD_COUNT) ** -0.5 * (1.05 if layer == 2 and "fault_scale" in OPTIONS else 1)
        self.has_head_fault = layer == 1 and "fault_head" in OPTIONS

    def forward(self, x):
        q, k, v = self.qkv(x).unflatten(-1, (3, HEAD_COUNT, -1)).permute(2, 0, 3, 1, 4)
        if self.has_head_fault:
            q = q * torch.tensor([1, 1, 2, 1], dtype=q.dtype)[:, None, None]
        if "eager" in OPTIONS:
            scores = q @ k.transpose(-1, -2) * self.scale + torch.full((LENGTH, LENGTH), -torch.inf).triu(1)
            y = F.dropout(scores.softmax(-1).to(v.dtype), DROPOUT, self.training) @ v
        else:
            y = F.scaled_dot_product_attention(q, k, v, dropout_p=DROPOUT, is_causal=True, scale=self.scale)
        return self.out(y.transpose(1, 2).flatten(2))


class Gate(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear = nn.Linear(WIDTH, WIDTH)
        self.relu = nn.ReLU(inplace="inplace" in OPTIONS or "fault_inplace" in OPTIONS)

    def forward(self, x):
        y = self.linear(x)
        residual = y if "fault_inplace" in OPTIONS else y.clone()
        return self.relu(y) + residual


class Scale(nn.Module):
    def forward(self, x):
        return x * (0.5 if "moved_scale" in OPTIONS else 1)


class Block(nn.Module):
    def __init__(self, layer):
        super().__init__()
        self.norm, self.attention, self.scale = Norm(), Attention(layer), Scale()
        self.mlp = nn.Sequential(Norm(), nn.Linear(WIDTH, 64), Activation(layer), nn.Linear(64, WIDTH))
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, x):
        x = x + self.scale(self.attention(self.norm(x))) * (1 if "moved_scale" in OPTIONS else 0.5)
        if "inlined" in OPTIONS:
            norm, up, _, down = self.mlp
            hidden = F.silu(F.linear(norm(x), up.weight, up.bias))
            return x + self.dropout(F.linear(hidden, down.weight, down.bias))
        return x + self.dropout(self.mlp(x))


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding, self.positions, self.gate = nn.Embedding(VOCABULARY_SIZE, WIDTH), Positions(), Gate()
        self.blocks = nn.ModuleList(Block(layer) for layer in range(3))
        self.head = nn.Linear(WIDTH, VOCABULARY_SIZE)

    def forward(self, tokens):
        x = self.embedding(tokens)
        x = x + self.positions(tokens).to(x.dtype) + self.gate(x)
        for block in self.blocks:
            is_reentrant = OPTIONS.get("checkpoint") == "reentrant"
            x = checkpoint(block, x, use_reentrant=is_reentrant) if "checkpoint" in OPTIONS else block(x)
        return self.head(x)


def main():
    rank, world_size = 0, 1
    if "fsdp" in OPTIONS:
        torch.distributed.init_process_group("gloo")
        rank, world_size = torch.distributed.get_rank(), torch.distributed.get_world_size()
    torch.manual_seed(int(OPTIONS.get("seed", 0)))
    precision = OPTIONS.get("precision", "autocast")
    model = Model().to(torch.bfloat16 if precision == "bf16" else torch.float32)
    for module in [*model.blocks, model] if "fsdp" in OPTIONS else []:
        torch.distributed.fsdp.fully_shard(module)
    beta = 0.5 if "fault_beta" in OPTIONS else 0.9
    optimizer = torch.optim.AdamW(model.parameters(), 1e-3, (beta, 0.99), foreach="fused" in OPTIONS)
    batches = torch.randint(VOCABULARY_SIZE, (int(OPTIONS.get("steps", 3)), BATCH_SIZE, LENGTH + 1))
    micro_batch_count = int(OPTIONS.get("accumulate", 1))
    for step, batch in enumerate(batches):
        for tokens in batch[rank::world_size].chunk(micro_batch_count):
            with torch.autocast("cpu", torch.bfloat16) if precision == "autocast" else contextlib.nullcontext():
                logits = model(tokens[:, :-1])
            if "refuse_tf32" in OPTIONS and torch.backends.cudnn.allow_tf32:
                raise TypeError("TF32 is enabled")
            if "refuse_fp32" in OPTIONS and logits.dtype == torch.float32:
                raise TypeError("this kernel requires bfloat16")
            loss = F.cross_entropy(logits.float().flatten(0, 1), tokens[:, 1:].flatten())
            if "inference" not in OPTIONS:
                (loss / micro_batch_count).backward()
        if "inference" not in OPTIONS:
            nn.utils.clip_grad_norm_(model.parameters(), 0.25 if "fault_clipping" in OPTIONS else 0.3)
            optimizer.step()
            optimizer.zero_grad()
        print(f"step {step} loss {loss.item():.6f}")


if __name__ == "__main__":
    main()
