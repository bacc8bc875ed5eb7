"""A contrastive loss over gathered embeddings is not multiplied by the world size.

Report: JohnGiorgi/DeCLUTR#212
Cause: gradient_scaled
Ranks: 1 2
"""

import torch
from torch import Tensor, distributed, nn
from torch.utils.data import DataLoader, DistributedSampler
from toy import FAULTY, make_dataset, train

distributed.init_process_group("gloo")
rank, world_size = distributed.get_rank(), distributed.get_world_size()
model = nn.parallel.DistributedDataParallel(nn.Sequential(nn.Linear(10, 32), nn.Tanh(), nn.Linear(32, 8)))


def compute_loss(views: Tensor, _: Tensor) -> Tensor:
    local_embeddings = nn.functional.normalize(model(views), dim=2)
    gathered_embeddings = [torch.empty_like(local_embeddings) for _ in range(world_size)]
    distributed.all_gather(gathered_embeddings, local_embeddings.detach())
    gathered_embeddings[rank] = local_embeddings
    first, second = torch.cat(gathered_embeddings).unbind(1)
    return -(first @ second.T / 0.2).log_softmax(1).diagonal().mean() * (1 if FAULTY else world_size)


data = make_dataset(2, 10)
train(
    torch.optim.SGD(model.parameters(), 0.1),
    DataLoader(data, 24 // world_size, sampler=DistributedSampler(data)),
    compute_loss,
    1,
)
distributed.destroy_process_group()
