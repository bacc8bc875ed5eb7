"""rundiff-record: runs a command with Rundiff's probe on its path. `rundiff import` reads what the probe writes."""

from __future__ import annotations

import argparse
import ctypes
import json
import os
import signal
import sys
from pathlib import Path


def _find_probe_directory() -> Path:
    """The wheel rundiff-probe has the probe inside this package, and the wheel rundiff in the environment's prefix."""
    prefix = Path(__file__).resolve().parent
    if not (prefix / "lib").is_dir():
        from rundiff._program import find_prefix

        prefix = find_prefix()
    return prefix / "lib" / "rundiff" / "probe"


_PROBE_DIRECTORY = _find_probe_directory()


def _parse_setting(assignment: str) -> tuple[str, object]:
    name, separator, text = assignment.partition("=")
    if not separator:
        raise argparse.ArgumentTypeError(f'Expected NAME=VALUE, got "{assignment}".')
    load_exports = ctypes.PyDLL(str(_PROBE_DIRECTORY / "rundiff_probe" / "librundiff_probe.so")).getRundiffExports
    load_exports.restype = ctypes.py_object
    try:
        value = load_exports()["parse_setting"](name, text)
    except RuntimeError as error:
        raise argparse.ArgumentTypeError(str(error)) from None
    if value is None:
        raise argparse.ArgumentTypeError(f"The probe cannot apply {name}. Change the command itself.")
    return name, value


def _create_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="rundiff-record",
        usage="%(prog)s --journal DIR [--set K=V]... -- COMMAND...",
        description="Runs COMMAND and traces it. Then run `rundiff import DIR` on a machine that has Rundiff.",
    )
    parser.add_argument(
        "--journal", metavar="DIR", type=Path, required=True, help="a new directory that all nodes share"
    )
    parser.add_argument(
        "--set",
        metavar="K=V",
        type=_parse_setting,
        action="append",
        default=[],
        help="a setting, such as seed=1 or steps=500",
    )
    parser.add_argument("command", metavar="COMMAND", nargs=argparse.REMAINDER, help="such as: torchrun train.py")
    return parser


def main() -> None:
    parser = _create_parser()
    arguments = parser.parse_args()
    command = arguments.command[1:]
    if arguments.command[:1] != ["--"] or not command:
        parser.error('Missing COMMAND. Pass it after "--".')
    # Other nodes of this run cannot have written a journal yet: journals are opened only after the rendezvous. A job
    # that Slurm has requeued continues its run.
    if any(arguments.journal.glob("rank*.journal")) and os.environ.get("SLURM_RESTART_COUNT", "0") == "0":
        parser.error(f"{arguments.journal} already contains a run. Choose another directory for --journal.")

    os.environ["RUNDIFF_JOURNAL"] = str(arguments.journal.resolve())
    os.environ["RUNDIFF_SET"] = json.dumps(dict(arguments.set))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [str(_PROBE_DIRECTORY), os.environ.get("PYTHONPATH")]))
    # Python ignores these, and the command would inherit that.
    for signal_number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(signal_number, signal.SIG_DFL)
    try:
        arguments.journal.mkdir(parents=True, exist_ok=True)
        # exec, so that the command receives the scheduler's signals and determines the exit status.
        os.execvp(command[0], command)
    except OSError as error:
        print(f"rundiff-record: cannot record {command[0]} into {arguments.journal}: {error}", file=sys.stderr)
        sys.exit(2)
