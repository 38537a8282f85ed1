"""The cards: what each is worth, which are dead weight, what practice changes, and the deck as a picture."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from unosim.cards.deck import Card
from unosim.cards.effects import Action
from unosim.charts import Bar
from unosim.errors import join_words
from unosim.reporting.blocks import Blocks, DataTable, Heading, Lead, Note, Paragraph, Picture, Points, folded, run_on
from unosim.reporting.displays import bar_chart, by_count, outcome_columns, tabulate
from unosim.reporting.report_data import ReportData
from unosim.reporting.rulebook.cards import CardEntry, deck_entries
from unosim.reporting.samples import Sample, by_rule_set, how_many_played, nearest_won, small_print
from unosim.reporting.topics.drama import drama_blocks
from unosim.reporting.topics.strategies import TIPS_NOTE, tip
from unosim.rules.keys import Rules
from unosim.stats.figures import by_metric
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import widened
from unosim.stats.worth import LEFT, PLAYED, WORTH, card_figures, copies_by_group, hands_can_differ
from unosim.summaries.added import practised_tables
from unosim.summaries.record import RunRecord
from unosim.wording.labels import worth_names
from unosim.wording.numbers import PLUS_MINUS_NOTE, about, fair_share, give_or_take, known, plus_minus, share, typeset
from unosim.wording.phrases import capital, listed, many, with_article

NEGLIGIBLE = 0.02  # of a fair share of the wins, like the usual margin of a comparison
DEPENDS_ON_PRACTICE = 0.08  # of a fair share
SELDOM = 0.5  # times as often as the deck's average copy
WORTH_IS = "Worth is what one copy in the dealt hand, in place of a random card, adds to the chance of winning."
PLAYED_AND_LEFT = "Played and left are copies in a game: laid from hands, and in the losers' hands at the end."
SIGNS = {Action.FLIP: "⇅", Action.REVERSE: "⇄", Action.SKIP: "⊘", Action.SKIP_ALL: "⊘"}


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
    """Say which cards are dead weight or seldom played. One that may yet matter is not named."""
    cards, margin = ranked_cards(sample), NEGLIGIBLE / sample.job.teams
    dead = [card for card in reversed(cards) if card.for_verdict.high <= margin]
    costly, costs = [card for card in dead if card.for_verdict.high < 0 and card.worth.estimate < -margin], ""
    if costly:
        also = _of_any(costly[1:], ", and {} costs some too")
        costs = _of_any(costly[:1], "{} in place of a random card costs ") + f"{costly[0].in_points}{also}."
    idle = _of_any((card for card in dead if card not in costly), "{} adds nothing that matters.")
    # Copy for copy, so that a card is not named just for being rare.
    usual = sum(card.played.estimate for card in cards) / sum(sum(card.copies) for card in cards)
    seldom = [card for card in cards if card.played.high < SELDOM * usual * sum(card.copies)]
    never, rare = ([card for card in seldom if bool(card.played.estimate) == laid] for laid in (False, True))
    rarely = _of_any(rare, "Copy for copy, {} is laid less than half as often as the average card.")
    return {"Dead weight": run_on(costs, idle), "Seldom played": run_on(_of_any(never, "Nobody ever laid {}."), rarely)}


def _of_any(cards: Iterable[CardStanding], sentence: str) -> str:
    """Put the cards' names into a sentence, unless there are none."""
    names = listed((with_article(card.name) for card in cards), "or")
    return capital(sentence.format(names)) if names else ""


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
    unfinished = f"That counts only the {share(practised['won_rate'])} of their games that end."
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
    yield Note(WORTH_IS, "It is in percentage points.", PLAYED_AND_LEFT)
    if any(sample.rules.deck.is_two_sided for sample in samples):
        yield Note("Worth goes by the front, which is dealt. Played and left go by the side in play.")


def worth_blocks(run: RunRecord) -> Blocks:
    tables = practised_tables(run.tallies)
    practised = {job: Sample(run, table) for job, table in tables.items() if table}
    for name, samples in by_rule_set(Sample(run, job) for job in tables).items():
        focus = nearest_won(samples) or samples[0]
        yield Heading(f"The cards of {name}, played by {focus.job.lineup.label}: {how_many_played(samples)}")
        yield from small_print(samples)
        yield Paragraph(f"{worth_headline(focus)}.")
        if not focus.won:
            continue
        after = practised.get(focus.job)
        yield worth_table(focus, practised=after)
        yield Points([("Practice", after_practice(focus, after)), *weak_cards(focus).items()])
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


def finding(data: ReportData) -> str:
    focus = data.at_focus(data.subject.counted)
    return f"{worth_headline(focus)}." if focus else ""


def section(data: ReportData) -> Blocks:
    """On a page of `worth` that comes first, as it is the reader's question."""
    rules, focus = data.sample.rules, data.at_focus(data.subject.counted)
    entries = deck_entries(rules)
    worth = [*(_worth(focus, data.is_worth) if focus else ()), *_after_practice(data)]
    yield from [*worth, *_sides(rules, entries)] if data.is_worth else [*_sides(rules, entries), *worth]
    texts = {(entry.card.id, entry.text): (entry.card.name, entry.text) for entry in entries}
    yield from folded("What each card does", [Points(texts.values())])
    subject_first = dict.fromkeys([data.subject, *data.in_full])
    if samples := [sample for variant in subject_first for sample in variant.counted.values()]:
        tables = [worth_table(sample, f"With {sample.players} players{data.under(sample.name)}") for sample in samples]
        yield from folded("How often each card is played", [*tables, *worth_notes(samples)])


def _sides(rules: Rules, entries: list[CardEntry]) -> Blocks:
    from unosim.charts.deck import Fan, deck  # the terminal should not wait for matplotlib

    for side in dict.fromkeys(entry.side for entry in entries):
        fans = [Fan(face(it.card), it.card.name, f"× {it.copies}", colours(it)) for it in entries if it.side == side]
        subject = f"The {side} of the deck" if rules.deck.is_two_sided else "The deck"
        name, title = "deck" if side == "front" else f"deck_{side}", f"{subject} has {many(rules.deck.size, 'card')}"
        words = "; ".join(f"{fan.name}: {fan.copies}, in {', '.join(fan.colours) or 'black'}" for fan in fans)
        yield Picture(name, title, "", f"{words}.", partial(deck, fans, "Each card, with its copies in the whole deck"))


def colours(entry: CardEntry) -> list[str]:
    return [name for name, copies in entry.by_colour.items() if copies]


def face(card: Card) -> str:
    """Return the card's name if that is short, or else a sign for what it does, or its first letter."""
    if len(card.name) <= (2 if card.name.isascii() else 1):
        return card.name
    if card.has_penalty:
        return f"+{card.penalty if 0 < card.penalty < 100 else '?'}"
    signs = (sign for action, sign in SIGNS.items() if card.actions == {action})
    return next(signs, card.name.strip()[:1].upper())


def _worth(sample: Sample, leads: bool) -> Blocks:
    """Draw the ranking. There is none if no card's worth has an interval."""
    title, weak = worth_headline(sample), weak_cards(sample).values()
    cards = [card for card in ranked_cards(sample) if card.worth.low <= card.worth.high]
    if leads:
        yield Lead(f"{title}.", *weak)
    elif not cards:
        yield Paragraph(f"{title}.")
    if cards:
        hint = "A bar is what one more copy in the dealt hand adds, in place of another card. Grey could be chance."
        entries = [Bar(capital(it.name), it.worth.per(0.01), typeset(it.written), it.is_clear) for it in cards]
        yield bar_chart("card_worth", title, "Points of win chance", entries, hint, par=0)
        fair = f"A point is one more game won in 100, where a fair share is {fair_share(sample.job.teams)}."
        yield Paragraph(fair, *([] if leads else weak))


def _after_practice(data: ReportData) -> Blocks:
    if not (practised := data.subject.practised) or not practised.won:
        return
    before = data.subject.games[practised.players]
    yield from (Heading("After practice"), Paragraph(after_practice(before, practised)))
    yield worth_table(before, f"With {practised.players} players, as tested and when all have practised", practised)
    yield Note(PLAYED_AND_LEFT, "They are as tested.")
    if tips := [(listed(card.name for card in it.cards) or "Drawing", tip(it)) for it in data.habits]:
        yield from folded("Tips from what a practised player does", [Points(tips), Note(TIPS_NOTE)])
