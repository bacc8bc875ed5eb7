"""The manual's pages, and their code blocks."""

from __future__ import annotations

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCED_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def list_pages() -> list[Path]:
    return [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def find_code_blocks(page: Path, *languages: str) -> list[str]:
    return [body for language, body in FENCED_BLOCK.findall(page.read_text()) if language in languages]


def get_prose(page: Path) -> str:
    return FENCED_BLOCK.sub("", page.read_text())
