"""Hashes the states of the global RNGs without advancing them."""

from __future__ import annotations

import ctypes
import random
import sys
import zlib
from typing import Any

import torch

_MersenneTwisterState = ctypes.c_uint32 * 625


def _hash_generator(generator: Any, initial_hash: int) -> int:
    state = generator.get_state()
    return zlib.crc32((ctypes.c_char * state.numel()).from_address(state.data_ptr()), initial_hash)


def hash_torch_rng_state() -> int:
    state_hash = _hash_generator(torch.default_generator, 0)
    if torch.cuda.is_initialized():
        state_hash = _hash_generator(torch.cuda.default_generators[torch.cuda.current_device()], state_hash)
    return state_hash


class SecondaryRngMonitor:
    """The RNGs of Python and NumPy. They are often unseeded and unused, so each counts only if its state changed."""

    def __init__(self) -> None:
        self._states = 0, 0

    def hash_changed_states(self) -> int:
        """Returns 0 if neither state has changed since the last call."""
        words = random.getstate()[1]
        previous_states, self._states = self._states, (hash((words[0], words[1], words[-1])), _hash_numpy_state())
        changed_states = tuple(
            new_state if old_state and new_state != old_state else 0
            for old_state, new_state in zip(previous_states, self._states)
        )
        return hash(changed_states) & 0x7FFFFFFF if any(changed_states) else 0


def _hash_numpy_state() -> int:
    global_generator = getattr(sys.modules.get("numpy.random.mtrand"), "_rand", None)
    bit_generator: Any = getattr(global_generator, "_bit_generator", None)
    if type(bit_generator).__name__ != "MT19937":
        return 0
    return zlib.crc32(_MersenneTwisterState.from_address(bit_generator.ctypes.state_address))
