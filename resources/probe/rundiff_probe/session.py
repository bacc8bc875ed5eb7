"""The per-process state that the probe's components share: settings, journal and step count."""

from __future__ import annotations

import json
import os
import re
import time
import weakref
from typing import Any, Callable, Mapping

import torch

from . import native, process
from .isolation import make_guard, reraise_if_asynchronous
from .messages import Message, define_message
from .modules import ModuleRegistry

# Writing at every step would slow down short steps. A killed run loses at most this interval.
_SECONDS_BETWEEN_WRITES = 0.02
_MAX_INTEGER = (1 << 63) - 1


class Session:
    def __init__(self) -> None:
        self.settings: dict[str, Any] = json.loads(os.environ.get("RUNDIFF_SET") or "{}")
        self.journal_directory = os.path.abspath(os.environ["RUNDIFF_JOURNAL"])
        # guard(action, *args): an exception in the probe must not stop the training.
        self.guard = make_guard(self.report_failure)
        self.on_start: list[Callable[[], None]] = []
        # Called after each update of step 0, and after every update, respectively.
        self.on_first_updates: list[Callable[[], None]] = []
        self.on_update: list[Callable[[], None]] = []
        # Called with an optimizer that is about to read its gradients.
        self.on_gradients: list[Callable[[Any], None]] = []
        self.on_exit: list[Callable[[], None]] = []
        # Called before `on_exit` in a process that has called a model, and never trained.
        self.on_forward_only_exit: list[Callable[[], None]] = []
        # Called before a new training with its own journal: in a forked child, or in a pool worker's next task.
        self.on_reset: list[Callable[[], None]] = []
        # Whether the setting trace_compiled is in effect.
        self.traces_compiled_code = False
        self._guard_journal = make_guard(self._handle_journal_failure)
        self._optimizers: list[weakref.ref[Any]] = []
        self._exit_handler_process_id = 0
        self._clear_state()
        os.register_at_fork(after_in_child=lambda: self.has_journal and self.guard(self._reset_process, True))

    def _clear_state(self) -> None:
        self.modules = ModuleRegistry()
        # The step of the latest update.
        self.step = -1
        # False once the journal is closed or has failed, and in a DataLoader's worker.
        self.is_active = True
        # False once another process is known to have trained as this rank.
        self.is_first_process = True
        self._stepped_keys: set[Any] = set()
        self._seen_keys: set[Any] = set()
        self._reported_texts: set[str] = set()
        self._next_write_time = 0.0
        self._has_started = False
        # True from the first backward pass or update.
        self.has_journal = False
        self._has_created_optimizer = False
        # The rank and the world size, for use after the script has destroyed its process group.
        self._final_layout: tuple[int, int] | None = None

    @property
    def rank(self) -> int:
        if self._final_layout is not None:
            return self._final_layout[0]
        return int(torch.distributed.get_rank() if has_process_group() else os.environ.get("RANK") or 0)

    @property
    def world_size(self) -> int:
        if self._final_layout is not None:
            return self._final_layout[1]
        if has_process_group():
            return int(torch.distributed.get_world_size())
        return int(os.environ.get("WORLD_SIZE") or 1) if "RANK" in os.environ else 1

    @property
    def optimizers(self) -> list[Any]:
        """The live optimizers, oldest first."""
        return [optimizer for optimizer in (reference() for reference in self._optimizers) if optimizer is not None]

    def get_root_modules(self) -> list[Any]:
        return self.modules.get_root_modules()

    def is_step_complete(self) -> bool:
        """Whether all optimizers that have stepped before (in step 0, all optimizers) have stepped in this step."""
        expected_ids = {id(optimizer) for optimizer in self.optimizers}
        return (expected_ids & self._seen_keys if self.step > 0 else expected_ids) <= self._stepped_keys

    def write_properties(self, section: str, properties: Mapping[str, Any]) -> None:
        for key, value in properties.items():
            is_scalar = (
                value is None or type(value) in (bool, float) or (type(value) is int and abs(value) <= _MAX_INTEGER)
            )
            native.write_property(native.SECTIONS[section], key, value if is_scalar else str(value))

    def warn(self, message: Message, kind: int = native.MessageKind.WARNING) -> None:
        if message.text not in self._reported_texts:
            self._reported_texts.add(message.text)
            native.write_message(kind, message)

    def report_untraced(self, message: Message) -> None:
        self.warn(message, native.MessageKind.UNTRACED)

    def report_failure(self, error: Exception) -> None:
        reraise_if_asynchronous(error)
        self.warn(define_message("probe.internal_error", "Internal error in the probe: %1").arg(repr(error)))

    def mark_lockstep_follower(self) -> None:
        self.warn(Message(""), native.MessageKind.LOCKSTEP_FOLLOWER)

    def add_optimizer(self, optimizer: Any) -> None:
        self._has_created_optimizer = True
        other_optimizers = [other_optimizer for other_optimizer in self.optimizers if other_optimizer is not optimizer]
        self._optimizers = [weakref.ref(other_optimizer) for other_optimizer in (*other_optimizers, optimizer)]

    def start_training(self) -> None:
        """Called at the first forward pass with gradients enabled."""
        if not self._has_started:
            self._has_started = True
            self.is_first_process = not os.path.exists(f"{self.journal_directory}/rank{self.rank}.journal")
            self._run_callbacks(self.on_start)

    def open_journal(self) -> None:
        """Called at the first backward pass or update, so that a launcher's dry run does not create a journal."""
        if self.has_journal or not self.is_active:
            return
        self.is_active = not is_loader_worker()
        if self.is_active:
            self.start_training()
            self.has_journal = True
            self._guard_journal(self._create_journal)

    def prepare_forward_only_journal(self) -> None:
        """Arranges that a journal is written at exit if this process never trains."""
        process_id, layout = os.getpid(), (self.rank, self.world_size)

        def write_journal(status: int, failure: str) -> None:
            # A forked child inherits this handler, and a training script may fail after its dry run.
            is_interrupted_training = self._has_created_optimizer and status != native.RunStatus.FINISHED
            if os.getpid() == process_id and self.is_active and not self.has_journal and not is_interrupted_training:
                self._final_layout = layout
                self._guard_journal(self._write_forward_only_journal, status, failure)

        # Which worker of a pool gets a task depends on timing.
        if process.find_pool_task() is None:
            process.call_at_exit(write_journal)

    def count_update(self, optimizer: Any, parameters_hash: int, used_batch: bool) -> bool:
        """Returns whether the update begins a step. `parameters_hash` identifies an optimizer that is recreated."""
        keys = {id(optimizer), (parameters_hash,)}
        replaces_optimizer = self.step > 0 and used_batch and not keys & self._seen_keys
        begins_step = self.step < 0 or replaces_optimizer or bool(keys & self._stepped_keys)
        if begins_step:
            self.step += 1
            self._stepped_keys.clear()
        self._stepped_keys |= keys
        self._seen_keys |= keys
        return begins_step

    def finish_update(self) -> None:
        if self.is_active and time.monotonic() >= self._next_write_time:
            self._next_write_time = time.monotonic() + _SECONDS_BETWEEN_WRITES
            self._guard_journal(native.write_progress, self.step + 1)
        if self.is_active:
            self._run_callbacks(self.on_update if self.step > 0 else self.on_first_updates + self.on_update)

    def _run_callbacks(self, callbacks: list[Callable[[], None]]) -> None:
        for callback in callbacks:
            self.guard(callback)

    def _handle_journal_failure(self, error: Exception) -> None:
        reraise_if_asynchronous(error)
        self.is_active = False
        process.report_journal_failure(self.journal_directory, error)

    def _create_journal(self) -> None:
        task = process.find_pool_task()
        if task is not None:
            process.call_after_task(task, self._finish_task)
        if self._exit_handler_process_id != os.getpid():
            self._exit_handler_process_id = os.getpid()
            process.call_at_exit(self._close_journal)
        identity = process.identify_process(self.world_size, task)
        os.makedirs(self.journal_directory, exist_ok=True)
        self.is_first_process = native.open_journal(os.fsencode(self.journal_directory), self.rank, identity)

    def _write_forward_only_journal(self, status: int, failure: str) -> None:
        """The file name has a suffix, which leaves rankN.journal to a process that trains."""
        os.makedirs(self.journal_directory, exist_ok=True)
        if any(re.fullmatch(r"rank\d+\.journal", name) for name in os.listdir(self.journal_directory)):
            return
        directory = os.path.join(self.journal_directory, f"forward{self.rank}.{os.getpid()}")
        os.mkdir(directory)
        native.open_journal(os.fsencode(directory), self.rank, process.identify_process(self.world_size, None))
        os.rename(
            f"{directory}/rank{self.rank}.journal", f"{self.journal_directory}/rank{self.rank}.{os.getpid()}.journal"
        )
        os.rmdir(directory)
        native.set_world_size(self.world_size)
        self._run_callbacks(self.on_forward_only_exit + self.on_first_updates)
        self.has_journal = True
        self._close_journal(status, failure)

    def _finish_task(self) -> None:
        self._close_journal(native.RunStatus.FINISHED, "")
        self.guard(self._reset_process, False)

    def _reset_process(self, is_forked_child: bool) -> None:
        self._clear_state()
        native.reset_process(is_forked_child)
        self._run_callbacks(self.on_reset)

    def _close_journal(self, status: int, failure: str) -> None:
        if self.is_active and self.has_journal:
            self._run_callbacks(self.on_exit)
            self.is_active = False
            self._guard_journal(self._end_journal, status, failure)

    def _end_journal(self, status: int, failure: str) -> None:
        native.write_progress(self.step + 1)
        native.end_journal(status, failure)


def is_loader_worker() -> bool:
    return torch.utils.data.get_worker_info() is not None


def has_process_group() -> bool:
    return bool(torch.distributed.is_available() and torch.distributed.is_initialized())
