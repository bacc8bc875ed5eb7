"""A diffusion U-Net that predicts the noise in 8x8 images."""

import math

import layers
import torch
from torch import nn
from torch.nn import functional

BATCH_SIZE = 4
LEARNING_RATE = 4e-3
IMAGE_SIZE = 8
TIMESTEP_COUNT = 1000
EMBEDDING_WIDTH = 32


def create_norm(options, channel_count):
    return (layers.ManualGroupNorm if options.alternative_norm else nn.GroupNorm)(4, channel_count)


class SinusoidalEmbedding(nn.Module):
    def compute_angles(self, timesteps):
        exponents = torch.linspace(0, -math.log(10000), EMBEDDING_WIDTH // 2, device=timesteps.device)
        return timesteps[:, None].float() * exponents.exp()

    def forward(self, timesteps):
        angles = self.compute_angles(timesteps)
        return torch.cat([angles.sin(), angles.cos()], -1)


class ResidualBlock(nn.Module):
    def __init__(self, options, input_channel_count, channel_count):
        super().__init__()
        self.norm1 = create_norm(options, input_channel_count)
        self.conv1 = nn.Conv2d(input_channel_count, channel_count, 3, padding=1)
        self.time_projection = nn.Linear(EMBEDDING_WIDTH, channel_count)
        self.norm2 = create_norm(options, channel_count)
        self.conv2 = nn.Conv2d(channel_count, channel_count, 3, padding=1)
        self.activation = nn.SiLU()
        needs_projection = input_channel_count != channel_count
        self.shortcut = nn.Conv2d(input_channel_count, channel_count, 1) if needs_projection else nn.Identity()

    def forward(self, features, embedding):
        hidden = self.conv1(self.activation(self.norm1(features)))
        hidden = hidden + self.time_projection(self.activation(embedding))[:, :, None, None]
        return self.shortcut(features) + self.conv2(self.activation(self.norm2(hidden)))


class SpatialAttention(nn.Module):
    def __init__(self, options, channel_count):
        super().__init__()
        self.implementation = options.attention
        self.scale = channel_count**-0.5
        self.norm = create_norm(options, channel_count)
        self.query, self.key, self.value, self.projection = (nn.Linear(channel_count, channel_count) for _ in range(4))

    def forward(self, features):
        tokens = self.norm(features).flatten(2).transpose(1, 2)
        query, key, value = (layer(tokens)[:, None] for layer in (self.query, self.key, self.value))
        attended = layers.compute_attention(query, key, value, self.scale, self.implementation)[:, 0]
        return features + self.projection(attended).transpose(1, 2).reshape(features.shape)


class UNet(nn.Module):
    def __init__(self, options):
        super().__init__()
        self.uses_checkpointing = options.checkpointing
        self.sinusoid = SinusoidalEmbedding()
        self.time_mlp = nn.Sequential(
            nn.Linear(EMBEDDING_WIDTH, EMBEDDING_WIDTH), nn.SiLU(), nn.Linear(EMBEDDING_WIDTH, EMBEDDING_WIDTH)
        )
        self.stem = nn.Conv2d(2, 8, 3, padding=1)
        self.down = ResidualBlock(options, 8, 8)
        self.downsample = nn.Conv2d(8, 16, 3, stride=2, padding=1)
        self.middle = ResidualBlock(options, 16, 16)
        self.attention = SpatialAttention(options, 16)
        self.reduce = nn.Conv2d(16, 8, 1)
        self.upsample = nn.Upsample(scale_factor=2)
        self.up = ResidualBlock(options, 16, 8)
        self.head = nn.Sequential(create_norm(options, 8), nn.SiLU(), nn.Conv2d(8, 2, 3, padding=1))

    def concatenate_skip(self, features, skip):
        return torch.cat([features, skip], 1)

    def forward(self, images, timesteps):
        embedding = self.time_mlp(self.sinusoid(timesteps))
        skip = layers.call_block(self.down, self.uses_checkpointing, self.stem(images), embedding)
        features = layers.call_block(self.middle, self.uses_checkpointing, self.downsample(skip), embedding)
        features = self.concatenate_skip(self.upsample(self.reduce(self.attention(features))), skip)
        return self.head(layers.call_block(self.up, self.uses_checkpointing, features, embedding))


def build_model(options):
    return UNet(options)


def get_blocks(model):
    return [model.down, model.middle, model.up]


def generate_samples(sample_count, generator):
    """The noise and timestep are part of each sample, so that they do not depend on how a batch is split."""
    images = torch.randn(sample_count, 2, 2, 2, generator=generator)
    images = functional.interpolate(images, IMAGE_SIZE, mode="bilinear").tanh()
    noise = torch.randn(images.shape, generator=generator)
    return images, noise, torch.randint(TIMESTEP_COUNT, (sample_count,), generator=generator)


def compute_schedule(timesteps):
    """Returns the factors of the image and of the noise in the cosine schedule."""
    angles = timesteps[:, None, None, None] * (math.pi / 2 / TIMESTEP_COUNT)
    return angles.cos(), angles.sin()


def compute_target(images, noise, timesteps):
    return noise


def compute_loss(model, images, noise, timesteps):
    image_factor, noise_factor = compute_schedule(timesteps)
    prediction = model(image_factor * images + noise_factor * noise, timesteps)
    return functional.mse_loss(prediction.float(), compute_target(images, noise, timesteps))
