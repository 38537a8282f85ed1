"""From a sweep's combinations to rule sets that can be played, with one notice for each cause of a skip."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from unosim.errors import join_words, quoted
from unosim.request.grid import Combination, Grid
from unosim.rules.expression import RuleSet, parse_rules
from unosim.rules.mistakes import UnplayableRules
from unosim.strategy.handicap import why_not_dealt
from unosim.strategy.lineup import Lineup

MOST_CAUSES = 4


def seat_combinations(
    base: RuleSet, grid: Grid, combinations: Sequence[Combination], lineups: Sequence[Lineup]
) -> tuple[dict[Combination, tuple[RuleSet, list[Lineup]]], list[str]]:
    """The combinations that can be played, each with the line-ups that it seats, and why the rest are skipped."""
    rule_sets, seated = {}, {}
    skipped: dict[str, list[str]] = {}  # the rule sets, by cause
    for combination in combinations:
        parts, name = grid.parts(combination), grid.expression(base.name, combination)
        try:
            rule_sets[combination] = parse_rules(" + ".join(parts), on=base) if parts else replace(base, notices=())
        except UnplayableRules as conflict:
            skipped.setdefault(f" cannot be played. {conflict.cause}", []).append(name)
    on_parts = (notice for notice in base.notices if notice not in base.surprises)
    notices = (*on_parts, *_always_idle(grid, rule_sets), *_surprises(rule_sets))
    for combination, rule_set in rule_sets.items():
        causes = [why_not_dealt(rule_set.rules, lineup) for lineup in lineups]
        if fitting := [lineup for lineup, why in zip(lineups, causes, strict=True) if not why]:
            seated[combination] = replace(rule_set, notices=notices), fitting
        counts = [str(len(lineup.strategies)) for lineup, why in zip(lineups, causes, strict=True) if why]
        if counts:
            why = next(filter(None, causes))
            skipped.setdefault(f" cannot seat {join_words(counts, 'or')} players: {why}.", []).append(rule_set.name)
    return seated, _in_short(skipped)


def _always_idle(grid: Grid, rule_sets: Mapping[Combination, RuleSet]) -> list[str]:
    """Notices for the changes that do nothing in any combination."""
    notices = []
    for at, factor in enumerate(grid.factors):
        for value in (value for value in factor.values if value != factor.unchanged):
            found = [
                rule_set.notice_on(factor.part(value))
                for combination, rule_set in rule_sets.items()
                if combination[at] == value
            ]
            notices += found[:1] if all(found) else []
    return notices


def _surprises(rule_sets: Mapping[Combination, RuleSet]) -> list[str]:
    """The first few, of the combinations that were asked for."""
    asked_for = (rule_set for combination, rule_set in rule_sets.items() if None not in combination)
    return list(dict.fromkeys(notice for rule_set in asked_for for notice in rule_set.surprises))[:MOST_CAUSES]


def _in_short(skipped: Mapping[str, Sequence[str]]) -> list[str]:
    sentences = [
        quoted(first) + cause + (f" The same goes for {len(more):,} more." if more else "")
        for cause, (first, *more) in skipped.items()
    ]
    if len(sentences) <= MOST_CAUSES:
        return sentences
    rest = sum(map(len, list(skipped.values())[MOST_CAUSES - 1 :]))
    return [*sentences[: MOST_CAUSES - 1], f"{rest:,} more rule sets, at some or all player counts, for other causes."]
