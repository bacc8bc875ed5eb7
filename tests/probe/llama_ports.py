"""Trains a small Llama, or a port of it with other names and layouts, from the same weights and batches."""

from __future__ import annotations

import argparse

import torch
from torch import Tensor, nn
from torch.nn import functional

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--port", action="store_true")
parser.add_argument("--seed", type=int, default=0, help="of the weights")
parser.add_argument("--data-seed", type=int, default=0)
parser.add_argument("--bfloat16", action="store_true")
parser.add_argument("--time-major", action="store_true", help="the port's blocks take [time, batch, width]")
parser.add_argument("--fault", choices=["activation", "epsilon", "scale", "residual", "gradient", "transposition"])
args = parser.parse_args()

VOCABULARY_SIZE, WIDTH, HIDDEN_WIDTH, HEAD_COUNT, LAYER_COUNT = 96, 32, 48, 4, 2


def compute_attention(query: Tensor, key: Tensor, value: Tensor, scale: float = 1.0) -> Tensor:
    heads = [tensor.unflatten(2, (HEAD_COUNT, -1)).transpose(1, 2) for tensor in (query * scale, key, value)]
    return functional.scaled_dot_product_attention(*heads, is_causal=True).transpose(1, 2).flatten(2)


class LlamaRMSNorm(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.ones(WIDTH))

    def forward(self, hidden_states: Tensor) -> Tensor:
        return self.weight * hidden_states * torch.rsqrt(hidden_states.square().mean(-1, keepdim=True) + 1e-6)


class LlamaAttention(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.q_proj, self.k_proj, self.v_proj, self.o_proj = (nn.Linear(WIDTH, WIDTH, bias=False) for _ in range(4))

    def forward(self, hidden_states: Tensor) -> Tensor:
        return self.o_proj(
            compute_attention(*(layer(hidden_states) for layer in (self.q_proj, self.k_proj, self.v_proj)))
        )


class LlamaMLP(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.gate_proj, self.up_proj = (nn.Linear(WIDTH, HIDDEN_WIDTH, bias=False) for _ in range(2))
        self.down_proj = nn.Linear(HIDDEN_WIDTH, WIDTH, bias=False)
        self.act_fn = nn.SiLU()

    def forward(self, hidden_states: Tensor) -> Tensor:
        return self.down_proj(self.act_fn(self.gate_proj(hidden_states)) * self.up_proj(hidden_states))


class LlamaDecoderLayer(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.self_attn, self.mlp = LlamaAttention(), LlamaMLP()
        self.input_layernorm, self.post_attention_layernorm = LlamaRMSNorm(), LlamaRMSNorm()

    def forward(self, hidden_states: Tensor) -> Tensor:
        hidden_states = hidden_states + self.self_attn(hidden_states=self.input_layernorm(hidden_states))
        return hidden_states + self.mlp(self.post_attention_layernorm(hidden_states))


class LlamaModel(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embed_tokens = nn.Embedding(VOCABULARY_SIZE, WIDTH)
        self.layers = nn.ModuleList(LlamaDecoderLayer() for _ in range(LAYER_COUNT))
        self.norm = LlamaRMSNorm()

    def forward(self, input_ids: Tensor) -> Tensor:
        hidden_states = self.embed_tokens(input_ids)
        for layer in self.layers:
            hidden_states = layer(hidden_states)
        return self.norm(hidden_states)


class LlamaForCausalLM(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = LlamaModel()
        self.lm_head = nn.Linear(WIDTH, VOCABULARY_SIZE, bias=False)
        self.lm_head.weight = self.model.embed_tokens.weight
        nn.init.normal_(self.lm_head.weight, std=0.2)

    def forward(self, input_ids: Tensor) -> dict[str, Tensor]:
        return {"logits": self.lm_head(self.model(input_ids))}


class Dense(nn.Module):
    """Holds the concatenated weights of `layers`, transposed."""

    def __init__(self, *layers: nn.Linear) -> None:
        super().__init__()
        self.kernel = nn.Parameter(torch.cat([layer.weight.detach() for layer in layers]).t().contiguous())

    def forward(self, x: Tensor) -> Tensor:
        return x @ self.kernel


class Norm(nn.Module):
    def __init__(self, fault: str | None = None) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.ones(WIDTH))
        self.epsilon = 1e-2 if fault == "epsilon" else 1e-6

    def forward(self, x: Tensor) -> Tensor:
        return x / (x.square().mean(-1, keepdim=True) + self.epsilon).sqrt() * self.scale


class Swish(nn.Module):
    def __init__(self, fault: str | None) -> None:
        super().__init__()
        self.fault = fault

    def forward(self, x: Tensor) -> Tensor:
        y = x * torch.sigmoid(1.702 * x if self.fault == "activation" else x)
        return y + 0.1 * (y - y.detach()) if self.fault == "gradient" else y


class Product(nn.Module):
    def forward(self, x: Tensor, y: Tensor) -> Tensor:
        return x * y


class Attention(nn.Module):
    def __init__(self, source: LlamaAttention, fault: str | None) -> None:
        super().__init__()
        self.wqkv, self.wo = Dense(source.q_proj, source.k_proj, source.v_proj), Dense(source.o_proj)
        self.query_scale = 1.5 if fault == "scale" else 1.0
        if fault == "transposition":
            self.wo.kernel.data = source.o_proj.weight.detach().clone()

    def forward(self, x: Tensor) -> Tensor:
        time_axis = 0 if args.time_major else 1
        query, key, value = self.wqkv(x).transpose(1, time_axis).chunk(3, 2)
        return self.wo(compute_attention(query, key, value, self.query_scale).transpose(1, time_axis))


class FeedForward(nn.Module):
    """Unlike LlamaMLP, it adds the residual itself."""

    def __init__(self, source: LlamaMLP, fault: str | None) -> None:
        super().__init__()
        self.w13, self.w2 = Dense(source.gate_proj, source.up_proj), Dense(source.down_proj)
        self.swish, self.product = Swish(fault), Product()

    def forward(self, x: Tensor, residual: Tensor) -> Tensor:
        gate, up = self.w13(x).chunk(2, 2)
        return residual + self.w2(self.product(self.swish(gate), up))


class Block(nn.Module):
    def __init__(self, source: LlamaDecoderLayer, fault: str | None) -> None:
        super().__init__()
        self.norm1, self.attention = Norm(), Attention(source.self_attn, fault)
        self.norm2, self.ffn = Norm(fault), FeedForward(source.mlp, fault)
        self.branch_scale = 0.9 if fault == "residual" else 1.0

    def forward(self, x: Tensor) -> Tensor:
        x = x + self.branch_scale * self.attention(self.norm1(x))
        return self.ffn(self.norm2(x), x)


class Transformer(nn.Module):
    """The head owns the tied weight here, and the embedding in LlamaForCausalLM. Only the first block has a fault."""

    def __init__(self, source: LlamaForCausalLM) -> None:
        super().__init__()
        self.head, self.embedding = source.lm_head, source.model.embed_tokens
        faults = [args.fault] + [None] * (LAYER_COUNT - 1)
        self.blocks = nn.ModuleList(map(Block, source.model.layers, faults))
        self.final_norm = Norm()

    def forward(self, tokens: Tensor) -> Tensor:
        time_axis = 0 if args.time_major else 1
        x = self.embedding(tokens).transpose(1, time_axis)
        for block in self.blocks:
            x = block(x)
        return self.head(self.final_norm(x).transpose(1, time_axis))


torch.manual_seed(args.seed)
model = Transformer(LlamaForCausalLM()) if args.port else LlamaForCausalLM()
optimizer = torch.optim.AdamW(model.parameters(), 1e-3)
generator = torch.Generator().manual_seed(args.data_seed)
for _ in range(10):
    batch = torch.randint(VOCABULARY_SIZE, (4, 13), generator=generator)
    with torch.autocast("cpu", torch.bfloat16, enabled=args.bfloat16):
        logits = model(batch[:, :-1]) if args.port else model(input_ids=batch[:, :-1])["logits"]
    optimizer.zero_grad()
    functional.cross_entropy(logits.float().flatten(0, 1), batch[:, 1:].flatten()).backward()
    optimizer.step()
