"""The cards: the deck as a picture, what each card is worth, and what it does."""

from functools import partial

from unosim.cards.deck import Card
from unosim.cards.effects import Action
from unosim.charts import Bar
from unosim.charts.deck import Fan, deck
from unosim.reporting.blocks import Blocks, Heading, Lead, Note, Paragraph, Picture, Point, Points, folded
from unosim.reporting.pictures import bars
from unosim.reporting.report_data import ReportData
from unosim.reporting.rulebook.cards import CardEntry, deck_entries
from unosim.reporting.samples import Sample
from unosim.reporting.topics.practice import TIPS_NOTE, tip
from unosim.reporting.topics.worth import (
    after_practice,
    ranked_cards,
    weak_cards,
    worth_headline,
    worth_notes,
    worth_table,
)
from unosim.rules.keys import Rules
from unosim.wording.numbers import fair_share, typeset
from unosim.wording.phrases import capital, listed, many

SIGNS = {Action.FLIP: "⇅", Action.REVERSE: "⇄", Action.SKIP: "⊘", Action.SKIP_ALL: "⊘"}


def finding(data: ReportData) -> str:
    focus = data.at_focus(data.subject.counted)
    return f"{worth_headline(focus)}." if focus else ""


def section(data: ReportData, leads: bool = False) -> Blocks:
    """If the section `leads`, the worth of the cards is the reader's question."""
    rules, focus = data.sample.rules, data.at_focus(data.subject.counted)
    entries = deck_entries(rules)
    worth = [*(_worth(focus, leads) if focus else ()), *_after_practice(data)]
    yield from [*worth, *_sides(rules, entries)] if leads else [*_sides(rules, entries), *worth]
    texts = {(entry.card.id, entry.text): Point(entry.card.name, entry.text) for entry in entries if entry.text}
    yield from folded("What each card does", [Points(list(texts.values()))])
    subject_first = dict.fromkeys([data.subject, *data.in_full])
    if samples := [sample for variant in subject_first for sample in variant.counted.values()]:
        tables = [worth_table(sample, f"With {sample.players} players{data.under(sample.name)}") for sample in samples]
        yield from folded("How often each card is played", [*tables, *worth_notes(samples)])


def _sides(rules: Rules, entries: list[CardEntry]) -> Blocks:
    for side in dict.fromkeys(entry.side for entry in entries):
        fans = [Fan(face(it.card), it.card.name, f"× {it.copies}", colours(it)) for it in entries if it.side == side]
        subject = f"The {side} of the deck" if rules.deck.is_two_sided else "The deck"
        name, title = "deck" if side == "front" else f"deck_{side}", f"{subject} has {many(rules.total_cards, 'card')}"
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
        yield bars("card_worth", title, "Points of win chance", entries, hint, par=0)
        fair = f"A point is one more game won in 100, where a fair share is {fair_share(sample.job.teams)}."
        yield Paragraph(fair, *([] if leads else weak))


def _after_practice(data: ReportData) -> Blocks:
    if not (practised := data.subject.practised) or not practised.won:
        return
    before = data.subject.games[practised.players]
    yield from (Heading("After practice"), Paragraph(after_practice(before, practised)))
    yield worth_table(before, f"With {practised.players} players, as tested and when all have practised", practised)
    yield Note("Played and left are copies in a game as tested: laid from hands, and in the losers’ hands at the end.")
    if tips := [Point(listed(card.name for card in it.cards) or "Drawing", tip(it)) for it in data.habits]:
        yield from folded("Tips from what a practised player does", [Points(tips), Note(TIPS_NOTE)])
