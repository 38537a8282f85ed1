"""Reading a metric that the user picks, like `win_rate_by_player:mia`, and a goal that `balance` is given for it."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias, TypeVar

from unosim.errors import InputError, join_words, near_miss, quoted
from unosim.reading import COMMA, DECIMAL, RANGE_SIGN, as_typed, named_entries, one_or_many, plain_name
from unosim.run.job import Job, features_of
from unosim.run.tally import Tally
from unosim.stats.figures import DRAMA_METRICS, SHARES, Figure, FigureKind, Slot, player_wins
from unosim.stats.worth import CARD_METRICS, figures_with_cards

Offered = TypeVar("Offered", Figure, "MetricChoice")
TargetLike: TypeAlias = str | Iterable[str] | Mapping[str, str | Sequence[float | str]]

EVEN = "even"
EVEN_ENOUGH = 0.04
MAX_WITHOUT_WINNER = 0.01
SIGNS = "<>=≤≥＜＞＝"
BOUND = rf"({DECIMAL.pattern})\s*(%?)"
EXAMPLES = "`minutes_p50=6-9`, `minutes_p90<15` or `seat_imbalance<3%`"


class MetricChoice(NamedTuple):
    metric: str
    group: str | None = None
    """None stands for each of its groups."""

    def __str__(self) -> str:
        return self.metric if self.group is None else f"{self.metric}:{self.group}"

    def covers(self, figure: "Figure | MetricChoice") -> bool:
        return figure.metric == self.metric and self.group in (None, figure.group)


def figures_on_offer(jobs: Sequence[Job], slot: Slot | None, players: int | None = None) -> list[Figure]:
    """Return the figures that these jobs will have, at any count or with so many `players`."""
    kinds = {
        (job.players, job.teams, job.rule_set.rules.play_to_last_place, job.worth and job.worth_ids): job
        for job in jobs
    }
    features = features_of(jobs)
    asked = (job for job in kinds.values() if players in (None, job.players))
    return [figure for job in asked for figure in figures_with_cards(job, Tally(), slot, None, features)]


def is_drama(typed: str) -> bool:
    return plain_name(re.split("[:：]", typed)[0]) in DRAMA_METRICS


def is_of_cards(typed: str) -> bool:
    """Tell whether the games must count each card for this metric, which takes longer."""
    return plain_name(re.split("[:：]", typed)[0]) in CARD_METRICS


def read_metric(option: str, typed: str, on_offer: Sequence[Offered]) -> MetricChoice:
    name, *group = (piece.strip() for piece in re.split("[:：]", typed, maxsplit=1))
    metric = plain_name(name)
    check_metrics(option, [metric], (figure.metric for figure in on_offer))
    if not group:
        return MetricChoice(metric)
    groups = list(dict.fromkeys(str(figure.group) for figure in on_offer if figure.metric == metric))
    alike = group if group[0] in groups else [known for known in groups if plain_name(known) == plain_name(group[0])]
    if len(alike) != 1:
        hint = near_miss(group[0], groups) or f" It has {join_words([quoted(known) for known in groups], 'and')}."
        raise InputError(f"`{option}` names {quoted(typed.strip())}, and `{metric}` has no such group.{hint}")
    return MetricChoice(metric, alike[0])


def each_covered(choices: Iterable[MetricChoice], on_offer: Sequence[Offered]) -> list[Offered]:
    """Return each figure that is chosen, once."""
    found = (figure for choice in choices for figure in on_offer if choice.covers(figure))
    return list({(figure.metric, figure.group): figure for figure in found}.values())


def check_metrics(option: str, named: Iterable[str], metrics: Iterable[str]) -> None:
    known = list(dict.fromkeys(metrics))
    for metric in named:
        if metric not in known:
            hint = metric_hint(metric, known)
            raise InputError(f"`{option}` names {quoted(metric)}, which is not a metric of this run.{hint}")


def metric_hint(metric: str, known: Collection[str]) -> str:
    """Say which option would bring a metric that this run lacks, or else which metrics there are."""
    if "games_per_match" in known and (is_drama(metric) or is_of_cards(metric)):
        return " It is counted in single games, and not in whole matches."
    needs = {"within_slot_rate": "slot"} | ({"win_rate_by_player": "seats"} if "win_rate" in known else {})
    if needed := "drama" if is_drama(metric) else needs.get(metric):
        return f" It needs `{needed}`."
    return near_miss(metric, known) or f" They are: {', '.join(known)}."


def metrics_named(*lists: object) -> list[str]:
    texts = (str(text) for listed in lists for text in one_or_many(listed))
    if not (names := [name.strip() for text in texts for name in COMMA.split(text) if name.strip()]):
        raise InputError("`metric` names no metric. Write it like `minutes_p90` or `turns,win_rate:1`.")
    return names


@dataclass(frozen=True)
class Goal:
    """A figure must lie from `least` to `most`, ends included: for a `target`, for even shares, or to have winners."""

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
