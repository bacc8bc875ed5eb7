"""The functions and enum values that core/probe exports. The functions raise RuntimeError."""

from __future__ import annotations

import ctypes
import os
from types import SimpleNamespace
from typing import Any, Callable, Sequence, Tuple

from .messages import Message

# Opaque handles of the library's state for a module, for one call of it, and for a pass.
ModuleHandle = Any
CallHandle = Any
PassHandle = Any
Slots = Sequence[Tuple[str, Any]]

_load_exports = ctypes.PyDLL(os.path.join(os.path.dirname(__file__), "librundiff_probe.so")).getRundiffExports
_load_exports.restype = ctypes.py_object
_exports = _load_exports()

# By the name of a section, and of a torch dtype.
SECTIONS: dict[str, int] = _exports["Section"]
DTYPES: dict[str, int] = _exports["DType"]
RunStatus = SimpleNamespace(**_exports["RunStatus"])
MessageKind = SimpleNamespace(**_exports["MessageKind"])
Phase = SimpleNamespace(**_exports["Phase"])
TensorRole = SimpleNamespace(**_exports["TensorRole"])
TensorFlag = SimpleNamespace(**_exports["TensorFlag"])
StepFlag = SimpleNamespace(**_exports["StepFlag"])

suggests_secret: Callable[[str, str], bool] = _exports["suggests_secret"]
open_journal: Callable[[bytes, int, Any], bool] = _exports["open_journal"]
reset_process: Callable[[bool], None] = _exports["reset_process"]
write_property: Callable[[int, str, Any], None] = _exports["write_property"]
write_message: Callable[[int, Message], None] = _exports["write_message"]
write_progress: Callable[[int], None] = _exports["write_progress"]
end_journal: Callable[[int, str], None] = _exports["end_journal"]

begin_trace: Callable[[str, Any], None] = _exports["begin_trace"]
set_world_size: Callable[[int], None] = _exports["set_world_size"]
needs_full_trace: Callable[[], bool] = _exports["needs_full_trace"]
end_pass: Callable[[int, int, int], None] = _exports["end_pass"]
mark_forward_call: Callable[[int, int, int, bool], None] = _exports["mark_forward_call"]
end_evaluation: Callable[[], None] = _exports["end_evaluation"]
end_update: Callable[[bool, bool], None] = _exports["end_update"]
finish_trace: Callable[[], None] = _exports["finish_trace"]

create_module: Callable[[str, str, bool, bool], ModuleHandle] = _exports["create_module"]
register_site: Callable[[int, int, ModuleHandle, str, bool], int] = _exports["register_site"]
record_tensor: Callable[[int, int, Any, bool], None] = _exports["record_tensor"]
record_tensors: Callable[[Sequence[tuple[int, Any]], int], None] = _exports["record_tensors"]
record_deferred: Callable[[int, int], None] = _exports["record_deferred"]
submit_deferred: Callable[[Any], int | None] = _exports["submit_deferred"]
submit_deferred_integers: Callable[[Sequence[int]], int] = _exports["submit_deferred_integers"]
record_scalar: Callable[[int, float], None] = _exports["record_scalar"]
record_text: Callable[[int, str], None] = _exports["record_text"]

claim_outside_nodes: Callable[[Sequence[Any]], None] = _exports["claim_outside_nodes"]
# By an autograd node's name. Bit 0: it is non-smooth; bit 1: it is discontinuous.
classify_node: Callable[[str], int] = _exports["classify_node"]
get_outside_flags: Callable[[], int] = _exports["get_outside_flags"]
record_parameter_gradient: Callable[[int, ModuleHandle, Any], None] = _exports["record_parameter_gradient"]
remove_node_hooks: Callable[[], None] = _exports["remove_node_hooks"]
clear_hook_state: Callable[[], None] = _exports["clear_hook_state"]

create_pass_state: Callable[[], PassHandle] = _exports["create_pass_state"]
clear_tensor_cache: Callable[[PassHandle], None] = _exports["clear_tensor_cache"]
create_call: Callable[[PassHandle, ModuleHandle, CallHandle, bool, bool], CallHandle] = _exports["create_call"]
mark_unversioned_writes: Callable[[CallHandle], None] = _exports["mark_unversioned_writes"]
record_recomputation: Callable[[CallHandle, PassHandle, Slots], None] = _exports["record_recomputation"]
record_inputs: Callable[[CallHandle, PassHandle, Slots, bool, bool, int], None] = _exports["record_inputs"]
hook_outputs: Callable[[CallHandle, Slots], None] = _exports["hook_outputs"]
record_outputs: Callable[[CallHandle, PassHandle, Slots, bool, int], None] = _exports["record_outputs"]
