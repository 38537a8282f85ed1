"""What `compare` and `sweep` share: their options, and the way from tallies to findings."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeAlias, TypeVar

from unosim.errors import InputError, quoted
from unosim.experiments.options import Count, as_typed, read_games, read_matches
from unosim.experiments.precision import USUAL_CAP, Target
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.stats.differences import Difference, differences
from unosim.stats.verdicts import Finding, judge

USUAL_MARGIN = "2%"
COMPARISON_COLUMNS = (
    *("rules", "players", "lineup", "metric", "group", "baseline", "estimate", "difference"),
    *("difference_se", "difference_low", "difference_high", "p", "verdict", "n"),
)

Key = TypeVar("Key")
ByPlayers: TypeAlias = dict[int, list[Finding]]


def read_margin(margin: float | str) -> float:
    """
    >>> read_margin("5%"), read_margin(0.05)
    (0.05, 0.05)
    """
    text = as_typed(margin)
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = math.nan
    if not (0 <= share < 1 or (share == 1 and text.endswith("%"))):
        hint = f" Did you mean `{share:g}%`?" if 1 <= share <= 100 and not text.endswith("%") else ""
        raise InputError(f"`margin` must be from 0% to 100%, like `2%` or 0.02, not {quoted(text)}.{hint}")
    return share


def read_count(
    games: Count | None, matches: Count | None, save_games: bool, targets: Sequence[Target], usual: int
) -> int:
    """The games, or matches, for each job."""
    if matches is None:
        return read_games(games) if games is not None else USUAL_CAP if targets else usual
    if games is not None:
        raise InputError("Give `games` for single games or `matches` for whole matches, not both.")
    if save_games:
        raise InputError("Only single games can be saved, so `save_games` cannot go with `matches`.")
    return read_matches(matches)


def contrast(
    tallies: Mapping[Job, Tally],
    contrasts: Mapping[Key, Iterable[Sequence[str]]],
    slot: float | None,
    metrics: Sequence[str] | None = None,
) -> dict[Key, dict[int, list[Difference]]]:
    """Each contrast at each player count. Its blocks name rule sets, and count only where all of those were seated."""
    found: dict[Key, dict[int, list[Difference]]] = {key: {} for key in contrasts}
    for players in sorted({job.players for job in tallies}):
        arms = [(job, tally) for job, tally in tallies.items() if job.players == players]
        numbers = {job.rule_set.name: number for number, (job, _) in enumerate(arms)}
        seated = {
            key: [tuple(numbers[name] for name in block) for block in blocks if all(name in numbers for name in block)]
            for key, blocks in contrasts.items()
        }
        seated = {key: blocks for key, blocks in seated.items() if blocks}
        for key, own in zip(seated, differences(arms, list(seated.values()), slot, metrics), strict=True):
            found[key][players] = own
    return {key: own for key, own in found.items() if own}


def judge_together(family: Mapping[Key, Mapping[int, Sequence[Difference]]], margin: float) -> dict[Key, ByPlayers]:
    """Verdicts that allow for every row of these contrasts, at every player count."""
    findings = iter(judge([value for own in family.values() for values in own.values() for value in values], margin))
    return {
        key: {players: [next(findings) for _ in values] for players, values in own.items()}
        for key, own in family.items()
    }
