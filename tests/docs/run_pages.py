"""Runs the `console` blocks of pages, and fails if a command fails or does not print what its page shows.

A page's commands share one shell, directory and workspace. The lines that it shows have to come in that order, with any
others between them. `…` stands for any text, and a number with three or more decimals may be 5% off, as on another
processor.
"""

from __future__ import annotations

import argparse
import math
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from pages import ROOT, find_code_blocks, list_pages

MEASURED_NUMBER = re.compile(r"(?<![\w.])(\d+\.\d{3,})(?!\.?\d)")
VERDICT_COMMAND = re.compile(r"rundiff (compare|bisect|check) ")


@dataclass
class Command:
    line: str
    expected_lines: list[str] = field(default_factory=list)


def parse_commands(page: Path) -> list[Command]:
    commands: list[Command] = []
    for line in "".join(find_code_blocks(page, "console")).splitlines():
        if line.startswith("$ "):
            commands.append(Command(line[2:]))
        elif line.strip():
            commands[-1].expected_lines.append(line)
    return commands


def matches_line(expected_line: str, printed: str) -> bool:
    pieces = MEASURED_NUMBER.split(" ".join(expected_line.split()))
    pattern = r"(\d+\.?\d*)".join(".*".join(map(re.escape, re.split(" ?… ?", text))) for text in pieces[::2])
    match = re.fullmatch(pattern, " ".join(printed.split()))
    return match is not None and all(
        math.isclose(float(expected), float(actual), rel_tol=0.05)
        for expected, actual in zip(pieces[1::2], match.groups(), strict=True)
    )


def check_command(command: Command, status: int, output: str) -> str | None:
    if status not in ((0, 1, 3) if VERDICT_COMMAND.match(command.line) else (0,)):
        return f"exits with {status}"
    printed = iter(output.splitlines())
    for expected_line in command.expected_lines:
        if not any(matches_line(expected_line, line) for line in printed):
            return f"does not print, in this order:\n{expected_line}"
    return None


def run_page(page: Path, directory: Path, programs: Path) -> list[str]:
    for name in "examples", ".envs":
        (directory / name).symlink_to(ROOT / name)
    environment = os.environ | {
        "PATH": os.pathsep.join([str(programs), str(Path(sys.executable).parent), os.environ["PATH"]]),
        "RUNDIFF_WORKSPACE": str(directory / "workspace"),
        "TMPDIR": str(directory),
        "LC_ALL": "C.UTF-8",
        "RUNDIFF_LANGUAGE": "en",
        "CUDA_VISIBLE_DEVICES": "",
        "GLOO_SOCKET_IFNAME": "lo",
        "OMP_NUM_THREADS": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    commands = parse_commands(page)
    # A zero byte ends each output and each status. The subshell keeps the status for a page's `echo $?`.
    script = "".join(f"{command.line}\nended=$?; printf '\\0%d\\0' $ended; (exit $ended)\n" for command in commands)
    shell = subprocess.run(
        ["bash", "-o", "pipefail", "-c", script],
        cwd=directory,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
    parts = shell.stdout.split("\0")
    return [
        f"{page}: $ {command.line}\n{error}\nIt printed:\n{output}"
        for command, output, status in zip(commands, parts[:-1:2], parts[1::2], strict=True)
        if (error := check_command(command, int(status), output))
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="default: all but the worked cases, which have a suite")
    parser.add_argument("--programs", type=Path, default=ROOT / "build/bin")
    parser.add_argument("--directory", type=Path, help="an empty directory in which to leave one page's workspace")
    args = parser.parse_args()
    errors: list[str] = []
    for page in args.pages or [path for path in list_pages() if path.parent.name != "cases"]:
        with tempfile.TemporaryDirectory() as scratch:
            errors += run_page(page, args.directory or Path(scratch), args.programs.resolve())
    print(*errors, sep="\n", end="")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
