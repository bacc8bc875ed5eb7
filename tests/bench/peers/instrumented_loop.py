"""A plain training loop that runs steps on request, with or without tensor instrumentation.

usage: instrumented_loop.py MODEL DEVICE TOOL REQUESTS RESPONSES

Each line of REQUESTS is a number of steps, and RESPONSES receives the mean seconds per step.
"""

import contextlib
import importlib
import itertools
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor, nn
from torch.utils.data import DataLoader, TensorDataset


def make_lenet() -> tuple[Any, tuple[int, ...]]:
    features = nn.Conv2d(1, 6, 5), nn.ReLU(), nn.MaxPool2d(2), nn.Conv2d(6, 16, 5), nn.ReLU(), nn.MaxPool2d(2)
    head = nn.Flatten(), nn.Linear(256, 120), nn.ReLU(), nn.Linear(120, 84), nn.ReLU(), nn.Linear(84, 10)
    return nn.Sequential(*features, *head), (64, 1, 28, 28)


def make_cnn(batch: int, image_size: int, widths: list[int]) -> tuple[Any, tuple[int, ...]]:
    layers = []
    for in_width, width in itertools.pairwise([3, *widths]):
        layers += [
            nn.Conv2d(in_width, width, 3, 1 if in_width in (3, width) else 2, 1),
            nn.BatchNorm2d(width),
            nn.ReLU(),
        ]
    model = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(widths[-1], 10))
    return model, (batch, 3, image_size, image_size)


def make_transformer(batch: int, length: int, width: int, depth: int) -> tuple[Any, tuple[int, ...]]:
    layer = nn.TransformerEncoderLayer(width, width // 64, 4 * width, 0.0, batch_first=True)
    head = nn.AdaptiveAvgPool2d((1, None)), nn.Flatten(), nn.Linear(width, 10)
    return nn.Sequential(nn.Linear(16, width), nn.TransformerEncoder(layer, depth), *head), (batch, length, 16)


MODELS: dict[str, Callable[[], tuple[Any, tuple[int, ...]]]] = {
    "lenet": make_lenet,
    "cnn": lambda: make_cnn(32, 32, [32, 32, 64, 64, 128, 128]),
    "transformer": lambda: make_transformer(8, 96, 256, 4),
    "large-cnn": lambda: make_cnn(256, 112, [64, 128, 128, 256, 256, 256, 512, 512, 512]),
    "large-transformer": lambda: make_transformer(8, 512, 768, 12),
}


def summarize_tensor(tensor: Tensor | None, summaries: list[Tensor]) -> None:
    if tensor is not None:
        tensor = tensor.detach()
        summaries.append(torch.stack([tensor.min(), tensor.max(), tensor.mean(), tensor.norm()]))


def register_hooks(model: Any, optimizer: Any, summaries: list[Tensor]) -> None:
    """Summarizes each layer's output and its gradient, and each parameter and its gradient."""

    def summarize_output(module: Any, inputs: Any, output: Any) -> None:
        output = output[0] if isinstance(output, tuple) else output
        summarize_tensor(output, summaries)
        output.register_hook(lambda gradient: summarize_tensor(gradient, summaries))

    def summarize_parameters(*_: Any) -> None:
        for parameter in model.parameters():
            summarize_tensor(parameter.grad, summaries)
            summarize_tensor(parameter, summaries)

    for module in model.modules():
        if next(module.children(), None) is None:
            module.register_forward_hook(summarize_output)
    optimizer.register_step_post_hook(summarize_parameters)


@contextlib.contextmanager
def log_hashes() -> Iterator[None]:
    debug: Any = importlib.import_module("torch.utils._debug_mode").DebugMode
    with debug(), debug.log_tensor_hashes():
        yield


def main() -> None:
    name, device, tool, request_path, response_path = sys.argv[1:]
    # Raises glibc's trim threshold as the probe does, so that heap trimming cannot affect only one loop.
    bytes(31 << 20)
    torch.set_num_threads(1)
    torch.manual_seed(0)
    model, shape = MODELS[name]()
    model.to(device)
    sample_count = shape[0] * (32 if name == "lenet" else 4)
    data = TensorDataset(
        torch.rand(sample_count, *shape[1:], device=device), torch.randint(10, (sample_count,), device=device)
    )
    batches = (batch for _ in itertools.count() for batch in DataLoader(data, shape[0], shuffle=True))
    optimizer = torch.optim.SGD(model.parameters(), 0.01, momentum=0.9)
    summaries: list[Tensor] = []
    if tool == "hooks":
        register_hooks(model, optimizer, summaries)
    with open(request_path) as requests, open(response_path, "w", buffering=1) as responses:
        for step_count in map(int, requests):
            start = time.perf_counter()
            for inputs, labels in itertools.islice(batches, step_count):
                with log_hashes() if tool == "hashes" else contextlib.nullcontext():
                    optimizer.zero_grad()
                    loss = nn.functional.cross_entropy(model(inputs), labels)
                    loss.backward()
                    optimizer.step()
                summaries.clear()
            loss.item()
            print((time.perf_counter() - start) / step_count, file=responses)


if __name__ == "__main__":
    main()
