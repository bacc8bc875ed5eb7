"""Labelled training curves, on which bench_verdicts.py measures error rates."""
