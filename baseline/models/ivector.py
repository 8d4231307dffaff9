"""i-vectors (Dehak et al., 2011): a universal background model, a total-variability space and a linear back end."""

import warnings
from collections.abc import Iterator

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture
from torch import Tensor

from baseline.examples import Chunks, Examples, Floats
from baseline.hardware import lanes
from baseline.models import Fitted, Job, Weights
from baseline.models.linear import classify_vectors, fit_vectors

COMPONENTS = 64
RANK = 100
UBM_FRAMES = 60_000
UBM_ITERATIONS = 20
FRAMES_A_COMPONENT = 500  # a small release gets a smaller model
SPACE_CHUNKS = 8_000
SPACE_ITERATIONS = 6
BLOCK = 128

Statistics = tuple[Tensor, Tensor]  # for each chunk and component: the frames' count and their whitened sum


def fit(train: Examples, dev: Examples, job: Job) -> Fitted:
    random = np.random.default_rng(job.seed)
    weights = _background_model(train.chunks, random)
    sample = _sample(train.chunks, SPACE_CHUNKS, random)
    with lanes(job.lanes) as each:
        statistics = list(each(lambda block: _statistics(weights, block), sample.blocks(BLOCK)))
    spaces = total_variability(statistics, min(RANK, weights["means"].size // 4), random)
    for _ in range(SPACE_ITERATIONS):
        weights["space"] = next(spaces).numpy()
    vectors, dev_vectors = (_ivectors(weights, side.chunks, job) for side in (train, dev))
    back_end = fit_vectors(vectors, train.labels, dev_vectors, dev.labels)
    return Fitted(weights | back_end.weights, back_end.dev_uar, back_end.chosen)


def classify(weights: Weights, chunks: Chunks, job: Job) -> Floats:
    return classify_vectors(weights, _ivectors(weights, chunks, job))


def total_variability(statistics: list[Statistics], rank: int, random: np.random.Generator) -> Iterator[Tensor]:
    """Yield the space, components by values by rank, after each round of expectation-maximisation."""
    _, components, values = statistics[0][1].shape
    space = torch.from_numpy(random.standard_normal((components, values, rank), np.float32)) * 0.1
    while True:
        moments = torch.eye(rank).repeat(components, 1, 1) * 1e-3  # keeps an unused component solvable
        crossed, prior = torch.zeros_like(space), torch.zeros(rank, rank)
        for counts, sums in statistics:
            means, covariances = posterior(space, (counts, sums))
            second = covariances + means[:, :, None] * means[:, None, :]
            moments += torch.einsum("nc,nrs->crs", counts, second)
            crossed += torch.einsum("ncv,nr->cvr", sums, means)
            prior += second.sum(0)
        # Minimum divergence: rescale so that the vectors keep a standard normal prior, which speeds convergence.
        prior /= sum(len(counts) for counts, _ in statistics)
        space = torch.linalg.solve(moments, crossed.mT).mT @ torch.linalg.cholesky(prior)
        yield space


def posterior(space: Tensor, statistics: Statistics) -> tuple[Tensor, Tensor]:
    """Return the mean, which is the i-vector, and the covariance of each chunk's place in the space."""
    counts, sums = statistics
    precisions = torch.eye(space.shape[2]) + torch.einsum("nc,crs->nrs", counts, space.mT @ space)
    covariances = torch.cholesky_inverse(torch.linalg.cholesky(precisions))
    return torch.einsum("nrs,ns->nr", covariances, sums.flatten(1) @ space.flatten(0, 1)), covariances


def _sample(chunks: Chunks, most: int, random: np.random.Generator) -> Chunks:
    return Chunks(chunks.rows, np.sort(random.permutation(chunks.firsts)[:most]), chunks.count)


def _normalised(block: Floats, deviation: Floats) -> Floats:
    """Take away each chunk's own mean, which is mostly its microphone."""
    return (block - block.mean(1, keepdims=True)) / deviation


def _background_model(chunks: Chunks, random: np.random.Generator) -> Weights:
    deviation = chunks.scale()[1]
    sample = _sample(chunks, 10 * UBM_FRAMES // chunks.count, random)
    frames = np.concatenate(
        [_normalised(block, deviation)[:, ::10].reshape(-1, len(deviation)) for block in sample.blocks()]
    )
    mixture = GaussianMixture(
        int(np.clip(len(frames) // FRAMES_A_COMPONENT, 2, COMPONENTS)),
        covariance_type="diag",
        reg_covar=1e-2,
        max_iter=UBM_ITERATIONS,
        init_params="k-means++",
        random_state=int(random.integers(2**31)),
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        mixture.fit(frames)
    fitted = {"priors": mixture.weights_, "means": mixture.means_, "variances": mixture.covariances_}
    return {"deviation": deviation} | {name: value.astype(np.float32) for name, value in fitted.items()}


def _statistics(weights: Weights, block: Floats) -> Statistics:
    frames = torch.from_numpy(_normalised(block, weights["deviation"]))
    priors, means, variances = (torch.tensor(weights[name]) for name in ("priors", "means", "variances"))
    constants = priors.log() - (variances.log() + means**2 / variances).sum(1) / 2
    shares = (constants + frames @ (means / variances).T - frames**2 @ (0.5 / variances).T).softmax(2)
    counts = shares.sum(1)
    return counts, (shares.mT @ frames - counts[:, :, None] * means) / variances.sqrt()


def _ivectors(weights: Weights, chunks: Chunks, job: Job) -> Floats:
    space = torch.tensor(weights["space"])

    def unit_vectors(start: int) -> Tensor:
        statistics = _statistics(weights, chunks.read(slice(start, start + BLOCK)))
        return torch.nn.functional.normalize(posterior(space, statistics)[0])

    with lanes(job.lanes) as each:
        return torch.cat(list(each(unit_vectors, range(0, len(chunks), BLOCK)))).numpy()
