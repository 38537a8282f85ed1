"""From tallies to differences and verdicts: a comparison's findings, and the steps that a sweep shares."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TypeAlias, TypeVar

from unosim.stats.differences import Difference, differences
from unosim.stats.figures import FigureSource, Slot, figures
from unosim.stats.verdicts import Finding, judge
from unosim.summaries.record import Row, RunRecord, Tallies, once_per_record

MAX_JUDGED_APART = 10  # rule sets or changes; more are too many to be read one by one

Label = TypeVar("Label")
ByPlayers: TypeAlias = dict[int, list[Finding]]


def contrast(
    tallies: Tallies,
    contrasts: Mapping[Label, Iterable[Sequence[str]]],
    slot: Slot | None,
    metrics: Sequence[str] | None = None,
    source: FigureSource = figures,
) -> dict[Label, dict[int, list[Difference]]]:
    """Work out each contrast at each player count. A block names rule sets, and counts where all were seated."""
    found: dict[Label, dict[int, list[Difference]]] = {key: {} for key in contrasts}
    for players in sorted({job.players for job in tallies}):
        arms = [(job, tally) for job, tally in tallies.items() if job.players == players]
        numbers = {job.rule_set.name: number for number, (job, _) in enumerate(arms)}
        seated = {
            key: [tuple(numbers[name] for name in block) for block in blocks if all(name in numbers for name in block)]
            for key, blocks in contrasts.items()
        }
        seated = {key: blocks for key, blocks in seated.items() if blocks}
        for key, values in zip(seated, differences(arms, list(seated.values()), slot, metrics, source), strict=True):
            found[key][players] = values
    return {key: by_players for key, by_players in found.items() if by_players}


def judge_together(
    family: Mapping[Label, Mapping[int, Sequence[Difference]]], margin: float, among: int = 1
) -> dict[Label, ByPlayers]:
    """Give verdicts that allow for every row of these contrasts, at every player count."""
    rows = [value for by_players in family.values() for values in by_players.values() for value in values]
    findings = iter(judge(rows, margin, among))
    return {
        key: {players: [next(findings) for _ in values] for players, values in by_players.items()}
        for key, by_players in family.items()
    }


def judge_changes(
    changes: Mapping[Label, Mapping[int, Sequence[Difference]]], margin: float, among: int = 1
) -> dict[Label, ByPlayers]:
    """Judge a few changes each by itself, so that its verdicts do not depend on its company, and many together."""
    families = [changes] if len(changes) > MAX_JUDGED_APART else [{key: changes[key]} for key in changes]
    return {key: found for family in families for key, found in judge_together(family, margin, among).items()}


def compare_tallies(
    tallies: Tallies,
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


@once_per_record
def comparison_findings(record: RunRecord) -> dict[str, ByPlayers]:
    details = record.plan.comparison
    return compare_tallies(record.tallies, details.baseline, details.others, record.plan.slot, details.margin)


def with_same_games(by_players: ByPlayers) -> ByPlayers:
    """Return the findings at the player counts where games were won, and no figure moved at all."""
    unchanged = {}
    for players, findings in by_players.items():
        values = [finding.value for finding in findings if finding.value.exists]
        if any(value.metric == "turns" for value in values) and not any(value.difference for value in values):
            unchanged[players] = findings
    return unchanged


def comparison_rows(record: RunRecord) -> Iterator[Row]:
    for name, by_players in comparison_findings(record).items():
        yield from finding_rows(name, record.plan.jobs[0].lineup.label, by_players)


def finding_rows(rules: str, lineup: str, by_players: ByPlayers) -> Iterator[Row]:
    for players, findings in by_players.items():
        yield from ({"rules": rules, "players": players, "lineup": lineup, **finding.row()} for finding in findings)
