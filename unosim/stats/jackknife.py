"""The jackknife over batches, for figures whose games are not independent of each other."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from unosim.stats.intervals import Estimate, t_value

Floats: TypeAlias = NDArray[np.float64]


def ratios_leaving_out(numerators: Floats, denominators: Floats) -> Floats:
    """Return a ratio of sums, with each batch left out in turn."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray((numerators.sum() - numerators) / (denominators.sum() - denominators))


def imbalance_leaving_out(wins: Floats, won: Floats) -> Floats:
    """Return `seat_imbalance` with each batch left out in turn, from the wins of each seat (a row) in each batch."""
    rest, n = wins.sum(axis=1, keepdims=True) - wins, won.sum() - won
    fair = n / len(wins)
    chi2 = ((rest - fair) ** 2).sum(axis=0) / fair
    return np.asarray(np.sqrt(np.maximum(0, chi2 - (len(wins) - 1)) / (n - 1)))


def jackknife(estimate: float, leaving_out: Floats, n: int) -> Estimate:
    """Return a t interval from the figure without each batch in turn. A batch's games need not be independent."""
    batches = len(leaving_out)
    if batches < 2 or not np.isfinite(leaving_out).all():
        return Estimate(estimate, n=n)
    se = math.sqrt((batches - 1) * float(np.var(leaving_out - leaving_out[0])))  # exactly 0 if all are equal
    half_width = t_value(batches - 1) * se
    return Estimate(estimate, se, estimate - half_width, estimate + half_width, n)
