"""Every figure that a job's tally gives."""

import math
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from unosim.engine.tallies.counts import COLUMNS, WHOLE_WIN, Cause, Feature
from unosim.engine.tallies.sheet import BINS
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats import intervals
from unosim.stats.intervals import Estimate, Floats, jackknife, ratios_leaving_out
from unosim.stats.metrics import COUNTED_METRICS, METRICS_BY_NAME, Metric
from unosim.strategy.script import practises

ALL = "all"
FIGURE_COLUMNS = ("metric", "group", *Estimate._fields)
BY_CAUSE = "penalty_cards_by_cause"
QUANTILES = {"p50": Fraction(1, 2), "p90": Fraction(9, 10), "p99": Fraction(99, 100)}
DRAMA_METRICS = tuple(name for name, metric in COUNTED_METRICS.items() if metric.needs == Feature.DRAMA)

# How far a figure of `learned` would move if practice had gone otherwise. No number of games takes that away.
# These standard deviations are at or above what `python -m benchmarks.learned spread` measures.
OF_FAIR_SHARE = 0.025  # of the wins in single games
MATCHES_MAGNIFY = 3
OF_WORTH, OF_WORTH_BY_SIZE = 0.001, 0.03
MIN_OF_COUNT, MAX_OF_COUNT = 0.015, 0.2  # as shares of the count


@dataclass(frozen=True)
class Slot:
    """The time that a game should take, in minutes, with both ends included."""

    longest: float
    shortest: float = 0.0

    def __str__(self) -> str:
        """Write it as `--slot` takes it."""
        return f"{self.shortest:.15g}-{self.longest:.15g}" if self.shortest else f"{self.longest:.15g}"

    def in_seconds(self) -> tuple[int, int]:
        """Return the first and last whole second within it.

        >>> Slot(4.1, 0.51).in_seconds()
        (31, 246)
        """
        return math.ceil(round(self.shortest * 60, 6)), math.floor(round(self.longest * 60, 6))


class FigureKind(Enum):
    MEAN = auto()
    WIN_RATE = auto()
    RATE = auto()
    QUANTILE = auto()
    IMBALANCE = auto()
    SLOPE = auto()


SHARES = (FigureKind.WIN_RATE, FigureKind.RATE, FigureKind.IMBALANCE, FigureKind.SLOPE)
"""These are shown in percent."""
RATES = (FigureKind.RATE, FigureKind.WIN_RATE)


class Figure(NamedTuple):
    metric: str
    group: str
    kind: FigureKind
    value: Estimate
    batches: Callable[[], tuple[Floats, Floats]] | None = None
    """A ratio of sums gives each batch's part of its numerator and denominator. IMBALANCE has a row for each seat.

    They are made when asked for, since those of all figures of a large sweep would fill the memory.
    """
    step: float = 0.0
    """This is one bin for a quantile, and a fair share for a win rate or a worth."""

    def row(self) -> dict[str, object]:
        return {"metric": self.metric, "group": self.group, **self.value._asdict()}


def metric_of(name: str) -> Metric:
    """Return the row of a metric, or of the one that it is a quantile of.

    >>> metric_of("minutes_p90").unit
    'minute'
    """
    stem, _, tail = name.rpartition("_")
    return METRICS_BY_NAME[stem if tail in QUANTILES else name]


def player_wins(job: Job) -> str:
    """Return the metric that has a group for each named player."""
    return "match_win_rate" if job.matches else "win_rate_by_player"


def is_time(name: str) -> bool:
    return metric_of(name).unit == "minute"


def metric_columns(matches: bool, features: Feature = Feature.NONE) -> dict[str, tuple[str, int]]:
    """Return for each metric with a histogram its column in the tally, and the units of that column that make one."""
    return {
        metric.name: (metric.field, metric.divisor)
        for metric in COUNTED_METRICS.values()
        if (matches or not metric.only_in_matches) and metric.needs in features
    }


def figures(
    job: Job,
    tally: Tally,
    slot: Slot | None = None,
    only: Container[str] | None = None,
    features: Feature = Feature.NONE,
) -> list[Figure]:
    """Return a job's figures, or `only` those of some metrics. `features` adds those that other jobs have."""

    def wanted(metric: str) -> bool:
        return only is None or metric in only

    features |= job.features
    metrics = metric_columns(job.matches, features)
    found = list(_wins(job, tally, wanted))
    found += [_mean(name, ALL, tally, column, unit=unit) for name, (column, unit) in metrics.items() if wanted(name)]
    for metric in (name for name in metrics if METRICS_BY_NAME[name].has_quantiles):
        if asked := {f"{metric}_{name}": q for name, q in QUANTILES.items() if wanted(f"{metric}_{name}")}:
            column, unit = metrics[metric]
            histogram = tally.histogram(column)
            for name, q in asked.items():
                value = intervals.quantile(*histogram, q, end=BINS - 1).per(unit)
                found.append(Figure(name, ALL, FigureKind.QUANTILE, value, step=1 / unit))
    if wanted(BY_CAUSE):
        causes = [cause for cause in Cause if cause != Cause.CARD or Feature.CARD_DRAWS in features]
        found += [_mean(BY_CAUSE, cause.name.lower(), tally, BY_CAUSE, cause) for cause in causes]
    if not job.matches:
        by_seat = ["penalty_cards_by_seat", *(["place_by_seat"] if job.rule_set.rules.play_to_last_place else [])]
        for metric in filter(wanted, by_seat):
            found += [_mean(metric, str(seat + 1), tally, metric, seat) for seat in range(job.players)]
    outcomes = ["unfinished"] if job.matches else ["void", "unfinished"]
    found += [_rate(tally, outcome, tally.played_by_batch) for outcome in outcomes if wanted(f"{outcome}_rate")]
    if Feature.KNOCKOUTS in features and not job.matches and wanted("last_standing_rate"):
        found.append(_rate(tally, "last_standing", tally.by_batch("won")))
    if slot is not None and wanted("within_slot_rate"):
        seconds, counts = tally.histogram("seconds")
        first, last = slot.in_seconds()
        within = int(counts[(first <= seconds) & (seconds <= last)].sum())
        found.append(Figure("within_slot_rate", ALL, FigureKind.RATE, intervals.share(within, tally.played)))
    found, limits = [with_practice(job, figure) for figure in found] if job.practises else found, _limits(job)
    return [
        figure._replace(value=figure.value.within(*limits[figure.metric])) if figure.metric in limits else figure
        for figure in found
    ]


def with_practice(job: Job, figure: Figure) -> Figure:
    """Widen a figure for the luck of practice. Each rule set has its own, so differences cannot pair that away."""
    if not job.practises:
        return figure
    value, least, most = figure.value, 0.0, 1.0 if figure.kind in RATES else math.inf
    if figure.kind == FigureKind.SLOPE:
        deviation, least = OF_WORTH + OF_WORTH_BY_SIZE * abs(value.estimate), -1.0
    elif figure.kind == FigureKind.WIN_RATE:
        deviation = practice_error_of_win_rate(job)
    elif figure.kind == FigureKind.IMBALANCE:
        deviation = practice_error_of_win_rate(job) * job.teams
    else:
        deviation = practice_error_of_count(job, min(value.estimate, most - value.estimate))
    if not deviation > 0:
        return figure
    return figure._replace(value=value.blurred(deviation).within(least, most), batches=None)


def practice_error_of_win_rate(job: Job) -> float:
    """Where all play alike, wins are a matter of seats, which practice hardly moves."""
    if not (job.practises and len(set(job.lineup.strategies)) > 1):
        return 0.0
    return OF_FAIR_SHARE / job.teams * (MATCHES_MAGNIFY if job.matches else 1)


def practice_error_of_count(job: Job, count: float) -> float:
    """Lengths are unsteady where players draw on purpose, since practice finds only by degrees how far that pays."""
    learners = sum(map(practises, job.lineup.strategies)) / job.players
    stalling = job.policy.stalling if job.policy else 1.0  # a job that does not carry its policy is taken at its worst
    return abs(count) * min(MIN_OF_COUNT + learners * stalling, MAX_OF_COUNT) if learners else 0.0


def _limits(job: Job) -> dict[str, tuple[float, float]]:
    """Return the least and most that the rules allow a mean to be, where that says more than "not below 0"."""
    rules = job.rule_set.rules
    fewest_turns = 0 if rules.has_jumps else 1  # a jump on the start card can win
    return {
        "minutes": ((rules.pace_deal + fewest_turns * rules.pace_turn) / 60, math.inf),
        "cards_played": (1.0 if not rules.knockout_cards else 0.0, math.inf),
        "turns": (float(fewest_turns), math.inf if job.matches else float(rules.limits_turns)),
        "biggest_hand": (1.0, float(rules.deck.size)),
        "knockouts": (0.0, math.inf if job.matches else job.players - 1.0),
        "games_per_match": (1.0, math.inf),
        "place_by_seat": (1.0, float(job.players)),
    }


FigureSource: TypeAlias = Callable[[Job, Tally, Slot | None, Container[str] | None, Feature], list[Figure]]
"""It is `figures`, or one that gives more."""


def by_metric(found: Iterable[Figure]) -> dict[str, dict[str, Estimate]]:
    """Return the figures' values, by metric and then by group."""
    values: dict[str, dict[str, Estimate]] = {}
    for figure in found:
        values.setdefault(figure.metric, {})[figure.group] = figure.value
    return values


def mean_of(tally: Tally, column: str, index: int = 0) -> Estimate:
    return intervals.mean(tally.total(column, index), tally.squares[COLUMNS[column].start + index], tally.total("won"))


def _mean(metric: str, group: str, tally: Tally, column: str, index: int = 0, unit: int = 1) -> Figure:
    if COLUMNS[column].start + index in tally.uncounted:
        return Figure(metric, group, FigureKind.MEAN, Estimate())
    batches = partial(_of_won, tally, tally.stored_batches[:, COLUMNS[column].start + index], unit)
    return Figure(metric, group, FigureKind.MEAN, mean_of(tally, column, index).per(unit), batches)


def _of_won(tally: Tally, sums: NDArray[np.integer[Any]], unit: int) -> tuple[Floats, Floats]:
    return sums / unit, tally.by_batch("won") / 1


def _rate(tally: Tally, column: str, among: NDArray[np.int64]) -> Figure:
    value = intervals.share(tally.total(column), int(among.sum()))
    return Figure(f"{column}_rate", ALL, FigureKind.RATE, value, lambda: (tally.by_batch(column) / 1, among / 1))


def _wins(job: Job, tally: Tally, wanted: Callable[[str], bool]) -> Iterator[Figure]:
    won, unit, teams = tally.total("won"), WHOLE_WIN if job.matches else 1, job.teams
    by_seat = tally.stored_batches[:, COLUMNS["wins_by_seat"]].T[: job.players]
    by_player = tally.stored_batches[:, COLUMNS["wins_by_player"]].T[: job.players]

    def rates(metric: str, wins: NDArray[np.integer[Any]], names: tuple[str, ...] = ()) -> Iterator[Figure]:
        if not wanted(metric):
            return
        for name, by_batch in zip(names or map(str, range(1, len(wins) + 1)), wins, strict=True):
            value, batches = intervals.share(int(by_batch.sum()) / unit, won), partial(_of_won, tally, by_batch, unit)
            yield Figure(metric, name, FigureKind.WIN_RATE, value, batches, 1 / len(wins))

    if job.matches:  # partners all have their team's wins, so the first of each stands for it
        by_seat = by_seat[:teams]
        yield from rates("match_win_rate", by_player[:teams], () if job.in_teams else job.lineup.names)
        yield from rates("match_win_rate_by_seat", by_seat)
    else:
        yield from rates("win_rate", by_seat)
        if job.lineup.names:
            yield from rates("win_rate_by_player", by_player, job.lineup.names)
        if job.in_teams:
            yield from rates("win_rate_by_team", by_player.reshape(-1, teams, by_player.shape[1]).sum(axis=0))
    if wanted("seat_imbalance"):
        value = intervals.imbalance((by_seat.sum(axis=1) / unit).tolist(), won)
        yield Figure("seat_imbalance", ALL, FigureKind.IMBALANCE, value, partial(_of_won, tally, by_seat, unit))


def share_reaching(tally: Tally, column: str, least: int) -> Estimate:
    """Return the share of won games in which the count is `least` or more."""
    values, counts = tally.histogram(column)
    return intervals.share(int(counts[values >= least].sum()), tally.total("won"))


def share_of(tally: Tally, part: str, whole: str) -> Estimate:
    """Return one count as a share of another, such as the turns with a choice of all turns."""
    if not tally.total(whole):
        return Estimate()
    leaving_out = ratios_leaving_out(tally.by_batch(part) / 1, tally.by_batch(whole) / 1)[tally.by_batch("won") > 0]
    return jackknife(tally.total(part) / tally.total(whole), leaving_out, tally.total("won")).within(0.0, 1.0)
