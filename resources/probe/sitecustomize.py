"""Imported by Python at start-up: attaches the probe, then runs the sitecustomize module that this file shadows."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def _run_shadowed_module() -> None:
    own_directory = os.path.dirname(os.path.realpath(__file__))
    spec = PathFinder.find_spec(
        __name__, [directory for directory in sys.path if os.path.realpath(directory) != own_directory]
    )
    if spec is not None and spec.loader is not None:
        module = sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(module)


try:
    if os.environ.get("RUNDIFF_JOURNAL"):
        from rundiff_probe import attach

        attach.install_on_torch_import()
finally:
    _run_shadowed_module()
