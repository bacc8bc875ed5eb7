"""Records the operators that selected modules dispatch, with their Python lines and a sketch of their results."""

from __future__ import annotations

import bisect
import functools
import linecache
import re
import sys
from types import FrameType
from typing import Any, Callable

import torch

from ..context.sources import is_runtime_file, shorten_path
from .containers import list_tensors

_SKETCH_WIDTH = 1021
_SKETCH_SIZE = 4
_MAX_RESULT_COUNT = 3
# They move or create elements, so they are never the first operator that computes something else.
_COPYING_OPERATOR = re.compile(
    r"clone|_?(to_)?copy_?|cat|stack|repeat|_unsafe_view|constant_pad_nd|arange|fill_|zero_|scalar_tensor"
    r"|(new_)?(ones|zeros|full|empty)(_like|_strided)?"
)


def _get_address(tensor: Any) -> int:
    """Returns the same address for all views of a storage, or 0."""
    is_plain = type(tensor) in (torch.Tensor, torch.nn.Parameter) and tensor.layout == torch.strided
    return (
        int(tensor.data_ptr() - tensor.storage_offset() * tensor.element_size()) if is_plain and tensor.numel() else 0
    )


@functools.lru_cache(64)
def _make_weights(length: int) -> Any:
    generator = torch.Generator().manual_seed(length)
    return torch.rand(length, _SKETCH_SIZE, generator=generator, dtype=torch.float64, device="cpu").sub_(0.5).sign_()


def _compute_sketch(elements: Any) -> list[float]:
    """Returns the element count, the norm, and random projections whose error has about the norm of the elements'."""
    elements = elements.nan_to_num(0, 0, 0).clamp(-1e15, 1e15)
    rows = torch.nn.functional.pad(elements, (0, -elements.numel() % _SKETCH_WIDTH)).view(-1, _SKETCH_WIDTH)
    folded_rows = (_make_weights(len(rows)).to(rows.device).t() @ rows).cpu()
    return [elements.numel(), float(elements.norm()), *(folded_rows * _make_weights(_SKETCH_WIDTH).t()).sum(1).tolist()]


def _find_user_line() -> tuple[str, str] | None:
    """Returns the location and the text. In a backward pass, only a custom function has a line."""
    frame: FrameType | None = sys._getframe()
    while frame is not None and frame.f_globals.get("__name__") != "torch.autograd":
        path = frame.f_code.co_filename
        if not is_runtime_file(path) and not path.startswith("<"):
            return f"{shorten_path(path)}:{frame.f_lineno}", linecache.getline(path, frame.f_lineno).strip()
        frame = frame.f_back
    return None


class OperatorRecorder:
    def __init__(self, operators: list[dict[str, Any]], guard: Callable[..., Any]) -> None:
        self._operators, self._guard = operators, guard
        # The batch whose selected module is executing its own forward code, if any.
        self.get_selected_batch: Callable[[], Any] = lambda: None
        # By storage address: the index of the operator that wrote it last.
        self._writers: dict[int, int] = {}
        # For each forward operator: the number of the next autograd node, its line, and its batch if it is selected.
        self._node_numbers: list[int] = []
        self._forward_contexts: list[tuple[tuple[str, str] | None, Any]] = []

    def start_recording(self) -> None:
        """Requires PyTorch 2.1; otherwise no operator is recorded."""
        if not hasattr(torch._C, "_current_autograd_node") or not hasattr(torch.autograd, "_get_sequence_nr"):
            return
        record_operator = functools.partial(self._guard, self._record_operator)

        class RecordingMode(torch.utils._python_dispatch.TorchDispatchMode):  # type: ignore[misc]
            def __torch_dispatch__(self, operator: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
                # DTensor then dispatches the operators on its local tensors.
                if any(hasattr(tensor_type, "device_mesh") for tensor_type in types):
                    return NotImplemented
                result = operator(*args, **(kwargs or {}))
                record_operator(operator, (args, kwargs), result)
                return result

        RecordingMode().__enter__()

    def find_writer(self, tensor: Any) -> int | None:
        return self._writers.get(_get_address(tensor)) if self._writers else None

    def set_writer(self, tensor: Any, original: Any) -> None:
        """`tensor` is a copy of `original`, or has the reference's value if that is None."""
        writer = None if original is None else self.find_writer(original)
        if writer is not None:
            self._writers[_get_address(tensor)] = writer
        elif self._writers:
            self._writers.pop(_get_address(tensor), None)

    def _find_context(self) -> tuple[tuple[str, str] | None, Any, bool]:
        """Returns the line, the selected batch or None, and whether the operator computes a gradient."""
        node, batch = torch._C._current_autograd_node(), self.get_selected_batch()
        if node is None or batch is not None:
            line = _find_user_line() if batch is not None else None
            if node is None:
                self._node_numbers.append(torch.autograd._get_sequence_nr())
                self._forward_contexts.append((line, batch))
            return line, batch, False
        index = bisect.bisect_right(self._node_numbers, node._sequence_nr())
        line, batch = self._forward_contexts[index] if index < len(self._node_numbers) else (None, None)
        return (_find_user_line() or line if batch is not None else None), batch, True

    def _record_operator(self, operator: Any, arguments: Any, result: Any) -> None:
        line, batch, is_backward = self._find_context()
        inputs = [tensor for _, tensor in list_tensors(arguments) if _get_address(tensor)]
        input_addresses = set(map(_get_address, inputs))
        results = [tensor for _, tensor in list_tensors(result) if _get_address(tensor)]
        new_results = [tensor for tensor in results if _get_address(tensor) not in input_addresses]
        if batch is None:
            for tensor in new_results:
                self._writers.pop(_get_address(tensor), None)
            return
        results = results if operator._schema.is_mutable else new_results
        if not results:
            return
        name = operator.overloadpacket.__name__
        is_narrowing = name == "_to_copy" and results[0].element_size() < min(4, inputs[0].element_size())
        scale = batch.gradient_scales[0] if is_backward and batch.gradient_scales else 1
        sketches, sample_sketches = [], []
        for tensor in results[:_MAX_RESULT_COUNT] if "empty" not in name else ():
            elements = (torch.view_as_real(tensor) if tensor.is_complex() else tensor).detach().reshape(-1).double()
            sketches.append(_compute_sketch(elements / scale))
            sample_sketches.append(_compute_sketch(elements[: len(elements) // len(batch.record["rows"]) or 1] / scale))
        self._operators.append(
            {
                "name": f"{operator.overloadpacket} ({str(results[0].dtype).split('.')[-1]})",
                "location": line[0] if line else "",
                "text": line[1] if line else "",
                "is_copy": bool(_COPYING_OPERATOR.fullmatch(name)) and not is_narrowing,
                "is_backward": is_backward,
                "inputs": [self._writers[address] for address in input_addresses if address in self._writers],
                "sketches": sketches,
                "sample_sketches": sample_sketches,
            }
        )
        self._writers.update((_get_address(tensor), len(self._operators) - 1) for tensor in results)
