"""Reports packages, hardware and interpreter, and applies the settings threads and deterministic."""

from __future__ import annotations

import functools
import os
import re
import sys
from typing import Any, Callable

import torch

from ..context.sources import compute_digest, list_script_sources
from ..isolation import patch_attribute
from ..packages import list_installed_packages
from ..session import Session
from .report import report_metadata

# `rundiff record` stores the whole environment itself. Without it, only variables that affect training are stored.
_RELEVANT_VARIABLES = re.compile(r"(CUDA|CUBLAS|CUDNN|NCCL|GLOO|NVIDIA_TF32|OMP|MKL|PYTORCH|TORCH)_")


def install(session: Session) -> None:
    settings = session.settings
    if "threads" in settings:
        torch.set_num_threads(settings["threads"])
        _force_argument("set_num_threads", settings["threads"])
    if "deterministic" in settings:
        if settings["deterministic"]:
            os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
        _force_argument("use_deterministic_algorithms", settings["deterministic"])
        session.on_start.append(functools.partial(_set_deterministic, settings["deterministic"]))
    report_metadata(session, "settings", lambda: _collect_settings(session))
    report_metadata(session, "packages", functools.lru_cache(None)(_collect_packages))
    report_metadata(session, "hardware", _collect_hardware)


def _force_argument(name: str, value: Any) -> None:
    def call_with_forced_value(original: Callable[..., Any], *args: Any, **options: Any) -> Any:
        # A DataLoader limits each worker to one thread.
        if sys._getframe(2).f_globals.get("__name__", "").startswith("torch.utils.data."):
            return original(*args, **options)
        options.pop("mode", None)
        return original(value, **options)

    if hasattr(torch, name):
        patch_attribute(torch, name, call_with_forced_value)


def _set_deterministic(requested: bool) -> None:
    if hasattr(torch, "use_deterministic_algorithms") and torch.are_deterministic_algorithms_enabled() != requested:
        torch.use_deterministic_algorithms(requested)
    torch.backends.cudnn.deterministic = requested
    torch.backends.cudnn.benchmark = torch.backends.cudnn.benchmark and not requested


def _uses_tf32(backend: Any) -> bool:
    try:
        return bool(backend.allow_tf32)
    except RuntimeError:
        # Reading allow_tf32 raises once the script has set fp32_precision.
        return bool(getattr(backend, "conv", backend).fp32_precision == "tf32")


def _collect_settings(session: Session) -> dict[str, Any]:
    properties = {
        "python": sys.executable,
        "world_size": session.world_size,
        "threads": torch.get_num_threads(),
        "deterministic": getattr(torch, "are_deterministic_algorithms_enabled", bool)(),
        "tf32": False,
        "trace": session.settings.get("trace", True),
    }
    imported_sources = list_script_sources(includes_main=False)
    if imported_sources:
        properties["script.imports_digest"] = compute_digest(
            " ".join(sorted(source.digest for source in imported_sources.values()))
        )
    if torch.cuda.is_initialized():
        cudnn = torch.backends.cudnn
        properties.update({"cudnn.benchmark": cudnn.benchmark, "cudnn.deterministic": cudnn.deterministic})
        if hasattr(cudnn, "allow_tf32"):
            properties.update({"tf32": _uses_tf32(torch.backends.cuda.matmul), "cudnn.tf32": _uses_tf32(cudnn)})
    if "RUNDIFF_WRITES" not in os.environ:
        properties.update(
            {f"env.{name}": value for name, value in os.environ.items() if _RELEVANT_VARIABLES.match(name)}
        )
    return properties


def _collect_packages() -> dict[str, Any]:
    packages: dict[str, Any] = {
        **list_installed_packages(),
        "torch": str(torch.__version__),
        "cuda": torch.version.cuda,
    }
    if torch.cuda.is_initialized():
        packages["cudnn"] = str(torch.backends.cudnn.version())
    return packages


def _collect_hardware() -> dict[str, Any]:
    with open("/proc/cpuinfo") as file:
        cpu_match = re.search(r"model name\s*: (.*)", file.read(4096))
    system = os.uname()
    properties = {
        "device": "cuda" if torch.cuda.is_initialized() else "cpu",
        "cpu": cpu_match.group(1) if cpu_match else "",
        "cpu_count": os.cpu_count(),
        "os": f"{system.sysname} {system.release} {system.machine}",
    }
    if torch.cuda.is_initialized():
        properties["gpu"] = torch.cuda.get_device_name()
        properties["gpu_capability"] = ".".join(map(str, torch.cuda.get_device_capability()))
        properties["gpu_count"] = torch.cuda.device_count()
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        properties["backend"] = str(torch.distributed.get_backend())
    return properties
