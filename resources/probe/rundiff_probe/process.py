"""Identifies a training process among those of one command, and detects its exit."""

from __future__ import annotations

import atexit
import contextlib
import os
import socket
import sys
import time
from typing import Any, Callable, NamedTuple

import torch

from . import native
from .isolation import patch_attribute

# Index among the fields of /proc/PID/stat that follow the program name.
_START_TIME_INDEX = 19
_TICKS_PER_SECOND = os.sysconf("SC_CLK_TCK")
# Linux's clock id, which some Python builds do not define.
_CLOCK_BOOTTIME = 7


class ProcessIdentity(NamedTuple):
    """Mirrors journal::ProcessIdentity of core/journal/format.h."""

    rendezvous: str
    sort_key: list[int]
    start_time: float
    process_id: int
    parent_id: int
    restart_count: int


class PoolTask(NamedTuple):
    # Ascending in the order of submission.
    sequence_numbers: list[int]
    result_connection: Any


def find_pool_task() -> PoolTask | None:
    """The task that this thread runs as a worker of multiprocessing, concurrent.futures or joblib, if any."""
    frame: Any = sys._getframe()
    while frame is not None:
        name, module = frame.f_code.co_name, frame.f_globals.get("__name__", "")
        if name == "worker" and module in ("multiprocessing.pool", "multiprocess.pool") and "job" in frame.f_locals:
            sequence_numbers, queue = [frame.f_locals["job"], frame.f_locals["i"]], frame.f_locals["outqueue"]
            break
        if name == "_process_worker" and "call_item" in frame.f_locals:
            sequence_numbers, queue = [frame.f_locals["call_item"].work_id], frame.f_locals["result_queue"]
            break
        frame = frame.f_back
    # A pool of threads has no connection.
    return PoolTask(sequence_numbers, queue._writer) if frame is not None and hasattr(queue, "_writer") else None


def call_after_task(task: PoolTask, callback: Callable[[], None]) -> None:
    """Calls `callback` before the task's result is sent, after which the pool may terminate the worker."""

    def send_result(*args: Any, **kwargs: Any) -> Any:
        del task.result_connection.send_bytes
        callback()
        return task.result_connection.send_bytes(*args, **kwargs)

    task.result_connection.send_bytes = send_result


def _read_start_ticks(process_id: int | str) -> tuple[int, int]:
    """Returns, in clock ticks, the boot time (Unix time, whole seconds) and the process's start time since boot."""
    try:
        with open("/proc/stat", "rb") as system, open(f"/proc/{process_id}/stat", "rb") as process:
            boot_seconds = int(system.read().partition(b"\nbtime ")[2].split()[0])
            return boot_seconds * _TICKS_PER_SECOND, int(process.read().rpartition(b")")[2].split()[_START_TIME_INDEX])
    except OSError:
        # Processes are then ordered by id.
        return 0, 0


def identify_process(world_size: int, task: PoolTask | None) -> ProcessIdentity:
    boot_ticks, start_ticks = _read_start_ticks("self")
    sort_key = [boot_ticks + start_ticks, os.getpid()]
    if task is not None:
        # Which worker gets a task depends on timing.
        sort_key = [sum(_read_start_ticks(os.getppid())), os.getppid(), *task.sequence_numbers, *sort_key]
    restart_counts = (os.environ.get(name, "") for name in ("TORCHELASTIC_RESTART_COUNT", "SLURM_RESTART_COUNT"))
    return ProcessIdentity(
        rendezvous=f"{world_size}:{os.environ.get('MASTER_PORT', '') if world_size > 1 else ''}",
        sort_key=sort_key,
        start_time=time.time() - time.clock_gettime(_CLOCK_BOOTTIME) + start_ticks / _TICKS_PER_SECOND,
        process_id=os.getpid(),
        parent_id=os.getppid(),
        restart_count=sum(int(count) for count in restart_counts if count.isdecimal()),
    )


def call_at_exit(callback: Callable[[int, str], None]) -> None:
    """Calls callback(status, failure_reason) at exit, possibly more than once. `status` is a native.RunStatus."""

    def report_exit() -> None:
        # An interactive interpreter continues after an exception.
        error = None if hasattr(sys, "ps1") else getattr(sys, "last_value", None)
        if error is None:
            callback(native.RunStatus.FINISHED, "")
        elif isinstance(error, KeyboardInterrupt):
            callback(native.RunStatus.CANCELLED, "")
        else:
            callback(native.RunStatus.FAILED, type(error).__name__)

    def report_and_exit(original: Callable[..., Any], status: int) -> Any:
        # Finishing a trace waits for the GPU, and a script may call os._exit() because that hangs.
        if not torch.cuda.is_initialized():
            callback(*((native.RunStatus.FAILED, f"os._exit({status})") if status else (native.RunStatus.FINISHED, "")))
        return original(status)

    atexit.register(report_exit)
    patch_attribute(os, "_exit", report_and_exit)
    if "multiprocessing.util" in sys.modules:
        # Processes forked by multiprocessing exit without running atexit handlers.
        sys.modules["multiprocessing.util"].Finalize(None, report_exit, exitpriority=0)


def report_journal_failure(journal_directory: str, error: Exception) -> None:
    """Reports `error` on stderr, and to `rundiff record` through the socket of its JobJournals."""
    with contextlib.suppress(OSError, ValueError):
        print(f"rundiff: process {os.getpid()} is not traced any further. {error}", file=sys.stderr)
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as connection:
        connection.setblocking(False)
        connection.sendto(b"", os.fsencode(f"\0rundiff/{os.path.basename(journal_directory)}"))
