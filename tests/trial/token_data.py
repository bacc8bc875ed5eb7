"""Synthetic token sequences for the two language models."""

import torch

VOCABULARY_SIZE = 32
SEQUENCE_LENGTH = 12


def generate_sequences(sample_count, generator):
    """Each token is a function of the previous token (55%), of the one before it (35%), or uniformly random."""
    successors = [torch.randperm(VOCABULARY_SIZE, generator=generator) for _ in range(2)]
    tokens = torch.randint(VOCABULARY_SIZE, (sample_count, SEQUENCE_LENGTH), generator=generator)
    for index in range(2, SEQUENCE_LENGTH):
        choice = torch.rand(sample_count, generator=generator)
        predictable = torch.where(
            choice < 0.55, successors[0][tokens[:, index - 1]], successors[1][tokens[:, index - 2]]
        )
        tokens[:, index] = torch.where(choice < 0.9, predictable, tokens[:, index])
    return tokens
