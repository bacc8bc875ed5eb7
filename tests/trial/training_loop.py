"""The plain PyTorch training loop of moe.py, vit.py and unet.py."""

import contextlib
import itertools
import math

import layers
import torch
from torch import distributed
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset

WARMUP_STEP_COUNT = 5
MAX_GRADIENT_NORM = 1.0


class LoopTraining:
    def __init__(self, workload, options, device, rank):
        self.workload, self.options, self.device, self.rank = workload, options, device, rank
        self.memory_format = torch.channels_last if options.channels_last else torch.contiguous_format
        torch.manual_seed(options.seed)
        self.model = workload.build_model(options).to(device, memory_format=self.memory_format)
        self.has_fp32_weights = next(self.model.parameters()).dtype == torch.float32
        self.wrapped_model = self.wrap_model()
        parameters = list(self.model.parameters())
        groups = [
            {"params": [parameter for parameter in parameters if parameter.ndim > 1], "weight_decay": 0.1},
            {"params": [parameter for parameter in parameters if parameter.ndim <= 1], "weight_decay": 0.0},
        ]
        implementation = {"foreach": False} if options.optimizer == "loop" else {options.optimizer: True}
        self.optimizer = torch.optim.AdamW(groups, workload.LEARNING_RATE, betas=(0.9, 0.98), **implementation)
        self.scheduler = torch.optim.lr_scheduler.LambdaLR(self.optimizer, self.compute_learning_rate_factor)
        self.scaler = layers.create_gradient_scaler(device, enabled=options.precision == "fp16")
        tensors = workload.generate_samples(
            options.sample_count + options.validation_count, torch.Generator().manual_seed(0)
        )
        self.dataset = TensorDataset(*(tensor[: options.sample_count] for tensor in tensors))
        self.validation_batch = [tensor[options.sample_count :] for tensor in tensors]

    def wrap_model(self):
        if self.options.parallel == "ddp":
            return torch.nn.parallel.DistributedDataParallel(self.model)
        if self.options.parallel == "fsdp":
            mesh = init_device_mesh(self.device.type, (self.options.rank_count,))
            for module in (*self.workload.get_blocks(self.model), self.model):
                fully_shard(module, mesh=mesh)
        return self.model

    def compute_learning_rate_factor(self, step):
        decay = 0.55 + 0.45 * math.cos(math.pi * step / self.options.steps)
        return min(1, (step + 1) / WARMUP_STEP_COUNT) * decay

    def iterate_batches(self):
        sampler = DistributedSampler(self.dataset, self.options.rank_count, self.rank, seed=self.options.seed)
        loader = DataLoader(self.dataset, self.workload.BATCH_SIZE // self.options.rank_count, sampler=sampler)
        for epoch in itertools.count():
            sampler.set_epoch(epoch)
            yield from loader

    def prepare_tensor(self, tensor):
        return tensor.to(self.device, memory_format=self.memory_format if tensor.ndim == 4 else torch.preserve_format)

    def create_autocast(self):
        if self.options.precision == "fp32" or not self.has_fp32_weights:
            return contextlib.nullcontext()
        return torch.autocast(self.device.type, torch.float16 if self.options.precision == "fp16" else torch.bfloat16)

    def compute_loss(self, batch):
        with self.create_autocast():
            return self.workload.compute_loss(self.wrapped_model, *map(self.prepare_tensor, batch))

    def clear_gradients(self):
        self.optimizer.zero_grad()

    def clip_gradients(self):
        self.scaler.unscale_(self.optimizer)
        torch.nn.utils.clip_grad_norm_(self.model.parameters(), MAX_GRADIENT_NORM)

    def update_learning_rate(self):
        self.scheduler.step()

    def run_step(self, batch):
        """Returns the global batch's loss. Micro-batch i has the samples that DistributedSampler gives to rank i."""
        self.clear_gradients()
        micro_batch_count, total_loss = self.options.accumulation, 0
        for index in range(micro_batch_count):
            loss = self.compute_loss([tensor[index::micro_batch_count] for tensor in batch]) / micro_batch_count
            self.scaler.scale(loss).backward()
            total_loss += loss.detach()
        self.clip_gradients()
        self.scaler.step(self.optimizer)
        self.scaler.update()
        self.update_learning_rate()
        if self.options.rank_count > 1:
            distributed.all_reduce(total_loss)
        return total_loss.item() / self.options.rank_count

    @torch.no_grad()
    def compute_validation_loss(self):
        self.wrapped_model.eval()
        loss = self.compute_loss(self.validation_batch).item()
        self.wrapped_model.train()
        return loss

    def run_steps(self, begin_step):
        """Calls begin_step(step) before each step, and returns the training losses."""
        losses, lines, batches = [], ["step,train_loss,val_loss"], self.iterate_batches()
        for step in range(self.options.steps):
            begin_step(step)
            losses.append(self.run_step(next(batches)))
            is_evaluated = (step + 1) % self.options.evaluation_interval == 0
            lines.append(f"{step},{losses[-1]},{self.compute_validation_loss() if is_evaluated else ''}")
        if self.rank == 0:
            (self.options.output_directory / "metrics.csv").write_text("\n".join(lines) + "\n")
        return losses
