"""What `unosim worth --without` prints: a line for each card, with what changes when it is taken out."""

from collections.abc import Iterator

from unosim.reporting.blocks import Blocks, Heading, Note, Paragraph, Table
from unosim.reporting.findings.caveats import bias_caution, what_was_played
from unosim.reporting.findings.changes import LENGTH, Changes, largest_first, pick, ranked
from unosim.reporting.samples import Sample
from unosim.summaries.contrasts import comparison_findings
from unosim.summaries.record import RunRecord
from unosim.wording.card_names import worth_names
from unosim.wording.differences import change_in_short, percent_changed
from unosim.wording.numbers import MISSING, exact_percent, percent_plus_minus, plus_minus
from unosim.wording.phrases import nearest_count

COLUMNS = {
    LENGTH.metric: "Minutes",
    "penalty_cards": "Penalty\ncards",
    "lead_changes": "Lead\nchanges",
    "comeback": "Come-\nback",
    "near_misses": "Near\nmisses",
    "longest_wait": "Longest\nwait",
}
SHARES = {"seat_imbalance": "Seat im-\nbalance", "within_slot_rate": "Won in\nthe slot"}
CLAIMS = {
    LENGTH.metric: ("games are {} longer", "games are {} shorter"),
    "lead_changes": ("the lead changes {} more often", "the lead changes {} less often"),
    "comeback": ("winners come from {} further behind", "winners come from {} less far behind"),
}


def removal_blocks(run: RunRecord) -> Blocks:
    details, samples = run.plan.comparison, [Sample(run, job) for job in run.tallies]
    whole = {sample.players: sample for sample in samples if sample.job.rule_set.name == details.baseline}
    names = worth_names(run.plan.jobs[0].rule_set.rules.deck)
    changes = {names[details.without[name]]: found for name, found in comparison_findings(run).items()}
    yield Heading(f"{details.baseline} without each of its cards")
    yield Note(what_was_played(samples))
    yield from bias_caution(samples)
    yield from map(Paragraph, _largest_changes(changes, nearest_count(whole), len(whole) > 1))
    yield from (_table(changes, sample, len(whole) > 1) for sample in whole.values())
    yield Note(
        f"Changes are in the means. = is within the margin of {exact_percent(details.margin)}, ? is unclear, "
        "and pt is a percentage point. A smaller deck also makes the other cards more common. "
        "--format csv gives every figure."
    )


def _seated(changes: Changes, players: int) -> Changes:
    return {card: by_players for card, by_players in changes.items() if players in by_players}


def _largest_changes(changes: Changes, players: int, says_players: bool) -> Iterator[str]:
    for metric, (higher, lower) in CLAIMS.items():
        found = ranked(_seated(changes, players), players, metric)
        for card in [card for card in largest_first(found) if found[card].value.baseline][:1]:
            value, table = found[card].value, f" with {players} players" * says_players
            claim = (higher if value.difference > 0 else lower).format(percent_changed(value))
            yield f"With no {card}, {claim}{table}."


def _table(changes: Changes, whole: Sample, says_players: bool) -> Table:
    players, seated = whole.players, _seated(changes, whole.players)
    shares = {metric: header for metric, header in SHARES.items() if whole.by(metric)}
    means = (plus_minus(whole[metric], 1) for metric in COLUMNS)
    rows = [["(whole deck)", *means, *(percent_plus_minus(whole[metric]) for metric in shares)]]
    for card in ranked(seated, players, LENGTH.metric) | dict(seated):
        found = (pick(seated[card], metric).get(players) for metric in COLUMNS | shares)
        rows.append([card, *(change_in_short(finding) if finding else MISSING for finding in found)])
    return Table(f"With {players} players" * says_players, ["Without", *(COLUMNS | shares).values()], rows)
