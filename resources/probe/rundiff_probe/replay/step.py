"""The replayed step: decides which module calls are boundaries, and groups them into batches."""

from __future__ import annotations

import collections
import contextlib
from typing import Any, Callable, NamedTuple

import torch

from ..isolation import call_without_dispatch, make_guard, reraise_if_asynchronous
from ..modules import ModuleInfo
from ..session import Session
from .batch import Batch
from .calls import Call, CallExchanger, CallRng, get_plain_tensor, list_generators, name_arguments
from .containers import list_tensors, map_tensors
from .operators import OperatorRecorder
from .options import PassOptions, contains_module
from .reproducer import ReproducerWriter
from .results import PassResults
from .state import StateExchanger
from .store import load_tensor

# An evaluation may precede the step, with any number of batches.
_MAX_EVALUATION_BATCH_COUNT = 2


class _Frame(NamedTuple):
    call: Call
    arguments: dict[str, Any]
    replacements: dict[int, tuple[Any, Any]]
    rng: CallRng


class ReplayedStep:
    def __init__(self, session: Session, options: PassOptions) -> None:
        self._session, self._options = session, options
        self.results = PassResults(options, session.rank, session.world_size)
        self._guard = make_guard(self._record_error)
        self._operators = OperatorRecorder(self.results.operators, self.guard)
        self._operators.get_selected_batch = self._get_selected_batch
        self._exchanger = CallExchanger(self.results, self._operators, self.guard)
        self.state = StateExchanger(session, self.results, self._operators)
        self._reproducer = ReproducerWriter(self.results)
        # While the reproducer runs its own copy of a module.
        self.is_suspended = False
        self._stack: list[Call] = []
        self._batch: Batch | None = None
        self._call_counts: collections.Counter[str] = collections.Counter()
        self._evaluation_counts: collections.Counter[str] = collections.Counter()
        self._calls_by_module: dict[ModuleInfo, list[Call]] = collections.defaultdict(list)
        self._exchanged_states: set[tuple[bool, int]] = set()
        if options.step > 0:
            self.guard(self._exchange_rng_states)
        if options.operator_modules:
            self._operators.start_recording()

    def guard(self, action: Callable[..., Any], *args: Any) -> Any:
        """Runs `action` without the script's autocast and tensor modes. An exception fails the replay, not the step."""
        autocast_guard = getattr(torch._C, "_DisableAutocast", object)()
        try:
            return self._guard(call_without_dispatch, lambda: action(*args))
        finally:
            del autocast_guard

    def begin_batch(self, module: Any, info: ModuleInfo, args: Any, kwargs: Any) -> None:
        is_training = torch.is_grad_enabled() or module.training or self._options.step_unit == "call"
        if (is_training, self._session.modules.version) not in self._exchanged_states:
            self._exchanged_states.add((is_training, self._session.modules.version))
            # An evaluation may run with other weights swapped in.
            self.state.exchange_state("training" if is_training else "evaluation")
        self._evaluation_counts[info.name] += not is_training
        self._call_counts.clear()
        self._batch = None
        if is_training or self._evaluation_counts[info.name] <= _MAX_EVALUATION_BATCH_COUNT:
            tensors = [
                (slot, get_plain_tensor(tensor)) for slot, tensor in list_tensors(name_arguments(module, args, kwargs))
            ]
            self._batch = Batch(self.results, is_training, [item for item in tensors if item[1] is not None])

    def end_batch(self) -> None:
        self._batch = None
        self._calls_by_module.clear()

    def call_module(
        self,
        original: Callable[..., Any],
        module: Any,
        info: ModuleInfo,
        args: Any,
        kwargs: Any,
        is_recomputation: bool,
    ) -> Any:
        frame = self.guard(self._enter_call, module, info, args, kwargs, is_recomputation)
        if frame is None:
            return original(module, *args, **kwargs)
        values = list(frame.arguments.items())
        args, kwargs = [value for _, value in values[: len(args)]], dict(values[len(args) :])
        if not is_recomputation and self._reproducer.selects_call(frame.call):
            self.is_suspended = True
            self._guard(self._reproducer.write_files, frame.call, module, args, kwargs)
            self.is_suspended = False
        self._stack.append(frame.call)
        try:
            output = original(module, *args, **kwargs)
        finally:
            self._stack.pop()
            self.guard(self._restore_caller, frame)
        new_output = self.guard(self._exchanger.exit_call, frame.call, output, frame.replacements, is_recomputation)
        return output if new_output is None else new_output

    def mark_opaque(self, info: ModuleInfo) -> None:
        self.results.get_module_facts(self._map_name(info) or info.name)["is_opaque"] = True

    def record_dropout(self, probability: float) -> None:
        call = self._stack[-1] if self._stack else None
        if call is not None and call.batch.record["position"] == [True, 0] and not call.is_recomputed:
            self.results.get_module_facts(call.name).setdefault("dropout", []).append(probability)

    def _map_name(self, info: ModuleInfo) -> str | None:
        names = self._options.module_names
        return info.name if names is None else names.get(info.name)

    def _record_error(self, error: Exception) -> None:
        reraise_if_asynchronous(error)
        if repr(error) not in self.results.errors:
            self.results.errors.append(repr(error))

    def _get_selected_batch(self) -> Batch | None:
        owner = next((call for call in reversed(self._stack) if call.has_inputs), None)
        return owner.batch if owner and not self.is_suspended and owner.name in self._options.operator_modules else None

    def _exchange_rng_states(self) -> None:
        """The script's own code then draws the same noise, although earlier steps may have consumed other numbers."""
        results = self.results
        if not self._options.reference_directory:
            results.rng_states = [results.state_writer.write_tensor(item.get_state()) for item in list_generators()]
        elif len(results.reference) == results.world_size:
            for generator, record in zip(list_generators(), results.reference[results.rank]["rng_states"]):
                # Another release may have another state layout.
                with contextlib.suppress(RuntimeError):
                    generator.set_state(load_tensor(record))

    def _enter_call(
        self, module: Any, info: ModuleInfo, args: Any, kwargs: Any, is_recomputation: bool
    ) -> _Frame | None:
        arguments = name_arguments(module, args, kwargs)
        calls = self._calls_by_module[info]
        first_inputs = [get_plain_tensor(tensor) for _, tensor in list_tensors(arguments)[:1]]
        input_sum = sum(
            float(tensor.detach().sum(dtype=torch.float64)) for tensor in first_inputs if tensor is not None
        )
        call = self._find_original_call(calls, input_sum) if is_recomputation else self._create_call(module, info)
        if call is None:
            return None
        if not is_recomputation:
            call.input_sum = input_sum
            calls.append(call)
        replacements = self._exchanger.enter_call(call, arguments, is_recomputation)
        return _Frame(call, arguments, replacements, CallRng(call))

    def _find_original_call(self, calls: list[Call], input_sum: float) -> Call | None:
        candidates = [call for call in calls if not self._stack or call.caller is self._stack[-1]]
        call = min(candidates, key=lambda call: (abs(call.input_sum - input_sum), call.is_recomputed), default=None)
        if call is not None:
            call.is_recomputed = True
        return call

    def _create_call(self, module: Any, info: ModuleInfo) -> Call | None:
        options, batch = self._options, self._batch
        name = self._map_name(info)
        if batch is None or name is None or any(contains_module(outer, name) for outer in options.merged_modules):
            return None
        if options.selected_modules is not None and not any(
            contains_module(outer, name) for outer in options.selected_modules
        ):
            return None
        call = Call(info, name, self._call_counts[name], batch, self._stack[-1] if self._stack else None)
        self._call_counts[name] += 1
        facts = self.results.get_module_facts(name)
        if batch.record["position"] == [True, 0]:
            facts["call_count"] = self._call_counts[name]
        if call.depth >= self.results.depth_limit:
            return None
        if not batch.has_call(call.key):
            return None
        facts.update(
            name=info.name,
            class_name=info.class_name,
            caller=call.caller and call.caller.name,
            depth=call.depth,
            has_submodules=bool(module._modules),
        )
        batch.record["calls"][call.key] = {"depth": call.depth, "tensors": {}}
        return call

    def _restore_caller(self, frame: _Frame) -> None:
        if frame.rng.restore_state():
            self.results.get_module_facts(frame.call.name)["uses_rng"] = True
        originals = {key: original for key, (_, original) in frame.replacements.items()}
        # The caller may go on using a list or a dict that it passed.
        map_tensors(frame.arguments, lambda _, tensor: originals.get(id(tensor), tensor))
