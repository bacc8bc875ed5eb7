"""Reads source text, and stores it next to the journals under its digest."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import inspect
import linecache
import os
import re
import sys
import sysconfig
import tokenize
from types import CodeType, ModuleType
from typing import NamedTuple

import torch

from ..inspection import get_namespace

_DIGEST_LENGTH = 16
_MAX_FILE_SIZE = 1 << 20
_PACKAGE_DIRECTORY = re.compile(r".*/(site|dist)-packages/")
_STANDARD_LIBRARY = sysconfig.get_path("stdlib") + "/", os.path.dirname(os.__file__) + "/", "<frozen "
_TORCH_AND_PROBE = os.path.dirname(torch.__file__) + "/", os.path.dirname(os.path.dirname(__file__)) + "/"


class Source(NamedTuple):
    # "PATH:LINE DIGEST", as a Code record holds it.
    label: str
    digest: str
    text: str


def is_runtime_file(path: str) -> bool:
    """Whether `path` belongs to PyTorch, the standard library or the probe."""
    return path.startswith(_TORCH_AND_PROBE) or (
        path.startswith(_STANDARD_LIBRARY) and not _PACKAGE_DIRECTORY.match(path)
    )


def read_function_source(code: CodeType) -> Source | None:
    """Includes the decorators. None for code without a source file, as from `python -c`."""
    return _read_block(code.co_filename, code.co_firstlineno)


def list_script_sources(includes_main: bool = True) -> dict[str, Source]:
    """The main script and the imported modules that are not installed, by their path from the script's directory."""
    main_path = _get_module_path(sys.modules.get("__main__"))
    paths = {
        path
        for name, module in list(sys.modules.items())
        for path in [_get_module_path(module)]
        if path and name not in ("sitecustomize", "usercustomize") and _is_local_file(path)
    }
    paths = paths | {main_path} if includes_main else paths - {main_path}
    directory = os.path.dirname(main_path) + "/"
    sources = {}
    for path in sorted(paths):
        source = _read_file(path) if path else None
        if source is not None:
            sources[path[len(directory) :] if main_path and path.startswith(directory) else shorten_path(path)] = source
    return sources


def compute_digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGEST_LENGTH]


def write_source(journal_directory: str, source: Source) -> None:
    """A failure only leaves the run without a source diff."""
    path = f"{journal_directory}/sources/{source.digest}"
    if os.path.exists(path):
        return
    # Several ranks write the same file.
    temporary_path = f"{path}.{os.getpid()}.tmp"
    with contextlib.suppress(OSError):
        with contextlib.suppress(FileExistsError):
            os.mkdir(os.path.dirname(path), 0o700)
        with open(os.open(temporary_path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(source.text.encode(errors="replace"))
        os.replace(temporary_path, path)


def _get_module_path(module: object) -> str:
    path = get_namespace(module).get("__file__") if issubclass(type(module), ModuleType) else None
    return _make_absolute(path) if type(path) is str and path.endswith(".py") else ""


@functools.lru_cache(None)
def _make_absolute(path: str) -> str:
    # The working directory may have been deleted.
    with contextlib.suppress(OSError):
        return os.path.abspath(path)
    return path


@functools.lru_cache(None)
def _is_local_file(path: str) -> bool:
    # torch.distributed.nn, Inductor and Triton import modules that they generate.
    is_generated = "_remote_module_" in path or "/torchinductor_" in path or "/.triton/" in path
    return not (_PACKAGE_DIRECTORY.match(path) or is_runtime_file(path) or is_generated)


def shorten_path(path: str) -> str:
    """Relative to site-packages, the working directory or the import path, so that it names no user's directory."""
    path = _make_absolute(path)
    package_match = _PACKAGE_DIRECTORY.match(path)
    if package_match:
        return path[package_match.end() :]
    import_directories = [_make_absolute(entry) for entry in sys.path if type(entry) is str]
    for directory in (_make_absolute("."), *sorted(import_directories, key=len, reverse=True)):
        if path.startswith(directory + "/"):
            return path[len(directory) + 1 :]
    return os.path.basename(path)


def _make_source(path: str, line_number: int, text: str) -> Source:
    digest = compute_digest(text)
    return Source(f"{shorten_path(path)}:{line_number} {digest}", digest, text)


@functools.lru_cache(None)
def _read_file(path: str) -> Source | None:
    try:
        if os.path.getsize(path) > _MAX_FILE_SIZE:
            return None
        with tokenize.open(path) as file:
            return _make_source(path, 1, file.read())
    except (OSError, SyntaxError, UnicodeError):
        return None


@functools.lru_cache(None)
def _read_block(path: str, line_number: int) -> Source | None:
    # inspect.getsource() would read an attribute of every imported module, which loads lazy ones.
    lines = linecache.getlines(path)[line_number - 1 :]
    if not lines:
        return None
    try:
        lines = list(inspect.getblock(lines))
    except (tokenize.TokenError, SyntaxError):
        # A lambda in the middle of an expression.
        lines = lines[:1]
    return _make_source(path, line_number, "".join(lines))
