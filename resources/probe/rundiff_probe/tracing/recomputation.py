"""Tells activation checkpointing from other module calls in a backward pass, as in a reversible network."""

from __future__ import annotations

import sys
from types import FrameType

_CHECKPOINT_MODULES = "torch.utils.checkpoint", "torch.distributed._composable.checkpoint_activation"


def is_recomputing_checkpoint() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        code, module_name = frame.f_code, frame.f_globals.get("__name__")
        if module_name in _CHECKPOINT_MODULES:
            return True
        if module_name == "torch.autograd.function" and code.co_name == "apply":
            # The node of an autograd function, such as DeepSpeed's or Megatron's CheckpointFunction.
            return "checkpoint" in type(frame.f_locals.get("self")).__name__.lower()
        frame = frame.f_back
    return False
