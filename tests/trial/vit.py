"""A vision transformer that classifies noisy 12x12 images."""

import layers
import torch
from torch import nn
from torch.nn import functional

BATCH_SIZE = 8
LEARNING_RATE = 2e-3
IMAGE_SIZE = 12
PATCH_SIZE = 4
CLASS_COUNT = 10
WIDTH = 32
HEAD_COUNT = 4


def create_norm(options):
    return (layers.ManualLayerNorm if options.alternative_norm else nn.LayerNorm)(WIDTH, eps=1e-6)


class Attention(nn.Module):
    def __init__(self, options):
        super().__init__()
        self.implementation = options.attention
        self.scale = (WIDTH // HEAD_COUNT) ** -0.5
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.projection = nn.Linear(WIDTH, WIDTH)

    def forward(self, tokens):
        query, key, value = self.qkv(tokens).unflatten(-1, (3, HEAD_COUNT, -1)).permute(2, 0, 3, 1, 4)
        heads = layers.compute_attention(query, key, value, self.scale, self.implementation)
        return self.projection(heads.transpose(1, 2).flatten(2))


class Mlp(nn.Module):
    def __init__(self, options):
        super().__init__()
        self.fc1 = nn.Linear(WIDTH, 2 * WIDTH)
        self.activation = nn.GELU()
        self.dropout = nn.Dropout(options.dropout)
        self.fc2 = nn.Linear(2 * WIDTH, WIDTH)

    def forward(self, tokens):
        return self.fc2(self.dropout(self.activation(self.fc1(tokens))))


class Block(nn.Module):
    def __init__(self, options):
        super().__init__()
        self.norm1 = create_norm(options)
        self.attention = Attention(options)
        self.norm2 = create_norm(options)
        self.mlp = Mlp(options)

    def forward(self, tokens):
        tokens = tokens + self.attention(self.norm1(tokens))
        return tokens + self.mlp(self.norm2(tokens))


class VisionTransformer(nn.Module):
    def __init__(self, options):
        super().__init__()
        self.uses_checkpointing = options.checkpointing
        self.patch_embedding = nn.Conv2d(3, WIDTH, PATCH_SIZE, stride=PATCH_SIZE)
        self.class_token = nn.Parameter(0.02 * torch.randn(1, 1, WIDTH))
        self.position_embedding = nn.Parameter(0.02 * torch.randn(1, 1 + (IMAGE_SIZE // PATCH_SIZE) ** 2, WIDTH))
        self.blocks = nn.ModuleList(Block(options) for _ in range(3))
        self.norm = create_norm(options)
        self.head = nn.Linear(WIDTH, CLASS_COUNT)

    def forward(self, images):
        patches = self.patch_embedding(images).flatten(2).transpose(1, 2)
        tokens = torch.cat([self.class_token.expand(len(images), -1, -1), patches], 1) + self.position_embedding
        for block in self.blocks:
            tokens = layers.call_block(block, self.uses_checkpointing, tokens)
        return self.head(self.norm(tokens)[:, 0])


def build_model(options):
    return VisionTransformer(options)


def get_blocks(model):
    return list(model.blocks)


def generate_samples(sample_count, generator):
    prototypes = torch.randn(CLASS_COUNT, 3, 2, 2, generator=generator)
    prototypes = functional.interpolate(prototypes, IMAGE_SIZE, mode="bilinear")
    labels = torch.randint(CLASS_COUNT, (sample_count,), generator=generator)
    images = prototypes[labels]
    return 0.6 * images + torch.randn(images.shape, generator=generator), labels


def compute_loss(model, images, labels):
    return functional.cross_entropy(model(images), labels, label_smoothing=0.1)
