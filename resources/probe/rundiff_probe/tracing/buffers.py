"""Selects the models' buffers that are recorded before and after an update."""

from __future__ import annotations

import weakref
from typing import Any

from .. import native
from ..inspection import Tensor
from ..modules import ModuleInfo

# A buffer of this many elements is a mask or a table, and is recorded only when its version changes.
_LARGE_BUFFER_SIZE = 1 << 16


def is_initialized(tensor: Any) -> bool:
    """False in a lazy module before its first call."""
    return not type(tensor).__name__.startswith("Uninitialized")


class BufferSelector:
    def __init__(self) -> None:
        self._modules: list[tuple[weakref.ref[Any], ModuleInfo]] = []
        self._versions: dict[int, int | None] = {}

    def set_modules(self, modules: list[tuple[Any, ModuleInfo]]) -> None:
        self._modules = [(weakref.ref(module), module_info) for module, module_info in modules if module._buffers]

    def select_buffers(self, phase: int) -> list[tuple[int, Any]]:
        """Returns pairs of a site and a buffer."""
        items = []
        for reference, module_info in self._modules:
            module = reference()
            # Not getattr(), which would compute a parametrization.
            for slot, buffer in () if module is None else module._buffers.items():
                if buffer is not None and is_initialized(buffer):
                    site = native.register_site(phase, native.TensorRole.BUFFER, module_info.native_module, slot, False)
                    if Tensor.numel(buffer) < _LARGE_BUFFER_SIZE or self._has_changed(site, buffer):
                        items.append((site, buffer))
        return items

    def _has_changed(self, site: int, buffer: Any) -> bool:
        # A tensor of inference mode has no version counter.
        version = None if Tensor.is_inference(buffer) else buffer._version
        previous_version, self._versions[site] = self._versions.get(site), version
        return version is None or version != previous_version
