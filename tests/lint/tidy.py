"""Runs clang-tidy on the given files, skipping those that passed before with the same inputs.

usage: tidy.py BUILD_DIRECTORY FILE...
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE_DIRECTORY = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "rundiff" / "clang-tidy"


def hash_inputs(entry: dict[str, str]) -> str:
    """Covers the command, the checks, the pinned libraries and each project file that the source includes."""
    arguments = shlex.split(entry["command"])
    output = arguments.index("-o")
    rule = subprocess.check_output(
        [*arguments[:output], *arguments[output + 2 :], "-MM"], cwd=entry["directory"], text=True
    )
    inputs = [Path(entry["directory"], name) for name in shlex.split(rule.replace("\\\n", " "))[1:]]
    digest = hashlib.sha256(entry["command"].replace(str(ROOT), "").encode())
    for path in [ROOT / ".clang-tidy", ROOT / "environment.yml", *inputs]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def check_file(build: Path, entry: dict[str, str]) -> bool:
    cache_entry = CACHE_DIRECTORY / hash_inputs(entry)
    if cache_entry.exists():
        return True
    compiler = shlex.split(entry["command"])[0]
    library = Path(subprocess.check_output([compiler, "-print-libgcc-file-name"], text=True).strip()).parent
    sysroot = subprocess.check_output([compiler, "-print-sysroot"], text=True).strip()
    # Clang has to be told where this GCC keeps its standard library.
    extra = [f"--gcc-install-dir={library}", f"--sysroot={sysroot}", "-Wno-unknown-warning-option"]
    # It also searches its environment's headers implicitly, so CMake leaves them out of the command.
    extra.append(f"-idirafter{Path(compiler).parents[1] / 'include'}")
    command = [
        "clang-tidy",
        "--quiet",
        "-p",
        str(build),
        *(f"--extra-arg={argument}" for argument in extra),
        entry["file"],
    ]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    if process.returncode:
        print(process.stdout + process.stderr, flush=True)
        return False
    cache_entry.touch()
    return True


def main() -> int:
    build, *files = (Path(argument).resolve() for argument in sys.argv[1:])
    entries = {Path(entry["file"]): entry for entry in json.loads((build / "compile_commands.json").read_text())}
    if unbuilt_files := [str(file) for file in files if file not in entries]:
        print("No target builds", ", ".join(unbuilt_files))
        return 1
    CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.process_cpu_count()) as pool:
        results = list(pool.map(lambda file: check_file(build, entries[file]), files))
    print(f"clang-tidy: {sum(results)} of {len(results)} files clean")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
