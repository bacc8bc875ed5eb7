"""The table of the module calls that Dynamo has inlined. A graph refers to an entry by its index."""

from __future__ import annotations

import weakref
from typing import Any

import torch


class GraphCall:
    def __init__(self, module: Any, parent: GraphCall | None) -> None:
        self.index = len(graph_calls)
        self.module = weakref.ref(module)
        # The enclosing call in the same graph.
        self.parent = parent
        self.is_grad_enabled = torch.is_grad_enabled()
        self.input_slots: list[str] = []
        self.output_slots: list[str] = []
        self.differentiable_slots: set[str] = set()
        # native.TensorFlag bits for the tensors that the module's own code produces.
        self.forward_flags = self.backward_flags = 0
        graph_calls.append(self)


graph_calls: list[GraphCall] = []
