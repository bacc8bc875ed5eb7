"""Lockstep reruns: the follower loads the leader's initial weights, and its state after each update.

Both runs share `lockstep_folder`, where Rundiff creates ROLE.ended when one exits. With equal world sizes each rank
follows the same rank of the leader, which preserves out-of-sync ranks; otherwise all ranks follow rank 0. If the
leader is sharded, each rank follows all of its ranks.
"""

from __future__ import annotations

import contextlib
import os
import re
import socket
import time
from typing import Any, Callable

import torch

from . import state_stream, training_state
from .isolation import patch_attribute
from .messages import define_message
from .session import Session

_POLL_SECONDS = 0.02


class _Participant:
    def __init__(self, session: Session, own_role: str, peer_role: str) -> None:
        self.session = session
        self.directory: str = session.settings["lockstep_folder"]
        self._own_role, self._peer_role = own_role, peer_role
        self._label = [-1, 0]
        self.is_leader_sharded = False

    def advance_label(self) -> list[int]:
        """Returns [step, index of the update within the step]."""
        step = self.session.step
        self._label = [step, self._label[1] + 1 if self._label[0] == step else 0]
        return self._label

    def raise_if_peer_ended(self) -> None:
        if os.path.exists(f"{self.directory}/{self._peer_role}.ended"):
            raise EOFError

    def wait_for_file(self, name: str) -> str:
        path = f"{self.directory}/{name}"
        while not os.path.exists(path):
            self.raise_if_peer_ended()
            time.sleep(_POLL_SECONDS)
        return path

    def publish_file(self, name: str, write: Callable[[Any], Any]) -> None:
        with open(f"{self.directory}/{name}.{os.getpid()}", "wb") as file:
            write(file)
        os.replace(file.name, f"{self.directory}/{name}")

    def exchange_world_sizes(self) -> int:
        self.publish_file(f"{self._own_role}.ranks", lambda file: file.write(b"%d" % self.session.world_size))
        with open(self.wait_for_file(f"{self._peer_role}.ranks")) as file:
            return int(file.read())

    def list_leader_ranks(self, leader_count: int, follower_count: int, follower_rank: int) -> list[int]:
        """The leader's ranks whose states a follower's rank loads. Replicated tensors come from the last."""
        own_rank = follower_rank if leader_count == follower_count else 0
        return [*(rank for rank in range(leader_count) if self.is_leader_sharded and rank != own_rank), own_rank]

    def make_socket_address(self, rank: int) -> str:
        """A Unix socket path is limited to 108 bytes, which the directory's path may exceed."""
        return f"/proc/self/fd/{os.open(self.directory, os.O_RDONLY)}/rank{rank}"


class _Leader(_Participant):
    _streams: list[Any] | None = None

    def start(self) -> None:
        initial_state = training_state.capture_state(self.session, [self.session.world_size])
        self.is_leader_sharded = initial_state.is_sharded()
        self.publish_file(f"start{self.session.rank}", lambda file: state_stream.write_state(file, initial_state))

    def update(self) -> None:
        if self._streams is None:
            self._streams = []
            with contextlib.suppress(EOFError):
                self._streams = self._accept_followers()
        current_state = training_state.capture_state(self.session, self.advance_label()) if self._streams else None
        try:
            for stream in self._streams:
                state_stream.write_state(stream, current_state)  # type: ignore[arg-type]
        except OSError:
            self.close()

    def close(self) -> None:
        streams, self._streams = self._streams or [], []
        for stream in streams:
            with contextlib.suppress(OSError):
                stream.close()

    def _accept_followers(self) -> list[Any]:
        streams: list[Any] = []
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(self.make_socket_address(self.session.rank))
            listener.listen(socket.SOMAXCONN)
            listener.settimeout(_POLL_SECONDS)
            self.publish_file(f"listens{self.session.rank}", lambda _: None)
            follower_count = self.exchange_world_sizes()
            expected_count = sum(
                self.session.rank in self.list_leader_ranks(self.session.world_size, follower_count, follower_rank)
                for follower_rank in range(follower_count)
            )
            while len(streams) < expected_count:
                self.raise_if_peer_ended()
                with contextlib.suppress(socket.timeout), listener.accept()[0] as connection:
                    connection.settimeout(None)
                    streams.append(connection.makefile("wb"))
        return streams


class _Follower(_Participant):
    # By the leader's rank.
    _streams: dict[int, Any] | None = None
    # Already read, but they belong to a later update.
    _next_states: list[training_state.TrainingState] | None = None
    _is_following = False

    def start(self) -> None:
        try:
            first_state = self._read_initial_state(0)
            self.is_leader_sharded = first_state.is_sharded()
            initial_states = [
                self._read_initial_state(rank) if rank else first_state
                for rank in self.list_leader_ranks(first_state.label[0], self.session.world_size, self.session.rank)
            ]
        except EOFError:
            self.session.warn(
                define_message(
                    "probe.lockstep_leader_ended",
                    "Lockstep was not applied: the leader run exited before training started.",
                )
            )
            return
        self._is_following = self._restore_state(initial_states)
        if self._is_following:
            self.session.mark_lockstep_follower()

    def update(self) -> None:
        label = self.advance_label()
        try:
            # Connect even when not following, since the leader blocks until the connection is made.
            streams = self._streams = self._streams or self._connect_to_leader()
            while self._is_following and (self._next_states is None or self._next_states[0].label < label):
                # All followers read in rank order, since each of the leader's ranks writes to one at a time.
                states = {rank: state_stream.read_state(streams[rank]) for rank in sorted(streams)}
                self._next_states = [states[rank] for rank in streams]
            if self._is_following and self._next_states is not None and self._next_states[0].label == label:
                self._is_following = self._restore_state(self._next_states)
        except (EOFError, OSError):
            self._is_following = False
        except Exception:
            self.close()
            raise
        if not self._is_following:
            self.close()

    def close(self) -> None:
        self._is_following = False
        for stream in (self._streams or {}).values():
            stream.close()

    def _read_initial_state(self, rank: int) -> training_state.TrainingState:
        with open(self.wait_for_file(f"start{rank}"), "rb") as file:
            return state_stream.read_state(file)

    def _restore_state(self, leader_states: list[training_state.TrainingState]) -> bool:
        own_states = [] if self._is_following else [training_state.capture_state(self.session, [])]
        if not all(state.is_readable() for state in leader_states + own_states):
            self.session.report_untraced(
                define_message(
                    "probe.lockstep_unsupported_sharding",
                    "Lockstep stopped before step %1: the layout of the sharded parameters is not supported.",
                ).arg(self.session.step + 1)
            )
            return False
        is_compatible = training_state.restore_state(self.session, leader_states)
        if not is_compatible:
            self.session.report_untraced(
                define_message(
                    "probe.lockstep_shape_mismatch",
                    "Lockstep stopped before step %1: the parameter shapes of the two models differ.",
                ).arg(self.session.step + 1)
            )
        return is_compatible

    def _connect_to_leader(self) -> dict[int, Any]:
        ranks = self.list_leader_ranks(self.exchange_world_sizes(), self.session.world_size, self.session.rank)
        return {rank: self._connect_to_rank(rank) for rank in ranks}

    def _connect_to_rank(self, leader_rank: int) -> Any:
        self.wait_for_file(f"listens{leader_rank}")
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(None)
            connection.connect(self.make_socket_address(leader_rank))
            return connection.makefile("rb")


def _override_port(port: int) -> None:
    """Overrides the rendezvous port of a script that spawns its own ranks. A launcher gets `port` as an option."""

    def init_process_group(original: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
        os.environ["MASTER_PORT"] = str(port)
        init_method = args[1] if len(args) > 1 else kwargs.get("init_method")
        if isinstance(init_method, str):
            new_init_method = re.sub(
                r"^(tcp://[^?]*:)\d+", rf"\g<1>{port}", re.sub(r"^(file://[^?]*)", rf"\1.{port}", init_method)
            )
            args, kwargs = (
                ((args[0], new_init_method, *args[2:]), kwargs)
                if len(args) > 1
                else (args, {**kwargs, "init_method": new_init_method})
            )
        return original(*args, **kwargs)

    if "TORCHELASTIC_RUN_ID" not in os.environ and torch.distributed.is_available():
        patch_attribute(torch.distributed, "init_process_group", init_process_group)


def install(session: Session) -> None:
    role = session.settings.get("lockstep_side")
    if role is None:
        return
    participant = _Leader(session, role, "follower") if role == "leader" else _Follower(session, role, "leader")

    def call_in_first_process(action: Callable[[], None]) -> None:
        if session.is_first_process:
            action()
        else:
            session.warn(
                define_message(
                    "probe.lockstep_first_process_only",
                    "Lockstep applies only to the first training process of each rank.",
                )
            )

    session.on_start.append(lambda: call_in_first_process(participant.start))
    session.on_update.append(lambda: call_in_first_process(participant.update))
    session.on_exit.append(participant.close)
    if role == "follower":
        _override_port(session.settings["lockstep_port"])
