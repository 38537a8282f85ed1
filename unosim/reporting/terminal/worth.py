"""What `unosim worth` prints: the cards from strongest to weakest."""

from collections.abc import Sequence

from unosim.reporting.blocks import Blocks, Heading, Note, Paragraph, Points, Table
from unosim.reporting.findings.caveats import how_many_played
from unosim.reporting.findings.worth import (
    WORTH_NOTE,
    ranked_cards,
    worth_caution,
    worth_cell,
    worth_headline,
    worth_points,
    worth_table,
)
from unosim.reporting.samples import Sample, by_rule_set
from unosim.reporting.terminal.drama import drama_blocks
from unosim.summaries.record import RunRecord
from unosim.wording.numbers import PLUS_MINUS_NOTE, about, rare_percent
from unosim.wording.phrases import nearest_count, slot_minutes


def worth_blocks(run: RunRecord) -> Blocks:
    for name, samples in by_rule_set(Sample(run, job) for job in run.tallies).items():
        by_players = {sample.players: sample for sample in samples}
        focus = by_players[nearest_count([sample.players for sample in samples if sample.won] or by_players)]
        where = " at each player count" * (len(samples) > 1)
        yield Heading(f"The cards of {name}, played by {focus.job.lineup.label}: {how_many_played(samples)}{where}")
        for sample in samples:
            yield from worth_caution(sample)
        yield Paragraph(f"{worth_headline(focus)}.")
        if not focus.won:
            continue
        yield worth_table(focus)
        if points := worth_points(focus):
            yield Points(points)
        if len(samples) > 1:
            yield _by_players(samples, focus)
        yield Note(WORTH_NOTE)
        yield Note(f"With {focus.players} players, a fair share of the wins is {about(100 / focus.job.teams)} points.")
        if focus.job.rule_set.rules.deck.is_two_sided:
            yield Note("Worth goes by the front, which is dealt. Played and left go by the side in play.")
        yield Note(PLUS_MINUS_NOTE)
        if focus.slot:
            rows = [[str(sample.players), rare_percent(sample["within_slot_rate"])] for sample in samples]
            yield Table("", ["Players", f"Won within {slot_minutes(focus.slot)}"], rows, words=0)
        yield from drama_blocks(samples)


def _by_players(samples: Sequence[Sample], focus: Sample) -> Table:
    cells = [{card.id: worth_cell(card) for card in ranked_cards(sample)} for sample in samples]
    rows = [[card.name, *(column[card.id] for column in cells)] for card in ranked_cards(focus) if card.copies[0]]
    return Table("", ["Worth, by players", *(str(sample.players) for sample in samples)], rows)
