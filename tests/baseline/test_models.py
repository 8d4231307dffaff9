import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pytest
import torch
from scipy.linalg import subspace_angles
from torch import nn

from baseline import hardware
from baseline.examples import Chunks, Examples
from baseline.models import Job, ivector, linear, training
from baseline.models.networks import Cnn, Lstm, Scaled
from baseline.plan import Cell


def test_the_cnn_computes_the_papers_layers_in_the_papers_order():
    ours = Cnn(198, 39, 7)
    first, second = (layer for layer in ours.stages if isinstance(layer, nn.Conv2d))
    assert [(tuple(layer.weight.shape), layer.stride, layer.padding) for layer in (first, second)] == [
        ((16, 1, 5, 5), (1, 1), (0, 0)),
        ((32, 16, 5, 5), (1, 1), (0, 0)),
    ]
    papers = nn.Sequential(first, nn.ReLU(), nn.MaxPool2d(2), second, nn.ReLU(), nn.MaxPool2d(2))
    chunks = torch.randn(3, 198, 39, generator=torch.Generator().manual_seed(0))
    torch.testing.assert_close(ours(chunks), ours.dense(papers(chunks[:, None]).movedim(1, 3).flatten(1)))


@pytest.mark.parametrize("bidirectional", [False, True])
def test_the_lstm_passes_its_last_output_through_the_papers_dense_layers(bidirectional):
    ours = Lstm(39, 7, bidirectional=bidirectional)
    assert (ours.lstm.num_layers, ours.lstm.hidden_size) == (1, 64)
    assert [layer.out_features for layer in ours.dense if isinstance(layer, nn.Linear)] == [64, 128, 256, 127, 64, 7]
    chunks = torch.randn(3, 48, 39, generator=torch.Generator().manual_seed(0))
    outputs = ours.lstm(chunks)[0]
    torch.testing.assert_close(ours(chunks), ours.dense(torch.cat([outputs[:, -1, :64], outputs[:, 0, 64:]], 1)))


def examples(count=150):
    rows = np.random.default_rng(0).standard_normal((24 * count + 24, 39)).astype(np.float16)
    return Examples(Chunks(rows, np.arange(count) * 24, 48), np.arange(count) % 5 // 2, np.arange(count) % 5)


@pytest.mark.parametrize("model", ["cnn", "lstm", "ivector"])
def test_the_number_of_cores_changes_no_weight(model):
    data, family = examples(), ivector if model == "ivector" else training
    one, three = (
        family.fit(data, data, Job(Cell(model, "mfcc", 0.5), ("a", "b", "c"), device="cpu", lanes=lanes, epochs=1))
        for lanes in (1, 3)
    )
    np.testing.assert_equal(one.weights, three.weights)


@pytest.mark.parametrize("model", ["cnn", "lstm"])
def test_sharded_steps_equal_stock_adam_on_whole_weighted_batches(model, monkeypatch):
    monkeypatch.setattr(training, "fast_dtype", lambda device: torch.float32)
    data = examples()
    fitted = training.fit(data, data, Job(Cell(model, "mfcc", 0.5), ("a", "b", "c"), device="cpu", epochs=1))

    torch.manual_seed(0)
    stock = Scaled(model, 48, 39, 3)
    stock.mean, stock.deviation = map(torch.from_numpy, data.chunks.scale())
    optimizer, labels = torch.optim.Adam(stock.parameters(), 3e-4), torch.from_numpy(data.labels)
    for batch in np.split(np.random.default_rng(0).permutation(150), [64, 128]):
        optimizer.zero_grad()
        logits = stock(torch.from_numpy(data.chunks.read(batch)))
        nn.CrossEntropyLoss(1 / labels.bincount())(logits, labels[batch]).backward()
        optimizer.step()
    for name, value in stock.state_dict().items():
        assert np.abs(fitted.weights[name] - value.numpy()).mean() < 3e-6, name  # a hundredth of one step


@pytest.mark.parametrize(("native", "expected"), [(True, torch.bfloat16), (False, torch.float32)])
def test_bfloat16_is_used_only_where_the_processor_has_it(native, expected, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: native)
    assert training.fast_dtype.__wrapped__(torch.device("cpu")) == expected


def test_metal_is_called_by_one_thread_at_a_time(monkeypatch):
    monkeypatch.setattr(hardware, "device_named", torch.device)
    inside, most = set(), []

    def call(_):
        inside.add(threading.get_ident())
        time.sleep(0.005)
        most.append(len(inside))
        inside.discard(threading.get_ident())

    def task(_):
        with hardware.working_on("mps", 4) as (_, each):
            list(each(call, range(4)))

    with ThreadPoolExecutor(2) as cluster_worker:
        list(cluster_worker.map(task, range(2)))
    assert most == [1] * 8


def test_the_total_variability_model_recovers_a_planted_space():
    random = np.random.default_rng(0)
    planted, places = random.standard_normal((4, 5, 2)), random.standard_normal((500, 2))
    counts = random.uniform(2, 20, (500, 4))
    sums = counts[..., None] * np.einsum("cvr,nr->ncv", planted, places)
    sums += np.sqrt(counts[..., None]) * random.standard_normal(sums.shape)
    statistics = (torch.tensor(counts).float(), torch.tensor(sums).float())
    *_, space = islice(ivector.total_variability([statistics], 2, random), 6)
    assert subspace_angles(space.flatten(0, 1).numpy(), planted.reshape(20, 2)).max() < 0.05
    found = ivector.posterior(space, statistics)[0].numpy()
    assert subspace_angles(found, places).max() < 0.15
    np.testing.assert_allclose(np.cov(found.T), np.eye(2), atol=0.1)


@pytest.mark.parametrize("classes", [2, 3])
def test_the_linear_model_folds_its_scaling_in(classes):
    labels = np.arange(90) % classes
    vectors = 500 + (np.eye(classes)[labels] * 8 + np.random.default_rng(0).standard_normal((90, classes))) * 0.01
    probabilities = linear.classify_vectors(linear.regress(vectors, labels, 0.01), vectors)
    assert probabilities.argmax(1).tolist() == labels.tolist()
