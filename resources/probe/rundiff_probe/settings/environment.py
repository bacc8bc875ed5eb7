"""Records the names of the environment variables that the script's own code reads. Loaded before PyTorch."""

from __future__ import annotations

import functools
import os
import sys
from typing import TYPE_CHECKING, Any, Callable, Iterator

if TYPE_CHECKING:
    from ..session import Session

# os.getenv() and the methods of Mapping read on their caller's behalf.
_FORWARDING_MODULES = "os", "collections.abc", "_collections_abc"
_PROBE_DIRECTORY = os.path.dirname(os.path.dirname(__file__))
_LIBRARY_PREFIXES = "<frozen ", os.path.dirname(os.__file__) + os.sep, _PROBE_DIRECTORY + os.sep

_read_names: set[str] = set()
_unreported_names: list[str] = []
# The key objects of the latest iteration, by id. Copying the environment does not count as reading a variable.
_iterated_keys: dict[int, str] = {}
# Replaced by PyTorch's function once that is loaded.
_is_compiling: Callable[[], bool] = bool


def patch_environ() -> None:
    environ_type: Any = type(os.environ)
    get_item, iterate_keys = environ_type.__getitem__, environ_type.__iter__

    @functools.wraps(get_item)
    def get_and_record(self: Any, key: Any) -> Any:
        if not _is_compiling() and type(key) is str and key not in _read_names and id(key) not in _iterated_keys:
            _record_read(key, sys._getframe().f_back)
        return get_item(self, key)

    @functools.wraps(iterate_keys)
    def iterate_and_record(self: Any) -> Iterator[Any]:
        global _iterated_keys
        keys = list(iterate_keys(self))
        if not _is_compiling():
            _iterated_keys = {id(key): key for key in keys}
        yield from keys

    environ_type.__getitem__, environ_type.__iter__ = get_and_record, iterate_and_record


def _record_read(name: str, frame: Any) -> None:
    while frame is not None and frame.f_globals.get("__name__") in _FORWARDING_MODULES:
        frame = frame.f_back
    path = None if frame is None else frame.f_code.co_filename
    if path and not (path.startswith(_LIBRARY_PREFIXES) or "/site-packages/" in path or "/dist-packages/" in path):
        _read_names.add(name)
        _unreported_names.append(name)


def install(session: Session) -> None:
    from ..isolation import is_compiling

    global _is_compiling
    _is_compiling = is_compiling

    def report_reads() -> None:
        while _unreported_names:
            session.write_properties("settings", {f"env_read.{_unreported_names.pop()}": True})

    session.on_update.append(report_reads)
    session.on_exit.append(report_reads)
