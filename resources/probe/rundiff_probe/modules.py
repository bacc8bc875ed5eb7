"""Finds the script's models, and names their modules and parameters."""

from __future__ import annotations

import gc
import weakref
from typing import Any, Iterator

import torch

from . import native
from .inspection import iterate_parameters

# Maps the name of a wrapper class, or of its base, to the attribute that holds the wrapped module.
_WRAPPERS = {
    "DistributedDataParallel": "module",
    "DataParallel": "module",
    "DeepSpeedEngine": "module",
    "_LightningModuleWrapperBase": "_forward_module",
    "_FabricModule": "_forward_module",
    "OptimizedModule": "_orig_mod",
    "FullyShardedDataParallel": "_fsdp_wrapped_module",
    "ActivationWrapper": "_checkpoint_wrapped_module",
}

# Trace modes: the call and its inner calls; only the inner calls; only the call; neither.
FULL, TRANSPARENT, OPAQUE, IGNORED = range(4)


def _get_base_names(module: Any) -> set[str]:
    return {base.__name__ for base in type(module).__mro__}


def _find_wrapped_module(module: Any) -> Any:
    for name in _get_base_names(module) & _WRAPPERS.keys():
        return module._modules.get(_WRAPPERS[name], module._modules.get("module"))
    return None


def _get_class_name(module: Any) -> str:
    """FSDP2 derives a class FSDPLinear from FSDPModule and Linear."""
    names = [base.__name__ for base in type(module).__mro__]
    return names[2] if names[1:2] == ["FSDPModule"] else names[0]


def _choose_trace_mode(module: Any) -> int:
    base_names = _get_base_names(module)
    # Metric modules keep state across steps that does not affect training.
    if any(base.__module__.startswith(("torchmetrics.", "pytorch_lightning.metrics")) for base in type(module).__mro__):
        return IGNORED
    if base_names & {"OptimizedModule", "ScriptModule"} or vars(module).get("_compiled_call_impl") is not None:
        return OPAQUE
    return FULL if _find_wrapped_module(module) is None else TRANSPARENT


class ModuleInfo:
    """The probe's state for a module. It is not stored on the module, whose pickled form must not change."""

    def __init__(self, module: Any, name: str) -> None:
        inner_module = module
        while _find_wrapped_module(inner_module) is not None:
            inner_module = _find_wrapped_module(inner_module)
        base_names = _get_base_names(module)
        self.name = name
        self.class_name = _get_class_name(inner_module)
        self.trace_mode = _choose_trace_mode(module)
        self.has_parameters = next(iterate_parameters(module), None) is not None
        self.is_lightning = "LightningModule" in base_names
        self.is_data_parallel = "DataParallel" in base_names
        # Whether the module's attributes and Python code determine its output.
        self.is_inspectable = inner_module is module and "ScriptModule" not in base_names
        # The ModuleState of context/module_state.py, from the module's first call.
        self.state: Any = None
        # The last recorded `module.training`, with gradients enabled and disabled.
        self.modes: list[bool | None] = [None, None]
        self.native_module = native.create_module(
            name, self.class_name, "_Loss" in base_names, bool(base_names & {"Embedding", "EmbeddingBag"})
        )


class ModuleRegistry:
    def __init__(self) -> None:
        self.info_by_id: dict[int, ModuleInfo] = {}
        # By parameter id: the owning module and the parameter's name in it.
        self.owners: dict[int, tuple[ModuleInfo, str]] = {}
        # Incremented whenever a model is registered.
        self.version = 0
        self._roots: list[weakref.ref[Any]] = []
        self._wrappers: list[weakref.ref[Any]] = []
        self._search_count = 0
        self._unknown_module_count = 0

    def get_root_modules(self) -> list[Any]:
        """The models that have been called, without their wrappers."""
        return [root for root in (reference() for reference in self._roots) if root is not None]

    def get_wrappers(self) -> list[Any]:
        """The registered modules that only wrap another one, outermost first."""
        return [wrapper for wrapper in (reference() for reference in self._wrappers) if wrapper is not None]

    def register_module(self, module: Any, caller: ModuleInfo | None) -> ModuleInfo:
        """Registers a module that is not in `info_by_id`, and the model that contains it."""
        self._unknown_module_count += 1
        has_parameters = next(iterate_parameters(module), None) is not None
        # A search takes tens of milliseconds, and some scripts create a module at every step.
        root = module
        if (has_parameters or self._search_count == 0) and self._unknown_module_count >= 2**self._search_count // 16:
            self._search_count += 1
            root = _find_root_module(module)
        if has_parameters or root is not module:
            self._register_model(root)
        if id(module) not in self.info_by_id:
            prefix = f"{caller.name}." if caller and caller.name else ""
            self._register_tree(module, prefix + _get_class_name(module), set())
        return self.info_by_id[id(module)]

    def add_module(self, module: Any, module_info: ModuleInfo) -> None:
        if id(module) not in self.info_by_id:
            weakref.finalize(module, self.info_by_id.pop, id(module), None).atexit = False  # type: ignore[misc]
        self.info_by_id[id(module)] = module_info

    def _register_model(self, root: Any) -> None:
        inner_module = root
        while _find_wrapped_module(inner_module) is not None:
            inner_module = _find_wrapped_module(inner_module)
        prefix = self._choose_prefix(inner_module)
        self._register_tree(root, prefix, set())
        roots = self.get_root_modules()
        self._roots = [
            weakref.ref(model)
            for model in (roots if any(model is inner_module for model in roots) else [*roots, inner_module])
        ]
        self.version += 1

    def _choose_prefix(self, model: Any) -> str:
        """The first trainable model has no prefix; further models are prefixed with their class name."""
        # A model that was called in parts, or before it was wrapped, keeps its name.
        if id(model) in self.info_by_id:
            return self.info_by_id[id(model)].name
        used_names = {self.info_by_id[id(root)].name for root in self.get_root_modules()}
        if "" not in used_names and any(parameter.requires_grad for parameter in iterate_parameters(model)):
            return ""
        class_name = _get_class_name(model)
        return next(
            name
            for name in (f"{class_name}{count or ''}" for count in range(len(used_names) + 1))
            if name not in used_names
        )

    def _register_tree(self, module: Any, name: str, visited_ids: set[int]) -> None:
        if id(module) in visited_ids:
            return
        visited_ids.add(id(module))
        if id(module) not in self.info_by_id:
            self.add_module(module, ModuleInfo(module, name))
            if _find_wrapped_module(module) is not None:
                self._wrappers.append(weakref.ref(module))
        for slot, parameter in module._parameters.items():
            # A tied parameter keeps its first name.
            if parameter is not None and id(parameter) not in visited_ids:
                visited_ids.add(id(parameter))
                self.owners[id(parameter)] = self.info_by_id[id(module)], slot
        inner_module = _find_wrapped_module(module)
        for key, child in module._modules.items():
            if child is not None:
                self._register_tree(
                    child, name if child is inner_module else f"{name}.{key}" if name else key, visited_ids
                )


def _iterate_subclasses(base: type) -> Iterator[type]:
    yield base
    child: type
    for child in type.__subclasses__(base):
        yield from _iterate_subclasses(child)


def _find_root_module(module: Any) -> Any:
    """Lightning never calls its root module, so search the garbage collector's objects for it."""
    module_types = set(_iterate_subclasses(torch.nn.Module))
    parents: dict[int, Any] = {}
    for candidate in [candidate for candidate in gc.get_objects() if type(candidate) in module_types]:
        for child in vars(candidate).get("_modules", {}).values():
            parents.setdefault(id(child), candidate)
    visited_ids = {id(module)}
    while id(module) in parents and id(parents[id(module)]) not in visited_ids:
        module = parents[id(module)]
        visited_ids.add(id(module))
    return module
