"""Relates a rank's seeds to those of rank 0, through marker files in the journal directory.

A script usually seeds before it has a process group, and an additional collective would change its training.
"""

from __future__ import annotations

import contextlib
import os
import sys
import time
from typing import Any, Callable

import torch

from ..isolation import patch_attribute
from ..session import Session, has_process_group

_POLL_SECONDS = 0.01
_NOTICE_SECONDS = 20
# The default timeout of init_process_group().
_TIMEOUT_SECONDS = 30 * 60
_COLLECTIVES = "init_process_group", "barrier", "broadcast", "broadcast_object_list", "all_reduce"


def exit_with_seed_error(reason: str) -> None:
    raise SystemExit(f"rundiff: the setting seed cannot be applied: {reason} Set the script's own seed option.")


class RankSeeds:
    def __init__(self, session: Session, find_rank: Callable[[], tuple[int, bool]]) -> None:
        """`find_rank` returns this process's rank, and whether a launcher has assigned it."""
        self._session = session
        self._find_rank = find_rank
        self._collective_count = 0
        self._is_training = False
        # Seeds for which rank 0 had no counterpart when this rank had to decide.
        self._unmatched_seeds: list[int] = []
        for name in _COLLECTIVES if torch.distributed.is_available() else ():
            patch_attribute(torch.distributed, name, self._call_collective)
        patch_attribute(torch.nn.parallel.DistributedDataParallel, "__init__", self._call_collective)
        session.on_start.append(self._publish_start)
        session.on_first_updates.append(self._verify_unmatched_seeds)

    def publish_seed(self, seed: int) -> None:
        """On rank 0."""
        self._create_file(f"seed{seed}")

    def find_offset(self, seed: int) -> int | None:
        """0 if rank 0 uses `seed` too, the rank if the script has added that to one of rank 0's, and otherwise None."""
        rank, is_rank_certain = self._find_rank()
        start_time, has_notified = time.monotonic(), False
        while True:
            # Read first: rank 0 has published its seeds by the time that it blocks or trains.
            is_final = self._has_file(f"seed-blocked{self._collective_count + 1}") or self._has_file("seed-training")
            for offset in 0, rank:
                if self._has_file(f"seed{seed - offset}"):
                    return offset
            elapsed_seconds = time.monotonic() - start_time
            if is_final or (elapsed_seconds > _NOTICE_SECONDS and not is_rank_certain):
                self._unmatched_seeds.append(seed)
                return None
            if elapsed_seconds > _TIMEOUT_SECONDS or not self._create_file(f"seed-rank{rank}"):
                exit_with_seed_error(f"rank {rank} cannot read rank 0's seed from {self._session.journal_directory}.")
            if elapsed_seconds > _NOTICE_SECONDS and not has_notified:
                has_notified = True
                print(f"rundiff: rank {rank} is waiting for rank 0 to set its seed.", file=sys.stderr)
            time.sleep(_POLL_SECONDS)

    def _call_collective(self, original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        """While rank 0 blocks in a collective, a rank that has yet to enter it must not wait for rank 0."""
        self._collective_count += 1
        name = f"seed-blocked{self._collective_count}"
        is_published = not self._is_training and self._find_rank()[0] == 0 and self._create_file(name)
        try:
            return original(*args, **kwargs)
        finally:
            if is_published:
                self._remove_file(name)

    def _publish_start(self) -> None:
        self._is_training = True
        # Excludes a parent process that runs a forward pass before it spawns the ranks.
        if self._find_rank() == (0, True):
            self._create_file("seed-training")
            if has_process_group():
                # The ranks of a later training have to wait again.
                self._session.on_exit.append(lambda: self._remove_file("seed-training"))

    def _verify_unmatched_seeds(self) -> None:
        for seed in self._unmatched_seeds:
            if self._session.world_size > 1 and self._has_file(f"seed{seed}"):
                exit_with_seed_error(f"rank {self._session.rank} set seed {seed} before rank 0 did.")

    def _has_file(self, name: str) -> bool:
        return os.path.exists(os.path.join(self._session.journal_directory, name))

    def _create_file(self, name: str) -> bool:
        try:
            os.makedirs(self._session.journal_directory, exist_ok=True)
            open(os.path.join(self._session.journal_directory, name), "w").close()
        except OSError:
            return False
        return True

    def _remove_file(self, name: str) -> None:
        with contextlib.suppress(OSError):
            os.remove(os.path.join(self._session.journal_directory, name))
