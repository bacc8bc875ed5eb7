"""Records which modules hide their submodules' calls from the probe, and why."""

from __future__ import annotations

from typing import Any

from .. import native
from ..messages import define_message
from ..modules import FULL, TRANSPARENT, ModuleInfo
from ..session import Session


class OpaqueRegions:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._regions: set[ModuleInfo | None] = set()

    def record_module(self, module_info: ModuleInfo, module: Any) -> None:
        """Called for each call of an OPAQUE module. Changes its trace mode if its inside is traced after all."""
        if module_info in self._regions:
            return
        base_names = {base.__name__ for base in type(module).__mro__}
        if "ScriptModule" in base_names:
            self._report_module(module_info, "TorchScript")
        elif "OptimizedModule" in base_names:
            if self._session.traces_compiled_code:
                module_info.trace_mode = TRANSPARENT
            else:
                self._report_module(module_info, "torch.compile")
        # With disable=True, Module.compile() stores the plain method.
        elif self._session.traces_compiled_code or hasattr(vars(module).get("_compiled_call_impl"), "__func__"):
            module_info.trace_mode = FULL
        else:
            self._report_module(module_info, "torch.compile")

    def record_function(self) -> None:
        """A compiled function belongs to no module."""
        self._record_region(None, "torch.compile")
        self._session.report_untraced(
            define_message(
                "probe.compiled_function_untraced",
                "Module calls inside functions compiled with torch.compile are not traced.",
            )
        )

    def record_cuda_graph(self, module_info: ModuleInfo | None) -> None:
        self._record_region(module_info, "CUDA graph")
        self._session.report_untraced(
            define_message(
                "probe.cuda_graph_untraced",
                "The inside of CUDA graphs is not traced, only their data, outputs, gradients and weights.",
            )
        )

    def _report_module(self, module_info: ModuleInfo, reason: str) -> None:
        self._record_region(module_info, reason)
        self._session.report_untraced(
            define_message(
                "probe.compiled_module_untraced",
                "Submodules of %1 are not traced, because it uses torch.compile or TorchScript.",
            ).arg(module_info.name or module_info.class_name)
        )

    def _record_region(self, module_info: ModuleInfo | None, reason: str) -> None:
        if module_info not in self._regions:
            self._regions.add(module_info)
            module = module_info.native_module if module_info else None
            site = native.register_site(native.Phase.FORWARD, native.TensorRole.OPAQUE_REGION, module, "", False)
            native.record_text(site, reason)
