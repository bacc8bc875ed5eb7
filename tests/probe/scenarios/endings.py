"""Scenarios with signal handlers, and with each way in which a script can end."""

import inspect
import os
import signal
import sys

from .training import STEP_COUNT, build_model, call_counts, print_result, train


def train_and_end(end):
    train(build_model(), after_step=lambda step: step == STEP_COUNT - 1 and end())


def run_uncaught_exception():
    train_and_end(lambda: 1 / 0)


def run_exit_status():
    train_and_end(lambda: sys.exit(5))


def run_immediate_exit():
    train_and_end(lambda: (print_result(), os._exit(6)))


def run_keyboard_interrupt():
    signal.signal(signal.SIGINT, signal.default_int_handler)
    train_and_end(lambda: signal.raise_signal(signal.SIGINT))


def run_exit_in_handler():
    signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    train_and_end(lambda: signal.raise_signal(signal.SIGTERM))


def run_checkpoint_in_handler():
    model = build_model()
    signal.signal(signal.SIGUSR1, lambda *_: call_counts.update(saved_tensors=len(model.state_dict())))
    train(model, after_step=lambda step: signal.raise_signal(signal.SIGUSR1))


def receive_exceptions_from(create_handler):
    """Delivers a signal at each function call of an evaluation in turn, the probe's included. None may be lost."""
    model = build_model()
    train(model)
    model.eval()
    inputs = model[0].weight.detach()
    for call_index in range(sys.maxsize):
        remaining_calls = call_index

        def deliver_signal(frame, event, argument):
            nonlocal remaining_calls
            # The interpreter runs no handler when it closes a generator, which the profiler reports as a call.
            remaining_calls -= event == "call" and not frame.f_code.co_flags & inspect.CO_GENERATOR
            if remaining_calls < 0:
                signal.raise_signal(signal.SIGALRM)

        signal.signal(signal.SIGALRM, create_handler())
        try:
            # An exception in this function removes it.
            sys.setprofile(deliver_signal)
            model(inputs)
        except TimeoutError:
            continue
        finally:
            sys.setprofile(None)
        call_counts["lost exceptions"] += remaining_calls < 0
        break


def run_exception_in_handler():
    def raise_timeout(number, frame):
        del number, frame
        raise TimeoutError

    receive_exceptions_from(lambda: raise_timeout)


def run_exception_in_one_shot_handler():
    def raise_timeout(*_):
        signal.signal(signal.SIGALRM, signal.SIG_IGN)
        raise TimeoutError

    receive_exceptions_from(lambda: raise_timeout)
