"""Trains a two-layer Llama from Transformers on long repetitive sequences, under bfloat16 autocast.

Up to release 4.38.1, Transformers lets autocast compute the rotary angles in bfloat16 (huggingface/transformers#29285).
"""

import torch
import transformers

LENGTH = 768

torch.manual_seed(1)
model = transformers.LlamaForCausalLM(
    transformers.LlamaConfig(
        vocab_size=100,
        hidden_size=48,
        intermediate_size=96,
        num_attention_heads=3,
        num_hidden_layers=2,
        max_position_embeddings=LENGTH,
        use_cache=False,
    )
)
optimizer = torch.optim.AdamW(model.parameters(), 1e-3)
for step in range(10):
    tokens = torch.randint(100, (2, 6)).tile(1, LENGTH // 6)
    with torch.autocast("cpu", torch.bfloat16):
        loss = model(tokens, labels=tokens).loss
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(f"step {step} loss {loss.item():.4f}")
