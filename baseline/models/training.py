"""Train a network, keeping the epoch with the best development UAR."""

import threading
from functools import partial

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from baseline.examples import Chunks, Examples, Floats
from baseline.hardware import Mapper, fast_dtype, working_on
from baseline.metrics import uar_of
from baseline.models import Fitted, Job, Weights
from baseline.models.networks import Scaled

BATCH = 64
LEARNING_RATE = 3e-4
GPU_INFERENCE_BATCH = 1024

_GLOBAL_RANDOM = threading.Lock()  # layers draw their first weights from it, and Dask runs tasks as threads


class _Reader:
    """Feeds chunks to a network. On a processor the rows stay in the mapped file; on a GPU they are copied once."""

    def __init__(self, chunks: Chunks, rows: Tensor) -> None:
        self.rows = rows
        self.firsts = torch.from_numpy(chunks.firsts).to(rows.device)
        self.steps = torch.arange(chunks.count, device=rows.device)

    def logits(self, network: Scaled, chosen: Tensor) -> Tensor:
        rows = self.rows.index_select(0, (self.firsts[chosen, None] + self.steps).flatten())
        dtype = fast_dtype(rows.device) if rows.is_cpu else torch.float32  # too small for a GPU to gain by less
        return network(rows.view(len(chosen), len(self.steps), -1), dtype)

    def probabilities(self, network: Scaled, shard: int, each: Mapper) -> Floats:
        @torch.no_grad()
        def classify(chosen: Tensor) -> Tensor:
            return self.logits(network, chosen).softmax(1)

        everything = torch.arange(len(self.firsts), device=self.rows.device)
        size = 2 * shard if self.rows.is_cpu else GPU_INFERENCE_BATCH
        return torch.cat(list(each(classify, everything.split(size)))).cpu().numpy()


def fit(train: Examples, dev: Examples, job: Job) -> Fitted:
    with working_on(job.device, job.lanes) as (device, each):
        return _train(train, dev, job, device, each)


def _train(train: Examples, dev: Examples, job: Job, device: torch.device, each: Mapper) -> Fitted:
    network, rows, shard = _set_up(train.chunks, job, device)
    network.mean, network.deviation = (torch.from_numpy(part).to(rows.device) for part in train.chunks.scale())
    reader, dev_reader = _Reader(train.chunks, rows), _Reader(dev.chunks, rows)
    labels = torch.from_numpy(train.labels).to(rows.device)
    class_weights = 1 / labels.bincount(minlength=len(job.languages))
    parameters = list(network.parameters())
    optimizer = torch.optim.Adam(parameters, LEARNING_RATE, fused=True)

    def loss_and_gradients(batch_weight: Tensor, chosen: Tensor) -> list[Tensor]:
        loss = cross_entropy(reader.logits(network, chosen), labels[chosen], class_weights, reduction="sum")
        loss = loss / batch_weight
        return [loss.detach(), *torch.autograd.grad(loss, parameters)]

    def step(batch: Tensor) -> Tensor:
        shards = each(partial(loss_and_gradients, class_weights[labels[batch]].sum()), batch.split(shard))
        loss, *gradients = (sum(parts[1:], parts[0]) for parts in zip(*shards, strict=True))
        for parameter, gradient in zip(parameters, gradients, strict=True):
            # Fused Adam walks raw memory, so a gradient must be laid out as its parameter is.
            parameter.grad = torch.empty_like(parameter).copy_(gradient)
        optimizer.step()
        return loss

    shuffler = np.random.default_rng(job.seed)
    curve: list[dict[str, float]] = []
    best = Fitted({}, -1)
    for epoch in range(1, job.epochs + 1):
        order = torch.from_numpy(shuffler.permutation(len(labels))).to(rows.device)
        losses = [step(batch) for batch in order.split(BATCH)]
        dev_uar = uar_of(dev.labels, dev_reader.probabilities(network, shard, each))
        curve.append({"epoch": epoch, "loss": torch.stack(losses).mean().item(), "dev_uar": dev_uar})
        if dev_uar > best.dev_uar:
            weights = {name: value.cpu().numpy().copy() for name, value in network.state_dict().items()}
            best = Fitted(weights, dev_uar, {"epoch": epoch}, curve)
        job.on_epoch()
    return best


def classify(weights: Weights, chunks: Chunks, job: Job) -> Floats:
    with working_on(job.device, job.lanes) as (device, each):
        network, rows, shard = _set_up(chunks, job, device)
        network.load_state_dict({name: torch.tensor(value) for name, value in weights.items()})
        return _Reader(chunks, rows).probabilities(network, shard, each)


def _set_up(chunks: Chunks, job: Job, device: torch.device) -> tuple[Scaled, Tensor, int]:
    with _GLOBAL_RANDOM:
        torch.manual_seed(job.seed)
        network = Scaled(job.cell.model, chunks.count, chunks.rows.shape[1], len(job.languages))
    shard = _shard_size(job.cell.model, chunks) if device.type == "cpu" else BATCH
    return network.to(device), torch.from_numpy(chunks.rows).to(device), shard


def _shard_size(model: str, chunks: Chunks) -> int:
    """A batch's gradient is summed from shards, which fit the processor's cache and can run side by side."""
    if model != "cnn":
        return 32
    return 16 if chunks.count * chunks.rows.shape[1] < 10_000 else 8
