"""An estimate and its 95% interval, for each kind of figure. What does not exist is NaN."""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import special

from unosim.run.tally import Integers

TAIL = 0.025
Z = float(special.ndtri(1 - TAIL))
NEARLY_NORMAL = 1e5  # from here a noncentral χ² is as good as normal, and slow to invert
LOPSIDED = 1.1  # times the variance that a noncentral χ² assumes; its interval then covers under 94%
Floats: TypeAlias = NDArray[np.float64]


class Estimate(NamedTuple):
    estimate: float = math.nan
    se: float = math.nan
    low: float = math.nan
    high: float = math.nan
    n: int = 0

    @classmethod
    def from_row(cls, row: Mapping[str, Any]) -> "Estimate":
        return cls(*(row[field] for field in cls._fields))

    def per(self, unit: float) -> "Estimate":
        return Estimate(self.estimate / unit, self.se / unit, self.low / unit, self.high / unit, self.n)

    def blurred(self, deviation: float) -> "Estimate":
        """Allow for a further, independent error with this standard deviation."""
        middle, se, low, high, n = self
        below, above = (math.hypot(end - middle, Z * deviation) for end in (low, high))
        return Estimate(middle, math.hypot(se, deviation), middle - below, middle + above, n)

    def within(self, least: float, most: float = math.inf) -> "Estimate":
        """Cut the interval to what is possible. The true value lies there, so it is covered just as often."""
        middle, se, low, high, n = self
        return Estimate(middle, se, max(low, min(least, middle)), min(high, max(most, middle)), n)


@lru_cache(maxsize=1024)
def z_value(tail: float) -> float:
    return float(special.ndtri(1 - tail))


@lru_cache(maxsize=1024)
def t_value(degrees_of_freedom: int) -> float:
    return float(special.stdtrit(degrees_of_freedom, 1 - TAIL))


def mean(total: int, squares: int, n: int) -> Estimate:
    """Return a count's mean with a t interval. The variance comes from exact integers, so nothing cancels."""
    if n < 2:
        return Estimate(total / n if n else math.nan, n=n)
    se = math.sqrt((n * squares - total * total) / (n * n * (n - 1)))
    half_width = t_value(n - 1) * se
    return Estimate(total / n, se, total / n - half_width, total / n + half_width, n).within(0.0)


def share(count: float, n: int) -> Estimate:
    """Return a share with Wilson's interval, which holds for rare events too."""
    if not n:
        return Estimate()
    p, weight = count / n, Z * Z / n
    variance = p * (1 - p) / n
    centre, half_width = (p + weight / 2) / (1 + weight), Z * math.sqrt(variance + weight / (4 * n)) / (1 + weight)
    low, high = (centre - half_width if count else 0.0), (centre + half_width if count < n else 1.0)
    return Estimate(p, math.sqrt(variance), low, high, n)


def quantile(values: Integers, counts: Integers, q: Fraction, end: float = math.inf) -> Estimate:
    """Return the first value whose cumulative count reaches qn, between binomial ranks. From `end`, none is known."""
    cumulative = np.cumsum(counts)
    n = int(cumulative[-1]) if len(counts) else 0
    if not n:
        return Estimate()

    def ranked(rank: int) -> float:
        if not 1 <= rank <= n:
            return math.nan
        value = float(values[np.searchsorted(cumulative, rank)])
        return value if value < end else math.nan

    middle = ranked(math.ceil(q * n))
    if math.isnan(middle):
        return Estimate(n=n)
    low, high = ranked(_binomial_rank(TAIL, n, float(q))), ranked(_binomial_rank(1 - TAIL, n, float(q)) + 1)
    return Estimate(middle, (high - low) / (2 * Z), low, high, n)


@lru_cache(maxsize=1024)
def _binomial_rank(level: float, n: int, q: float) -> int:
    """Return the least k at which a binomial's distribution function reaches `level`."""
    guess = round(n * q + float(special.ndtri(level)) * math.sqrt(n * q * (1 - q)))
    near = np.arange(max(0, guess - 8), min(n, guess + 8))
    reached = special.betainc(n - near, near + 1, 1 - q) >= level
    return int(near[reached.argmax()]) if reached.any() else n


def imbalance(wins: Sequence[float], n: int, tail: float = TAIL) -> Estimate:
    """Return the root mean square of the seats' relative distances from a fair share, with the noise taken out."""
    if n < 2:
        return Estimate(n=n)
    fair, freedom = n / len(wins), len(wins) - 1
    chi2 = sum((count - fair) ** 2 for count in wins) / fair
    estimate, low, high = (
        math.sqrt(max(0, excess) / (n - 1))
        for excess in (chi2 - freedom, _noncentrality(chi2, freedom, 1 - tail), _noncentrality(chi2, freedom, tail))
    )
    if (spread := _lopsidedness([count / fair - 1 for count in wins])) > LOPSIDED:
        low, high = (max(0, estimate + (end - estimate) * math.sqrt(spread)) for end in (low, high))
    z = z_value(tail)
    high = max(high, estimate, z / math.sqrt(n - 1))  # or wins that fall very evenly by chance would prove too much
    return Estimate(estimate, (high - low) / (2 * z), low, high, n).within(0.0, math.sqrt(freedom))


def _lopsidedness(distances: Sequence[float]) -> float:
    """Return how many times more χ² varies than near fair shares. One seat far ahead of many makes it large."""
    second, third = (sum(distance**power for distance in distances) / len(distances) for power in (2, 3))
    return 1 + third / second - second if second else 1


def _noncentrality(chi2: float, freedom: int, level: float) -> float:
    """Return the noncentrality under which `level` of all χ² values fall below this one."""
    if chi2 > NEARLY_NORMAL:
        return (math.sqrt(chi2 - freedom + 1) - float(special.ndtri(level))) ** 2
    if special.chdtr(freedom, chi2) <= level:
        return 0.0
    return float(special.chndtrinc(chi2, freedom, level))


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
