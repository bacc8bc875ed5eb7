"""Imports PyTorch and each MODULE once, and runs SCRIPT in a fork for each line of arguments on stdin.

usage: fork_server.py SCRIPT [MODULE]...
"""

import gc
import importlib
import os
import runpy
import sys

gc.disable()
# Every optimizer imports it.
import torch._dynamo  # noqa: E402, F401

for module_name in sys.argv[2:]:
    importlib.import_module(module_name)

gc.freeze()
gc.enable()

for line in sys.stdin:
    if os.fork() == 0:
        sys.argv = [sys.argv[1], *line.split()]
        runpy.run_path(sys.argv[0], run_name="__main__")
        break
    print("\nforked script ended with", os.wait()[1], flush=True)
