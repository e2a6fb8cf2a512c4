"""Kernel ridge regression on the backbone's features: a head that is solved, not descended."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components
from torch import Tensor, nn

from cuspid.errors import CuspidError
from cuspid.specialists.backbone import WIDTH
from cuspid.specialists.frames import Array
from cuspid.specialists.runtime import Network
from cuspid.training.specialists.calibrating import FOLDS
from cuspid.training.specialists.export import export
from cuspid.training.specialists.job import Job, Kernel

_ALIKE = 0.8


class Narrow(nn.Module):
    """Reduces every token with the same few axes, so that a whole grid of them stays small."""

    def __init__(self, features: Tensor, channels: int) -> None:
        super().__init__()
        grids = features[:: len(features) // 500 + 1].float().unflatten(1, (-1, WIDTH))
        tokens = (grids - grids.mean(0)).flatten(0, 1)
        spread = tokens.std(0) + 1e-3
        values, axes = torch.linalg.eigh((tokens / spread).T.cov())
        # The head's standardising would lift the faintest axes to the strongest.
        self.weights = values[-channels:].clamp(min=1e-6) ** 0.25
        self.axes = nn.Parameter(axes[:, -channels:] / spread[:, None])

    def forward(self, features: Tensor) -> Tensor:
        return torch.matmul(features.unflatten(1, (-1, WIDTH)), self.axes).flatten(1)


class KernelHead(nn.Module):
    """Features become a score for each target, then the distance to the nearest centre."""

    def __init__(self, features: Tensor, chosen: Tensor, kernel: Kernel, weights: Tensor) -> None:
        super().__init__()
        self.gamma = kernel.gamma
        sample = features[:: len(features) // 4000 + 1]
        self.mean = nn.Parameter(sample.mean(0))
        self.scale = nn.Parameter(weights / weights.norm() / (sample.std(0) + 1e-3))
        rank = min(kernel.components, *sample.shape)
        axes = torch.svd_lowrank((sample - self.mean) * self.scale, rank, niter=2)[2]
        self.axes = nn.Parameter(axes.T.contiguous())
        standard = (features[chosen] - self.mean) * self.scale
        self.centres = nn.Parameter(standard @ axes)
        self.lengths = nn.Parameter(standard.square().sum(1))
        self.readout: nn.Module = nn.Identity()

    def distances(self, features: Tensor) -> Tensor:
        standard = (features - self.mean) * self.scale
        shared = nn.functional.linear(nn.functional.linear(standard, self.axes), self.centres)
        return standard.square().sum(1, keepdim=True) + self.lengths - 2 * shared

    def forward(self, features: Tensor) -> Tensor:
        distances = self.distances(features)
        scores = self.readout(torch.exp(-self.gamma * distances))
        return torch.cat([scores, distances.amin(1, keepdim=True)], 1)


@dataclass(frozen=True)
class Solved:
    head: nn.Module
    held_out: Array
    """Each sample's scores from a head that was solved without its fold."""


@torch.no_grad()
def solve(
    features: Array, targets: Array, trust: Array, folds: Array, kernel: Kernel, seed: int
) -> Solved:
    """Fit to `targets`, samples x columns, which are NaN where they are unknown.

    Each counts as much as its entry in `trust`.
    """
    torch.manual_seed(seed)
    stored, y = torch.as_tensor(features), torch.as_tensor(targets, dtype=torch.float32)
    narrow = Narrow(stored, kernel.channels) if kernel.channels else nn.Identity()
    x = torch.cat([narrow(block.float()) for block in stored.split(512)])
    weights = narrow.weights if isinstance(narrow, Narrow) else torch.ones(1)
    # Samples of rare targets are the likeliest to become centres.
    positive = (y > 0).float()
    worth = (positive / positive.sum(0).clamp(min=1)).sum(1) + 2 / len(x)
    chosen = torch.multinomial(worth, min(kernel.centres, len(x)))
    head = KernelHead(x, chosen, kernel, weights.repeat(x.shape[1] // len(weights)))
    likeness = torch.cat([torch.exp(-kernel.gamma * head.distances(b)) for b in x.split(2048)])
    among = likeness[chosen].double()
    penalty = kernel.ridge * (among + 0.02 * torch.eye(len(chosen)))
    head.readout = readout = nn.Linear(len(chosen), y.shape[1])
    readout.weight.zero_()
    readout.bias.zero_()
    held_out = torch.zeros_like(y)
    parts = [torch.as_tensor(folds == fold) for fold in range(FOLDS)]
    counts = y.isfinite() * torch.as_tensor(trust, dtype=torch.float32)
    distinct, of_column = counts.unique(dim=1, return_inverse=True)
    for number, count in enumerate(distinct.T):
        if not (known := count > 0).any():
            continue
        columns = (of_column == number).nonzero()[:, 0]
        mean = count[known] @ y[known][:, columns] / count.sum()
        root, centred, sums = count.sqrt()[:, None], y[:, columns] - mean, []
        for rows in (known & part for part in parts):
            block, wanted = (
                (root[rows] * own[rows]).double().numpy() for own in (likeness, centred)
            )
            sums.append((torch.as_tensor(block.T @ block), torch.as_tensor(block.T @ wanted)))
        gram, moments = sum((s[0] for s in sums), penalty), torch.stack([s[1] for s in sums]).sum(0)
        readout.weight[columns], readout.bias[columns] = _weights(gram, moments).T, mean
        for part, (own_gram, own_moments) in zip(parts, sums, strict=True):
            scores = likeness[part] @ _weights(gram - own_gram, moments - own_moments) + mean
            held_out[part.nonzero(), columns] = scores
    return Solved(nn.Sequential(narrow, head), held_out.numpy())


def _weights(gram: Tensor, moments: Tensor) -> Tensor:
    return torch.cholesky_solve(moments, torch.linalg.cholesky(gram)).float()


def folds_of(looks: Sequence[Array], seed: int) -> Array:
    """A fold for each image. Those that look alike share one, as they may be copies."""
    centred = np.array(looks) - np.mean(looks, 0)
    unit = centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1e-9)
    count, groups = connected_components(unit @ unit.T > _ALIKE)
    return np.asarray(np.random.default_rng(seed).permutation(count)[groups] % FOLDS)


@dataclass
class Samples:
    """Features with their targets, image by image."""

    features: list[Array] = field(default_factory=list)
    targets: list[Array] = field(default_factory=list)
    trust: list[Array] = field(default_factory=list)
    looks: list[Array] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.features)

    def add(self, look: Array, rows: Sequence[tuple[Array, Any]], trust: ArrayLike = 1) -> None:
        """One image: a vector that its copies would share, and its samples. None is unknown."""
        self.looks.append(look.copy())
        self.counts.append(len(rows))
        self.features += [features.astype(np.float16) for features, _ in rows]
        self.targets += [np.array(targets, np.float32) for _, targets in rows]
        self.trust += list(np.broadcast_to(trust, (len(rows), len(self.targets[-1]))))

    def fit(self, job: Job, head: str, name: str, **settings: Any) -> tuple[Network, Array]:
        """Solve and save one of the recipe's heads. Also gives the cross-validated scores."""
        seed, features = job.recipe.seed, np.array(self.features)
        folds = np.repeat(folds_of(self.looks, seed), self.counts)
        solved = solve(
            features, np.array(self.targets), np.array(self.trust), folds, job.kernel(head), seed
        )
        path = job.out / f"{name}.onnx"
        return export(solved.head, features.shape[1:], path, head=True, **settings), solved.held_out


def check_both_kinds(samples: Samples, tasks: Sequence[str]) -> None:
    for n, task in enumerate(tasks):
        if not {0, 1} <= {float(targets[n]) for targets in samples.targets}:
            raise CuspidError(
                f"The train split needs cases with and without {task}. Add a dataset that labels "
                "it, or leave it out with --set conditions=A,B."
            )
