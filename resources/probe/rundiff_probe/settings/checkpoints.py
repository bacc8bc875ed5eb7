"""Reports the checkpoint that a script loads before it trains."""

from __future__ import annotations

import hashlib
import os
from typing import Any, Callable

import torch

from ..isolation import is_compiling, patch_attribute
from ..session import Session
from .report import export_to_children, import_from_parent, report_metadata

_SAMPLE_COUNT, _SAMPLE_BYTES = 16, 1 << 18


def install(session: Session) -> None:
    properties = import_from_parent("CHECKPOINT")
    # Datasets are loaded with torch.load too, so a file counts only once load_state_dict() follows.
    latest_source: Any = None

    def record_checkpoint(source: Any) -> None:
        path = source if isinstance(source, (str, os.PathLike)) else getattr(source, "name", None)
        if session.step < 0 and isinstance(path, (str, os.PathLike)) and os.path.isfile(path):
            properties.update({"checkpoint": os.path.abspath(path), "checkpoint.digest": _compute_digest(path)})
            export_to_children("CHECKPOINT", properties)

    def load_file(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        nonlocal latest_source
        result = original(*args, **kwargs)
        source = args[0] if args else kwargs.get("f")
        if isinstance(result, torch.nn.Module):
            session.guard(record_checkpoint, source)
        elif isinstance(result, dict):
            latest_source = getattr(source, "name", None) if hasattr(source, "read") else source
        return result

    def load_state_dict(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        nonlocal latest_source
        source, latest_source = latest_source, None
        session.guard(record_checkpoint, source)
        return original(*args, **kwargs)

    def map_file(*args: Any, **kwargs: Any) -> Any:
        path = args[0] if args else kwargs.get("filename")
        if not is_compiling() and str(path).endswith(".safetensors"):
            session.guard(record_checkpoint, path)
        return from_file(*args, **kwargs)

    patch_attribute(torch, "load", load_file)
    patch_attribute(torch.nn.Module, "load_state_dict", load_state_dict)
    if hasattr(torch, "UntypedStorage"):
        # safetensors opens its files through this function.
        from_file = torch.UntypedStorage.from_file
        torch.UntypedStorage.from_file = staticmethod(map_file)
    report_metadata(session, "settings", lambda: properties)


def _compute_digest(path: Any) -> str:
    """Identifies the contents of `path`, which is often overwritten. A large file is only sampled."""
    size = os.path.getsize(path)
    digest = hashlib.sha256(str(size).encode())
    with open(path, "rb") as file:
        for start in range(0, size, max(_SAMPLE_BYTES, size // _SAMPLE_COUNT)):
            file.seek(start)
            digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:12]
