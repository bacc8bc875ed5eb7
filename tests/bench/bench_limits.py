"""How long `rundiff import` takes to reject input that exceeds each limit, with 1 GB of address space."""

import gzip
import subprocess
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from measure import Row

MEGABYTE = 1 << 20


def write_sparse_file(file: Path, head: bytes, megabytes: int) -> Path:
    with file.open("wb") as output:
        output.write(head)
        output.truncate(megabytes * MEGABYTE)
    return file


def write_text_file(file: Path, content: str) -> Path:
    file.write_text(content)
    return file


def write_oversized_inputs(directory: Path) -> Iterator[tuple[str, Path, str]]:
    """Yields the case, the file, and a substring of the expected error message."""
    yield "a table of 50 GB", write_sparse_file(directory / "metrics.csv", b"step,loss\n", 50_000), "limit of 2048 MB"
    yield (
        "a trainer_state.json of 2 GB",
        write_sparse_file(directory / "trainer_state.json", b"{", 2000),
        "limit of 256 MB",
    )
    for name in ("line.csv", "line.jsonl", "line.log"):
        head = b"step=0 loss=1\n" * 10_000 if name == "line.log" else b"step,loss\n"
        yield (
            f"a line of 2 GB in a {Path(name).suffix}",
            write_sparse_file(directory / name, head, 2000),
            "limit of 16 MB",
        )
    yield (
        "JSON nested 10 million deep",
        write_text_file(directory / "deep.json", '{"a":' * 10**7 + "1" + "}" * 10**7),
        "nesting limit",
    )
    yield (
        "a million columns",
        write_text_file(directory / "wide.csv", "step" + "".join(f",m{n}" for n in range(10**6)) + "\n"),
        "columns",
    )
    yield (
        "a million keys",
        write_text_file(directory / "keys.jsonl", "".join(f'{{"m{n}":1}}\n' for n in range(10**6))),
        "columns",
    )
    yield (
        "a million runs",
        write_text_file(directory / "runs.csv", "run,step,loss\n" + "".join(f"{n},0,1\n" for n in range(10**6))),
        "runs",
    )
    block = b"0,1\n" * (16 * MEGABYTE)
    (directory / "bomb.csv.gz").write_bytes(gzip.compress(b"step,loss\n") + gzip.compress(block) * 160)
    yield "10 GB in a gzip file of 10 MB", directory / "bomb.csv.gz", "decompresses to more than"
    with (
        zipfile.ZipFile(directory / "bomb.zip", "w", zipfile.ZIP_DEFLATED) as archive,
        archive.open("metrics.csv", "w") as output,
    ):
        output.writelines([block] * 16)
    yield "1 GB in a zip file of 1 MB", directory / "bomb.zip", "decompresses to more than"


def run_benchmark(bin_directory: Path, directory: Path) -> Iterator[Row]:
    for case, file, expected_error in write_oversized_inputs(directory):
        command = [
            "prlimit",
            f"--as={1024 * MEGABYTE}",
            str(bin_directory / "rundiff"),
            "--workspace",
            str(directory / "workspace"),
        ]
        start = time.perf_counter()
        result = subprocess.run([*command, "import", str(file)], capture_output=True, text=True, check=False)
        seconds = time.perf_counter() - start
        if result.returncode != 2 or expected_error not in result.stderr:
            raise RuntimeError(f"{case} ended with {result.returncode}:\n{result.stderr}")
        file.unlink()
        yield Row(f"refuse {case}", "limit", "s", seconds, 2, 1)
