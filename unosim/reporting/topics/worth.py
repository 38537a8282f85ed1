"""What the cards are worth: which are strong, dead weight or seldom played, and what practice changes."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from unosim.errors import join_words
from unosim.reporting.blocks import Blocks, DataTable, Heading, Note, Paragraph, points_of, run_on
from unosim.reporting.caveats import how_many_played, small_print
from unosim.reporting.samples import Sample, by_rule_set
from unosim.reporting.tables import by_count, outcome_columns, tabulate
from unosim.reporting.topics.drama import drama_blocks
from unosim.stats.figures import by_metric
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import widened
from unosim.stats.worth import LEFT, PLAYED, WORTH, card_figures, copies_by_group, hands_can_differ
from unosim.summaries.practised import practised_tables
from unosim.summaries.record import RunRecord
from unosim.wording import numbers
from unosim.wording.labels import worth_names
from unosim.wording.numbers import PLUS_MINUS_NOTE, about, give_or_take, known, plus_minus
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
    def written(self) -> str:
        return plus_minus(self.worth.per(0.01), 1, signed=True)

    @property
    def roughly(self) -> str:
        return about(100 * self.worth.estimate, 100 * give_or_take(self.worth), signed=True)

    @property
    def in_points(self) -> str:
        return many(self.roughly.lstrip("+-"), "point")


def ranked_cards(sample: Sample) -> list[CardStanding]:
    """Rank the cards from the strongest down, for a job that counted its cards."""
    job, found = sample.job, by_metric(card_figures(sample.job, sample.tally))
    names, sides = worth_names(job), [copies_by_group(job, at) for at in range(len(sample.rules.deck.sides))]
    cards = []
    for card in job.worth_ids:
        copies, worth = tuple(side[card] for side in sides), found[WORTH].get(card, Estimate())
        wide = widened(worth, len(found[WORTH]))
        cards.append(CardStanding(card, names[card], copies, worth, wide, found[PLAYED][card], found[LEFT][card]))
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
    return f"{table}, {with_article(strong[0].name)} in your hand is worth {strong[0].in_points} of win chance"


def weak_cards(sample: Sample) -> dict[str, str]:
    """Say which cards are dead weight or seldom played, by those labels."""
    cards = ranked_cards(sample)
    dead, seldom = _dead_weight(cards, NEGLIGIBLE / sample.job.teams), _seldom_played(cards)
    return {"Dead weight": run_on(*dead), "Seldom played": run_on(*seldom)}


def _any_of(cards: Iterable[CardStanding]) -> str:
    return listed((with_article(card.name) for card in cards), "or")


def _dead_weight(cards: Sequence[CardStanding], margin: float) -> Iterator[str]:
    """Say only what the intervals show: a card that may yet matter is not named."""
    dead = [card for card in reversed(cards) if card.for_verdict.high <= margin]
    if costly := [card for card in dead if card.for_verdict.high < 0 and card.worth.estimate < -margin]:
        also = f", and {_any_of(costly[1:])} costs some too" if costly[1:] else ""
        yield f"{capital(_any_of(costly[:1]))} in place of a random card costs {costly[0].in_points}{also}."
    if idle := _any_of(card for card in dead if card not in costly):
        yield f"{capital(idle)} adds nothing that matters."


def _seldom_played(cards: Sequence[CardStanding]) -> Iterator[str]:
    """Compare copy for copy, so that a card is not named just for being rare."""
    usual = sum(card.played.estimate for card in cards) / sum(sum(card.copies) for card in cards)
    seldom = [card for card in cards if card.played.high < SELDOM * usual * sum(card.copies)]
    if never := _any_of(card for card in seldom if not card.played.estimate):
        yield f"Nobody ever laid {never}."
    if rarely := _any_of(card for card in seldom if card.played.estimate):
        yield f"Copy for copy, {rarely} is laid less than half as often as the average card."


def after_practice(sample: Sample, practised: Sample | None, among: Collection[str] | None = None) -> str:
    """Name the cards whose worth clearly depends on practice, by enough to matter."""
    if not (practised and practised.won):
        return ""
    before, changes = {card.id: card for card in ranked_cards(sample)}, {}
    for new in (card for card in ranked_cards(practised) if among is None or card.id in among):
        old = before[new.id]
        gap = abs(new.worth.estimate - old.worth.estimate)
        doubt = math.hypot(give_or_take(new.for_verdict), give_or_take(old.for_verdict))
        if gap > max(DEPENDS_ON_PRACTICE / sample.job.teams, doubt):
            changes[f"{with_article(old.name)} goes from {old.roughly} to {new.roughly}"] = gap
    whose = "any card’s" if among is None else "the new card’s" if len(among) == 1 else "any new card’s"
    told = f"Practice does not clearly change {whose} worth."
    if largest_first := sorted(changes, key=lambda change: -changes[change]):
        told = f"Among players who have practised, {join_words(largest_first, 'and')} points."
    unfinished = f"That counts only the {numbers.share(practised['won_rate'])} of their games that end."
    return run_on(told, unfinished if practised.bias else "")


def worth_in(sample: Sample, written: Callable[[str], str] = str) -> Callable[[CardStanding], str]:
    """Return the column of each card's worth in these games."""
    cells = {card.id: written(card.written) for card in ranked_cards(sample)}
    return lambda card: cells[card.id]


def worth_table(sample: Sample, caption: str = "", practised: Sample | None = None) -> DataTable:
    copies = "Copies\nfront / back" if sample.rules.deck.is_two_sided else "Copies"
    columns: dict[str, Callable[[CardStanding], str]] = {
        copies: lambda card: " / ".join(map(str, card.copies)),
        "Worth\nin points": lambda card: card.written,
        **({"After\npractice": worth_in(practised)} if practised else {}),
        "Played": lambda card: plus_minus(card.played),
        "Left": lambda card: plus_minus(card.left),
    }
    return tabulate("Card", {card.name: card for card in ranked_cards(sample)}, columns, caption)


def worth_notes(samples: Sequence[Sample]) -> Blocks:
    yield Note(
        "Worth is what one copy in the dealt hand, in place of a card picked at random, adds to the chance of winning, "
        "in percentage points.",
        "Played and left are copies in a game: laid from hands, and in the losers' hands at the end.",
    )
    if any(sample.rules.deck.is_two_sided for sample in samples):
        yield Note("Worth goes by the front, which is dealt. Played and left go by the side in play.")


def worth_blocks(run: RunRecord) -> Blocks:
    tables = practised_tables(run.tallies)
    practised = {job: Sample(run, table) for job, table in tables.items() if table}
    for name, samples in by_rule_set(Sample(run, job) for job in tables).items():
        won = {sample.players: sample for sample in samples if sample.won}
        focus = won[nearest_count(won)] if won else samples[0]
        yield Heading(f"The cards of {name}, played by {focus.job.lineup.label}: {how_many_played(samples)}")
        yield from small_print(samples)
        yield Paragraph(f"{worth_headline(focus)}.")
        if not won:
            continue
        after = practised.get(focus.job)
        yield worth_table(focus, practised=after)
        yield points_of({"Practice": after_practice(focus, after)} | weak_cards(focus))
        if len(samples) > 1:
            dealt = {card.name: card for card in ranked_cards(focus) if card.copies[0]}
            yield tabulate("Worth, by players", dealt, {str(it.players): worth_in(it) for it in samples})
            again = [practised[sample.job] for sample in samples if after]
            yield tabulate("After practice", dealt, {str(it.players): worth_in(it) for it in again})
        yield from worth_notes(samples)
        if after:
            yield Note("After practice, every seat is `learned`, which has practised under these rules.")
        yield Note(f"With {focus.players} players, a fair share of the wins is {about(100 / focus.job.teams)} points.")
        yield from (Note(PLUS_MINUS_NOTE), by_count(samples, outcome_columns(samples)), *drama_blocks(samples))
