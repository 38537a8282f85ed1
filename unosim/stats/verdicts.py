"""Verdicts: whether a difference is real, too small to matter or in doubt, and whether a figure is within a limit."""

import math
from collections.abc import Iterable, Mapping, Sequence
from enum import StrEnum, auto
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy import special

from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.differences import Difference, Label, contrast
from unosim.stats.figures import FigureKind, Slot
from unosim.stats.intervals import TAIL, Estimate, Floats, Z, z_value

FINDING_COLUMNS = (
    *("metric", "group", "baseline", "estimate"),
    *("difference", "difference_se", "difference_low", "difference_high", "p", "verdict", "n"),
)
LEVEL = 2 * TAIL
MIN_MEAN_MARGIN = 0.01
RATE_MARGIN = 0.001
Z_POWER = float(special.ndtri(0.8))
MAX_IMBALANCE = 0.05
MIN_WITHIN_SLOT = 0.9
MIN_WON = 0.99
MAX_JUDGED_APART = 10  # rule sets or changes; more are too many to be read one by one


class Verdict(StrEnum):
    SAME, HIGHER, LOWER, UNCLEAR = auto(), auto(), auto(), auto()


class Finding(NamedTuple):
    value: Difference
    verdict: Verdict
    margin: float
    """The margin is in the figure's own units."""
    family: int
    """So many differences were tested along with it, itself included."""

    @property
    def real(self) -> bool:
        return self.verdict in (Verdict.HIGHER, Verdict.LOWER)

    def row(self) -> dict[str, object]:
        value = self.value
        cells = value.metric, value.group, value.baseline, value.estimate, *value.change[:4], value.p
        return dict(zip(FINDING_COLUMNS, (*cells, self.verdict.value, value.n), strict=True))

    def games_to_settle(self) -> float:
        """Estimate how many games in all would give a verdict four times in five, if the difference is as it seems."""
        value = self.value
        if value.practised:
            return math.inf
        if value.kind == FigureKind.RATE and value.baseline == value.estimate and value.estimate in (0, 1):
            return 2 * Z * Z / self.margin  # with no event, an interval narrows with the games, not with their root
        size, z = abs(value.difference), -float(special.ndtri(TAIL / max(1, self.family)))
        to_be_real = (z + Z_POWER) / size if size else math.inf
        to_be_same = (Z + Z_POWER) / (self.margin - size) if size < self.margin else math.inf
        return value.played * (value.se * min(to_be_real, to_be_same)) ** 2


ByPlayers: TypeAlias = dict[int, list[Finding]]


def judge(family: Sequence[Difference], margin: float, among: int = 1) -> list[Finding]:
    """Give verdicts of which any false `higher` or `lower` has a chance of 5% at most, in `among` such families."""
    p = np.array([value.p for value in family])
    tested = among * int(np.isfinite(p).sum())
    findings = []
    for value, adjusted in zip(family, holm(p).tolist(), strict=True):
        absolute = margin_for(value, margin)
        reach = absolute * (1 + 1e-9)  # a bin of minutes is a sixtieth, which floats do not hold exactly
        if -reach <= value.low and value.high <= reach:
            verdict = Verdict.SAME
        elif among * adjusted < LEVEL:
            verdict = Verdict.HIGHER if value.difference > 0 else Verdict.LOWER
        else:
            verdict = Verdict.UNCLEAR
        findings.append(Finding(value, verdict, absolute, tested))
    return findings


def margin_for(value: Difference, margin: float) -> float:
    return {
        FigureKind.MEAN: max(MIN_MEAN_MARGIN, margin * abs(value.baseline)),
        FigureKind.WIN_RATE: margin * value.step,
        FigureKind.SLOPE: margin * value.step,
        FigureKind.IMBALANCE: margin,  # it is in fair shares already
        FigureKind.RATE: RATE_MARGIN,
        FigureKind.QUANTILE: max(value.step, margin * abs(value.baseline)),
    }[value.kind]


def holm(p: Floats) -> Floats:
    """Return Holm's adjusted p values. A NaN is no test, and stays one.

    >>> holm(np.array([0.01, 0.04, np.nan, 0.03])).tolist()
    [0.03, 0.06, nan, 0.06]
    """
    tested = np.argsort(p)[: np.isfinite(p).sum()]
    adjusted = np.full(len(p), math.nan)
    adjusted[tested] = np.minimum(1, np.maximum.accumulate(p[tested] * np.arange(len(tested), 0, -1)))
    return adjusted


def judge_changes(
    changes: Mapping[Label, Mapping[int, Sequence[Difference]]], margin: float, among: int = 1, together: bool = False
) -> dict[Label, ByPlayers]:
    """Give verdicts that allow for every row of a change, at every player count.

    A few changes are judged each by itself, so that its verdicts do not depend on its company, and many `together`.
    """
    judged = {}
    for family in [list(changes)] if together or len(changes) > MAX_JUDGED_APART else [[key] for key in changes]:
        rows = [value for key in family for values in changes[key].values() for value in values]
        findings = iter(judge(rows, margin, among))
        for key in family:
            judged[key] = {players: [next(findings) for _ in values] for players, values in changes[key].items()}
    return judged


def compare_tallies(
    tallies: Mapping[Job, Tally],
    baseline: str,
    others: Iterable[str],
    slot: Slot | None,
    margin: float,
    among: int = 1,
    metrics: Sequence[str] | None = None,
) -> dict[str, ByPlayers]:
    """Return the findings by the name of the rule set that is compared."""
    contrasts = {name: [(baseline, name)] for name in others}
    return judge_changes(contrast(tallies, contrasts, slot, metrics), margin, among)


def with_same_games(by_players: ByPlayers) -> ByPlayers:
    """Return the findings at the player counts where games were won, and no figure moved at all."""
    unchanged = {}
    for players, findings in by_players.items():
        values = [finding.value for finding in findings if finding.value.exists]
        if any(value.metric == "turns" for value in values) and not any(value.difference for value in values):
            unchanged[players] = findings
    return unchanged


class Answer(StrEnum):
    YES, NO, UNCLEAR = auto(), auto(), auto()


def is_under(value: Estimate, limit: float) -> Answer:
    return Answer.YES if value.high < limit else Answer.NO if value.low >= limit else Answer.UNCLEAR


def reaches(value: Estimate, least: float) -> Answer:
    return Answer.YES if value.low >= least else Answer.NO if value.high < least else Answer.UNCLEAR


def widened(value: Estimate, among: float) -> Estimate:
    """Widen a nearly normal interval so that this many of them hold all together, by Bonferroni's method."""
    times = z_value(TAIL / max(1, among)) / Z
    low, high = (value.estimate + times * (end - value.estimate) for end in (value.low, value.high))
    return value._replace(low=low, high=high)


def widened_share(value: Estimate, among: int) -> Estimate:
    """Widen a share's interval likewise, to Clopper and Pearson's exact ends. Wilson's err too often that far out."""
    if among == 1 or not value.n:
        return value
    count, tail = round(value.estimate * value.n), TAIL / among
    low = special.betaincinv(count, value.n - count + 1, tail) if count else 0
    high = special.betaincinv(count + 1, value.n - count, 1 - tail) if count < value.n else 1
    return value._replace(low=float(low), high=float(high))


def skill(expert_wins: Estimate, sides: int) -> Estimate:
    """Score an expert's share of wins among random players: 0 is pure luck, and 1 pure skill."""
    fair = 1 / sides
    estimate, se, low, high, n = expert_wins
    return Estimate(estimate - fair, se, low - fair, high - fair, n).per(1 - fair)
