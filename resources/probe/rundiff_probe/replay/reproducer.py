"""Writes a standalone script that calls one module. The accurate side runs it first, for the expected results."""

from __future__ import annotations

import inspect
import os
from typing import Any

import torch

from . import runner
from .calls import Call
from .containers import map_tensors
from .results import PassResults
from .source_writer import SourceWriter

_HEADER = '''"""Reproduces a numerical difference in {class_name}.

This script exits with 1 while the difference exists. It was recorded with PyTorch {torch_version}.
tensors.pt holds this module's weights and buffers, its inputs from one batch, and the expected result.
It holds nothing else of the model or the dataset.
"""
'''
_LOADER = """
tensors = torch.load(pathlib.Path(__file__).with_name("tensors.pt"){options})
"""
_CHECK = """
error = compute_error(compute_results(*recorded_call)[{name!r}], tensors[-1])
print({name!r}, f"has a relative error of {{error:.3g}} (recorded: {error:.3g}; tolerance: {tolerance:.3g})")
raise SystemExit(0 if error <= {tolerance:.3g} else 1)
"""
# The share of the recorded error above which the script fails.
_TOLERANCE_SHARE = 0.25
# A result this much smaller than the largest may be zero in exact arithmetic.
_MIN_NORM_SHARE = 1e-4


def _format_autocast(device_type: str) -> str:
    suffix = "cpu_" if device_type == "cpu" else ""
    is_enabled = getattr(torch, f"is_autocast_{suffix}enabled")()
    dtype = getattr(torch, f"get_autocast_{suffix or 'gpu_'}dtype")()
    return f"torch.autocast({device_type!r}, {dtype})" if is_enabled else "contextlib.nullcontext()"


class ReproducerWriter:
    def __init__(self, results: PassResults) -> None:
        self._results = results
        # "module", "is_backward", "uses_first_sample", "expected_file", and on the faulty side "output_directory".
        self._options = results.options.reproducer or {}
        self._is_pending = bool(self._options)

    def selects_call(self, call: Call) -> bool:
        return self._is_pending and call.name == self._options["module"] and call.batch.record["is_training"]

    def write_files(self, call: Call, module: Any, args: Any, kwargs: Any) -> None:
        """Every rank builds the source, since that gathers sharded weights."""
        self._is_pending = False
        sample_count, writer = len(call.batch.record["rows"]), SourceWriter()
        if self._options["uses_first_sample"]:
            args, kwargs = map_tensors(
                (tuple(args), dict(kwargs)),
                lambda _, tensor: tensor[:1] if tensor.shape[:1] == (sample_count,) else tensor,
            )
        expressions = [writer.format_value(value) for value in (module, list(args), kwargs)]
        has_gpu = any(tensor.is_cuda for tensor in writer.tensors)
        expressions.append(_format_autocast("cuda" if has_gpu else "cpu"))
        # One unusual name, since the copied code may have globals such as `args`.
        writer.statements.append(f"recorded_call = {', '.join(expressions)}")
        if self._results.rank != 0:
            return
        imports = "".join(f"import {name}\n" for name in sorted({*writer.imports, "pathlib"} - {"torch"}))
        prologue = (
            inspect.getsource(runner).partition('"""\n')[2].replace("import torch\n", f"{imports}import torch\n", 1)
        )
        body = "\n".join(writer.statements)
        results = self._run_source(f"{prologue}\n{body}", writer.tensors)
        if "output_directory" not in self._options:
            torch.save(results, self._options["expected_file"])
            return
        name, error, expected = self._select_result(results)
        self._results.reproducer_error = error
        directory = self._options["output_directory"]
        torch.save([*writer.tensors, expected], os.path.join(directory, "tensors.pt"))
        has_safe_loader = "weights_only" in inspect.signature(torch.load).parameters
        with open(os.path.join(directory, "reproduce.py"), "w", encoding="utf-8") as file:
            file.write(_HEADER.format(class_name=call.info.class_name, torch_version=torch.__version__))
            file.write(f"{prologue}\n{_LOADER.format(options=', weights_only=True' * has_safe_loader)}{body}\n")
            file.write(_CHECK.format(name=name, error=error, tolerance=error * _TOLERANCE_SHARE))

    def _run_source(self, source: str, tensors: list[Any]) -> dict[str, Any]:
        namespace: dict[str, Any] = {"__name__": "reproducer", "tensors": [tensor.clone() for tensor in tensors]}
        with torch.enable_grad():
            exec(compile(source, "<reproducer>", "exec"), namespace)
        return runner.compute_results(*namespace["recorded_call"])

    def _select_result(self, results: dict[str, Any]) -> tuple[str, float, Any]:
        """Returns the name, the error and the expected value of the result that differs most."""
        prefixes = ("gradient of input",) if self._results.options.parameter_names is not None else ("gradient",)
        expected_results = {
            name: expected
            for name, expected in torch.load(self._options["expected_file"], map_location="cpu").items()
            if name.startswith(prefixes if self._options["is_backward"] else "output")
            if name in results and results[name].shape == expected.shape
        }
        min_norm = _MIN_NORM_SHARE * max(float(expected.double().norm()) for expected in expected_results.values())
        errors = {
            name: runner.compute_error(results[name], expected)
            for name, expected in expected_results.items()
            if expected.double().norm() > min_norm
        }
        name = max(errors, key=errors.__getitem__)
        return name, errors[name], expected_results[name]
