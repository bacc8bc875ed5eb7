"""Gives each test its own workspace and working directory."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def isolate_directories(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setenv("RUNDIFF_WORKSPACE", str(tmp_path / "workspace"))
    monkeypatch.chdir(tmp_path)
