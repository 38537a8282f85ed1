"""What `balance` aims at. A goal is a `--target`, the even shares of `--even`, or that nearly all games are won."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from unosim.errors import InputError, quoted
from unosim.reading import DECIMAL, RANGE_SIGN, as_typed, named_entries, one_or_many
from unosim.request.metrics import MetricChoice, read_metric
from unosim.run.job import Job
from unosim.stats.figures import SHARES, Figure, FigureKind, player_wins

TargetLike: TypeAlias = str | Iterable[str] | Mapping[str, str | Sequence[float | str]]

EVEN_ENOUGH = 0.04
MAX_WITHOUT_WINNER = 0.01
SIGNS = "<>=≤≥＜＞＝"
BOUND = rf"({DECIMAL.pattern})\s*(%?)"
EXAMPLES = "`minutes_p50=6-9`, `minutes_p90<15` or `seat_imbalance<3%`"


@dataclass(frozen=True)
class Goal:
    """A figure must lie from `least` to `most`, ends included."""

    name: str
    choice: MetricChoice
    least: float = -math.inf
    most: float = math.inf
    is_share: bool = True

    @cached_property
    def scale(self) -> float:
        """A miss is taken as a part of this, so that misses in different units can be added."""
        bounds = [abs(bound) for bound in (self.least, self.most) if 1e-12 < abs(bound) < math.inf]
        return sum(bounds) / len(bounds) if bounds else 1.0

    def gap(self, low: float, high: float) -> float:
        """Return how far the nearest value from `low` to `high` is from meeting it."""
        return max(0.0, self.least - high, low - self.most)


HAS_A_WINNER = Goal("no winner", MetricChoice("no_winner_rate"), most=MAX_WITHOUT_WINNER)
EVEN = "even"


def even_goal(job: Job) -> Goal:
    """Partners win together, so with teams the shares are theirs."""
    metric, share = "win_rate_by_team" if job.in_teams and not job.matches else player_wins(job), 1 / job.teams
    return Goal(EVEN, MetricChoice(metric), share - EVEN_ENOUGH, share + EVEN_ENOUGH)


def split_targets(target: TargetLike | None) -> list[tuple[str, str]]:
    """Return each target's metric, and what is asked of it.

    >>> split_targets(["minutes=6-9, turns < 50"]), split_targets({"minutes": (6, 9), "turns": "<50"})
    ([('minutes', '=6-9'), ('turns', '< 50')], [('minutes', '=6-9'), ('turns', '<50')])
    """
    if (entries := named_entries(target)) is not None:
        return [(str(metric), _condition(asked)) for metric, asked in entries]
    texts = () if target is None else one_or_many(target)
    found = []
    for typed in (piece for text in texts for piece in re.split(r"[,，](?!\d)", str(text))):
        if not (match := re.fullmatch(rf"([^{SIGNS}]+?)\s*([{SIGNS}].*)", typed.strip())):
            hint = " Put it in quotes, or the shell takes `<` and `>` for itself." if typed.strip() else ""
            raise InputError(f"A `target` is written like {EXAMPLES}, not {quoted(typed)}.{hint}")
        found.append((match[1], match[2]))
    return found


def _condition(asked: object) -> str:
    text = "-".join(map(as_typed, asked)) if isinstance(asked, tuple | list) else as_typed(asked)
    return text if text.startswith(tuple(SIGNS)) else f"={text}"


def read_goal(metric: str, condition: str, on_offer: Sequence[Figure]) -> Goal:
    choice = read_metric("target", metric, on_offer)
    kind = next(figure.kind for figure in on_offer if choice.covers(figure))
    text = as_typed(condition).replace("≤", "<=").replace("≥", ">=")
    name = f"{choice}{''.join(text.split())}"

    def bound(number: str, percent: str) -> float:
        value = Fraction(number)
        if percent and kind not in SHARES:
            raise InputError(f"The target {quoted(name)} has a percentage, and `{choice.metric}` is not a share.")
        if abs(value) >= 10**15 or (value < 0 and kind != FigureKind.SLOPE):
            raise InputError(f"The target {quoted(name)} has a number that no figure can be.")
        if kind in SHARES and not percent and abs(value) > 1:
            raise InputError(f"The target {quoted(name)} is about a share. Did you mean `{number}%`?")
        return float(value / 100 if percent else value)

    if span := re.fullmatch(rf"=\s*{BOUND}\s*{RANGE_SIGN}\s*{BOUND}", text):
        least, most = bound(span[1], span[2] or span[4]), bound(span[3], span[4] or span[2])
        if least > most:
            raise InputError(f"The target {quoted(name)} has its range backwards.")
    elif limit := re.fullmatch(rf"([<>])(=?)\s*{BOUND}", text):
        value, beyond = bound(limit[3], limit[4]), -math.inf if limit[1] == "<" else math.inf
        least, most = sorted((value if limit[2] else math.nextafter(value, beyond), beyond))
    else:
        raise InputError(f"A `target` has a range or a limit, like {EXAMPLES}, not {quoted(name)}.")
    return Goal(name, choice, least, most, kind in SHARES)
