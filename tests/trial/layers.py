"""Building blocks that the trainings share. Alternative implementations are equal in exact arithmetic."""

import torch
from torch import nn
from torch.nn import functional
from torch.utils.checkpoint import checkpoint


def compute_attention(query, key, value, scale, implementation):
    if implementation == "sdpa":
        return functional.scaled_dot_product_attention(query, key, value, scale=scale)
    scores = (query * scale) @ key.transpose(-2, -1)
    return scores.softmax(-1, dtype=torch.float32).to(value.dtype) @ value


def cast_norm_output(output, inputs):
    """Casts `output` to the dtype of PyTorch's own norms, which autocast runs in fp32 on CUDA only."""
    return output if inputs.is_cuda and torch.is_autocast_enabled("cuda") else output.to(inputs.dtype)


class ManualLayerNorm(nn.LayerNorm):
    def forward(self, inputs):
        variance, mean = torch.var_mean(inputs.float(), -1, correction=0, keepdim=True)
        return cast_norm_output((inputs - mean) * torch.rsqrt(variance + self.eps) * self.weight + self.bias, inputs)


class ManualGroupNorm(nn.GroupNorm):
    def forward(self, inputs):
        groups = inputs.float().reshape(len(inputs), self.num_groups, -1)
        variance, mean = torch.var_mean(groups, -1, correction=0, keepdim=True)
        normalized = ((groups - mean) * torch.rsqrt(variance + self.eps)).view(inputs.shape)
        return cast_norm_output(normalized * self.weight[:, None, None] + self.bias[:, None, None], inputs)


def apply_fused_rms_norm(self, hidden_states):
    """Replaces the `forward` of a Transformers RMSNorm."""
    return functional.rms_norm(hidden_states, self.weight.shape, self.weight, self.variance_epsilon)


def call_block(block, uses_checkpointing, *inputs):
    if uses_checkpointing and torch.is_grad_enabled():
        return checkpoint(block, *inputs, use_reentrant=False)
    return block(*inputs)


def create_gradient_scaler(device, enabled):
    """The scale stays below overflow, where rounding error could make only one side of a pair skip an update."""
    return torch.amp.GradScaler(device.type, init_scale=512, growth_interval=80, enabled=enabled)
