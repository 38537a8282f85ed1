"""Playing until the intervals are narrow enough."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from unosim.engine.tallies.sheet import BATCHES
from unosim.errors import InputError, quoted
from unosim.reading import named_entries, one_or_many, plain_name
from unosim.reading.numbers import as_typed, positive_number
from unosim.request.options import PrecisionLike

FIRST_LOOK = 16_384
USUAL_CAP = 10**9


@dataclass(frozen=True)
class Precision:
    metric: str
    half_width: float
    relative: bool

    def __str__(self) -> str:
        return (
            f"{self.metric}={100 * self.half_width:.12g}%" if self.relative else f"{self.metric}={self.half_width:.12g}"
        )


class Width(NamedTuple):
    """This is how wide one figure's interval is, and the size that a percentage is taken of."""

    metric: str
    half_width: float
    size: float


def read_precision(precision: PrecisionLike | None) -> tuple[Precision, ...]:
    """
    >>> [str(target) for target in read_precision("win-rate = 0.0005, turns=0.1%")]
    ['win_rate=0.0005', 'turns=0.1%']
    """
    if precision is None:
        return ()
    if (entries := named_entries(precision)) is not None:
        precision = [f"{metric}={width}" for metric, width in entries]
    texts = one_or_many(precision)
    return tuple(_target(piece) for text in texts for piece in re.split(r",(?![0-9])", as_typed(text)))


def _target(typed: str) -> Precision:
    metric, equals, width = (part.strip() for part in typed.partition("="))
    if not equals:
        raise InputError(f"`precision` is written like `win_rate=0.0005` or `turns=0.1%`, not {quoted(typed)}.")
    number = positive_number("precision", width.removesuffix("%"), "`win_rate=0.0005` or `turns=0.1%`")
    return Precision(plain_name(metric), number / 100 if width.endswith("%") else number, width.endswith("%"))


def look_at_or_after(played: int) -> int:
    """Looks are at fixed counts, each a quarter above the last, so where a run stops depends on its games alone."""
    look = FIRST_LOOK
    while look < played:
        look = math.ceil(look * 5 / (4 * BATCHES)) * BATCHES
    return look


def shortfall(targets: Sequence[Precision], widths: Iterable[Width]) -> float:
    """Return how many times too wide the worst interval is. 1 or less meets every target."""
    worst = 0.0
    for width in widths:
        for target in targets:
            if target.metric == width.metric and width.half_width != 0:
                allowed = target.half_width * (abs(width.size) if target.relative else 1)
                ratio = width.half_width / allowed if allowed else math.inf
                worst = max(worst, math.inf if math.isnan(ratio) else ratio)
    return worst
