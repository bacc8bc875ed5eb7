"""The trial's pairs of trainings. Expectations are model-labelled from the code in faults.py, not from any verdict."""

import itertools
from typing import NamedTuple

HEALTHY_STEP_COUNT = 200
FAULT_STEP_COUNT = 20

# A variant is a "+"-separated list of these keys. The values are arguments of train.py.
VARIANT_ARGUMENTS = {
    "base": "",
    "kernels": "--attention eager --alternative-norm --optimizer fused",
    "foreach": "--optimizer foreach",
    # grouped_mm ignores autocast, so with fp32 weights in fp16 it would be a change of precision.
    "grouped": "--experts grouped_mm",
    "batched": "--experts batched_mm",
    "nhwc": "--channels-last",
    "checkpoint": "--checkpointing",
    "accumulate": "--accumulation 2",
    "ddp": "--parallel ddp",
    "fsdp": "--parallel fsdp",
    "dropout": "--dropout 0.1",
    "seed": "--seed 1",
}


class Side(NamedTuple):
    model: str
    precision: str
    variant: str
    step_count: int
    fault: str = ""
    fault_step: int = 0

    def format_run_name(self):
        return "-".join([self.model, self.precision, *self.variant.split("+"), self.fault or str(self.step_count)])

    def format_arguments(self):
        arguments = [f"--model {self.model} --precision {self.precision} --steps {self.step_count}"]
        arguments += [VARIANT_ARGUMENTS[key] for key in self.variant.split("+")]
        if self.fault:
            arguments.append(f"--fault inject_{self.fault} --fault-step {self.fault_step}")
        return " ".join(arguments)


class Expectation(NamedTuple):
    step: int
    # The accepted phases, separated by spaces.
    phases: str
    # The blamed module must be this one or inside it. "" accepts only the root or no module, and None accepts any.
    module: str | None
    # A module that is accepted too, because it computes the wrong argument of `module`.
    caller: str | None = None
    # Weights that change between two steps belong to the earlier step's `update` phase, which is then accepted too.
    is_between_steps: bool = False


class Pair(NamedTuple):
    a: Side
    b: Side
    # None for a healthy pair.
    expectation: Expectation | None = None


# (model, precision, variants). The variants of a row are equal in exact arithmetic, and every two form a pair.
# The auxiliary loss is not linear in the batch, so moe with a split batch has its own row. Dropout masks depend on the
# split too.
EQUIVALENT_VARIANTS = [
    ("moe", "bf16", "base kernels+grouped checkpoint+batched+foreach"),
    ("moe", "bf16", "accumulate ddp+kernels fsdp+grouped"),
    ("vit", "bf16", "base kernels accumulate+checkpoint+nhwc ddp+foreach fsdp"),
    ("unet", "bf16", "base kernels accumulate+checkpoint+nhwc ddp+foreach fsdp+kernels"),
    ("lora", "bf16", "base kernels accumulate+checkpoint ddp"),
    ("moe", "fp16", "base kernels checkpoint+batched+foreach"),
    ("vit", "fp16", "base kernels accumulate+nhwc ddp"),
    ("unet", "fp16", "base kernels accumulate+nhwc+foreach"),
    ("lora", "fp16", "dropout dropout+kernels dropout+checkpoint"),
    ("moe", "fp32", "base kernels+grouped checkpoint+batched+foreach"),
    ("vit", "fp32", "dropout dropout+kernels dropout+checkpoint+nhwc"),
    ("unet", "fp32", "base kernels accumulate+checkpoint+nhwc fsdp"),
    ("lora", "fp32", "base kernels+accumulate ddp"),
]

# (model, precision, variant), each paired with the same variant under another seed.
RESEEDED_VARIANTS = [
    ("moe", "bf16", "base"),
    ("vit", "bf16", "base"),
    ("unet", "bf16", "base"),
    ("lora", "bf16", "base"),
    ("unet", "fp16", "base"),
    ("lora", "fp16", "dropout"),
    ("moe", "fp32", "base"),
]

# (model, precision, variant of A, variant of B, fault of B, *Expectation). The fault begins at the expected step.
FAULTS = [
    ("moe", "bf16", "base", "base", "unnormalized_routing", 0, "forward", "model.layers.0.mlp.gate"),
    ("moe", "bf16", "base", "kernels+grouped", "detached_routing", 0, "backward", "model.layers.1.mlp"),
    ("moe", "bf16", "base", "kernels", "token_dropping", 8, "forward", "model.layers.1.mlp.experts"),
    ("moe", "fp16", "base", "base", "missing_auxiliary_loss", 0, "forward", ""),
    ("moe", "bf16", "base", "kernels", "default_rope_theta", 0, "init forward", "model.rotary_emb"),
    ("moe", "bf16", "base", "base", "sliding_window", 4, "forward", "model.layers.0", "model"),
    ("moe", "bf16", "base", "kernels", "double_scheduler_step", 6, "update", None),
    ("vit", "bf16", "base", "kernels", "scale_by_width", 0, "forward", "blocks.0.attention"),
    ("vit", "bf16", "base", "base", "default_epsilon", 0, "forward", "blocks.0.norm1"),
    ("vit", "bf16", "base", "base", "quick_gelu", 10, "forward", "blocks.1.mlp.activation"),
    ("vit", "bf16", "base", "kernels", "incomplete_norm_backward", 6, "backward", "blocks.1.norm2"),
    ("vit", "bf16", "base", "kernels", "bgr_images", 0, "data", None),
    ("vit", "bf16", "base", "base", "decay_of_norms", 0, "update", None),
    ("vit", "bf16", "dropout", "dropout", "eval_mode", 10, "forward", "blocks.0.mlp.dropout", ""),
    ("vit", "fp16", "base", "base", "clipping_before_unscaling", 0, "gradient", None),
    ("vit", "bf16", "base", "ddp", "ddp_bypass", 0, "gradient", None),
    ("unet", "bf16", "base", "base", "swapped_sine_and_cosine", 0, "forward", "sinusoid"),
    ("unet", "bf16", "base", "kernels", "bf16_timesteps", 0, "forward", "sinusoid"),
    ("unet", "fp32", "base", "kernels", "bilinear_upsampling", 5, "forward", "upsample"),
    ("unet", "bf16", "base", "kernels", "unbiased_variance", 0, "forward", "down.norm1"),
    ("unet", "bf16", "base", "base", "detached_skip", 7, "backward", ""),
    ("unet", "bf16", "base", "kernels", "missing_zero_grad", 9, "gradient", None),
    ("unet", "fp16", "base", "kernels", "velocity_target", 0, "data forward", ""),
    ("lora", "bf16", "base", "base", "rank_stabilized_scaling", 0, "backward", "model.layers.1.mlp.down_proj"),
    ("lora", "bf16", "base", "kernels", "incomplete_adapter_backward", 12, "backward", "model.layers.1.mlp.down_proj"),
    ("lora", "bf16", "base", "kernels", "merged_adapter", 10, "forward", "model.layers.1.self_attn.v_proj", None, True),
    ("lora", "bf16", "accumulate", "accumulate", "mean_of_means", 0, "forward backward", ""),
    ("lora", "bf16", "base", "base", "unmasked_prompts", 0, "data", None),
]


def build_pairs():
    """Returns the pairs by name: MODEL/PRECISION/A:B if healthy, and MODEL/PRECISION/fault:FAULT otherwise."""
    pairs = {}
    groups = [(model, precision, variants.split()) for model, precision, variants in EQUIVALENT_VARIANTS]
    groups += [(model, precision, [variant, f"{variant}+seed"]) for model, precision, variant in RESEEDED_VARIANTS]
    for model, precision, variants in groups:
        sides = [Side(model, precision, variant, HEALTHY_STEP_COUNT) for variant in variants]
        for a, b in itertools.combinations(sides, 2):
            pairs[f"{model}/{precision}/{a.variant}:{b.variant}"] = Pair(a, b)
    for model, precision, variant_a, variant_b, fault, *fields in FAULTS:
        expectation = Expectation(*fields)
        a = Side(model, precision, variant_a, FAULT_STEP_COUNT)
        b = Side(model, precision, variant_b, FAULT_STEP_COUNT, fault, expectation.step)
        pairs[f"{model}/{precision}/fault:{fault}"] = Pair(a, b, expectation)
    return pairs
