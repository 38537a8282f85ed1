"""Which cards are strong, dead weight or seldom played, and what changes when each is taken out."""

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

from unosim.errors import join_words
from unosim.reporting.blocks import Blocks, DataTable, Heading, Note, Paragraph, Point, Points
from unosim.reporting.caveats import how_many_played, small_print, what_was_played
from unosim.reporting.samples import Sample, by_rule_set
from unosim.reporting.tables import outcome_columns, tabulate
from unosim.reporting.topics.drama import drama_blocks
from unosim.reporting.topics.ranking import LENGTH, Changes, largest_first, pick, ranked
from unosim.stats.figures import by_metric, metric_of
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import widened
from unosim.stats.worth import LEFT, PLAYED, WORTH, card_figures, copies_by_group, hands_can_differ
from unosim.summaries.contrasts import comparison_findings
from unosim.summaries.practised import practised_tables
from unosim.summaries.record import RunRecord
from unosim.wording.differences import change_in_short, percent_changed
from unosim.wording.labels import worth_names
from unosim.wording.numbers import (
    MISSING,
    PLUS_MINUS_NOTE,
    about,
    exact_percent,
    give_or_take,
    known,
    percent_plus_minus,
    plus_minus,
    share,
)
from unosim.wording.phrases import capital, listed, many, nearest_count, with_article

NEGLIGIBLE = 0.02  # of a fair share of the wins, like the usual margin of a comparison
DEPENDS_ON_PRACTICE = 0.08  # of a fair share
SELDOM = 0.5  # times as often as the deck's average copy


class CardStanding(NamedTuple):
    id: str
    name: str
    copies: tuple[int, ...]
    """There is a count for each side."""
    worth: Estimate
    """It is a share of games, and unknown for a card that is only on the back."""
    for_verdict: Estimate
    """This is its worth, with an interval that holds for all the cards together."""
    played: Estimate
    left: Estimate

    @property
    def is_clear(self) -> bool:
        return not self.for_verdict.low <= 0 <= self.for_verdict.high

    @property
    def points(self) -> Estimate:
        return self.worth.per(0.01)

    @property
    def written(self) -> str:
        return plus_minus(self.points, 1, signed=True)


def ranked_cards(sample: Sample) -> list[CardStanding]:
    """Rank the cards from the strongest down, for a job that counted its cards."""
    job, found = sample.job, by_metric(card_figures(sample.job, sample.tally))
    names, sides = worth_names(job), [copies_by_group(job, at) for at in range(len(job.rule_set.rules.deck.sides))]
    cards = [
        CardStanding(
            card,
            names[card],
            tuple(copies[card] for copies in sides),
            found[WORTH].get(card, Estimate()),
            widened(found[WORTH].get(card, Estimate()), len(found[WORTH])),
            found[PLAYED][card],
            found[LEFT][card],
        )
        for card in job.worth_ids
    ]
    return sorted(cards, key=lambda card: (0, -card.worth.estimate) if known(card.worth) else (1, 0))


def worth_headline(sample: Sample) -> str:
    """Write one sentence without its full stop, so that it can head a figure."""
    cards, table = ranked_cards(sample), f"With {sample.players} players"
    if not sample.won:
        return f"{table}, no game was won, so no card has a worth"
    if not hands_can_differ(sample.job):
        return "Every card that is dealt counts as the same one, so none is worth more than another"
    if not (strong := [card for card in cards if card.for_verdict.low > 0]):
        return f"{table}, these games show no card that clearly helps its holder to win"
    return f"{table}, {with_article(strong[0].name)} in your hand is worth {in_points(strong[0])} of win chance"


def worth_points(sample: Sample) -> list[Point]:
    """Say what stands out beside the headline."""
    cards = ranked_cards(sample)
    topics = {"Dead weight": _dead_weight(cards, 1 / sample.job.teams), "Seldom played": _seldom_played(cards)}
    return [Point(label, text) for label, sentences in topics.items() if (text := " ".join(sentences))]


def worth_table(sample: Sample, caption: str = "", practised: Sample | None = None) -> DataTable:
    copies = "Copies" + ("\nfront / back" if sample.job.rule_set.rules.deck.is_two_sided else "")
    after = {card.id: card.written for card in ranked_cards(practised)} if practised else {}
    columns: dict[str, Callable[[CardStanding], str]] = {
        copies: lambda card: " / ".join(map(str, card.copies)),
        "Worth\nin points": lambda card: card.written,
        **({"After\npractice": lambda card: after[card.id]} if after else {}),
        "Played": lambda card: plus_minus(card.played),
        "Left": lambda card: plus_minus(card.left),
    }
    return tabulate("Card", {card.name: card for card in ranked_cards(sample)}, columns, caption)


def practice_points(sample: Sample, practised: Sample, among: Collection[str] | None = None) -> list[Point]:
    """Name the cards whose worth clearly depends on practice, by enough to matter."""
    if not practised.won:
        return []
    before, margin = {card.id: card for card in ranked_cards(sample)}, DEPENDS_ON_PRACTICE / sample.job.teams
    changed = [
        (before[card.id], card)
        for card in ranked_cards(practised)
        if (among is None or card.id in among)
        and abs(card.worth.estimate - before[card.id].worth.estimate)
        > max(margin, math.hypot(give_or_take(card.for_verdict), give_or_take(before[card.id].for_verdict)))
    ]
    changes = [
        f"{with_article(old.name)} goes from {_signed(old)} to {_signed(new)}"
        for old, new in sorted(changed, key=lambda pair: -abs(pair[1].worth.estimate - pair[0].worth.estimate))
    ]
    text = f"Among players who have practised, {join_words(changes, 'and')} points." if changes else ""
    whose = "any card’s" if among is None else "the new card’s" if len(among) == 1 else "any new card’s"
    return [Point("Practice", text or f"Practice does not clearly change {whose} worth.")]


def unfinished_note(practised: Sample) -> str:
    return f" That counts only the {share(practised['won_rate'])} of their games that end." if practised.bias else ""


def _signed(card: CardStanding) -> str:
    return about(card.points.estimate, give_or_take(card.points), signed=True)


def worth_notes(samples: Sequence[Sample]) -> Blocks:
    yield Note(
        "Worth is what one copy in the dealt hand, in place of a card picked at random, adds to the chance of winning, "
        "in percentage points. Played and left are copies in a game: laid from hands, and in the losers' hands at the "
        "end."
    )
    if any(sample.job.rule_set.rules.deck.is_two_sided for sample in samples):
        yield Note("Worth goes by the front, which is dealt. Played and left go by the side in play.")


def in_points(card: CardStanding) -> str:
    return many(about(abs(card.points.estimate), give_or_take(card.points)), "point")


def _dead_weight(cards: Sequence[CardStanding], fair: float) -> Iterator[str]:
    """Say only what the intervals show: a card that may yet matter is not named."""
    margin = NEGLIGIBLE * fair
    dead = [card for card in reversed(cards) if card.for_verdict.high <= margin]
    costly = [card for card in dead if card.for_verdict.high < 0 and card.worth.estimate < -margin]
    if costly:
        worst, *others = costly
        also = f", and {listed((with_article(card.name) for card in others), 'or')} costs some too" if others else ""
        yield f"{capital(with_article(worst.name))} in place of a random card costs {in_points(worst)}{also}."
    if idle := [with_article(card.name) for card in dead if card not in costly]:
        yield f"{capital(listed(idle, 'or'))} adds nothing that matters."


def _seldom_played(cards: Sequence[CardStanding]) -> Iterator[str]:
    """Compare copy for copy, so that a card is not named just for being rare."""
    usual = sum(card.played.estimate for card in cards) / sum(sum(card.copies) for card in cards)
    seldom = [card for card in cards if card.played.high < SELDOM * usual * sum(card.copies)]
    if never := [with_article(card.name) for card in seldom if not card.played.estimate]:
        yield f"Nobody ever laid {listed(never, 'or')}."
    if rarely := [with_article(card.name) for card in seldom if card.played.estimate]:
        yield f"Copy for copy, {listed(rarely, 'or')} is laid less than half as often as the average card."


def worth_blocks(run: RunRecord) -> Blocks:
    tables = practised_tables(run.tallies)
    practised = {job: Sample(run, table) for job, table in tables.items() if table}
    for name, samples in by_rule_set(Sample(run, job) for job in tables).items():
        by_players = {sample.players: sample for sample in samples}
        focus = by_players[nearest_count([sample.players for sample in samples if sample.won] or by_players)]
        yield Heading(f"The cards of {name}, played by {focus.job.lineup.label}: {how_many_played(samples)}")
        yield from small_print(samples)
        yield Paragraph(f"{worth_headline(focus)}.")
        if not focus.won:
            continue
        after = practised.get(focus.job)
        yield worth_table(focus, practised=after)
        if points := [*(practice_points(focus, after) if after else ()), *worth_points(focus)]:
            yield Points(points)
        if len(samples) > 1:
            yield _by_players("Worth, by players", samples, focus)
            if after:
                yield _by_players("After practice", [practised[sample.job] for sample in samples], focus)
        yield from worth_notes(samples)
        if after:
            yield Note("After practice, every seat is `learned`, which has practised under these rules.")
        yield Note(f"With {focus.players} players, a fair share of the wins is {about(100 / focus.job.teams)} points.")
        yield Note(PLUS_MINUS_NOTE)
        if outcomes := outcome_columns(samples):
            yield tabulate("Players", by_players, outcomes, words=0)
        yield from drama_blocks(samples)


def _by_players(heading: str, samples: Sequence[Sample], focus: Sample) -> DataTable:
    cells = [{card.id: card.written for card in ranked_cards(sample)} for sample in samples]
    rows = [[card.name, *(column[card.id] for column in cells)] for card in ranked_cards(focus) if card.copies[0]]
    return DataTable("", [heading, *(str(sample.players) for sample in samples)], rows)


REMOVAL_COLUMNS = {
    LENGTH.metric: "Minutes",
    "penalty_cards": "Penalty\ncards",
    "lead_changes": "Lead\nchanges",
    "comeback": "Come-\nback",
    "near_misses": "Near\nmisses",
    "longest_wait": "Longest\nwait",
}
REMOVAL_SHARES = {"seat_imbalance": "Seat im-\nbalance", "within_slot_rate": "Won in\nthe slot"}
TOLD = (LENGTH.metric, "lead_changes", "comeback")  # the largest change in each of these gets a sentence


def removal_blocks(run: RunRecord) -> Blocks:
    details, samples = run.plan.comparison, [Sample(run, job) for job in run.tallies]
    whole = {sample.players: sample for sample in samples if sample.job.rule_set.name == details.baseline}
    names = worth_names(run.plan.jobs[0])
    changes = {names[details.without[name]]: found for name, found in comparison_findings(run).items()}
    yield Heading(f"{details.baseline} without each of its cards")
    yield from what_was_played(samples)
    seated = {count: {card: found for card, found in changes.items() if count in found} for count in whole}
    focus = nearest_count(whole)
    where = f" with {focus} players" if len(whole) > 1 else ""
    yield from map(Paragraph, _largest_changes(seated[focus], focus, where))
    for count, sample in whole.items():
        yield _removal_table(seated[count], sample, f"With {count} players" if len(whole) > 1 else "")
    yield Note(
        f"Changes are in the means. = is within the margin of {exact_percent(details.margin)}, ? is unclear, "
        "and pt is a percentage point. A smaller deck also makes the other cards more common. "
        "--format csv gives every figure."
    )


def _largest_changes(changes: Changes, players: int, where: str) -> Iterator[str]:
    for metric in TOLD:
        found = ranked(changes, players, metric)
        for card in [card for card in largest_first(found) if found[card].value.baseline][:1]:
            claim = getattr(metric_of(metric).clauses, found[card].verdict)
            yield f"With no {card}, {claim.format(things='games', by=f' {percent_changed(found[card].value)}')}{where}."


def _removal_table(changes: Changes, whole: Sample, caption: str) -> DataTable:
    shares = {metric: header for metric, header in REMOVAL_SHARES.items() if whole.by(metric)}
    means = (plus_minus(whole[metric], 1) for metric in REMOVAL_COLUMNS)
    rows = [["(whole deck)", *means, *(percent_plus_minus(whole[metric]) for metric in shares)]]
    for card in ranked(changes, whole.players, LENGTH.metric) | dict(changes):
        found = (pick(changes[card], metric).get(whole.players) for metric in REMOVAL_COLUMNS | shares)
        rows.append([card, *(change_in_short(finding) if finding else MISSING for finding in found)])
    return DataTable(caption, ["Without", *(REMOVAL_COLUMNS | shares).values()], rows)
