"""From stored values of any depth to 8 bits with usable contrast."""

from collections.abc import Callable

import numpy as np

from cuspid.imaging.picture import Pixels

Curve = Callable[[Pixels], Pixels]
"""Stored values to brightness, 0 to 1."""


def sample_of(values: Pixels) -> Pixels:
    """About 250,000 evenly spread, finite values."""
    step = max(int((values.size / 250_000) ** 0.5), 1)
    sample = values[::step, ::step].ravel()
    sample = sample[np.isfinite(sample)]
    return sample if sample.size else np.zeros(1)


def automatic_curve(sample: Pixels) -> Curve:
    """Stretch between percentiles, and move a median that crowds one end towards the middle.

    The two extreme values are set aside first: they are usually collimator, air or lettering.
    """
    inner = sample[(sample > sample.min()) & (sample < sample.max())]
    if inner.size < 0.05 * sample.size or inner.min() == inner.max():
        inner = sample
    low, middle, high = np.percentile(inner.astype(float), [0.3, 50, 99.7])
    if high <= low:
        low, high = float(sample.min()), max(float(sample.max()), float(sample.min()) + 1)
    median = float(np.clip((middle - low) / (high - low), 0.05, 0.9))
    gamma = np.log(np.clip(median, 0.3, 0.55)) / np.log(median)
    return lambda values: np.clip((values.astype(np.float32) - low) / (high - low), 0, 1) ** gamma


def is_usable(curve: Curve, sample: Pixels) -> bool:
    """False if a curve clips nearly everything or leaves only a few grey levels."""
    shown = curve(sample)
    low, high = np.percentile(shown, [1, 99])
    return bool(high - low > 0.2 and np.mean((shown > 0.01) & (shown < 0.99)) > 0.04)


def apply_curve(values: Pixels, curve: Curve) -> Pixels:
    def to_bytes(part: Pixels) -> Pixels:
        return np.asarray(np.rint(np.nan_to_num(curve(part)) * 255), np.uint8)

    if values.dtype.kind in "iu" and values.itemsize <= 2:
        limits = np.iinfo(values.dtype)
        # Negative values come last, which is where they index a table.
        levels = np.r_[0 : limits.max + 1, limits.min : 0].astype(values.dtype)
        table = to_bytes(levels)
        return np.concatenate([table[rows] for rows in np.array_split(values, 16)])
    return np.concatenate([to_bytes(rows) for rows in np.array_split(values, 16)])
