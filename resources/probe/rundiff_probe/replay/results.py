"""What one rank collects in a replay pass. core/replay/passresult.cpp reads the file that it writes."""

from __future__ import annotations

from typing import Any

from .options import PassOptions
from .store import TensorWriter, read_indices, write_json

# The fp32 pass stores the same tensors at up to twice the size.
_REFERENCE_BUDGET_SHARE = 1 / 3


class PassResults:
    def __init__(self, options: PassOptions, rank: int, world_size: int) -> None:
        self.options, self.rank, self.world_size = options, rank, world_size
        self.reference = read_indices(options.reference_directory)
        self.fp32_reference = read_indices(options.fp32_directory)
        # The ranks share one directory, so that replicated state is stored once.
        self.state_writer = TensorWriter(f"{options.directory}/state")
        self.activation_writer = TensorWriter(f"{options.directory}/activations{rank}")
        self.batches: list[dict[str, Any]] = []
        # By label, then by the variable's name and key; see replay/state.py.
        self.states: dict[str, dict[str, dict[str, Any]]] = {}
        self.rng_states: list[Any] = []
        self.measurements: list[dict[str, Any]] = []
        # By the reference's name; the keys are those of ModuleFacts in core/replay/passresult.h.
        self.modules: dict[str, dict[str, Any]] = {}
        self.operators: list[dict[str, Any]] = []
        self.flags: set[str] = set()
        self.errors: list[str] = []
        self.reproducer_error: float | None = None
        # Calls at this depth and below have exceeded the disk budget.
        self.depth_limit = min((index["depth_limit"] for index in self.reference), default=1 << 16)

    def get_module_facts(self, name: str) -> dict[str, Any]:
        return self.modules.setdefault(name, {})

    def enforce_budget(self) -> None:
        """Discards the deepest calls until the rest fit. A later round descends into the faulty ones."""
        budget = self.options.disk_budget * _REFERENCE_BUDGET_SHARE / self.world_size - self.state_writer.byte_count
        while not self.options.reference_directory and self.activation_writer.byte_count > budget:
            calls = [call for batch in self.batches for call in batch["calls"].values()]
            self.depth_limit = max((call["depth"] for call in calls), default=0)
            for batch in self.batches:
                batch["calls"] = {key: call for key, call in batch["calls"].items() if call["depth"] < self.depth_limit}
            kept_calls = (call for call in calls if call["depth"] < self.depth_limit)
            self.activation_writer.remove_other_tensors(
                record for call in kept_calls for record in call["tensors"].values()
            )
            if self.depth_limit == 0:
                self.flags.add("budget_exceeded")
                return

    def write_files(self) -> None:
        directory = self.options.directory
        index = {"rank": self.rank, "depth_limit": self.depth_limit, "batches": self.batches, "states": self.states}
        write_json(f"{directory}/index{self.rank}.json", {**index, "rng_states": self.rng_states})
        batches = [
            {
                **{key: batch[key] for key in ("is_training", "is_matched", "is_identity", "is_sequence", "row_shape")},
                "sample_count": len(batch["rows"]),
            }
            for batch in self.batches
        ]
        write_json(
            f"{directory}/results{self.rank}.json",
            {
                "world_size": self.world_size,
                "depth_limit": self.depth_limit,
                "batches": batches,
                "measurements": self.measurements,
                "modules": self.modules,
                "operators": self.operators,
                "flags": sorted(self.flags),
                "errors": self.errors,
                "reproducer_error": self.reproducer_error,
            },
        )
