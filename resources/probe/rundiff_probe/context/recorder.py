"""Collects the texts of a pass, and records them when it ends."""

from __future__ import annotations

import os
import weakref
from typing import Any

from .. import native
from ..inspection import find_class_attribute, iterate_modules
from ..isolation import reraise_if_asynchronous
from ..messages import define_message
from ..modules import IGNORED, ModuleInfo
from ..session import Session
from .module_state import ModuleState, SharedState
from .precision import PrecisionMonitor
from .references import CodeReferences, unwrap_function
from .sources import Source, is_runtime_file, list_script_sources, write_source
from .text_table import TextTable

# Summarized steps check the attributes and code of inner modules at this interval.
_CHECK_INTERVAL_STEPS = 50
# The script's modules are listed again in each pass up to this step, since a function may import one.
_LAST_IMPORT_STEP = 1


class ContextRecorder:
    def __init__(self, session: Session) -> None:
        self.precision = PrecisionMonitor()
        self.checks_summarized_step = False
        self._session = session
        self._shared = SharedState()
        self._script_table = TextTable(None, native.TensorRole.CODE)
        self._script_step: int | None = None
        self._optimizer_table = TextTable(None, native.TensorRole.CODE)
        self._optimizer_types: weakref.WeakSet[type] = weakref.WeakSet()

    def check_module(self, module_info: ModuleInfo, module: Any) -> ModuleState | None:
        if not module_info.is_inspectable:
            return None
        state: ModuleState | None = module_info.state
        try:
            if state is None:
                state = module_info.state = ModuleState(self._shared, module_info.native_module, module)
            state.check_module(module)
            return state
        except Exception as error:
            # The module's tensors can still be traced.
            reraise_if_asynchronous(error)
            module_info.is_inspectable, module_info.state = False, None
            if state is not None:
                state.withdraw_texts()
            self._session.warn(
                define_message(
                    "probe.module_not_inspected", "The attributes, arguments and code of %1 are not recorded: %2"
                ).arg(module_info.name or module_info.class_name, repr(error))
            )
            return None

    def check_region(self, root: Any, includes_submodules: bool = True) -> ModuleState | None:
        """Checks the modules of a compiled region. Returns the state of the outermost one that is not a wrapper."""
        info_by_id, root_state = self._session.modules.info_by_id, None
        for module in iterate_modules(root):
            module_info = info_by_id.get(id(module))
            if module_info is not None and module_info.is_inspectable and module_info.trace_mode != IGNORED:
                state = self.check_module(module_info, module)
                root_state = root_state or state
                if not includes_submodules:
                    break
        return root_state

    def record_pass(self, phase: int) -> None:
        shared, step = self._shared, self._session.step
        tables, shared.used_tables = shared.used_tables, []
        shared.pass_id += 1
        for table in tables:
            table.record_changes(phase, step)
        if step < _LAST_IMPORT_STEP and step != self._script_step:
            self._script_step = step
            self._script_table.texts = self._describe_sources(
                {f"script:{path}": source for path, source in list_script_sources().items()}
            )
        self._script_table.record_changes(phase, step)
        if step < _LAST_IMPORT_STEP or self.checks_summarized_step:
            self._check_optimizers()
        if phase == native.Phase.FORWARD:
            self._optimizer_table.record_changes(native.Phase.UPDATE, step)
        self.write_sources()

    def note_update(self) -> None:
        self.precision.note_update()
        self.checks_summarized_step = (self._session.step + 1) % _CHECK_INTERVAL_STEPS == 0

    def write_sources(self) -> None:
        """Does not create the journal's directory, which a process that never trains must leave absent."""
        if self._shared.unwritten_sources and os.path.isdir(self._session.journal_directory):
            for source in self._shared.unwritten_sources:
                write_source(self._session.journal_directory, source)
            self._shared.unwritten_sources.clear()

    def _describe_sources(self, sources: dict[str, Source]) -> dict[str, str]:
        self._shared.unwritten_sources.update(sources.values())
        return {slot: source.label for slot, source in sources.items()}

    def _check_optimizers(self) -> None:
        """The slots of a second optimizer class end in "#2"."""
        for optimizer_type in map(type, self._session.optimizers):
            functions = unwrap_function(find_class_attribute(optimizer_type, "step"))
            if optimizer_type in self._optimizer_types or all(
                is_runtime_file(function.__code__.co_filename) for function in functions
            ):
                continue
            self._optimizer_types.add(optimizer_type)
            suffix = f"#{len(self._optimizer_types)}" if len(self._optimizer_types) > 1 else ""
            sources = CodeReferences(optimizer_type, "step", {}, set()).sources
            texts = self._describe_sources({slot + suffix: source for slot, source in sources.items()})
            self._optimizer_table.texts = {**self._optimizer_table.texts, **texts}
