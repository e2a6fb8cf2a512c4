"""Grouping images with their copies, without comparing every pair."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from tempfile import TemporaryFile
from typing import IO, Any

import cv2
import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from cuspid.datasets.auditing.fingerprints import (
    Fingerprint,
    fingerprint_of,
    overlapping,
    same_framing,
)
from cuspid.imaging.picture import Picture, Pixels, UnreadableImageError
from cuspid.jobs.progress import Progress, silent

INDEXED_KEYPOINTS = 3_000_000
"""Shared out among the images, which bounds the index's memory."""
MAX_INDEXED_EACH = 150
DIMENSIONS = 32
NEIGHBOURS = 8
CANDIDATES = 6
"""Other images that each is compared with in full."""
MIN_VOTES = 4
MIN_GIST_LIKENESS = 0.75


@dataclass
class Copies:
    """Images are known by their place in the list that was given."""

    groups: list[list[int]] = field(default_factory=list)
    exact: list[list[int]] = field(default_factory=list)
    unreadable: dict[int, str] = field(default_factory=dict)
    compared: int = 0


class _FingerprintStore:
    """Fingerprints in a temporary file, so that memory does not grow with their number."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._offsets = file, list[int]()

    def __len__(self) -> int:
        return len(self._offsets)

    def append(self, own: Fingerprint) -> None:
        self._offsets.append(self._file.seek(0, 2))
        pickle.dump(own, self._file)

    def __getitem__(self, n: int) -> Fingerprint:
        self._file.seek(self._offsets[n])
        own: Fingerprint = pickle.load(self._file)
        return own


def find_copies(loaders: Sequence[Callable[[], Picture]], progress: Progress = silent) -> Copies:
    """Nearest-neighbour searches propose a few pairs for each image, and only those are tested."""
    copies, same = Copies(), defaultdict[bytes, list[int]](list)
    with TemporaryFile() as file:
        store = _FingerprintStore(file)
        for n, own in enumerate(_fingerprints(loaders)):
            progress("Reading images", n + 1, len(loaders), 0)
            if isinstance(own, str):
                copies.unreadable[n] = own
                continue
            if own.digest not in same:
                store.append(own)
            same[own.digest].append(n)
        sets, copies.compared = _linked(store, progress)
    members = list(same.values())
    groups = (sorted(n for k in subset for n in members[k]) for subset in sets.subsets())
    copies.groups = sorted(group for group in groups if len(group) > 1)
    copies.exact = [group for group in members if len(group) > 1]
    return copies


def _fingerprints(loaders: Sequence[Callable[[], Picture]]) -> Iterator[Fingerprint | str]:
    def read(load: Callable[[], Picture]) -> Fingerprint | str:
        try:
            return fingerprint_of(load())
        except UnreadableImageError as error:
            return str(error)

    with ThreadPoolExecutor(min(cv2.getNumThreads(), 8)) as pool:
        for start in range(0, len(loaders), 64):
            yield from pool.map(read, loaders[start : start + 64])


class _Index:
    """Approximate nearest neighbours, on the vectors' principal components."""

    def __init__(self, count: int, vectors_of: Callable[[int], Pixels]) -> None:
        sample = np.concatenate([vectors_of(n) for n in range(0, count, count // 300 + 1)])
        sample = sample - sample.mean(0) if len(sample) else sample
        self._axes = np.linalg.eigh(sample.T @ sample)[1][:, -DIMENSIONS:].astype(np.float32)
        parts = [vectors_of(n) @ self._axes for n in range(count)]
        self._owners = np.repeat(np.arange(count, dtype=np.int32), list(map(len, parts)))
        self._vectors = np.concatenate(parts)
        self._trees: Any = cv2.flann.Index()
        if len(self._vectors):
            cv2.setRNGSeed(0)
            self._trees.build(self._vectors, {"algorithm": 1, "trees": 4})

    def search(self, queries: Pixels, count: int) -> tuple[Pixels, Pixels]:
        """For each query, the images that own its neighbours, and their squared distances."""
        if not (count := min(count, len(self._vectors))) or not len(queries):
            return np.empty((0, 1), int), np.empty((0, 1))
        found, distances = self._trees.knnSearch(queries @ self._axes, count, params={"checks": 24})
        return self._owners[found], distances


def _linked(store: _FingerprintStore, progress: Progress) -> tuple[DisjointSet, int]:
    count = len(store)
    sets, tried = DisjointSet(range(count)), set[tuple[int, int, bool | None]]()
    if count < 2:
        return sets, 0
    most = min(INDEXED_KEYPOINTS // count, MAX_INDEXED_EACH)
    keypoints = _Index(count, lambda n: store[n].descriptors()[:most])
    gists = _Index(count, lambda n: store[n].gists()[:1])
    for n in range(count):
        own = store[n]
        proposed = [*_alike(n, own, gists, store), *_voted(n, own, keypoints, most, sets)]
        for other, mirrored in proposed:
            pair = (min(n, other), max(n, other), mirrored)
            if pair not in tried and not sets.connected(n, other):
                tried.add(pair)
                if (
                    same_framing(own, store[other])
                    if mirrored is None
                    else overlapping(own, store[other], mirrored=mirrored)
                ):
                    sets.merge(n, other)
        progress("Comparing images", n + 1, count, 0)
    return sets, len(tried)


def _alike(
    n: int, own: Fingerprint, index: _Index, store: _FingerprintStore
) -> Iterable[tuple[int, None]]:
    """Images with a similar thumbnail. This finds copies that have too few keypoints."""
    gists = own.gists()
    owners, distances = index.search(gists, 3)
    nearest = dict.fromkeys(owners.ravel()[distances.ravel().argsort()].tolist())
    others = [other for other in nearest if other != n][:2]
    return [(k, None) for k in others if (gists @ store[k].gists()[0]).max() > MIN_GIST_LIKENESS]


def _voted(
    n: int, own: Fingerprint, index: _Index, most: int, sets: DisjointSet
) -> Iterable[tuple[int, bool]]:
    """A keypoint votes for the images whose keypoints are much nearer to it than the rest."""
    votes = Counter[tuple[int, bool]]()
    for mirrored in (False, True):
        owners, distances = index.search(own.descriptors(mirrored=mirrored)[:most], NEIGHBOURS)
        close = distances < 0.6 * distances[:, -1:]
        # Among many copies no neighbour stands out, but then all are very near.
        close |= distances < 0.02
        votes.update((other, mirrored) for other in owners[close].tolist() if other != n)
    fresh = (key for key, count in votes.most_common() if count >= MIN_VOTES)
    return [key for key in fresh if not sets.connected(n, key[0])][:CANDIDATES]
