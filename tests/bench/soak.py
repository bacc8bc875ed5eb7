"""Soak test: the real window tails growing logs and a recording. Exits with 1 unless its memory use stays flat.

Flat: from the second tenth of the duration to the last, memory grows by no more than the copies of the new points.
"""

import argparse
import json
import math
import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from tensorboardX import SummaryWriter

# The reader's rows, with spare capacity; the run; its successor; the run being compared; the charts' curves.
COPY_COUNT = 6
# For caches that fill late, and for heap fragmentation.
TOLERANCE_BYTES = {"heap": 1e6, "resident": 8e6}
SHOWN_RUN_COUNT = 5
TRAINING_SCRIPT = """
import time, torch
model = torch.nn.Linear(4, 1)
optimizer = torch.optim.SGD(model.parameters(), 0.001)
for step in range(10**9):
    optimizer.zero_grad()
    loss = (model(torch.randn(8, 4)) - torch.randn(8, 1)).square().mean()
    loss.backward()
    optimizer.step()
    print(f"step {step} loss {loss.item():.5f}")
    time.sleep(1)
"""


@dataclass(frozen=True)
class Sample:
    seconds: int
    resident: int
    heap: int
    point_bytes: int
    run_count: int
    verdict_count: int


def write_logs(log_directory: Path, stop_event: threading.Event) -> None:
    """Writes one row per second in each of four formats, at staggered times."""
    for name in ("table", "lines", "text"):
        (log_directory / name).mkdir(parents=True)
    generator = random.Random(0)
    with (
        (log_directory / "table/metrics.csv").open("w", buffering=1) as table,
        (log_directory / "lines/log.jsonl").open("w", buffering=1) as lines,
        (log_directory / "text/train.log").open("w", buffering=1) as text,
        SummaryWriter(str(log_directory / "events"), max_queue=1, flush_secs=1) as events,
    ):
        table.write("step,loss,accuracy\n")
        for step in range(sys.maxsize):
            for format_index in range(4):
                loss, accuracy = 1 + math.exp(-step / 500) + generator.gauss(0, 0.05), generator.uniform(0.8, 0.9)
                if format_index == 0:
                    table.write(f"{step},{loss},{accuracy}\n")
                elif format_index == 1:
                    lines.write(json.dumps({"step": step, "loss": loss, "accuracy": accuracy}) + "\n")
                elif format_index == 2:
                    text.write(f"step {step} loss {loss:.5f} accuracy {accuracy:.4f}\n")
                else:
                    events.add_scalar("loss", loss, step)
                    events.flush()
                if stop_event.wait(0.25 if step > 20 else 0):
                    return


def sample_memory(build: Path, directory: Path, seconds: int) -> list[Sample]:
    # Run copies, so that a concurrent build cannot affect the test.
    program = shutil.copy(build / "bench/bench-window", directory)
    library = shutil.copytree(build / "lib/rundiff", directory / "lib")
    env = {"QT_QPA_PLATFORM": "offscreen", "RUNDIFF_LIBRARY": str(library), "XDG_STATE_HOME": str(directory)}
    env = {**os.environ, **env}
    (directory / "train.py").write_text(TRAINING_SCRIPT)
    window = [program, directory / "workspace"]
    subprocess.run([*window, "fill", "1", "1", "100"], env=env, check=True)
    stop_event = threading.Event()
    writer = threading.Thread(target=write_logs, args=(directory / "logs", stop_event))
    writer.start()
    samples = []
    try:
        time.sleep(2)
        command = [*window, "watch", str(seconds), directory / "logs", sys.executable, directory / "train.py"]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            for line in process.stdout or ():
                samples.append(Sample(*map(int, line.split())))
                print(samples[-1], file=sys.stderr, flush=True)
    finally:
        stop_event.set()
        writer.join()
    if process.returncode:
        raise RuntimeError(f"the window exited with {process.returncode}")
    return samples


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=Path("build"))
    parser.add_argument("--minutes", type=float, default=60)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as directory:
        samples = sample_memory(arguments.build, Path(directory), round(60 * arguments.minutes))
    tenth_count = len(samples) // 10
    early_samples, late_samples = samples[tenth_count : 2 * tenth_count], samples[-tenth_count:]

    def measure_growth(field: str) -> float:
        first, last = (
            statistics.median(getattr(sample, field) for sample in interval)
            for interval in (early_samples, late_samples)
        )
        print(f"{field}: {first / 1e6:.1f} MB, then {last / 1e6:.1f} MB")
        return float(last - first)

    expected_growth = COPY_COUNT * measure_growth("point_bytes")
    is_flat = [measure_growth(field) <= expected_growth + tolerance for field, tolerance in TOLERANCE_BYTES.items()]
    is_live = (
        expected_growth > 0
        and all(sample.run_count == SHOWN_RUN_COUNT for sample in late_samples)
        and any(sample.verdict_count > 2 for sample in late_samples)
    )
    verdict_count = sum(sample.verdict_count for sample in samples)
    print(f"{verdict_count:,} verdicts; flat: {all(is_flat)}; live to the end: {is_live}")
    return int(not (all(is_flat) and is_live))


if __name__ == "__main__":
    sys.exit(main())
