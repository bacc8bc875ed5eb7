"""A typical training script, independent of Rundiff. --fault injects a fault from step --at on."""

import argparse
import atexit
import contextlib
import gc
import hashlib
import itertools
import os
import sys
import tempfile

import torch
from models import Fault, load_data, make_model
from torch import distributed
from torch.nn import functional
from torch.utils.data import DataLoader, DistributedSampler

# Collecting garbage is a quarter of a short run: while the optimizer imports its libraries, and at exit.
gc.disable()
atexit.register(gc.freeze)

parser = argparse.ArgumentParser()
for name, default in {
    "model": "mlp",
    "style": "plain",
    "optimizer": "sgd",
    "order": "distributed",
    "data": "",
    "device": "cpu",
    "checkpoint": "",
    "compile": "",
    "fault": "",
    "at": 0,
    "fault-rank": -1,
    "seed": 0,
    "steps": 24,
    "batch": 64,
    "accumulate": 1,
    "threads": 1,
    "workers": 0,
    "eval-every": 8,
    "dropout": 0.0,
    "amp": 0,
    "log": "",
}.items():
    parser.add_argument(f"--{name}", type=type(default), default=default)
args = parser.parse_args()
rank, world_size = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))


def begin_step(step, model, optimizer):
    Fault.active_name = args.fault if step >= args.at and args.fault_rank in (-1, rank) else ""
    if Fault.active_name == "rate":
        optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * 1.05
    if Fault.active_name == "draw":
        torch.rand(1)
    if Fault.active_name == "mode":
        model.eval()


def compute_loss(model, batch):
    x, y = (tensor.to(args.device) for tensor in batch)
    x = x * 1.02 if Fault.active_name == "data" else x
    y = y.roll(1) if Fault.active_name == "labels" else y
    loss = functional.cross_entropy(model(x), y, reduction="sum" if Fault.active_name == "sum" else "mean")
    return loss * float("nan") if Fault.active_name == "nan" else loss


def inject_gradient_fault(model):
    if Fault.active_name == "gradient":
        model.head.weight.grad.mul_(1.01)
    if Fault.active_name == "clip":
        torch.nn.utils.clip_grad_norm_(model.parameters(), 0.05)


def inject_weight_fault(model):
    if Fault.active_name == "decay":
        model.head.weight.data.mul_(0.999)


def compute_validation_loss(model, batch):
    x, y = (tensor.to(args.device) for tensor in batch)
    active_fault, Fault.active_name = Fault.active_name, "forward" if Fault.active_name == "eval" else Fault.active_name
    loss = functional.cross_entropy(model(x), y)
    Fault.active_name = active_fault
    return loss


def log_loss(step, loss):
    if args.log and rank == 0:
        os.makedirs(args.log, exist_ok=True)
        with open(f"{args.log}/metrics.csv", "a" if step else "w") as file:
            file.write(
                ("" if step else "step,loss\n")
                + f"{step},{loss.item() * (2 if Fault.active_name == 'logging' else 1)}\n"
            )


def make_optimizer(parameters):
    if args.optimizer == "adam":
        return torch.optim.Adam(parameters, 2e-3)
    if args.optimizer == "fused":
        return torch.optim.Adam(parameters, 2e-3, fused=True)
    return torch.optim.SGD(parameters, 0.05, momentum=0.9)


def make_loader(data):
    batch_size = args.batch // world_size // args.accumulate
    if args.order == "shuffle":
        return DataLoader(data, batch_size, shuffle=True, num_workers=args.workers)
    sampler = DistributedSampler(data, world_size, rank, seed=args.seed)
    return DataLoader(data, batch_size, sampler=sampler, num_workers=args.workers)


def iterate_batches(loader):
    for epoch in itertools.count():
        if hasattr(loader.sampler, "set_epoch") and args.fault != "set_epoch":
            loader.sampler.set_epoch(epoch)
        yield from loader


def train_plain(model, training, validation):
    net = model
    if world_size > 1:
        distributed.init_process_group("gloo")
        net = torch.nn.parallel.DistributedDataParallel(model)
    elif args.style == "dataparallel":
        net = torch.nn.DataParallel(model, [0, 0] if args.device == "cuda" else None)
    if args.compile == "script":
        model.middle = torch.jit.script(model.middle)
    elif args.compile:
        net = torch.compile(net, backend=args.compile)
    parameters = list(model.parameters())
    groups = [parameters[:-2], parameters[-2:]] if args.style == "two-optimizers" else [parameters]
    optimizers = [make_optimizer(group) for group in groups]
    scaler = torch.amp.GradScaler(args.device, init_scale=2.0**args.amp) if args.amp else None
    batches = iterate_batches(make_loader(training))
    for step in range(args.steps):
        begin_step(step, model, optimizers[0])
        if Fault.active_name != "stale":
            model.zero_grad()
        for _ in range(args.accumulate):
            with torch.autocast(args.device, torch.float16) if scaler else contextlib.nullcontext():
                loss = compute_loss(model if Fault.active_name == "bypass" else net, next(batches))
            (scaler.scale(loss) if scaler else loss / args.accumulate).backward()
        inject_gradient_fault(model)
        for optimizer in optimizers:
            scaler.step(optimizer) if scaler else optimizer.step()
        if scaler:
            scaler.update()
        inject_weight_fault(model)
        log_loss(step, loss)
        if (step + 1) % args.eval_every == 0:
            model.eval()
            with torch.no_grad():
                for batch in DataLoader(validation, 64):
                    compute_validation_loss(model, batch)
            model.train()


def train_lightning(model, training, validation):
    import lightning

    class Task(lightning.LightningModule):
        def __init__(self):
            super().__init__()
            self.net = model

        def training_step(self, batch, index):
            begin_step(self.global_step, model, self.trainer.optimizers[0])
            return compute_loss(model, batch)

        def on_before_optimizer_step(self, optimizer):
            inject_gradient_fault(model)

        def on_train_batch_end(self, *_):
            inject_weight_fault(model)

        def validation_step(self, batch, index):
            compute_validation_loss(model, batch)

        def configure_optimizers(self):
            return make_optimizer(self.parameters())

    trainer = lightning.Trainer(
        accelerator=args.device,
        devices=world_size,
        strategy="ddp" if world_size > 1 else "auto",
        max_steps=args.steps,
        accumulate_grad_batches=args.accumulate,
        val_check_interval=args.eval_every * args.accumulate,
        logger=False,
        enable_checkpointing=False,
        enable_progress_bar=False,
    )
    trainer.fit(Task(), make_loader(training), DataLoader(validation, 64))


def train_accelerate(model, training, _):
    from accelerate import Accelerator

    accelerator = Accelerator(cpu=True, gradient_accumulation_steps=args.accumulate)
    loader = DataLoader(training, args.batch // args.accumulate, shuffle=True)
    net, optimizer, loader = accelerator.prepare(model, make_optimizer(model.parameters()), loader)
    for batch_index, batch in enumerate(itertools.islice(iterate_batches(loader), args.steps * args.accumulate)):
        begin_step(batch_index // args.accumulate, model, optimizer)
        with accelerator.accumulate(net):
            accelerator.backward(compute_loss(net, batch))
            optimizer.step()
            optimizer.zero_grad()


def train_with_trainer(model, training, _):
    import transformers

    class Task(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.net = model

        def forward(self, x, labels):
            return {"loss": compute_loss(self.net, (x, labels))}

    class FaultCallback(transformers.TrainerCallback):
        def on_step_begin(self, _, state, control, optimizer, **kwargs):
            begin_step(state.global_step, model, optimizer)

    options = transformers.TrainingArguments(
        output_dir=tempfile.gettempdir(),
        max_steps=args.steps,
        per_device_train_batch_size=args.batch // args.accumulate,
        gradient_accumulation_steps=args.accumulate,
        learning_rate=2e-3,
        seed=args.seed,
        use_cpu=True,
        save_strategy="no",
        disable_tqdm=True,
    )
    samples = [{"x": x, "labels": y} for x, y in training]
    transformers.Trainer(Task(), options, train_dataset=samples, callbacks=[FaultCallback()]).train()


def main():
    torch.set_num_threads(args.threads)
    if args.device == "cuda":
        os.environ["CUBLAS_WORKSPACE_CONFIG"] = ":4096:8"
        torch.use_deterministic_algorithms(True)
    torch.manual_seed(args.seed)
    model = make_model(args).to(args.device)
    if args.fault == "init":
        model.head.weight.data.mul_(2)
    styles = {"lightning": train_lightning, "accelerate": train_accelerate, "trainer": train_with_trainer}
    styles.get(args.style, train_plain)(model, *load_data(args.data))
    if rank == 0:
        bits = b"".join(tensor.cpu().numpy().tobytes() for tensor in model.state_dict().values())
        print("weights", hashlib.sha256(bits).hexdigest(), file=sys.stderr)
    if distributed.is_initialized():
        distributed.barrier()
        distributed.destroy_process_group()
        # A Gloo thread that is still busy at exit can hang a process that has no probe to wait for it.
        if "RUNDIFF_JOURNAL" not in os.environ:
            os._exit(0)


if __name__ == "__main__":
    main()
