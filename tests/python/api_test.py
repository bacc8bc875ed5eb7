"""The Python API, against the built program."""

from __future__ import annotations

import math
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import rundiff

from support import EXAMPLE_LOGS, create_validator, make_losses, write_log

API_DIRECTORY = Path(rundiff.__file__).parents[1]


@pytest.fixture(scope="module")
def recorded_workspace(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """Has the runs `good` and `bad` of train.py."""
    workspace = tmp_path_factory.mktemp("recorded")
    command = [os.environ["RUNDIFF_TEST_PYTHON"], str(Path(__file__).with_name("train.py"))]
    assert rundiff.record(command, name="good", workspace=workspace) == "good"
    assert rundiff.record([*command, "--fault"], name="bad", workspace=workspace) == "bad"
    return workspace


def start_python(source: str, api_directory: Path = API_DIRECTORY) -> subprocess.Popen[str]:
    environment = {**os.environ, "PYTHONPATH": str(api_directory)}
    return subprocess.Popen([sys.executable, "-c", source], env=environment, stderr=subprocess.PIPE, text=True)


def test_load_returns_exact_series_and_frame() -> None:
    Path("sparse.csv").write_text("step,loss,accuracy\n0,0.1,\n5,nan,0.25\n3000000000,-inf,\n")
    run = rundiff.load("sparse.csv")
    assert (run.name, run.status, sorted(run.series)) == ("sparse", "imported", ["accuracy", "loss"])
    loss = run.series["loss"]
    assert loss.steps.dtype == np.int64 and loss.steps.tolist() == [0, 5, 3_000_000_000]
    np.testing.assert_array_equal(loss.values, [0.1, math.nan, -math.inf])
    assert np.isnan(loss.wall_times).all()
    frame = run.to_pandas()
    assert frame.index.name == "step" and frame.index.tolist() == [0, 5, 3_000_000_000]
    np.testing.assert_array_equal(frame["accuracy"], [math.nan, 0.25, math.nan])


def test_load_returns_settings_of_recorded_run(recorded_workspace: Path) -> None:
    run = rundiff.load("bad", workspace=recorded_workspace)
    assert (run.settings["arg.fault"], run.settings["seed"], run.status) == (True, 0, "finished")
    assert "torch" in run.packages and Path(run.file).is_file()
    assert run.series["trace/loss"].steps.tolist() == [0, 1, 2]


def test_run_without_series_gives_empty_frame() -> None:
    name = rundiff.record(["true"], settings={"seed": 3, "deterministic": True})
    run = rundiff.load(name)
    assert run.json["requested"] == {"seed": 3, "deterministic": True}
    assert run.series == {} and run.to_pandas().empty


@pytest.mark.parametrize("name", ["--help", "lr=0.1 it's $(id)", "损失"])
def test_run_name_is_never_option_or_shell_text(name: str) -> None:
    log = write_log(name, make_losses())
    assert rundiff.load(log).name == name
    assert rundiff.compare(write_log("base", make_losses()), log).b == name


def test_compare_returns_typed_result() -> None:
    result = rundiff.compare(write_log("a", make_losses()), write_log("b", make_losses(fault_step=50)))
    assert (result.verdict, result.basis, result.equivalent) == ("diverged", "values", False)
    assert result.first_divergence == rundiff.Location(50, "loss", None, None, None, 1 / 51, 3 / 51)
    assert [(metric.name, metric.shared_steps) for metric in result.metrics] == [("loss", 100)]
    assert result.summary in result._repr_html_()
    with pytest.raises(TypeError):
        bool(result)


def test_non_finite_value_is_float() -> None:
    result = rundiff.compare(write_log("a", make_losses()), write_log("b", make_losses(60) + [math.inf] * 40))
    assert result.first_divergence and result.first_divergence.b == math.inf


def test_lists_are_compared_as_groups() -> None:
    before, after = (sorted((EXAMPLE_LOGS / name).iterdir()) for name in ("before", "after"))
    result = rundiff.compare(before, after, report="report.md")
    assert (result.basis, result.json["runs_a"], result.json["runs_b"]) == ("seeds", len(before), len(after))
    assert result.causes[0].id == "learning_rate_differs" and Path("report.md").is_file()
    with pytest.raises(ValueError):
        rundiff.compare(before, [])


def test_metric_options_reach_program() -> None:
    baseline = write_log("a", make_losses())
    Path("b.csv").write_text(baseline.read_text().replace("loss", "xyz"))
    result = rundiff.compare(baseline, "b.csv", metrics=["loss"], metric_pairs={"loss": "xyz"})
    assert (result.verdict, result.metrics[0].name_b) == ("identical", "xyz")


def test_html_escapes_run_name() -> None:
    html = rundiff.compare(write_log("a", make_losses()), write_log("<script>", make_losses())).html
    assert "&lt;script&gt;" in html and "<script" not in html and "<body" not in html


def test_traces_give_module_and_source(recorded_workspace: Path) -> None:
    result = rundiff.compare("good", "bad", workspace=recorded_workspace)
    create_validator("compare").validate(result.json)
    assert (result.origins[0].module, result.origins[0].phase, result.origins[0].fault) == ("1", "forward", True)
    assert any("1.05" in line for source in result.causes[0].source for line in source.diff)


def test_replay_names_module_factor_and_operator(recorded_workspace: Path) -> None:
    result = rundiff.replay("good", "bad", step=0, workspace=recorded_workspace)
    create_validator("replay").validate(result.json)
    assert (result.verdict, result.basis) == ("diverged", "replay") and result.replay
    (step,) = result.replay.steps
    finding = step.findings[0]
    assert (step.step, finding.module, finding.phase, finding.kind) == (0, "1", "forward", "other_function")
    assert finding.factor == pytest.approx(1.05, rel=1e-4)
    assert finding.operator_b and "1.05" in finding.operator_b.text


def test_gate_passes_only_with_evidence() -> None:
    baseline = write_log("a", make_losses())
    assert rundiff.assert_equivalent(baseline, write_log("same", make_losses())).verdict == "identical"
    for verdict, losses in ("diverged", make_losses(fault_step=50)), ("undecided", make_losses(60)):
        log = write_log(verdict, losses)
        result = rundiff.compare(baseline, log)
        with pytest.raises(AssertionError) as failure:
            rundiff.assert_equivalent(baseline, log)
        assert result.verdict == verdict and str(failure.value) == str(result)
        assert " ".join(result.summary.split()) in " ".join(str(result).split())


def test_errors_name_their_cause() -> None:
    baseline = write_log("a", make_losses())
    with pytest.raises(rundiff.RundiffError, match="no-such-run"):
        rundiff.load("no-such-run")
    with pytest.raises(rundiff.RundiffError, match="no-such-run"):
        rundiff.assert_equivalent(baseline, "no-such-run")
    with pytest.raises(rundiff.RundiffError, match=r"status 3:\n(.*\n)*script failed"):
        rundiff.record(["sh", "-c", "echo script failed >&2; exit 3"])


def test_package_without_program_names_expected_path(tmp_path: Path) -> None:
    directory = tmp_path / "prefix/lib/python3/site-packages"
    shutil.copytree(API_DIRECTORY, directory)
    with start_python("import rundiff; rundiff.load('run')", directory) as python:
        assert f"{tmp_path}/prefix/bin/rundiff" in python.communicate()[1]


def test_keyboard_interrupt_stops_recorded_command() -> None:
    source = "import rundiff; rundiff.record(['sh', '-c', 'echo pid $$ >&2; exec sleep 600'])"
    with start_python(source) as python:
        assert python.stderr
        process_id = next(int(line.split()[1]) for line in python.stderr if line.startswith("pid "))
        python.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in python.communicate()[1]
    with pytest.raises(ProcessLookupError):
        os.kill(process_id, 0)
