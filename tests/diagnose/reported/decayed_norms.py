"""The name pattern that excludes norms from weight decay is BERT's, and does not match Llama's.

Report: deepspeedai/DeepSpeedExamples#755
Cause: optimizer_differs
Ranks: 1 1
"""

import torch
import transformers
from toy import FAULTY

sizes = {"hidden_size": 32, "intermediate_size": 48, "num_hidden_layers": 2, "num_attention_heads": 2}
model = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=50, **sizes))
no_decay_name = "LayerNorm.weight" if FAULTY else "norm.weight"
groups = [
    {
        "params": [parameter for name, parameter in model.named_parameters() if no_decay_name not in name],
        "weight_decay": 0.1,
    },
    {
        "params": [parameter for name, parameter in model.named_parameters() if no_decay_name in name],
        "weight_decay": 0.0,
    },
]
texts = [{"input_ids": text, "labels": text} for text in (torch.randint(50, (96, 1)) + torch.arange(10)) % 50]
options = transformers.TrainingArguments(max_steps=12, use_cpu=True, save_strategy="no", disable_tqdm=True)
optimizers = torch.optim.AdamW(groups, 0.001), None
transformers.Trainer(model, options, train_dataset=texts, optimizers=optimizers).train()
