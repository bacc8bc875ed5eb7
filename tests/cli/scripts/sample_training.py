"""A training script that every setting applies to. It does not import Rundiff."""

import argparse
import atexit
import os

import torch
from torch import distributed, nn
from torch.nn import functional
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset

parser = argparse.ArgumentParser()
parser.add_argument("--seed", type=int)
parser.add_argument("--lr", type=float, default=0.01)
parser.add_argument("--epochs", type=int, default=3)
parser.add_argument("--widths", type=int, nargs="+", default=[16])
parser.add_argument("--inplace", action="store_true")
parser.add_argument("--unused", action="store_true")
parser.add_argument("--port", help="initialize a single-rank process group without a launcher")
parser.add_argument("--save")
parser.add_argument("--resume")
parser.add_argument("--log")
parser.add_argument("--print-ranks", type=int, default=1)
parser.add_argument("--exit-at", type=int, default=-1)
parser.add_argument("--fault-at", type=int, default=-1, help="inject a fault: scale one gradient by 1.02 at this step")
parser.add_argument("--dynamo", action="store_true", help="import torch._dynamo before seeding, as Lightning does")
args = parser.parse_args()
if args.dynamo:
    import torch._dynamo


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        width = sum(args.widths)
        self.first = nn.Sequential(nn.Linear(8, width, bias=False), nn.BatchNorm1d(width))
        self.block = nn.Sequential(nn.ReLU(), nn.Linear(width, width))
        self.head = nn.Linear(width, 2)
        if args.unused:
            self.unused = nn.Linear(2, 2)

    def forward(self, x):
        x = self.first(x)
        x = self.block(x) + x
        return self.head(functional.leaky_relu(x, inplace=True) * 0.5 + x if args.inplace else x)


rank, world_size = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
if args.port:
    distributed.init_process_group("gloo", f"tcp://127.0.0.1:{args.port}", rank=0, world_size=1)
elif world_size > 1:
    distributed.init_process_group("gloo")
    if args.unused:
        # The ranks fail at different times, and torchrun would kill the slower one before its first step.
        atexit.register(lambda: distributed.is_initialized() and distributed.barrier())
features = torch.rand(128, 8, generator=torch.Generator().manual_seed(1)) - 0.5
data = TensorDataset(features, (features[:, 0] > features[:, 1]).long())
if args.seed is not None:
    torch.manual_seed(args.seed + rank)
model = Net()
if args.resume:
    model.load_state_dict(torch.load(args.resume))
net = nn.parallel.DistributedDataParallel(model) if world_size > 1 else model
optimizer = torch.optim.Adam(net.parameters(), args.lr)
sampler = DistributedSampler(data) if world_size > 1 else None
loader = DataLoader(data, 32 // world_size, shuffle=sampler is None, sampler=sampler)
step = 0
for epoch in range(args.epochs):
    if sampler:
        sampler.set_epoch(epoch)
    for x, y in loader:
        if step == args.exit_at:
            os._exit(9)
        optimizer.zero_grad()
        loss = functional.cross_entropy(net(x), y)
        loss.backward()
        if step == args.fault_at:
            model.head.weight.grad.mul_(1.02)
        optimizer.step()
        if args.log and rank == 0:
            with open(args.log, "a") as log:
                print(f'{{"step": {step}, "loss": {loss.item()}}}', file=log)
        if rank < args.print_ranks:
            print(f"step {step} printed_loss {loss.item():.4f}\n", end="")
        step += 1
if args.save:
    torch.save(model.state_dict(), args.save)
print(f"rank {rank} of threads {torch.get_num_threads()}, initial seed {torch.initial_seed()}\n", end="")
if distributed.is_initialized():
    distributed.destroy_process_group()
