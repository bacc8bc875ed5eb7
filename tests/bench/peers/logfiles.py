"""Writes a log in each format, and reads it with the usual Python library.

`logfiles.py write FORMAT DIRECTORY STEPS` and `logfiles.py read FORMAT DIRECTORY` both print the number of points. Each
function imports only what it needs, as a user's script would.
"""

import os
import sys
from collections.abc import Callable, Iterator

os.environ.update(
    WANDB_MODE="offline", WANDB_ERROR_REPORTING="false", MLFLOW_DISABLE_TELEMETRY="true", DO_NOT_TRACK="true"
)
METRIC_NAMES = ["loss", "val_loss", "accuracy", "grad_norm", "lr"]
JSON_LINES_FILES = {"mmengine": "scalars.json", "mmcv": "20250101_100000.log.json", "ray": "result.json"}
Rows = Iterator[tuple[int, dict[str, float]]]
# Reads the log in the working directory, and returns its point count.
Reader = Callable[[], int]


def generate_rows(step_count: int) -> Rows:
    import random

    generator = random.Random(step_count)
    return ((step, {name: generator.random() + 1 / (step + 1) for name in METRIC_NAMES}) for step in range(step_count))


def write_lines(name: str, header: str, lines: Iterator[str]) -> None:
    import gzip

    with gzip.open(name, "wt", 1) if name.endswith(".gz") else open(name, "w") as file:
        file.write(header)
        file.writelines(line + "\n" for line in lines)


def write_text_format(log_format: str, metric_rows: Rows) -> None:
    import json

    if log_format in ("csv", "gzip"):
        lines = (",".join(map(str, (step, *row.values()))) for step, row in metric_rows)
        write_lines("metrics.csv" + ".gz" * (log_format == "gzip"), ",".join(["step", *METRIC_NAMES]) + "\n", lines)
    elif log_format == "chart":
        header = "".join(f',"{run} - loss{end}"' for run in METRIC_NAMES for end in ("", "__MIN", "__MAX"))
        lines = (f'"{step}"' + "".join(f',"{value}"' * 3 for value in row.values()) for step, row in metric_rows)
        write_lines("chart.csv", f'"Step"{header}\n', lines)
    elif log_format == "long":
        lines = (f"a,{name},{step},{1.7e9 + step},{value}" for step, row in metric_rows for name, value in row.items())
        write_lines("all.csv", "run,metric,step,wall_time,value\n", lines)
    elif log_format == "jsonl":
        write_lines("log.jsonl", "", (json.dumps({"step": step, **row}) for step, row in metric_rows))
    elif log_format == "trainer":
        state = {"log_history": [{**row, "step": step} for step, row in metric_rows]}
        write_lines("trainer_state.json", json.dumps(state, indent=2), iter([]))
    elif log_format == "golden":
        table = dict(metric_rows)
        golden = {
            name: {"start_step": 0, "values": {s: round(r[name], 5) for s, r in table.items()}} for name in METRIC_NAMES
        }
        write_lines("golden_values_a.json", json.dumps(golden, indent=4), iter([]))
    else:
        head = " iteration {:8}/  999999 |" if log_format == "megatron" else "step={}"
        cell = " {}: {:.6E} |" if log_format == "megatron" else " {}={:.4f}"
        write_lines(
            "train.log", "", (head.format(s) + "".join(cell.format(*c) for c in r.items()) for s, r in metric_rows)
        )


def write_openmmlab_or_ray(log_format: str, metric_rows: Rows) -> None:
    """The timer that each framework adds to a row replaces one of the metrics."""
    import json

    def format_row(step: int, row: dict[str, float]) -> str:
        timer = row.pop("grad_norm")
        if log_format == "ray":
            trial = {"done": False, "trial_id": "a1b2c_00000", "timestamp": 1_700_000_000 + step, "pid": 7}
            return json.dumps(
                {**row, "training_iteration": step, "time_this_iter_s": timer, **trial, "config": {"lr": 1}}
            )
        if log_format == "mmengine":
            return json.dumps({"lr": row.pop("lr"), "data_time": timer, **row, "iter": step, "step": step})
        # In MMCV, the epoch replaces it.
        return json.dumps({"mode": "train", "epoch": 1 + step // 1000, "iter": step, **row})

    write_lines(JSON_LINES_FILES[log_format], "", (format_row(step + 1, row) for step, row in metric_rows))


def write_sacred(metric_rows: Rows) -> None:
    import json
    from datetime import datetime, timedelta

    table = dict(metric_rows)
    times = [(datetime(2025, 1, 1) + timedelta(seconds=step / 7)).isoformat() for step in table]
    metrics = {
        n: {"steps": list(table), "timestamps": times, "values": [r[n] for r in table.values()]} for n in METRIC_NAMES
    }
    write_lines("metrics.json", json.dumps(metrics, indent=2), iter([]))


def write_dvclive(metric_rows: Rows) -> None:
    table = dict(metric_rows)
    os.makedirs("plots/metrics")
    for name in METRIC_NAMES:
        write_lines(f"plots/metrics/{name}.tsv", f"step\t{name}\n", (f"{s}\t{r[name]}" for s, r in table.items()))


def write_monitor(metric_rows: Rows) -> None:
    """Four environments, each with three extra keys."""
    lines = [
        f"{r['loss']:.6f},{s % 500},{s / 7:.6f},{r['accuracy']},{r['lr']},{r['grad_norm']}" for s, r in metric_rows
    ]
    for index in range(4):
        write_lines(f"{index}.monitor.csv", '#{"t_start": 1700000000.5}\nr,l,t,a,b,c\n', iter(lines[index::4]))


def write_trackio(metric_rows: Rows) -> None:
    import json
    import sqlite3
    from datetime import UTC, datetime

    with sqlite3.connect("project.db") as database:
        database.executescript(
            "CREATE TABLE metrics (id INTEGER PRIMARY KEY AUTOINCREMENT, run_id TEXT, timestamp TEXT, run_name TEXT, "
            "step INTEGER, metrics TEXT); CREATE INDEX idx_metrics_run_step ON metrics(run_id, step)"
        )
        database.executemany(
            "INSERT INTO metrics VALUES (NULL, 'a', ?, 'a', ?, ?)",
            (
                (datetime.fromtimestamp(1.7e9 + s / 7, UTC).isoformat(), s, json.dumps(r).encode())
                for s, r in metric_rows
            ),
        )


def write_timm(metric_rows: Rows) -> None:
    def format_line(step: int, row: dict[str, float]) -> str:
        cells = "".join(f"  {name}: {value:.3f} ({value / 2:.3f})" for name, value in row.items())
        return f"Train: {step // 1000} [{step % 1000:4}/1000 ({step % 1000 // 10:3}%)]{cells}"

    write_lines("train.log", "", (format_line(step, row) for step, row in metric_rows))


def write_baselines_tables(metric_rows: Rows) -> None:
    def format_table(step: int, row: dict[str, float]) -> str:
        cells = [("time/", ""), ("   total_timesteps", str(step)), ("train/", "")]
        cells += [(f"   {name}", f"{value:.3g}") for name, value in row.items()]
        return "\n".join(["-" * 33, *(f"| {name:18} | {value:8} |" for name, value in cells), "-" * 33])

    write_lines("train.log", "", (format_table(step, row) for step, row in metric_rows))


def write_wandb(metric_rows: Rows) -> None:
    from wandb.proto.wandb_internal_pb2 import Record
    from wandb.sdk.internal.datastore import DataStore

    store = DataStore()
    store.open_for_write("run-a.wandb")
    for step, row in metric_rows:
        record = Record()
        for key, value in {**row, "_step": step, "_timestamp": 1.7e9 + step, "_runtime": step}.items():
            record.history.item.add(nested_key=[key], value_json=str(value))
        store.write(record)
    store.close()


def get_mlflow_uri(log_format: str) -> str:
    return f"sqlite:///{os.getcwd()}/mlflow.db" if log_format == "sqlite" else f"file://{os.getcwd()}/mlruns"


def write_mlflow(log_format: str, metric_rows: Rows) -> None:
    """The client creates the store. The points are inserted directly, which saves minutes."""
    import sqlite3

    from mlflow import MlflowClient

    run = MlflowClient(get_mlflow_uri(log_format)).create_run("0").info.run_id
    points = [(name, value, 1_700_000_000_000 + step, step) for step, row in metric_rows for name, value in row.items()]
    if log_format == "sqlite":
        with sqlite3.connect("mlflow.db") as database:
            columns = "key, value, timestamp, step, run_uuid"
            database.executemany(f"INSERT INTO metrics ({columns}) VALUES (?, ?, ?, ?, '{run}')", points)
        return
    for name in METRIC_NAMES:
        write_lines(f"mlruns/0/{run}/metrics/{name}", "", (f"{t} {v} {s}" for key, v, t, s in points if key == name))


def make_pandas_reader(log_format: str) -> Reader:
    import pandas

    def read_log() -> int:
        frame = pandas.read_csv(os.listdir()[0])
        if log_format == "long":
            return sum(len(series) for _, series in frame.groupby(["run", "metric"]))
        return sum(len(frame[name].dropna()) for name in frame.columns[1:] if "__M" not in name)

    return read_log


def make_directory_reader(log_format: str) -> Reader:
    """As DVCLive's plots and Stable-Baselines3's load_results() read their files."""
    from glob import glob

    import pandas

    def read_log() -> int:
        if log_format == "dvclive":
            return sum(len(pandas.read_csv(file, sep="\t")) for file in glob("plots/metrics/*.tsv"))
        episodes = pandas.concat(pandas.read_csv(file, skiprows=1) for file in glob("*.monitor.csv")).sort_values("t")
        return len(episodes) * (len(episodes.columns) - 1)

    return read_log


def make_framework_reader(log_format: str) -> Reader:
    import json
    import sqlite3

    def read_log() -> int:
        if log_format == "trackio":
            cursor = sqlite3.connect("project.db").execute("SELECT step, metrics FROM metrics ORDER BY id")
            return count_points((json.loads(metrics) | {"step": step} for step, metrics in cursor), "step")
        with open(os.listdir()[0]) as file:
            if log_format == "sacred":
                return sum(len(metric["values"]) for metric in json.load(file).values())
            step, extra = {"mmengine": ("step", "data_time"), "mmcv": ("iter", "epoch")}.get(
                log_format, ("training_iteration", "time_this_iter_s")
            )
            return count_points(
                map(json.loads, file), step, [extra if name == "grad_norm" else name for name in METRIC_NAMES]
            )

    return read_log


def count_points(table: Iterator[dict[str, float]], step: str, names: list[str] = METRIC_NAMES) -> int:
    series: dict[str, tuple[list[float], list[float]]] = {name: ([], []) for name in names}
    for row in table:
        for name, (step_values, values) in series.items():
            step_values.append(row[step])
            values.append(row[name])
    return sum(len(values) for _, values in series.values())


def make_json_reader(log_format: str) -> Reader:
    import json

    def read_log() -> int:
        with open(os.listdir()[0]) as file:
            if log_format == "golden":
                return sum(len({int(s): v for s, v in metric["values"].items()}) for metric in json.load(file).values())
            return count_points(
                map(json.loads, file) if log_format == "jsonl" else json.load(file)["log_history"], "step"
            )

    return read_log


def make_regex_reader(log_format: str) -> Reader:
    import re

    head, cell = {
        "megatron": (r"iteration +(\d+)/ *\d+ \|", r" {}: (\S+) \|"),
        "text": (r"step=(\d+)", r" {}=(\S+)"),
        "timm": (r"Train: \d+ \[ *(\d+)/\d+ \( *\d+%\)\]", r"  {}: (\S+) \(\S+\)"),
        "baselines": (r"total_timesteps \| (\d+) +\|\n.*", r"\n\| +{} +\| (\S+) +\|"),
    }[log_format]
    line = re.compile(head + "".join(map(cell.format, METRIC_NAMES)))

    def read_log() -> int:
        with open("train.log") as file:
            columns = [list(map(float, column)) for column in zip(*line.findall(file.read()), strict=True)]
        return sum(map(len, columns[1:]))

    return read_log


def make_wandb_reader(_: str) -> Reader:
    import json

    from wandb.proto.wandb_internal_pb2 import Record
    from wandb.sdk.internal.datastore import DataStore

    def read_log() -> int:
        store = DataStore()
        store.open_for_scan("run-a.wandb")
        histories = (Record.FromString(data).history for data in iter(store.scan_data, None))
        return count_points(({i.nested_key[0]: json.loads(i.value_json) for i in h.item} for h in histories), "_step")

    return read_log


def make_mlflow_reader(log_format: str) -> Reader:
    from mlflow import MlflowClient

    client = MlflowClient(get_mlflow_uri(log_format))
    return lambda: sum(
        len(client.get_metric_history(run.info.run_id, name))
        for run in client.search_runs(["0"])
        for name in METRIC_NAMES
    )


READERS: dict[str, Callable[[str], Reader]] = {
    **dict.fromkeys(("csv", "gzip", "chart", "long"), make_pandas_reader),
    **dict.fromkeys(("jsonl", "trainer", "golden"), make_json_reader),
    **dict.fromkeys(("megatron", "text", "timm", "baselines"), make_regex_reader),
    **dict.fromkeys(("mlflow", "sqlite"), make_mlflow_reader),
    **dict.fromkeys(("dvclive", "monitor"), make_directory_reader),
    **dict.fromkeys((*JSON_LINES_FILES, "sacred", "trackio"), make_framework_reader),
    "wandb": make_wandb_reader,
}
WRITERS: dict[str, Callable[[Rows], None]] = {
    "timm": write_timm,
    "baselines": write_baselines_tables,
    "wandb": write_wandb,
    "sacred": write_sacred,
    "dvclive": write_dvclive,
    "monitor": write_monitor,
    "trackio": write_trackio,
}


def main(command: str, log_format: str, directory: str, step_count: str = "0") -> None:
    os.makedirs(directory, exist_ok=True)
    os.chdir(directory)
    if command == "read":
        print(READERS[log_format](log_format)())
        return
    if log_format in WRITERS:
        WRITERS[log_format](generate_rows(int(step_count)))
    elif log_format in JSON_LINES_FILES:
        write_openmmlab_or_ray(log_format, generate_rows(int(step_count)))
    elif log_format in ("mlflow", "sqlite"):
        write_mlflow(log_format, generate_rows(int(step_count)))
    else:
        write_text_format(log_format, generate_rows(int(step_count)))
    print(int(step_count) * len(METRIC_NAMES))


if __name__ == "__main__":
    main(*sys.argv[1:])
