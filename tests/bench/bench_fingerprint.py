"""One tensor's fingerprint on one core, against PyTorch computing its minimum, maximum, mean and norm."""

import statistics
import subprocess
import timeit
from collections.abc import Iterator
from pathlib import Path

import torch
from measure import Row

# The values of InstructionSet and DType.
INSTRUCTION_SETS = {"AVX-512": 2, "AVX2": 1}
DTYPES = {torch.float32: 0, torch.bfloat16: 3}
MIN_BYTES_PER_SECOND = {"AVX-512": 20e9, "AVX2": 10e9}


def time_fingerprint(bin_directory: Path, tensor: torch.Tensor, instruction_set: str) -> float | None:
    """The seconds per call, or None if the CPU lacks `instruction_set`."""
    axes = [number for axis in zip(tensor.shape, tensor.stride(), strict=True) for number in axis]
    command = [
        bin_directory.parent / "bench/bench-fingerprint",
        INSTRUCTION_SETS[instruction_set],
        DTYPES[tensor.dtype],
        *axes,
    ]
    output = subprocess.run(list(map(str, command)), capture_output=True, check=True).stdout
    return float(output) if output else None


def time_pytorch(tensor: torch.Tensor) -> float:
    call_count = 1 + 1_000_000 // (tensor.numel() + 20_000)
    durations = timeit.repeat(
        lambda: (tensor.min(), tensor.max(), tensor.mean(), tensor.norm()), number=call_count, repeat=9
    )
    return float(statistics.median(durations) / call_count)


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    torch.set_num_threads(1)
    for row_count, width in (64, 3456), (64, 1 << 19):
        tensor = torch.empty(row_count, width)
        for instruction_set, min_throughput in MIN_BYTES_PER_SECOND.items():
            if seconds := time_fingerprint(bin_directory, tensor, instruction_set):
                case = f"{row_count} x {width}, {instruction_set}: {tensor.nbytes / seconds / 1e9:.0f} GB/s"
                yield Row(
                    case, f"{min_throughput / 1e9:g} GB/s", "µs", seconds * 1e6, tensor.nbytes / min_throughput * 1e6, 1
                )

    shapes = (64, 1), (64, 10), (64, 120), (64, 3456), (64, 16, 16), (64, 16, 768)
    tensors = {" x ".join(map(str, shape)): torch.randn(shape) for shape in shapes}
    tensors["64 x 3456, bf16"] = torch.randn(64, 3456).bfloat16()
    tensors["8 x 64 x 56 x 56, channels_last"] = torch.randn(8, 56, 56, 64).permute(0, 3, 1, 2)
    tensors["128 x 784, transposed"] = torch.randn(784, 128).t()
    for name, tensor in tensors.items():
        if seconds := time_fingerprint(bin_directory, tensor, "AVX-512") or time_fingerprint(
            bin_directory, tensor, "AVX2"
        ):
            yield Row(name, "min, max, mean, norm", "µs", seconds * 1e6, time_pytorch(tensor) * 1e6, 2)
