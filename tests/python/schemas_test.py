"""Validates every --json output against its schema."""

from __future__ import annotations

import json
import math
import re
import subprocess
from pathlib import Path
from typing import Any

import pytest
from jsonschema import Draft202012Validator
from rundiff._program import find_prefix

from support import EXAMPLE_LOGS, SCHEMA_DIRECTORY, create_validator, make_losses, write_log


def run_rundiff(*arguments: str | Path) -> str:
    process = subprocess.run([find_prefix() / "bin/rundiff", *arguments], stdout=subprocess.PIPE, encoding="utf-8")
    return process.stdout


def run_and_validate(command: str, *arguments: str | Path) -> Any:
    document = json.loads(run_rundiff(command, "--json", *arguments))
    create_validator(command).validate(document)
    return document


def test_every_command_with_json_output_has_valid_schema() -> None:
    commands = re.findall(r"^  (\w+)  ", run_rundiff("--help"), re.MULTILINE)
    json_commands = {command for command in commands if "--json" in run_rundiff(command, "--help")}
    schemas = {file.name.split(".")[0]: json.loads(file.read_text()) for file in SCHEMA_DIRECTORY.iterdir()}
    assert set(schemas) == json_commands | {"definitions"}
    for schema in schemas.values():
        Draft202012Validator.check_schema(schema)


def test_validator_rejects_unlisted_missing_and_mistyped_keys() -> None:
    document = run_and_validate("compare", write_log("a", make_losses()), write_log("b", make_losses(fault_step=50)))
    validator, location = create_validator("compare"), document["first_divergence"]
    assert not validator.is_valid({**document, "first_divergence": {**location, "unlisted": 1}})
    assert not validator.is_valid({**document, "first_divergence": {"step": 50}})
    assert not validator.is_valid({**document, "first_divergence": {**location, "step": "50"}})
    assert not validator.is_valid({**document, "verdict": "unknown"})


def test_compare_several_runs_matches_schema() -> None:
    spike = [100 if step == 40 else loss for step, loss in enumerate(make_losses())]
    curves = [
        make_losses(),
        make_losses(),
        make_losses(fault_step=50),
        make_losses(60),
        make_losses(60) + [math.nan] * 40,
        spike,
    ]
    logs = [write_log(f"run{index}", losses) for index, losses in enumerate(curves)]
    identical, diverged, short, non_finite, spiking, missing = run_and_validate("compare", *logs, "missing")
    assert (identical["verdict"], diverged["verdict"]) == ("identical", "diverged")
    assert short["missing_evidence"][0]["kind"] == "stopped_early"
    assert non_finite["first_divergence"]["b"] == "nan"
    assert spiking["loss_spike"]["step"] == 40
    assert missing["verdict"] is None


def test_compare_groups_matches_schema() -> None:
    result = run_and_validate("compare", EXAMPLE_LOGS / "before", "--vs", EXAMPLE_LOGS / "after")
    assert result["basis"] == "seeds"
    assert all(result["metrics"][0][key] for key in ("seeds", "effect", "onset_interval"))


def test_check_matches_schema() -> None:
    assert run_and_validate("check", write_log("nan", make_losses(60) + [math.nan] * 40))["causes"]


def test_import_preview_matches_schema() -> None:
    Path("printed.log").write_text("".join(f"step {step} | loss {1 / (step + 1):.4f}\n" for step in range(20)))
    runs = run_and_validate("import", "--preview", "printed.log", write_log("inf", [1, 2, math.inf]))
    series = {run["name"]: run["series"][0] for run in runs}
    assert series["printed"]["sample_line"]
    assert series["inf"]["last"]["value"] == "inf"


def test_list_with_unreadable_run_matches_schema() -> None:
    run_rundiff("import", write_log("corrupt", make_losses()), EXAMPLE_LOGS / "before")
    files = {run["name"]: run["file"] for run in run_and_validate("list")}
    Path(files["corrupt"]).write_bytes(b"corrupt")
    assert {run["status"] for run in run_and_validate("list")} == {"imported", "unreadable"}


def test_traced_runs_and_their_bisection_match_schemas() -> None:
    for name, setting in ("a", "seed=0"), ("b", "lr=0.5"), ("ranks", "world_size=2"):
        assert run_rundiff("train", "mlp", "--name", name, "--set", "steps=5", "--set", setting) == name + "\n"
    diverged, rounding = run_and_validate("compare", "a", "b", "ranks")
    assert diverged["origins"] and diverged["causes"] and diverged["differences"]
    assert rounding["rules_out"]
    assert [culprit["key"] for culprit in run_and_validate("bisect", "a", "b")["culprits"]] == ["lr"]
    assert {run["recipe"] for run in run_and_validate("list")} == {"mlp"}


@pytest.mark.parametrize("option", ["--binary", "--render"])
def test_options_of_python_api_are_not_published(option: str) -> None:
    command = "export" if option == "--binary" else "compare"
    for arguments in [command, "--help"], ["--complete", command, "--"], ["--markdown-page"]:
        output = run_rundiff(*arguments)
        assert "--workspace" in output and option not in output
