"""LoRA adapters on a frozen, randomly initialized Llama, under the Transformers Trainer.

In bf16 the frozen weights are bf16 too. The adapters' weights are always fp32.
"""

import layers
import token_data
import torch
import transformers
from torch import nn
from torch.nn import functional
from transformers.models.llama import modeling_llama as llama

BATCH_SIZE = 8
ADAPTER_RANK = 4
ADAPTER_ALPHA = 8
TARGET_MODULES = "q_proj", "v_proj", "up_proj", "down_proj"
IGNORE_INDEX = -100


class LoraLinear(nn.Module):
    def __init__(self, base_layer, dropout):
        super().__init__()
        self.base_layer = base_layer
        self.dropout = nn.Dropout(dropout) if dropout else nn.Identity()
        self.lora_A = nn.Linear(base_layer.in_features, ADAPTER_RANK, bias=False)
        self.lora_B = nn.Linear(ADAPTER_RANK, base_layer.out_features, bias=False)
        self.scaling = ADAPTER_ALPHA / ADAPTER_RANK
        nn.init.zeros_(self.lora_B.weight)

    def forward(self, inputs):
        return self.base_layer(inputs) + self.lora_B(self.lora_A(self.dropout(inputs))) * self.scaling


class StepCallback(transformers.TrainerCallback):
    def __init__(self, begin_step):
        self.begin_step = begin_step

    def on_step_begin(self, args, state, control, **kwargs):
        # Step 0 is announced before train(), which loads its batch before this callback.
        if state.global_step > 0:
            self.begin_step(state.global_step)


def build_model(options):
    config = llama.LlamaConfig(
        vocab_size=token_data.VOCABULARY_SIZE,
        hidden_size=32,
        intermediate_size=48,
        num_hidden_layers=2,
        num_attention_heads=4,
        num_key_value_heads=2,
        initializer_range=0.12,
        use_cache=False,
        attn_implementation=options.attention,
    )
    if options.alternative_norm:
        llama.LlamaRMSNorm.forward = layers.apply_fused_rms_norm
    # The frozen weights stand for a checkpoint, and do not depend on options.seed.
    torch.manual_seed(1000)
    model = llama.LlamaForCausalLM(config).requires_grad_(False)
    if options.precision == "bf16":
        for parameter in model.parameters():
            parameter.data = parameter.data.to(torch.bfloat16)
    torch.manual_seed(options.seed)
    for parent in list(model.modules()):
        for name, child in list(parent.named_children()):
            if name in TARGET_MODULES:
                setattr(parent, name, LoraLinear(child, options.dropout))
    return model


def generate_samples(sample_count):
    """Returns right-padded sequences whose labels exclude a prompt of 2 to 5 tokens."""
    generator = torch.Generator().manual_seed(0)
    samples = []
    for tokens in token_data.generate_sequences(sample_count, generator):
        prompt_length, padding_length = (torch.randint(4, (2,), generator=generator) + torch.tensor([2, 0])).tolist()
        mask = functional.pad(torch.ones(len(tokens) - padding_length, dtype=torch.long), (0, padding_length))
        labels = tokens.masked_fill(mask == 0, IGNORE_INDEX)
        labels[:prompt_length] = IGNORE_INDEX
        samples.append({"input_ids": tokens * mask, "attention_mask": mask, "labels": labels})
    return samples


class LoraTraining:
    def __init__(self, options, device):
        self.options = options
        self.model = build_model(options)
        samples = generate_samples(options.sample_count + options.validation_count)
        arguments = transformers.TrainingArguments(
            output_dir=options.output_directory,
            use_cpu=device.type == "cpu",
            max_steps=options.steps,
            per_device_train_batch_size=BATCH_SIZE // (options.accumulation * options.rank_count),
            per_device_eval_batch_size=options.validation_count // options.rank_count,
            gradient_accumulation_steps=options.accumulation,
            gradient_checkpointing=options.checkpointing,
            learning_rate=1e-2,
            weight_decay=0.01,
            optim="adamw_torch_fused" if options.optimizer == "fused" else "adamw_torch",
            bf16=options.precision == "bf16",
            fp16=options.precision == "fp16",
            seed=options.seed,
            ddp_find_unused_parameters=False,
            eval_strategy="steps",
            eval_steps=options.evaluation_interval,
            logging_steps=1,
            save_strategy="no",
            report_to="none",
            disable_tqdm=True,
        )
        self.trainer = transformers.Trainer(
            self.model,
            arguments,
            train_dataset=samples[: options.sample_count],
            eval_dataset=samples[options.sample_count :],
        )
        self.trainer.remove_callback(transformers.PrinterCallback)
        if options.precision == "fp16":
            # Accelerate disables fp16 autocast and loss scaling on a CPU.
            self.trainer.accelerator.native_amp = True
            self.trainer.accelerator.scaler = layers.create_gradient_scaler(device, enabled=True)

    def run_steps(self, begin_step):
        """Calls begin_step(step) before each step, and returns the training losses."""
        self.trainer.add_callback(StepCallback(begin_step))
        begin_step(0)
        self.trainer.train()
        if self.trainer.is_world_process_zero():
            self.trainer.state.save_to_json(self.options.output_directory / "trainer_state.json")
        return [entry["loss"] for entry in self.trainer.state.log_history if "loss" in entry]
