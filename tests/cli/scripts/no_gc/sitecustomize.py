"""Disables garbage collection, which takes a third of a short run's CPU time: while importing PyTorch, and at exit."""

import atexit
import gc

gc.disable()
atexit.register(gc.freeze)
