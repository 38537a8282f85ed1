"""The cards: the deck as a picture, what each card is worth, and what it does."""

from functools import partial

from unosim.cards.deck import Card
from unosim.cards.effects import Action
from unosim.charts.bars import Bar
from unosim.charts.deck import Fan, deck
from unosim.reporting.blocks import Blocks, Heading, Lead, Note, Paragraph, Picture, Point, Points, folded
from unosim.reporting.pictures import bars
from unosim.reporting.report_data import ReportData
from unosim.reporting.rulebook.cards import CardEntry, deck_entries
from unosim.reporting.samples import Sample, Samples
from unosim.reporting.topics.practice import TIPS_NOTE, tip
from unosim.reporting.topics.worth import (
    practice_points,
    ranked_cards,
    unfinished_note,
    worth_headline,
    worth_notes,
    worth_points,
    worth_table,
)
from unosim.rules.keys import Rules
from unosim.wording.numbers import fair_share, typeset
from unosim.wording.phrases import capital, listed, many

SIGNS = {Action.FLIP: "⇅", Action.REVERSE: "⇄", Action.SKIP: "⊘", Action.SKIP_ALL: "⊘"}


def _counted(samples: Samples) -> Samples:
    return {players: sample for players, sample in samples.items() if sample.job.worth}


def finding(data: ReportData) -> Point | None:
    focus = data.at_focus(_counted(data.subject.games))
    return Point("Cards", f"{worth_headline(focus)}.") if focus else None


def section(data: ReportData, leads: bool = False) -> Blocks:
    """If the section `leads`, the worth of the cards is the reader's question."""
    rules = data.subject.rule_set.rules
    entries = deck_entries(rules)
    focus = data.at_focus(_counted(data.subject.games))
    worth, pictures = list(_worth(focus, leads)) if focus else [], list(_sides(rules, entries))
    worth += _after_practice(data)
    yield from [*worth, *pictures] if leads else [*pictures, *worth]
    if texts := {(entry.card.id, entry.text): Point(entry.card.name, entry.text) for entry in entries if entry.text}:
        yield from folded("What each card does", [Points(list(texts.values()))])
    yield from folded("How often each card is played", _tables(data))


def _sides(rules: Rules, entries: list[CardEntry]) -> Blocks:
    for side in dict.fromkeys(entry.side for entry in entries):
        fans = [_fan(entry) for entry in entries if entry.side == side]
        subject = f"The {side} of the deck" if rules.deck.is_two_sided else "The deck"
        yield Picture(
            "deck" if side == "front" else f"deck_{side}",
            f"{subject} has {many(rules.total_cards, 'card')}",
            "",
            "; ".join(f"{fan.name}: {fan.copies}, in {', '.join(fan.colours) or 'black'}" for fan in fans) + ".",
            partial(deck, fans, "Each card, with its copies in the whole deck"),
        )


def _fan(entry: CardEntry) -> Fan:
    colours = [name for name, copies in entry.by_colour.items() if copies]
    return Fan(face(entry.card), entry.card.name, f"× {entry.copies}", colours)


def face(card: Card) -> str:
    """Return the card's name if that is short, or else a sign for what it does, or its first letter."""
    if len(card.name) <= (2 if card.name.isascii() else 1):
        return card.name
    if card.has_penalty:
        return f"+{card.penalty if 0 < card.penalty < 100 else '?'}"
    signs = (sign for action, sign in SIGNS.items() if card.actions == {action})
    return next(signs, card.name.strip()[:1].upper())


def _worth(sample: Sample, leads: bool) -> Blocks:
    picture, weak = _worth_picture(sample), [point.text for point in worth_points(sample)]
    if leads:
        yield Lead(" ".join([f"{worth_headline(sample)}.", *weak]))
    elif not picture:
        yield Paragraph(f"{worth_headline(sample)}.")
    if picture:
        yield picture
        fair = f"A point is one more game won in 100, where a fair share is {fair_share(sample.job.teams)}."
        yield Paragraph(" ".join([fair, *([] if leads else weak)]))


def _after_practice(data: ReportData) -> Blocks:
    if not (practised := data.subject.practised) or not practised.won:
        return
    before = data.subject.games[practised.players]
    yield Heading("After practice")
    yield from (Paragraph(point.text + unfinished_note(practised)) for point in practice_points(before, practised))
    yield worth_table(before, f"With {practised.players} players, as tested and when all have practised", practised)
    yield Note("Played and left are copies in a game as tested: laid from hands, and in the losers’ hands at the end.")
    if tips := [Point(listed(card.name for card in it.cards) or "Drawing", tip(it)) for it in data.habits]:
        yield from folded("Tips from what a practised player does", [Points(tips), Note(TIPS_NOTE)])


def _tables(data: ReportData) -> Blocks:
    samples = [sample for variant in data.in_full for sample in _counted(variant.games).values() if sample.won]
    for sample in sorted(samples, key=lambda sample: sample.job.rule_set != data.subject.rule_set):
        under = data.under(sample.job.rule_set.name)
        yield worth_table(sample, f"With {sample.players} players{under}")
    if samples:
        yield from worth_notes(samples)


def _worth_picture(sample: Sample) -> Picture | None:
    """Draw the ranking. There is none if no card's worth has an interval."""
    cards = [card for card in ranked_cards(sample) if card.worth.low <= card.worth.high]
    if not cards:
        return None
    hint = "A bar is what one more copy in the dealt hand adds, in place of another card. Grey ones could be chance."
    entries = [Bar(capital(card.name), card.points, typeset(card.written), card.is_clear) for card in cards]
    return bars("card_worth", worth_headline(sample), "Points of win chance", entries, hint, par=0)
