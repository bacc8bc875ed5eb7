"""Reports the seed that a script trains with, and replaces it with the setting seed."""

from __future__ import annotations

import functools
import multiprocessing
import operator
import os
import random
import sys
from types import FrameType
from typing import Any, Callable

import torch

from ..isolation import is_compiling
from ..session import Session, is_loader_worker
from .rank_seeds import RankSeeds, exit_with_seed_error
from .report import export_to_children, import_from_parent, report_metadata

# Lightning seeds its DistributedSampler from it, and reseeds each rank from it before it trains.
_LIGHTNING_SEED = "PL_GLOBAL_SEED"


class _SeedOverride:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._requested_seed: int | None = session.settings.get("seed")
        # The seed that the script trained with in the baseline run, since it may set several.
        self._script_seed: int | None = session.settings.get("script_seed")
        # The rank that was added to the seed, if it was only guessed.
        self._guessed_rank: int | None = None
        self._has_started = False
        self._replacements: dict[int, int] = {}
        # The original seed functions of Python and NumPy, each with its last argument.
        self._last_seed_by_function: dict[Callable[..., Any], Any] = {}
        self.properties = {"seed": self._requested_seed, **import_from_parent("SEED")}

    def install(self) -> None:
        original = torch.manual_seed

        @functools.wraps(original)
        def manual_seed(seed: Any) -> Any:
            if not is_compiling():
                effective_seed = self._session.guard(self._intercept_seed, int(seed), sys._getframe(1))
                seed = seed if effective_seed is None else effective_seed
            return original(seed)

        torch.manual_seed = torch.random.manual_seed = manual_seed
        self._session.on_start.append(self._start_training)
        self._session.on_reset.append(lambda: setattr(self, "_has_started", False))
        if self._requested_seed is not None:
            self._rank_seeds = RankSeeds(self._session, self._find_rank)
            # The ranks of an unseeded script have different RNG states; preserve that.
            initial_seed = self._requested_seed + self._get_rank()
            original(initial_seed)
            for owner in (random, sys.modules.get("numpy") and __import__("numpy.random").random):
                if owner:
                    owner.seed(initial_seed)
                    self._patch_generator(owner)
            for name in "manual_seed", "manual_seed_all":
                self._patch_gpu_seeding(name, initial_seed)

    def _patch_gpu_seeding(self, name: str, initial_seed: int) -> None:
        original = getattr(torch.cuda, name)

        @functools.wraps(original)
        def seed_gpus(seed: Any) -> Any:
            if not is_compiling() and _find_script_caller(sys._getframe(1)):
                seed = self._replacements.get(int(seed), seed if self._has_started else initial_seed)
            return original(seed)

        setattr(torch.cuda, name, seed_gpus)

    def _patch_generator(self, owner: Any) -> None:
        original = owner.seed

        @functools.wraps(original)
        def seed(*args: Any, **kwargs: Any) -> Any:
            if "seed" in kwargs:
                args = (kwargs.pop("seed"),)
            original_seed = self._last_seed_by_function[original] = (
                args[0] if args and hasattr(args[0], "__index__") else None
            )
            if isinstance(original_seed, int) and not is_loader_worker():
                args = (self._replacements.get(operator.index(original_seed), original_seed), *args[1:])
            return original(*args, **kwargs)

        owner.seed = seed

    def _start_training(self) -> None:
        self._has_started = True
        if self._session.world_size > 1 and self._guessed_rank not in (None, self._session.rank):
            exit_with_seed_error(f"rank {self._session.rank} seeded before its rank was known.")

    def _intercept_seed(self, original_seed: int, frame: FrameType) -> int:
        caller = _find_script_caller(frame)
        # A loader seeds its workers from the script's generator.
        if caller is None or is_loader_worker():
            return original_seed
        if caller.f_code.co_name != "seed_everything" or os.environ.get(_LIGHTNING_SEED) != str(original_seed):
            return self._choose_seed(original_seed)
        is_reseeding = "env_seed" in caller.f_locals or (caller.f_back or caller).f_code.co_name == "reset_seed"
        if is_reseeding and import_from_parent("LIGHTNING").get("seed") == original_seed:
            return original_seed
        effective_seed = self._choose_seed(original_seed)
        if self._requested_seed is not None:
            os.environ[_LIGHTNING_SEED] = str(effective_seed)
            export_to_children("LIGHTNING", {"seed": effective_seed})
        return effective_seed

    def _choose_seed(self, original_seed: int) -> int:
        effective_seed = (
            original_seed
            if self._requested_seed is None
            else self._compute_replacement(original_seed, self._requested_seed)
        )
        if effective_seed != original_seed:
            self._replacements[original_seed] = effective_seed
            for set_seed, last_seed in self._last_seed_by_function.items():
                if isinstance(last_seed, int) and last_seed == original_seed:
                    set_seed(effective_seed)
        if not self._has_started:
            self.properties = {
                "seed": effective_seed,
                "script_seed": original_seed if self._requested_seed is None else self._script_seed,
            }
            export_to_children("SEED", self.properties)
        return effective_seed

    def _compute_replacement(self, original_seed: int, requested_seed: int) -> int:
        """Preserves a per-rank offset that the script adds to its seed."""
        rank, is_certain = self._find_rank()
        if rank == 0 and not self._has_started:
            self._rank_seeds.publish_seed(original_seed)
        if self._script_seed is not None and original_seed - self._script_seed in (0, rank):
            return requested_seed + original_seed - self._script_seed
        if self._has_started or original_seed in self._replacements:
            return self._replacements.get(original_seed, original_seed)
        if self._script_seed is not None:
            offset = original_seed - self._script_seed
            is_multiple = rank > 0 and offset > 0 and offset % rank == 0
            return (
                requested_seed + offset
                if is_multiple and self._rank_seeds.find_offset(original_seed) is None
                else original_seed
            )
        if rank == 0 or self._rank_seeds.find_offset(original_seed) == 0:
            return requested_seed
        self._guessed_rank = None if is_certain else rank
        return requested_seed + rank

    def _get_rank(self) -> int:
        return self._find_rank()[0]

    def _find_rank(self) -> tuple[int, bool]:
        """Returns the rank, even before init_process_group(), and whether a launcher has assigned it."""
        if self._session.world_size > 1:
            return self._session.rank, True
        child: Any = multiprocessing.current_process()
        if getattr(getattr(child, "_target", None), "__module__", None) == "torch.multiprocessing.spawn":
            return int(child._args[1]), True
        if os.environ.get("LOCAL_RANK"):
            return int(os.environ["LOCAL_RANK"]), True
        if os.environ.get("SLURM_PROCID") and os.environ.get("SLURM_STEP_NUM_TASKS", "1") != "1":
            return int(os.environ["SLURM_PROCID"]), True
        return int(os.environ.get("SLURM_PROCID") or (child._identity[0] - 1 if child._identity else 0)), False


def _find_script_caller(frame: FrameType) -> FrameType | None:
    """Returns None if the caller is PyTorch. Skips the wrappers that torch._dynamo adds to manual_seed."""
    module: str = frame.f_globals.get("__name__", "")
    if module in ("torch._compile", "torch._dynamo.eval_frame") and frame.f_back:
        return _find_script_caller(frame.f_back)
    return None if module.startswith("torch.") else frame


def install(session: Session) -> None:
    seed_override = _SeedOverride(session)
    seed_override.install()
    report_metadata(session, "settings", lambda: seed_override.properties)
