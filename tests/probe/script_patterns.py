"""Small scripts with irregular patterns. The first argument names one; a second injects a fault at step 5."""

import os
import pickle
import sys
import warnings
import weakref

import torch
from torch import nn
from torch.nn import functional
from torch.utils.data import DataLoader, TensorDataset

STEP_COUNT, IS_FAULTY = 8, len(sys.argv) > 2
CHECKPOINT = os.environ.get("CHECKPOINT")
torch.manual_seed(0)
data = TensorDataset(torch.randn(32 * STEP_COUNT, 20), torch.randint(4, (32 * STEP_COUNT,)))


class Net(nn.Module):
    step = 0

    def __init__(self, inputs=20, outputs=4):
        super().__init__()
        self.first, self.act, self.last = nn.Linear(inputs, 24), nn.Tanh(), nn.Linear(24, outputs)
        self.act.register_forward_hook(inject_fault)

    def forward(self, x):
        return self.last(self.act(self.first(x)))


def inject_fault(module, inputs, output):
    return output * 1.01 if IS_FAULTY and Net.step >= 5 else None


def train(model, batches, after_step=lambda: None, first_step=0):
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    for Net.step, (x, y) in enumerate(batches, first_step):
        optimizer.zero_grad()
        functional.cross_entropy(model(x), y).backward()
        optimizer.step()
        after_step()


def run_dry_forward_pass():
    model = Net()
    output = model(torch.zeros(2, 20))
    train(model, DataLoader(data, 32))
    return output


def validate_with_gradients_enabled():
    model = Net()

    def validate():
        outputs = []
        for x, _ in DataLoader(data, 64):
            inputs = x.clone()
            outputs.append(weakref.ref(inputs))
            model(inputs).argmax(1)
        del inputs
        assert not any(reference() is not None for reference in outputs), "the probe keeps graphs alive"

    train(model, DataLoader(data, 32), validate)


def prefetch_and_copy_batches():
    def prefetch_batches():
        batches = iter(DataLoader(data, 32))
        current_batch = next(batches)
        for next_batch in batches:
            yield [tensor.clone() for tensor in current_batch]
            current_batch = next_batch
        yield current_batch

    train(Net(), prefetch_batches())


def update_weights_manually():
    model = Net()
    for Net.step in range(STEP_COUNT):
        x, y = data[torch.randint(len(data), (32,))]
        functional.cross_entropy(model(x), y).backward()
        for parameter in model.parameters():
            parameter.data -= 0.1 * parameter.grad
            parameter.grad = None


def train_gan():
    generator, critic = Net(8, 20), nn.Sequential(nn.Linear(20, 16), nn.LeakyReLU(), nn.Linear(16, 1))
    optimizers = [torch.optim.Adam(model.parameters(), 1e-3) for model in (critic, generator)]
    for Net.step, (real, _) in enumerate(DataLoader(data, 32)):
        fake = generator(torch.randn(32, 8))
        optimizers[0].zero_grad()
        functional.softplus(-critic(real)).mean().backward()
        functional.softplus(critic(fake.detach())).mean().backward()
        optimizers[0].step()
        optimizers[1].zero_grad()
        functional.softplus(-critic(fake)).mean().backward()
        optimizers[1].step()


def step_with_closure():
    model = Net()
    optimizer = torch.optim.LBFGS(model.parameters(), 0.1, max_iter=3)
    for Net.step, (x, y) in enumerate(DataLoader(data, 32)):

        def closure(x=x, y=y):
            optimizer.zero_grad()
            loss = functional.cross_entropy(model(x), y)
            loss.backward()
            return loss

        optimizer.step(closure)


def pickle_and_vmap_model():
    model = Net()

    def pickle_and_vmap():
        pickle.loads(pickle.dumps(model))
        with torch.no_grad():
            torch.vmap(model)(torch.zeros(3, 2, 20))

    train(model, DataLoader(data, 32), pickle_and_vmap)


def train_under_profiler():
    with torch.profiler.profile(with_stack=True):
        train(Net(), DataLoader(data, 32))


def swap_parameters():
    torch.__future__.set_swap_module_params_on_conversion(True)
    model = Net()
    train(model, DataLoader(data, 32), lambda: model.load_state_dict(pickle.loads(pickle.dumps(model.state_dict()))))


def train_with_autograd_grad():
    model = Net()
    parameters = list(model.parameters())
    optimizer = torch.optim.SGD(parameters, 0.1)
    for Net.step, (x, y) in enumerate(DataLoader(data, 32)):
        gradients = torch.autograd.grad(functional.cross_entropy(model(x), y), parameters)
        for parameter, gradient in zip(parameters, gradients, strict=True):
            parameter.grad = gradient
        optimizer.step()


def update_inside_forward():
    class Learner(nn.Module):
        def __init__(self):
            super().__init__()
            self.first, self.act, self.last = Net().children()
            self.criterion, self.optimizer = nn.CrossEntropyLoss(), torch.optim.SGD(self.parameters(), 0.1)

        def forward(self, x, y):
            self.optimizer.zero_grad()
            loss = self.criterion(self.last(self.act(self.first(x))), y)
            loss.backward()
            self.optimizer.step()
            return loss

    learner = Learner()
    for Net.step, (x, y) in enumerate(DataLoader(data, 32)):
        learner(x, y)


def compile_optimizer_step():
    warnings.filterwarnings("error", "Dynamo does not know")
    model = Net()
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    update = torch.compile(lambda: optimizer.step(), backend="eager")
    for Net.step, (x, y) in enumerate(DataLoader(data, 32)):
        optimizer.zero_grad()
        functional.cross_entropy(model(x), y).backward()
        update()


def train_uninterrupted():
    model = Net()
    train(model, DataLoader(data, 32), lambda: Net.step == 2 and torch.save(model.state_dict(), CHECKPOINT))


def resume_from_checkpoint():
    model = Net()
    model.load_state_dict(torch.load(CHECKPOINT))
    train(model, list(DataLoader(data, 32))[3:], first_step=3)


def train_with_broken_probe():
    def break_probe():
        if Net.step == 2:
            sys.modules["rundiff_probe.tracing.passes"].hash_torch_rng_state = None

    train(Net(), DataLoader(data, 32), break_probe)


globals()[sys.argv[1]]()
print("trained to step", Net.step)
