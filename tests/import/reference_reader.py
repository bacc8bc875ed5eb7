"""Prints the series that pandas, json and regular expressions parse from the public logs other than event files.

reference_reader.py RUNS prints a JSON list of {"path", "run", "metric", "steps", "values"}. `path` is the import path,
and `run` the run's name if the path contains several runs.
"""

import json
import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

import pandas

ROOT = Path(sys.argv[1])
# Run, metric, step and value.
Point = tuple[str, str, int, float]


def read_table(file: Path) -> Iterator[Point]:
    frame = pandas.read_csv(file, float_precision="round_trip", skipinitialspace=True)
    axis = next(name for name in ("Step", "step", "epoch") if name in frame)
    if {"train_loss", "val_loss"} <= set(frame):
        # Lightning writes a metric that both loops log into one column.
        is_validation = frame["val_loss"].notna() & frame["train_loss"].isna()
        for column in frame.columns.drop([axis, "epoch", "train_loss", "val_loss"], errors="ignore"):
            if frame[column][is_validation].notna().any() and frame[column][frame["train_loss"].notna()].notna().any():
                frame[f"val/{column}"] = frame[column].where(is_validation)
                frame[column] = frame[column].mask(is_validation)
    for column in frame.columns.drop(axis):
        run, _, metric = column.partition(" - ") if axis == "Step" else ("", "", column)
        if not metric.endswith(("__MIN", "__MAX")) and metric != "_step":
            yield from ((run, metric, step, value) for step, value in frame[[axis, column]].dropna().values.tolist())


def read_trainer_state(file: Path) -> Iterator[Point]:
    for row in json.loads(file.read_text())["log_history"]:
        yield from (("", name, row["step"], value) for name, value in row.items() if name != "step")


def read_trainer_log(file: Path) -> Iterator[Point]:
    for row in map(json.loads, file.read_text().splitlines()):
        yield from (("", name, row["current_steps"], row[name]) for name in ("loss", "learning_rate") if name in row)


def read_golden_values(file: Path) -> Iterator[Point]:
    for name, metric in json.loads(file.read_text()).items():
        yield from (("", name, int(step), float(value)) for step, value in metric["values"].items())


def read_wandb_summary(directory: Path) -> Iterator[Point]:
    row = json.loads((directory / "files/wandb-summary.json").read_text())
    yield from (("", name, row["_step"], value) for name, value in row.items() if name[0] != "_")


def read_tensorboard_export(file: Path) -> Iterator[Point]:
    yield from (("", file.stem.split("-tag-")[1], step, value) for _, step, value in json.loads(file.read_text()))


def read_mlflow_run(directory: Path) -> Iterator[Point]:
    for file in filter(Path.is_file, directory.glob("metrics/**/*")):
        rows = [line.split() for line in file.read_text().splitlines()]
        is_stepless = all(row[2] == "0" for row in rows)
        name = str(file.relative_to(directory / "metrics"))
        yield from (("", name, index if is_stepless else int(row[2]), float(row[1])) for index, row in enumerate(rows))


def parse_number(text: str) -> float:
    return float(Decimal(text[:-1]) / 100) if text.endswith("%") else float(text.rstrip("ms"))


def read_text_log(file: Path) -> Iterator[Point]:
    text = file.read_text()
    for metric, expression in {
        "loss": r"^iter (\d+): loss (\S+),",
        "time": r"^iter (\d+): .* time (\S+),",
        "mfu": r"^iter (\d+): .* mfu (\S+)",
        "train/loss": r"^(?:s:|step )(\d+)(?: trl:|: train loss )([\d.]+)",
        "val/loss": r"^(?:s:|step )(\d+)(?: tel:|: .* val loss )([\d.]+)",
        "lr": r"^s:(\d+) .*lr:(\S+)",
        "grad_norm": r"^s:(\d+) .*norm:(\S+)",
        "lm loss": r" iteration +(\d+)/.* lm loss: (\S+)",
        "learning rate": r" iteration +(\d+)/.* learning rate: (\S+)",
        "TFLOPs": r" iteration +(\d+)/.* TFLOPs: (\S+)",
    }.items():
        yield from (
            ("", metric, int(step), parse_number(value)) for step, value in re.findall(expression, text, re.MULTILINE)
        )
    epoch = 0
    for split, step, name, value in re.findall(r"(training|validation|test)(?: epoch (\d+))? (.*?) : (\S+)", text):
        epoch = int(step or epoch)
        name = name.replace("objective function", "loss").removesuffix(" statistics")
        if "lbann" in str(file):
            yield (
                "",
                {"training": "train", "validation": "val"}.get(split, split) + "/" + name,
                epoch,
                parse_number(value),
            )


def group_series(path: Path, points: Iterable[Point]) -> Iterator[dict[str, object]]:
    rows_by_series: dict[tuple[str, str], list[tuple[int, float]]] = defaultdict(list)
    for run, metric, step, value in points:
        rows_by_series[run, metric].append((int(step), float(value)))
    for (run, metric), rows in rows_by_series.items():
        steps = [step for step, _ in rows]
        yield {"path": str(path), "run": run, "metric": metric, "steps": steps, "values": [repr(v) for _, v in rows]}


READERS = {
    "**/*.csv": read_table,
    "**/trainer_state.json": read_trainer_state,
    "**/trainer_log.jsonl": read_trainer_log,
    "**/golden_values_*.json": read_golden_values,
    "wandb/*/wandb/run-*": read_wandb_summary,
    "tb-export/**/*.json": read_tensorboard_export,
    "mlflow/*/*/*/*/": read_mlflow_run,
    "text-logs/**/*.log": read_text_log,
}
json.dump(
    [
        entry
        for glob, read_points in READERS.items()
        for path in ROOT.glob(glob)
        for entry in group_series(path, read_points(path))
    ],
    sys.stdout,
)
