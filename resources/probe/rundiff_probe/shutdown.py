"""Waits for a process group's threads to become idle before Python exits.

A thread that frees tensors during interpreter shutdown cannot acquire the GIL, and hangs or aborts the process. The
race is in PyTorch, but an unattended rerun that hangs would block the job queue.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import time
from pathlib import Path

from .session import Session, has_process_group

# The script may have a thread that is never idle.
_TIMEOUT_SECONDS = 2.0


def install(session: Session) -> None:
    had_process_group = False

    def check_process_group() -> None:
        nonlocal had_process_group
        had_process_group = had_process_group or has_process_group()

    def wait_for_threads() -> None:
        check_process_group()
        deadline, idle_poll_count = time.monotonic() + _TIMEOUT_SECONDS, 0
        # Two consecutive polls, since a thread that waits for the GIL appears to sleep.
        while had_process_group and idle_poll_count < 2 and time.monotonic() < deadline:
            time.sleep(0.001)
            idle_poll_count = 0 if _count_running_threads() > 1 else idle_poll_count + 1

    session.on_start.append(check_process_group)
    # Registered before the script's exit handlers, so that it runs after them.
    atexit.register(session.guard, wait_for_threads)


def _count_running_threads() -> int:
    """Includes the calling thread."""
    states = []
    for thread in os.listdir("/proc/self/task"):
        with contextlib.suppress(OSError):
            states.append(Path("/proc/self/task", thread, "stat").read_bytes().rpartition(b")")[2].split()[0])
    return states.count(b"R")
