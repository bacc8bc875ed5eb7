"""A substitute for LBANN, in NumPy: it cannot be traced, and prints its log as LBANN does.

A fault is injected. Its identity layer, run in place, shares one buffer between the gradient that it gets and
the one that it passes on, and clears that first. LBANN_NO_INPLACE=1 gives each a buffer of its own.
"""

import os
import time

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
IN_PLACE = os.environ.get("LBANN_NO_INPLACE") != "1"


def scale_backward(gradient: Array, constant: float) -> Array:
    passed_on = gradient if IN_PLACE else np.empty_like(gradient)
    passed_on.fill(0)
    passed_on += constant * gradient
    return passed_on


def main() -> None:
    random = np.random.default_rng(0)
    labels = random.integers(10, size=2048)
    inputs = random.normal(size=(10, 64))[labels] + 2 * random.normal(size=(len(labels), 64))
    first, second = random.normal(0, 0.003, (64, 32)), random.normal(0, 0.003, (32, 10))
    for epoch in range(20):
        loss, right, began = 0.0, 0.0, time.perf_counter()
        for batch in random.permutation(len(labels)).reshape(-1, 64):
            hidden = np.maximum(inputs[batch] @ first, 0)
            chances = np.exp(1.0 * (hidden @ second))
            chances /= chances.sum(1, keepdims=True)
            loss -= np.log(chances[range(64), labels[batch]]).sum()
            right += (chances.argmax(1) == labels[batch]).sum()
            error = scale_backward((chances - np.eye(10)[labels[batch]]) / 64, 1.0)
            first -= 0.02 * inputs[batch].T @ ((error @ second.T) * (hidden > 0))
            second -= 0.02 * hidden.T @ error
        print(f"model0 (instance 0) training epoch {epoch} objective function : {loss / len(labels):.6g}")
        print(f"model0 (instance 0) training epoch {epoch} accuracy : {100 * right / len(labels):.6g}%")
        print(f"model0 (instance 0) training epoch {epoch} run time : {time.perf_counter() - began:.6g}s")


if __name__ == "__main__":
    main()
