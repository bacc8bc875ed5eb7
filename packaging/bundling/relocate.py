"""relocate.py PREFIX FILE...: replaces a conda environment's path in its binaries with the system's directories.

The libraries then read /etc/fonts and /usr/share/X11, and nothing from the path of the machine that built the wheel.
"""

from __future__ import annotations

import os
import re
import sys
from pathlib import Path


def relocate_binary(content: bytes, prefix: bytes) -> bytes:
    """Pads each C string with null bytes to its previous size, as conda does when it installs a package."""

    def relocate_string(match: re.Match[bytes]) -> bytes:
        text = re.sub(re.escape(prefix) + rb"(?=/(etc|var)\b)", b"", match[0]).replace(prefix, b"/usr")
        return text.ljust(len(match[0]), b"\0")

    return re.sub(re.escape(prefix) + rb"[^\0]*", relocate_string, content)


if __name__ == "__main__":
    for file in map(Path, sys.argv[2:]):
        file.write_bytes(relocate_binary(file.read_bytes(), os.fsencode(sys.argv[1])))
