"""`describe`: what rule sets, cards and strategies there are, and what one of them resolves to. Nothing is played."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from rich.cells import cell_len

from unosim.cards.deck import Card
from unosim.cards.effects import MAX_EFFECTS, MAX_NUMBER
from unosim.errors import InputError, join_words, notify
from unosim.reporting import rulebook
from unosim.reporting.blocks import Block, Blocks, Command, DataTable, Heading, Note, Paragraph, Points
from unosim.reporting.commands import deciders_in_words, script
from unosim.reporting.rulebook.cards import SIDE_NAMES, CardEntry, card_text, deck_entries
from unosim.reporting.rulebook.terms import Terms
from unosim.reporting.terminal import as_text
from unosim.rules.card_keys import bundled_cards
from unosim.rules.effects import BRANCHES, CARDS_IN_WORDS, FORMS, NEXT_PLAYER, SEATS_IN_WORDS, Form, effect_text
from unosim.rules.expression import DEFAULT_BASE, RuleSet, parse_rules
from unosim.rules.keys import find_key
from unosim.rules.notices import not_yet_told
from unosim.rules.parts import RulesLike, bases, house_rules
from unosim.rules.values import Value, spelt
from unosim.strategy.language import Decision
from unosim.strategy.relevance import check_card_ids
from unosim.strategy.script import LEARNED, StrategyLike, built_in_strategies, find_strategy, lines_of, script_keys
from unosim.wording.phrases import span

if TYPE_CHECKING:
    import pandas as pd
MAX_LABEL_WIDTH = 28
Contents: TypeAlias = tuple[list[Block], list[dict[str, Any]]]
"""An answer is blocks for people, and rows for programs."""


class Description:
    """A description prints as words, and its methods return DataFrames."""

    def __init__(self, contents: Contents, cards: Contents | None = None) -> None:
        self._blocks, self._rows = contents
        self._cards = cards

    def summary(self) -> "pd.DataFrame":
        """Return a row for each key of the rules, line of the script, or entry of the list."""
        import pandas as pd  # late, because the commands print rows without it

        return pd.DataFrame(self._rows)

    def cards(self) -> "pd.DataFrame":
        """Return a row for each card of the deck or, with no rules, for each bundled card."""
        if self._cards is None:
            raise InputError("A strategy has no cards. Describe `rules` to see a deck.")
        return Description(self._cards).summary()

    def __repr__(self) -> str:
        return as_text(self._blocks)


def describe(rules: RulesLike | None = None, *, strategy: StrategyLike | None = None) -> Description:
    """Explain `rules` in words, or show a `strategy`'s lines. With neither, list the bases and house rules.

    The strategy `all` lists the built-in ones.
    """
    if strategy is None:
        if rules is None:
            return Description(list_rules(), all_bundled_cards())
        rule_set = read_rules(rules)
        return Description(explain_rules(rule_set), deck_cards(rule_set))
    if rules is not None:
        raise InputError("A description is of `rules` or of a `strategy`, so only one of them can be given.")
    return Description(list_strategies() if strategy == "all" else explain_strategy(strategy))


def list_rules() -> Contents:
    blocks, rows = list[Block](), []
    width = max(len(part.name) for part in bases() + house_rules())
    for heading, parts in {f"Bases (the default is {DEFAULT_BASE})": bases(), "House rules": house_rules()}.items():
        points = []
        for part in parts:
            source = f" ({part.source})" if part.source else ""
            points.append((part.name.ljust(width), part.description + source))
            # An expression cannot hold lists.
            sets = "+".join(f"{key}={spelt(value)}" for key, value in part.keys.items() if not isinstance(value, tuple))
            about = {"name": part.name, "kind": "base" if part.base else "house rule", "description": part.description}
            rows.append({**about, "source": part.source, "sets": sets})
        blocks += Heading(heading), Points(points)
    example = "unosim rules official+stacking+deal.cards=5"
    return [*blocks, Command("Join them with +, and see the result in words:", example)], rows


def _cell(value: Value | None) -> Value | None:
    return spelt(value) if isinstance(value, tuple) else value


def read_rules(rules: RulesLike) -> RuleSet:
    rule_set = parse_rules(rules)
    notify(*not_yet_told(rule_set.notices))
    return rule_set


def explain_rules(rule_set: RuleSet) -> Contents:
    blocks, parts = list[Block](), [f"{part}: {description}" for part, description in rule_set.descriptions]
    for heading, sentences in [(rule_set.name, parts), *rulebook.describe(rule_set.rules).items()]:
        blocks += Heading(heading), Points(("-", sentence) for sentence in sentences)
    base, rows, keys = parse_rules(rule_set.base).rules, [], []
    for key, value in rule_set.rules.by_key().items():
        usual = base.value(key)
        changed = rule_set.rules.value(key) != usual
        values = {"value": _cell(value), "base_value": _cell(usual), "changed": changed}
        rows.append({"rules": rule_set.name, "key": key, **values, "description": find_key(key).description})
        was = f" ({rule_set.base}: {'not set' if usual is None else spelt(usual) or 'none'})" if changed else ""
        keys.append((f"{'*' if changed else ' '} {key}", (spelt(value) or "none") + was))
    return [*blocks, Heading(f"Keys (* differs from {rule_set.base})"), Points(keys)], rows


def list_strategies() -> Contents:
    described = {name: find_strategy(name).description for name in sorted([*built_in_strategies(), LEARNED])}
    examples = "unosim strategies expert\nunosim tournament expert casual random"
    rows = [{"name": name, "description": description} for name, description in described.items()]
    points = Points((f"{name} ", description) for name, description in described.items())
    return [points, Command("To read one, and to see which is best:", examples)], rows


def explain_strategy(strategy: StrategyLike) -> Contents:
    """Show a script whole, in a form that can be saved as one."""
    found = find_strategy(strategy)
    check_card_ids([found])
    entries = [(decision.name.lower(), str(line)) for decision in Decision for line in lines_of(found, decision)]
    entries += deciders_in_words(found).items()
    entries += [(f"slips.{slip}", str(rate)) for slip, rate in script_keys(found)["slips"].items()]
    rows = [{"strategy": found.name, "key": key, "value": value} for key, value in entries]
    return [Command("", script(found, whole=True))], rows


def deck_cards(rule_set: RuleSet) -> Contents:
    entries, rows = deck_entries(rule_set.rules), []
    for entry in entries:
        where = {"rules": rule_set.name, "side": entry.side}
        rows.append(where | _row(entry.card, entry.text, count=entry.copies, colours=_colours(entry)))
    return list(_deck_blocks(rule_set, entries)), rows


def all_bundled_cards() -> Contents:
    """List the bundled cards, with their points and texts under the official rules."""
    rules = parse_rules("official").rules
    terms, cards = Terms(rules), [rules.deck_keys.cards[card] for card in bundled_cards()]
    return list(_bundled_blocks(cards)), [_row(card, card_text(card, rules, terms)) for card in cards]


def _row(card: Card, text: str, **in_a_deck: object) -> dict[str, Any]:
    looks = {"id": card.id, "name": card.name, "black": card.black}
    rules = {"points": card.points, "does": _does(card), "restricted": card.restricted, "may_finish": card.may_finish}
    return {**looks, **in_a_deck, **rules, "text": text}


def _does(card: Card) -> str:
    return ", ".join(map(effect_text, card.does))


def _colours(entry: CardEntry) -> str:
    return ", ".join(f"{colour} {copies}" for colour, copies in entry.by_colour.items() if copies)


def _deck_blocks(rule_set: RuleSet, entries: Sequence[CardEntry]) -> Blocks:
    deck = rule_set.rules.deck
    yield Heading(f"The {deck.size} cards of {rule_set.name}")
    for name, side in zip(SIDE_NAMES, deck.sides, strict=False):
        on_side = [entry for entry in entries if entry.side == name]
        colours = join_words(side.colour_names, "and") if any(entry.by_colour for entry in on_side) else "black only"
        caption = f"{f'The {name}, in' if deck.is_two_sided else 'In'} {colours}"
        rows = [
            [entry.card.name, entry.card.id, _in_each_colour(entry), str(entry.copies), f"{entry.card.points:,}"]
            for entry in on_side
        ]
        yield DataTable(caption, ["card", "id", "in each colour", "in all", "points"], rows, words=2)
        if uneven := [entry for entry in on_side if len(set(entry.by_colour.values())) > 1]:
            yield Paragraph("Where the colours differ:")
            yield _by_name({entry.card: _colours(entry) for entry in uneven})
    if texts := {entry.card: entry.text for entry in entries if entry.text}:
        yield Heading("What they do")
        yield _by_name(texts)


def _by_name(texts: Mapping[Card, str]) -> Points:
    """Label each text with its card's name. A long name would leave no room beside it, and goes into the text."""
    if max(cell_len(card.name) for card in texts) > MAX_LABEL_WIDTH:
        return Points(("-", f"{card.name}: {text}") for card, text in texts.items())
    return Points((f"{card.name} ", text) for card, text in texts.items())


def _in_each_colour(entry: CardEntry) -> str:
    copies = entry.by_colour.values()
    return span(str(min(copies)), str(max(copies))) if copies else "black"


def _in_brief(card: Card) -> str:
    return f"{card.name}{', black' if card.black else ''}, {card.points} points: {_does(card) or 'no effect'}"


def _meaning(form: Form) -> str:
    cards = "cards of CARDS" if "N CARDS" in form.pattern else "card of CARDS"
    blanks = {blank: blank for blank in ("N", "WHO", "CONDITION", "EFFECT")}
    return form.sentence.format(**blanks, CARDS=cards, OPTIONS="A, B and so on", FACING=NEXT_PLAYER, plural="s")


def _bundled_blocks(cards: Iterable[Card]) -> Blocks:
    yield Heading("The bundled cards")
    yield Note("A deck has one as soon as it gives it a count, as in official+deck.shield=2. The numbers are 0 to 9.")
    yield Points((f"{card.id} ", _in_brief(card)) for card in cards if not card.is_plain)
    yield Heading("The effects")
    yield Note(f"A card's `does` lists up to {MAX_EFFECTS} of them, in order. N is 1 to {MAX_NUMBER}.")
    yield Note("A range such as 0-8 may stand for N in `draws N`, `discards N`, `give N` and `take N`.")
    yield Points((f"{form.shown} ", _meaning(form)) for form in (*FORMS, *BRANCHES.values()))
    yield Heading("WHO is")
    yield Points((f"{who.name.lower()} ", meaning) for who, meaning in SEATS_IN_WORDS.items())
    yield Heading("CARDS is a card's id, or")
    yield Points((f"{word} ", meaning.format(plural="s")) for word, meaning in CARDS_IN_WORDS.items())
    yield Command("To see a deck, with each card's count, points and text:", "unosim cards no-mercy")
