"""Scenarios with torch.compile in each position. Each counts Dynamo's graphs, their operators and its graph breaks."""

import functools
import os

import torch
from torch import nn
from torch._dynamo.utils import counters
from torch.nn import functional
from torch.utils import checkpoint, data

from .hooks import create_dataset
from .training import STEP_COUNT, build_model, build_optimizer, call_counts, draw_batch, train, train_step


def count_graph(graph_module, inputs, backend="eager"):
    targets = [getattr(node.target, "__name__", node.target) for node in graph_module.graph.nodes if "call" in node.op]
    call_counts[f"graph of {targets}"] += 1
    return torch._dynamo.lookup_backend(backend)(graph_module, inputs)


compile_counted = functools.partial(torch.compile, backend=count_graph)


def count_compilation(scenario):
    def run_scenario():
        scenario()
        call_counts.update(f"frame {metrics.co_name}" for metrics in torch._dynamo.utils.get_compilation_metrics())
        call_counts.update(graph_breaks=sum(counters["graph_break"].values()))

    return run_scenario


def compute_loss(model, inputs, labels):
    return functional.cross_entropy(model(inputs), labels)


class BreakingBlock(nn.Linear):
    def forward(self, inputs):
        hidden = super().forward(inputs).tanh()
        torch._dynamo.graph_break()
        return hidden * 2


@count_compilation
def run_whole_model():
    train(compile_counted(build_model(), fullgraph=True))


@count_compilation
def run_model_in_place():
    model = build_model()
    model[0].register_forward_hook(lambda module, inputs, output: output * 2)
    model.compile(backend=count_graph)
    train(model)


@count_compilation
def run_submodule_with_graph_break():
    block = BreakingBlock(16, 16)
    block.register_forward_pre_hook(lambda module, inputs: inputs[0] + 1)
    train(build_model(compile_counted(block)))


@count_compilation
def run_forward_method():
    model = build_model(BreakingBlock(16, 16))
    model.forward = compile_counted(model.forward)
    train(model)


@count_compilation
def run_checkpointed_loss():
    def compute_checkpointed_loss(model, inputs, labels):
        return checkpoint.checkpoint(compute_loss, model, inputs, labels, use_reentrant=False)

    model = build_model()
    del model[1]
    train(model, torch.compile(compute_checkpointed_loss, backend=functools.partial(count_graph, backend="aot_eager")))


@count_compilation
def run_optimizer_step():
    model = build_model()
    optimizer = build_optimizer(model)
    optimizer.step = compile_counted(optimizer.step)
    train(model, optimizer=optimizer)


@count_compilation
def run_training_step():
    model = build_model(BreakingBlock(16, 16))
    optimizer, compiled_step = build_optimizer(model), compile_counted(train_step)
    for _ in range(STEP_COUNT):
        compiled_step(model, optimizer, *draw_batch(), compute_loss)


@count_compilation
def run_step_with_closure():
    model = build_model()
    optimizer = build_optimizer(model)

    @compile_counted
    def run_step(inputs, labels):
        def closure():
            optimizer.zero_grad()
            loss = compute_loss(model, inputs, labels)
            loss.backward()
            return loss

        optimizer.step(closure)

    for _ in range(STEP_COUNT):
        run_step(*draw_batch())


@count_compilation
def run_whole_script():
    @compile_counted
    def main():
        torch.manual_seed(int(os.environ.get("SCENARIO_SEED", "3")))
        model = build_model()
        optimizer = build_optimizer(model)
        for inputs, labels in data.DataLoader(create_dataset(), 16, shuffle=True):
            train_step(model, optimizer, inputs, labels, compute_loss)

    main()


@count_compilation
def run_environment_read():
    def compute_scaled_loss(model, inputs, labels):
        return compute_loss(model, inputs, labels) * float(os.environ.get("SCENARIO_SCALE", "2"))

    train(build_model(), compile_counted(compute_scaled_loss, fullgraph=True))


@count_compilation
def run_compiled_autograd():
    model = build_model()
    optimizer = build_optimizer(model)
    for _ in range(STEP_COUNT):
        optimizer.zero_grad()
        loss = compute_loss(model, *draw_batch())
        with torch._dynamo.compiled_autograd._enable(compile_counted(fullgraph=True)):
            loss.backward()
        optimizer.step()


def run_scripted_and_traced():
    traced = torch.jit.trace(nn.Linear(16, 16), torch.zeros(2, 16))
    train(build_model(torch.jit.script(nn.Linear(16, 16)), traced, torch.fx.symbolic_trace(nn.Linear(16, 16))))
