"""Locates and runs the `rundiff` program."""

from __future__ import annotations

import io
import os
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Union

PathOrName = Union[str, "os.PathLike[str]"]

_ERROR_LINE_COUNT = 20


class RundiffError(RuntimeError):
    """The program failed. The message ends with its standard error."""


def find_prefix() -> Path:
    """The directory with bin/rundiff and lib/rundiff. PATH is not searched, since it may have another release."""
    # The package is PREFIX/lib/rundiff/python/rundiff, or PREFIX/lib/pythonX.Y/site-packages/rundiff from the wheel.
    package_directory = os.path.dirname(os.path.realpath(__file__))
    prefix = Path(os.path.normpath(os.path.join(package_directory, *[os.pardir] * 4)))
    if not (prefix / "bin" / "rundiff").is_file():
        raise RundiffError(
            f"The package {package_directory} requires {prefix}/bin/rundiff, which does not exist. Add the directory "
            "lib/rundiff/python of an installation to PYTHONPATH, or install the wheel without --target."
        )
    return prefix


def run_program(
    command: str, arguments: Sequence[str], workspace: PathOrName | None, result_statuses: Collection[int] = (0,)
) -> tuple[int, bytes]:
    """Returns the exit status and stdout. Raises RundiffError if the status is not in `result_statuses`."""
    argv = [str(find_prefix() / "bin" / "rundiff"), command]
    if workspace is not None:
        argv += ["--workspace", os.fspath(workspace)]
    error_lines: deque[str] = deque(maxlen=_ERROR_LINE_COUNT)
    with tempfile.TemporaryFile() as output:
        with subprocess.Popen(
            [*argv, *arguments], stdin=subprocess.DEVNULL, stdout=output, stderr=subprocess.PIPE
        ) as process:
            assert process.stderr is not None
            # A notebook shows sys.stderr, and not the kernel's file descriptor 2.
            lines = io.TextIOWrapper(process.stderr, encoding="utf-8", errors="replace", newline="")
            try:
                for line in lines:
                    sys.stderr.write(line)
                    error_lines.append(line)
            except BaseException:
                # After KeyboardInterrupt, no training may continue in the background.
                process.terminate()
                process.communicate()
                raise
        if process.returncode not in result_statuses:
            message = f"rundiff {command} exited with status {process.returncode}:\n{''.join(error_lines)}"
            raise RundiffError(message.rstrip())
        output.seek(0)
        return process.returncode, output.read()
