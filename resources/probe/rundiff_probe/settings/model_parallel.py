"""Reports how the model is partitioned over the ranks: its sharding, and pipeline parallelism."""

from __future__ import annotations

import gc
import sys
from typing import Any

from ..messages import define_message
from ..session import Session
from ..sharding import fsdp, zero
from ..sharding.table import ParameterTable
from .report import report_metadata


def install(session: Session) -> None:
    def collect_properties() -> dict[str, Any]:
        if session.step < 0 or session.world_size == 1 or not _has_pipeline_stages():
            return {}
        session.warn(
            define_message(
                "probe.model_parallel",
                "The run is model parallel, so its trace is comparable only with a run that has the same partitioning.",
            )
        )
        return {"model_parallel": True}

    report_metadata(session, "settings", collect_properties)
    report_metadata(session, "settings", lambda: {"sharding": _describe_sharding(session)})


def _describe_sharding(session: Session) -> str | None:
    """For example "fsdp2+tensor_parallel" or "zero2". None if no parameter is sharded."""
    wrappers = session.modules.get_wrappers()
    names = {"fsdp1" for wrapper in wrappers if fsdp.is_flat_wrapper(wrapper)}
    names |= {f"zero{int(wrapper.zero_optimization_stage())}" for wrapper in wrappers if zero.is_engine(wrapper)}
    for _, _, parameter in ParameterTable(session).entries if session.world_size > 1 else ():
        if isinstance(parameter, fsdp.SwappedParameter):
            names.add("fsdp2")
        if parameter.is_tensor_parallel():
            names.add("tensor_parallel")
    return "+".join(sorted(names)) or None


def _has_pipeline_stages() -> bool:
    stage_class = getattr(sys.modules.get("torch.distributed.pipelining.stage"), "_PipelineStageBase", None)
    return stage_class is not None and any(
        issubclass(type(instance), stage_class) and instance.group_size > 1 for instance in gc.get_objects()
    )
