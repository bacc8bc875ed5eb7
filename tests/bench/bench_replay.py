"""Times a replay of step 0 of the pretrained distilgpt2, against one plain step of each side.

As a script, it is that training: bench_replay.py ATTENTION_IMPLEMENTATION.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from measure import Row, run_timed

MAX_TIME_FACTOR = 2.5
MAX_MEMORY_FACTOR = 1.5


def train_one_step(attention: str) -> None:
    import torch
    from transformers import AutoModelForCausalLM

    torch.manual_seed(0)
    model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2", attn_implementation=attention).train()
    optimizer = torch.optim.AdamW(model.parameters(), 1e-5)
    tokens = torch.randint(model.config.vocab_size, (2, 64))
    model(tokens, labels=tokens).loss.backward()
    optimizer.step()


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    rundiff: list[str | Path] = [bin_directory / "rundiff", "--workspace", directory / "workspace"]
    costs = []
    for attention in "sdpa", "eager":
        command = [sys.executable, __file__, attention]
        run_timed([*rundiff, "record", "--name", attention, "--", *command])
        costs.append(run_timed(command))
    replay_cost = run_timed([*rundiff, "replay", "sdpa", "eager", "--step", "0"])
    case = "replay of step 0 of distilgpt2 in fp32, SDPA against eager attention"
    seconds = sum(cost.seconds for cost in costs)
    yield Row(case, "both plain steps", "s", replay_cost.seconds, seconds, 1 / MAX_TIME_FACTOR)
    megabytes = max(cost.megabytes for cost in costs)
    yield Row(case, "a plain step", "MB", replay_cost.megabytes, megabytes, 1 / MAX_MEMORY_FACTOR)


if __name__ == "__main__":
    train_one_step(sys.argv[1])
