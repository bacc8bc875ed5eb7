"""copy_licenses.py PREFIX RUNTIME_DIRECTORY OUTPUT_DIRECTORY: copies the licenses of the bundled conda packages.

RUNTIME_DIRECTORY has files of the environment PREFIX, under the same relative paths.
"""

from __future__ import annotations

import json
import shutil
import sys
from pathlib import Path

# Their code is compiled into the programs.
_HEADER_ONLY_PACKAGES = {"cli11", "fast_float", "highfive", "libboost-headers", "nlohmann_json"}


def copy_licenses(prefix: Path, runtime_directory: Path, output_directory: Path) -> None:
    bundled_files = {str(file.relative_to(runtime_directory)) for file in runtime_directory.rglob("*")}
    index_lines = []
    for record_file in sorted(prefix.glob("conda-meta/*.json")):
        record = json.loads(record_file.read_text())
        if record["name"] not in _HEADER_ONLY_PACKAGES and bundled_files.isdisjoint(record["files"]):
            continue
        index_lines.append(f"{record['name']}\t{record['version']}\t{record['build']}\t{record['license']}\n")
        # Only the package cache has the texts.
        info_directory = Path(record["extracted_package_dir"]) / "info"
        if not info_directory.is_dir():
            sys.exit(f"The package cache has no {info_directory}. Delete {prefix}, so that ./dev downloads it again.")
        if (info_directory / "licenses").is_dir():
            shutil.copytree(info_directory / "licenses", output_directory / record["name"])
        for name in record["files"]:
            if name.startswith("share/licenses/"):
                (output_directory / record["name"]).mkdir(parents=True, exist_ok=True)
                shutil.copy(prefix / name, output_directory / record["name"])
    (output_directory / "conda-forge-packages.tsv").write_text("".join(index_lines))


if __name__ == "__main__":
    copy_licenses(*map(Path, sys.argv[1:]))
