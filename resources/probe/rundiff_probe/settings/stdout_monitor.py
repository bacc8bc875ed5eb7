"""Detects that a rank other than 0 prints numbers: the ranks' output then interleaves and is not a usable log."""

from __future__ import annotations

import os
import re
import sys
from typing import Any

from ..session import Session

# Excludes versions and paths, which are common in warnings.
_DECIMAL_NUMBER = re.compile(r"(?<![\w.])\d+\.\d+(?![\d/]|\.\d)|\de-\d")


def install(session: Session) -> None:
    def patch_stream(stream: Any) -> None:
        original = stream.write

        def write(text: Any) -> Any:
            if stream.write is write and isinstance(text, str) and _DECIMAL_NUMBER.search(text):
                stream.write = original
                session.guard(session.write_properties, "settings", {"ranks_print": True})
            return original(text)

        stream.write = write

    def patch_streams() -> None:
        if session.rank > 0:
            for stream in (sys.stdout, sys.stderr):
                if hasattr(stream, "__dict__"):
                    patch_stream(stream)

    # Only `rundiff record` captures the output.
    if "RUNDIFF_WRITES" in os.environ:
        session.on_start.append(patch_streams)
