"""main.py MODULE.SCENARIO [ARGUMENT...]: calls run_SCENARIO() of a module here, and then prints the final state."""

import importlib
import os
import sys

sys.path.insert(0, os.path.dirname(os.path.dirname(__file__)))

from scenarios import training

if __name__ == "__main__":
    module_name, scenario_name = sys.argv[1].split(".")
    try:
        getattr(importlib.import_module(f"scenarios.{module_name}"), f"run_{scenario_name}")(*sys.argv[2:])
    finally:
        training.print_result()
