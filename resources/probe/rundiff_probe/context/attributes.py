"""Lists a module's scalar attributes, and the configuration values that its code mentions."""

from __future__ import annotations

from typing import AbstractSet, Any, Iterable, Mapping

import torch

from ..inspection import get_namespace
from .values import format_value

_MAX_ENTRY_COUNT = 16
# `training` has its own records. The others are the bookkeeping of PyTorch, Transformers, Lightning and DeepSpeed.
_SKIPPED_NAMES = frozenset(vars(torch.nn.Module())) | {
    "_compiled_call_impl",
    "_gradient_checkpointing_func",
    "_is_replica",
    "allow_zero_length_dataloader_with_multiple_devices",
    "applied_pre_backward_ref_cnt",
    "forward",
    "name_or_path",
    "prepare_data_per_node",
    "warnings_issued",
}
_SKIPPED_PREFIXES = "ds_", "__"
# Code mentions these as attributes of tensors.
_SKIPPED_CONFIG_NAMES = "device", "dtype"
_CONFIG_NAMES = {"_hparams", "_internal_dict", "args", "cfg", "conf", "config", "hparams", "opt", "options", "opts"}
_CONFIG_CLASS_SUFFIXES = "Config", "Configuration", "Args", "Arguments", "Namespace"


class AttributeSnapshot:
    """The texts of a module's attributes, with the identities of the values from which they were made."""

    def __init__(self, attributes: Mapping[str, Any], defaults: Mapping[str, Any], names: AbstractSet[str]) -> None:
        """`defaults` are class attributes, and `names` those that the module's code mentions."""
        self.texts: dict[str, str] = {}
        self._names = names
        # Keeps the values alive, so that their ids are not reused.
        self._values: list[Any] = []
        # The lists and dictionary views that can change without a change in `attributes`.
        self._containers: list[Iterable[Any]] = []
        for name, value in {**defaults, **attributes}.items():
            if type(name) is not str or name in _SKIPPED_NAMES or name.startswith(_SKIPPED_PREFIXES):
                continue
            if name in _CONFIG_NAMES or type(value).__name__.endswith(_CONFIG_CLASS_SUFFIXES):
                self._add_config(value)
            elif not name.startswith("_") or name in names:
                self._add_value(name, value)
        self._value_ids = self._list_value_ids(attributes)

    def is_current(self, attributes: Mapping[str, Any]) -> bool:
        return self._list_value_ids(attributes) == self._value_ids

    def _list_value_ids(self, attributes: Mapping[str, Any]) -> list[int]:
        value_ids = list(map(id, attributes.values()))
        for container in self._containers:
            value_ids += map(id, container)
        return value_ids

    def _add_value(self, slot: str, value: Any, is_nested: bool = False) -> bool:
        """Returns whether `value` has a text."""
        text = format_value(slot, value)
        if text is not None:
            self.texts.setdefault(slot, text)
            items = list(value) if type(value) in (list, tuple) else [value]
            # A function's closure may refer to the module.
            self._values += [item for item in items if not callable(item)]
            if type(value) is list and not any(map(callable, items)):
                self._containers.append(value)
        elif type(value) is dict and len(value) <= _MAX_ENTRY_COUNT and not is_nested:
            results = [type(key) is str and self._add_value(f"{slot}.{key}", item, True) for key, item in value.items()]
            if all(results) and not any(map(callable, value.values())):
                self._containers.append(value.values())
        return text is not None

    def _add_config(self, config: Any) -> None:
        if issubclass(type(config), torch.nn.Module):
            return
        values = config if issubclass(type(config), dict) else get_namespace(config)
        for key, value in list(dict.items(values)):
            # Transformers stores the property `_attn_implementation` as `_attn_implementation_internal`.
            name = key[: -len("_internal")] if type(key) is str and key.endswith("_internal") else key
            if type(name) is str and name in self._names and name not in _SKIPPED_CONFIG_NAMES:
                self._add_value(f"config.{name}", value)
        # The probe must not keep a model alive.
        if not any(issubclass(type(value), torch.nn.Module) for value in dict.values(values)):
            self._containers.append(dict.values(values))
