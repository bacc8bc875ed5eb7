"""The tensors and the index that a pass stores, in a format that every PyTorch release can read."""

from __future__ import annotations

import glob
import hashlib
import json
import os
from typing import Any, Dict, Iterator

from ..state_stream import read_tensor, view_bytes

# The keys "file", "dtype" and "shape".
TensorRecord = Dict[str, Any]


class TensorWriter:
    """A file is named after its content, so equal tensors are stored once."""

    def __init__(self, directory: str) -> None:
        os.makedirs(directory, mode=0o700, exist_ok=True)
        self._directory = directory
        self._sizes: dict[str, int] = {}
        self.byte_count = 0

    def write_tensor(self, tensor: Any) -> TensorRecord:
        dense_tensor = tensor.detach().cpu().contiguous()
        content = view_bytes(dense_tensor) if dense_tensor.numel() else b""
        path = f"{self._directory}/{hashlib.sha1(content).hexdigest()}"
        if path not in self._sizes and not os.path.exists(path):
            with open(path, "wb") as file:
                file.write(content)
            self._sizes[path] = len(content)
            self.byte_count += len(content)
        return {"file": path, "dtype": str(tensor.dtype).split(".")[-1], "shape": list(tensor.shape)}

    def remove_other_tensors(self, records: Iterator[TensorRecord]) -> None:
        for path in self._sizes.keys() - {record["file"] for record in records}:
            os.remove(path)
            self.byte_count -= self._sizes.pop(path)


def load_tensor(record: TensorRecord) -> Any:
    with open(record["file"], "rb") as file:
        return read_tensor(file, record["dtype"], record["shape"])


def write_json(path: str, document: Any) -> None:
    with open(f"{path}.tmp", "w", encoding="utf-8") as file:
        # The only other objects are the index ranges of a shard's region.
        file.write(json.dumps(document, default=lambda indices: [indices.start, indices.stop]))
    os.replace(file.name, path)


def read_indices(directory: str) -> list[dict[str, Any]]:
    """Returns each rank's index, in rank order."""
    indices = []
    for path in glob.glob(f"{glob.escape(directory)}/index*.json") if directory else ():
        with open(path, encoding="utf-8") as file:
            indices.append(json.load(file))
    return sorted(indices, key=lambda index: index["rank"])
