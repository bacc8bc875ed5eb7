"""Runs train.py repeatedly in a fork server, since the imports take longer than a training."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

TRIAL_DIRECTORY = Path(__file__).resolve().parent
PRELOADED_MODULES = [
    "torch.distributed.fsdp",
    "transformers.trainer",
    "transformers.models.llama.modeling_llama",
    "transformers.models.mixtral.modeling_mixtral",
]
EXIT_MARKER = "forked script ended with "


class TrainingError(Exception):
    pass


class TrainingServer:
    """A context manager. Trainings run in `directory`, and are recorded if `probe_directory` is given."""

    def __init__(self, directory, probe_directory=None):
        self.output_directory = directory / "output"
        # The NVML check does not initialize CUDA, which a forked process could not use afterwards.
        environment = os.environ | {"OMP_NUM_THREADS": "1", "PYTORCH_NVML_BASED_CUDA_CHECK": "1", "HF_HUB_OFFLINE": "1"}
        environment["PYTHONDONTWRITEBYTECODE"] = "1"
        search_path = [probe_directory, TRIAL_DIRECTORY, os.environ.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(str(entry) for entry in search_path if entry)
        if probe_directory:
            environment["RUNDIFF_JOURNAL"] = str(self.output_directory)
        server_path = TRIAL_DIRECTORY.parent / "probe/fork_server.py"
        self.process = subprocess.Popen(
            [sys.executable, server_path, TRIAL_DIRECTORY / "train.py", *PRELOADED_MODULES],
            cwd=directory,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception_info):
        self.process.communicate()

    def run_training(self, arguments):
        """Replaces the content of `output_directory`, and returns the last line that the training printed."""
        shutil.rmtree(self.output_directory, ignore_errors=True)
        print(arguments, file=self.process.stdin, flush=True)
        output = ""
        for line in self.process.stdout:
            if line == f"{EXIT_MARKER}0\n":
                return output.strip().rpartition("\n")[2]
            output += line
            if line.startswith(EXIT_MARKER):
                break
        raise TrainingError(f"train.py {arguments} failed:\n{output[-3000:]}")
