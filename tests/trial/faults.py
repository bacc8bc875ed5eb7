"""Deliberately broken code. Each inject_* function corrupts a training from the step at which it is called."""

import math
from types import MethodType

import layers
import lora
import torch
import unet
import vit
from torch import nn
from torch.nn import functional
from training_loop import MAX_GRADIENT_NORM


def replace_method(instance, name, function):
    setattr(instance, name, MethodType(function, instance))


def find_modules(training, module_type):
    return [module for module in training.model.modules() if isinstance(module, module_type)]


# The training loop.


def inject_double_scheduler_step(training):
    """The scheduler advances twice per step, as under Accelerate with two processes."""

    def update_learning_rate(self):
        self.scheduler.step()
        self.scheduler.step()

    training.scheduler.step()
    replace_method(training, "update_learning_rate", update_learning_rate)


def inject_decay_of_norms(training):
    training.optimizer.param_groups[1]["weight_decay"] = training.optimizer.param_groups[0]["weight_decay"]


def inject_clipping_before_unscaling(training):
    def clip_gradients(self):
        nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT_NORM)
        self.scaler.unscale_(self.optimizer)

    replace_method(training, "clip_gradients", clip_gradients)


def inject_missing_zero_grad(training):
    replace_method(training, "clear_gradients", lambda self: None)


def inject_eval_mode(training):
    """The model stays in evaluation mode after a validation pass."""
    training.model.eval()


def inject_ddp_bypass(training):
    """The loop calls the module inside DistributedDataParallel, so gradients are not reduced."""
    training.wrapped_model = training.model


# The mixture of experts.


def inject_unnormalized_routing(training):
    def forward(self, hidden_states):
        logits = functional.linear(hidden_states, self.weight)
        return logits, *logits.float().softmax(-1).topk(self.top_k)

    type(training.model.model.layers[0].mlp.gate).forward = forward


def inject_detached_routing(training):
    """The router of layer 1 gets a gradient from the auxiliary loss only."""

    def forward(self, hidden_states):
        tokens = hidden_states.flatten(0, 1)
        _, weights, indices = self.gate(tokens)
        return self.experts(tokens, indices, weights.detach()).view_as(hidden_states)

    replace_method(training.model.model.layers[1].mlp, "forward", forward)


def inject_token_dropping(training):
    """The experts of layer 1 drop the tokens beyond a capacity factor of 1."""

    def forward(self, hidden_states, top_k_index, top_k_weights):
        assignments = functional.one_hot(top_k_index.flatten(), self.num_experts)
        queue_lengths = (assignments.cumsum(0) * assignments).sum(-1).view_as(top_k_index)
        is_kept = queue_lengths <= top_k_index.numel() // self.num_experts
        return type(self).forward(self, hidden_states, top_k_index, top_k_weights * is_kept)

    replace_method(training.model.model.layers[1].mlp.experts, "forward", forward)


def inject_missing_auxiliary_loss(training):
    training.model.router_aux_loss_coef = 0.0


def inject_default_rope_theta(training):
    """The configuration's rope_theta of 1e6 is ignored."""
    model = training.model.model
    model.config.rope_parameters["rope_theta"] = 10000.0
    model.rotary_emb = type(model.rotary_emb)(model.config).to(training.device)


def inject_sliding_window(training):
    training.model.config.sliding_window = 8


# The vision transformer.


def inject_scale_by_width(training):
    """Attention scores are scaled by the model's width instead of the head's."""
    for attention in find_modules(training, vit.Attention):
        attention.scale = vit.WIDTH**-0.5


def inject_default_epsilon(training):
    for norm in find_modules(training, nn.LayerNorm):
        norm.eps = 1e-5


def inject_quick_gelu(training):
    def forward(self, inputs):
        return inputs * torch.sigmoid(1.702 * inputs)

    replace_method(training.model.blocks[1].mlp.activation, "forward", forward)


def inject_incomplete_norm_backward(training):
    """The backward pass of one LayerNorm omits the gradient through the variance."""

    def forward(self, inputs):
        variance, mean = torch.var_mean(inputs.float(), -1, correction=0, keepdim=True)
        normalized = (inputs - mean) * torch.rsqrt(variance.detach() + self.eps)
        return layers.cast_norm_output(normalized * self.weight + self.bias, inputs)

    replace_method(training.model.blocks[1].norm2, "forward", forward)


def inject_bgr_images(training):
    images, labels = training.dataset.tensors
    training.dataset.tensors = images.flip(1), labels


# The diffusion U-Net.


def inject_swapped_sine_and_cosine(training):
    def forward(self, timesteps):
        angles = self.compute_angles(timesteps)
        return torch.cat([angles.cos(), angles.sin()], -1)

    unet.SinusoidalEmbedding.forward = forward


def inject_bf16_timesteps(training):
    """Timesteps above 256 are rounded by a cast to the activations' dtype."""

    def compute_angles(self, timesteps):
        return unet.SinusoidalEmbedding.compute_angles(self, timesteps.to(torch.bfloat16))

    replace_method(training.model.sinusoid, "compute_angles", compute_angles)


def inject_bilinear_upsampling(training):
    training.model.upsample.mode = "bilinear"


def inject_unbiased_variance(training):
    """Every GroupNorm uses torch.var's default correction, which makes its output 0.4% to 0.8% too small."""

    def forward(self, inputs):
        groups = inputs.float().reshape(len(inputs), self.num_groups, -1)
        variance, mean = torch.var_mean(groups, -1, keepdim=True)
        normalized = ((groups - mean) * torch.rsqrt(variance + self.eps)).view(inputs.shape)
        return layers.cast_norm_output(normalized * self.weight[:, None, None] + self.bias[:, None, None], inputs)

    layers.ManualGroupNorm.forward = forward


def inject_detached_skip(training):
    def concatenate_skip(self, features, skip):
        return torch.cat([features, skip.detach()], 1)

    replace_method(training.model, "concatenate_skip", concatenate_skip)


def inject_velocity_target(training):
    def compute_target(images, noise, timesteps):
        image_factor, noise_factor = unet.compute_schedule(timesteps)
        return image_factor * noise - noise_factor * images

    unet.compute_target = compute_target


# LoRA.


def inject_rank_stabilized_scaling(training):
    """Since lora_B starts at zero, the first forward pass is unchanged."""
    for adapter in find_modules(training, lora.LoraLinear):
        adapter.scaling = lora.ADAPTER_ALPHA / math.sqrt(lora.ADAPTER_RANK)


def inject_incomplete_adapter_backward(training):
    """The input gradient of every adapted layer omits the adapter's term."""

    def forward(self, inputs):
        return self.base_layer(inputs) + self.lora_B(self.lora_A(self.dropout(inputs.detach()))) * self.scaling

    lora.LoraLinear.forward = forward


def inject_merged_adapter(training):
    """One adapter is merged into its frozen weight for an evaluation, and is not unmerged."""
    adapter = training.model.model.layers[1].self_attn.v_proj
    with torch.no_grad():
        adapter.base_layer.weight += adapter.scaling * adapter.lora_B.weight @ adapter.lora_A.weight


def inject_mean_of_means(training):
    """Each micro-batch's loss is normalized by its own token count instead of the global batch's."""
    training.trainer.model_accepts_loss_kwargs = False


def inject_unmasked_prompts(training):
    for sample in training.trainer.train_dataset:
        sample["labels"] = sample["input_ids"].masked_fill(sample["attention_mask"] == 0, lora.IGNORE_INDEX)
