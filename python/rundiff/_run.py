"""A run's settings and series."""

from __future__ import annotations

import json
import struct
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._results import Value

if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Series:
    """One metric, as read-only arrays of equal length. Steps are strictly increasing."""

    steps: NDArray[np.int64]
    wall_times: NDArray[np.float64]
    """Unix times in seconds, or NaN if the log has none."""
    values: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Run:
    name: str
    status: str
    file: str
    """The run file in the workspace, which can be copied and used as a baseline."""
    settings: dict[str, Value] = field(repr=False)
    packages: dict[str, Value] = field(repr=False)
    hardware: dict[str, Value] = field(repr=False)
    series: dict[str, Series] = field(repr=False)
    json: dict[str, Any] = field(repr=False)
    """The run's entry in `rundiff list --json`."""

    def to_pandas(self) -> pd.DataFrame:
        """A row per step and a column per metric, with NaN where a metric was not logged."""
        import pandas as pd

        columns = {name: pd.Series(series.values, index=series.steps) for name, series in self.series.items()}
        return pd.DataFrame(columns, copy=True).sort_index().rename_axis("step")


def decode_run(data: bytes) -> Run:
    """Parses the output of `rundiff export --binary`, whose format app/cli/pythonoutput.h defines."""
    # Imported late, so that rundiff-record starts without NumPy and its thread pool.
    import numpy as np

    size_format = struct.Struct("=Q")
    offset = size_format.size + size_format.unpack_from(data)[0]
    (entry,) = json.loads(data[size_format.size : offset])
    series = {}
    for metric in entry["metrics"]:
        columns = np.frombuffer(data, np.float64, 3 * metric["count"], offset).reshape(3, -1)
        series[metric["name"]] = Series(columns[0].view(np.int64), columns[1], columns[2])
        offset += columns.nbytes
    keys = "name", "status", "file", "settings", "packages", "hardware"
    return Run(**{key: entry[key] for key in keys}, series=series, json=entry)
