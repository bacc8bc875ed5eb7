"""Installs the probe's components once the script has imported torch."""

from __future__ import annotations

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from .settings import environment

# Each module has install(session). The patches of a later one wrap those of an earlier one.
COMPONENTS = (
    "tracing.patches",
    "settings.environment",
    "settings.system_info",
    "settings.tf32",
    "settings.precision",
    "settings.compilation",
    "settings.arguments",
    "settings.seeding",
    "settings.ddp",
    "settings.model_parallel",
    "settings.optimizers",
    "settings.loaders",
    "settings.checkpoints",
    "settings.inplace",
    "settings.batchnorm",
    "settings.stdout_monitor",
    "lockstep",
    "replay.patches",
    "settings.step_limit",
    "shutdown",
)


def _install_components() -> None:
    from .isolation import hide_from_dynamo
    from .session import Session

    session = Session()
    for name in COMPONENTS:
        # A recording does not pay for importing the replay.
        if name == "replay.patches" and "replay" not in session.settings:
            continue
        session.guard(lambda component: importlib.import_module(f"{__package__}.{component}").install(session), name)
    session.guard(hide_from_dynamo)


class _TorchImportHook:
    """Stays in sys.meta_path until torch is loaded, since libraries call find_spec() without importing it."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "torch":
            return None
        for finder in sys.meta_path:
            spec = finder.find_spec(name, path, target) if finder is not self and hasattr(finder, "find_spec") else None
            if spec is not None:
                self._patch_loader(spec.loader)
                return spec
        return None

    def _patch_loader(self, loader: Any) -> None:
        if loader is None:
            return
        execute_module = loader.exec_module

        def execute_and_install(module: ModuleType) -> None:
            execute_module(module)
            if module.__name__ == "torch" and self in sys.meta_path:
                sys.meta_path.remove(self)
                try:
                    _install_components()
                except Exception as error:
                    print(f"rundiff: the probe could not attach: {error!r}", file=sys.stderr)

        loader.exec_module = execute_and_install


def install_on_torch_import() -> None:
    environment.patch_environ()
    if "torch" in sys.modules:
        _install_components()
    else:
        sys.meta_path.insert(0, _TorchImportHook())
