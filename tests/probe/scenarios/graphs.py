"""graphs.SCENARIO DEVICE: the same training with and without CUDA graphs. On the CPU the graphs are a mock."""

import contextlib

import torch
from torch import nn
from torch.nn import functional
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from .training import STEP_COUNT, build_optimizer, draw_batch, track_model

WARMUP_STEP_COUNT = 2


class OperatorRecorder(TorchDispatchMode):
    """As in a real capture, results are undefined and existing tensors stay unchanged."""

    def __init__(self):
        super().__init__()
        self.operations = []

    def __torch_dispatch__(self, operator, types, args=(), kwargs=None):
        kwargs = kwargs or {}
        if operator.is_view or operator.namespace != "aten":
            return operator(*args, **kwargs)
        result = args[0] if operator._schema.is_mutable else operator(*args, **kwargs)
        outputs = [] if operator._schema.is_mutable else tree_leaves(result)
        for output in outputs:
            if output is not None:
                output.fill_(float("nan"))
        self.operations.append(tree_map_only(torch.Tensor, make_alias, (operator, args, kwargs, outputs)))
        return result

    def replay(self):
        for operator, args, kwargs, outputs in self.operations:
            for output, value in zip(outputs, tree_leaves(operator(*args, **kwargs)), strict=False):
                if output is not None:
                    output.copy_(value)


def make_alias(tensor):
    """A graph holds addresses, and keeps no tensor object alive."""
    alias = torch.empty(0, dtype=tensor.dtype)
    return alias.set_(tensor.untyped_storage(), tensor.storage_offset(), tensor.shape, tensor.stride())


def install_mock():
    """Replaces the native base class, so that the methods which the probe has patched still run."""

    def begin_capture(graph, **options):
        graph.recorder = OperatorRecorder()
        graph.recorder.__enter__()

    base = torch.cuda.CUDAGraph.__base__
    base.__new__ = lambda graph_type, *args: object.__new__(graph_type)
    base.__init__ = lambda graph, *args: None
    base.capture_begin = begin_capture
    base.capture_end = lambda graph: graph.recorder.__exit__(None, None, None)
    base.replay = lambda graph: graph.recorder.replay()


@contextlib.contextmanager
def capture_graph(device):
    graph = torch.cuda.CUDAGraph()
    if device == "cuda":
        with torch.cuda.graph(graph):
            yield graph
    else:
        graph.capture_begin()
        yield graph
        graph.capture_end()


class Training:
    def __init__(self, device):
        if device == "cpu":
            install_mock()
        self.device = device
        self.model = track_model(nn.Sequential(nn.Linear(8, 16), nn.Tanh(), nn.Linear(16, 4)).to(device))
        self.optimizer = build_optimizer(self.model)
        self.inputs, self.targets = torch.zeros(16, 8, device=device), torch.zeros(16, 4, device=device)

    def load_batch(self):
        inputs, labels = draw_batch()
        self.inputs.copy_(inputs)
        self.targets.copy_(functional.one_hot(labels, 4))

    def run_passes(self):
        self.outputs = self.model(self.inputs)
        self.loss = functional.mse_loss(self.outputs, self.targets)
        self.loss.backward()

    def run_steps(self, step_count):
        for _ in range(step_count):
            self.load_batch()
            self.optimizer.zero_grad()
            self.run_passes()
            self.optimizer.step()
        # An autograd graph of an eager step would tie the capture to that step's stream.
        self.outputs = self.loss = None


def run_eager(device):
    Training(device).run_steps(STEP_COUNT)


def replay_steps(device, captures_update, clears_gradients=False):
    training = Training(device)
    training.run_steps(WARMUP_STEP_COUNT)
    training.optimizer.zero_grad(set_to_none=not clears_gradients)
    with capture_graph(device) as graph:
        training.run_passes()
        if captures_update:
            training.optimizer.step()
        if clears_gradients:
            training.optimizer.zero_grad(set_to_none=False)
    for _ in range(STEP_COUNT - WARMUP_STEP_COUNT):
        training.load_batch()
        graph.replay()
        if not captures_update:
            training.optimizer.step()


def run_captured_passes(device):
    replay_steps(device, captures_update=False)


def run_captured_step(device):
    replay_steps(device, captures_update=True)


def run_captured_zero_grad(device):
    replay_steps(device, captures_update=True, clears_gradients=True)


def run_graphed_callable(device):
    training = Training(device)
    training.model = torch.cuda.make_graphed_callables(training.model, (training.inputs,))
    training.run_steps(STEP_COUNT)


def run_reduce_overhead(device):
    training = Training(device)
    training.model = torch.compile(training.model, mode="reduce-overhead")
    training.run_steps(STEP_COUNT)
