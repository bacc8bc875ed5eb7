"""Transformers' Mixtral with top-2 routing and the auxiliary load-balancing loss. In bf16 its weights are bf16 too."""

import layers
import token_data
import torch
from transformers.models.mixtral import modeling_mixtral as mixtral

BATCH_SIZE = 8
LEARNING_RATE = 5e-3


def build_model(options):
    config = mixtral.MixtralConfig(
        vocab_size=token_data.VOCABULARY_SIZE,
        hidden_size=32,
        intermediate_size=32,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        num_local_experts=4,
        num_experts_per_tok=2,
        output_router_logits=True,
        router_aux_loss_coef=0.02,
        initializer_range=0.1,
        use_cache=False,
        attn_implementation=options.attention,
        experts_implementation=options.experts,
    )
    if options.alternative_norm:
        mixtral.MixtralRMSNorm.forward = layers.apply_fused_rms_norm
    model = mixtral.MixtralForCausalLM(config)
    if options.precision == "bf16":
        # As with from_pretrained(dtype=...), the rotary embedding's buffers stay in fp32.
        for parameter in model.parameters():
            parameter.data = parameter.data.to(torch.bfloat16)
    if options.checkpointing:
        model.gradient_checkpointing_enable({"use_reentrant": False})
    return model


def get_blocks(model):
    return list(model.model.layers)


def generate_samples(sample_count, generator):
    return (token_data.generate_sequences(sample_count, generator),)


def compute_loss(model, tokens):
    return model(input_ids=tokens, labels=tokens).loss
