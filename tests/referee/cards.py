"""Cards as plain data: what a rule set's keys say that each is and does."""

import math
import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

BLACK = "black"
NUMBERS = tuple("0123456789")
PENALTIES = ("penalty", "penalty until colour", "roulette")


class Effect(NamedTuple):
    verb: str
    number: float = 1
    who: str = ""
    cards: str = ""
    highest: int | None = None
    """Of a range, which starts at `number`."""
    options: tuple = ()
    conditions: tuple = ()


RANGE = r"(?P<number>\d+)(?:-(?P<highest>\d+))?"

FORMS = {
    "skip": r"skip(?: (?P<number>\d+))?",
    "penalty": r"penalty (?P<number>\d+)",
    "draw": rf"(?P<who>\w+) draws? {RANGE}",
    "draw up to": r"(?P<who>\w+) draws? up to (?P<number>\d+)",
    "draw for each": r"(?P<who>\w+) draws? (?P<number>\d+) for each (?P<cards>\w+)",
    "draw until": r"(?P<who>\w+) draws? until (?P<cards>\w+)",
    "discard": rf"(?P<who>\w+) discards? (?:{RANGE}|(?P<all>all)) (?P<cards>\w+)",
    "give": rf"give {RANGE} to (?P<who>\w+)",
    "take": rf"take {RANGE} from (?P<who>\w+)",
    "peek": r"peek at (?P<who>\w+)",
    **{verb: verb for verb in ("skip all", "reverse", "penalty until colour", "roulette", "block", "reflect", "flip")},
    **{verb: verb for verb in ("swap hands", "pass hands", "shuffle hands", "nothing")},
}


def effect_of(text):
    first, _, others = text.partition(" ")
    if first in ("choose", "roll"):
        return Effect(first, options=tuple(map(effect_of, others.split(" or "))))
    text, _, conditions = text.partition(" if ")
    if conditions:
        clauses = tuple(tuple(clause.split()) for clause in conditions.split(" and "))
        return Effect("if", options=(effect_of(text), Effect("nothing")), conditions=clauses)
    [(verb, blanks)] = [
        (verb, found.groupdict()) for verb, form in FORMS.items() if (found := re.fullmatch(form, text))
    ]
    number, highest = int(blanks.pop("number", None) or 1), blanks.pop("highest", None)
    return Effect(verb, math.inf if blanks.pop("all", None) else number, highest=highest and int(highest), **blanks)


def _with_amount(does, amount):
    """A number that follows a verb is an N. Other digits are ids, or stand in conditions."""
    number = r"\b(skip|penalty|draws?|up to|discards?|give|take) \d+(-\d+)?"
    return re.sub(number, rf"\1 {amount}", ";".join(does), count=1).split(";") if amount else does


@dataclass(frozen=True, eq=False)
class Card:
    """A face. A deck has one such object for each kind on each side, so two cards are alike only if they are it."""

    colour: str
    id: str
    effects: tuple = field(default=(), repr=False)
    points: int = 0
    restricted: bool = False
    may_finish: bool = True
    when_drawn: tuple = field(default=(), repr=False)
    also_matches: tuple = ()

    def shares_symbol(self, other):
        return bool({self.id, *self.also_matches} & {other.id, *other.also_matches})

    @cached_property
    def is_black(self):
        return self.colour == BLACK

    @cached_property
    def verbs(self):
        return {effect.verb for effect in self.effects}

    @cached_property
    def is_plain(self):
        return not self.is_black and not self.effects

    @cached_property
    def is_number(self):
        return self.is_plain and self.id in NUMBERS

    @cached_property
    def penalty(self):
        """The N of its `penalty N`, or 0."""
        return sum(effect.number for effect in self.effects if effect.verb == "penalty")

    @cached_property
    def has_penalty(self):
        return not self.verbs.isdisjoint(PENALTIES)

    @cached_property
    def name(self):
        return f"{self.colour} {self.id}"

    def __lt__(self, other):
        return self.name < other.name

    def __repr__(self):
        return self.id if self.is_black else self.name


# The words, besides ids, that always name the same cards.
GROUPS = {
    "any": lambda card: True,
    "coloured": lambda card: not card.is_black,
    "black": lambda card: card.is_black,
    "number": lambda card: card.is_plain,
    "zero": lambda card: card.id == "0",
    "seven": lambda card: card.id == "7",
    "action": lambda card: not card.is_black and not card.is_plain,
    "penalty": lambda card: card.has_penalty,
}


def is_named(card, word):
    return GROUPS[word](card) if word in GROUPS else card.id == word


def _coloured(*does):
    return {"does": does}


def _black(*does, **fields):
    return {"black": True, "does": does, **fields}


BUNDLED = {
    **{number: {"points": int(number)} for number in NUMBERS},
    **{f"draw{number}": _coloured(f"penalty {number}") for number in (1, 2, 4, 5)},
    **{verb: _coloured(verb) for verb in ("skip", "reverse", "flip")},
    "skip_everyone": _coloured("skip all"),
    "discard_all": _coloured("self discards all same_colour"),
    "wild": _black(),
    "shuffle_hands": _black("shuffle hands", points="special"),
    "swap_hands": _black("swap hands", points="special"),
    "wild4": _black("penalty 4", restricted=True),
    "wild_draw2": _black("penalty 2", restricted=True),
    "wild_draw_colour": _black("penalty until colour", restricted=True),
    "wild_reverse4": _black("reverse", "penalty 4"),
    "wild6": _black("penalty 6"),
    "wild10": _black("penalty 10"),
    "roulette": _black("roulette"),
    "wild_reverse": _black("reverse"),
    "wild_skip": _black("skip"),
    "wild_skip2": _black("skip 2"),
    "targeted2": _black("chosen draws 2"),
    "shield": _black("block"),
    "mirror": _black("reflect"),
    "downpour": _black("others draw 1"),
}


def cards_of(rules, colours):
    """Every card that the rules know, in each of these colours, whether the deck has it or not."""
    definitions = {card_id: dict(fields) for card_id, fields in BUNDLED.items()}
    for key, value in rules.items():
        if key.startswith("cards."):
            _, card_id, name = key.split(".")
            definitions.setdefault(card_id, {})[name] = value
    for card_id, fields in definitions.items():
        points = fields.get("points", "black" if fields.get("black") else "action")
        for colour in [BLACK] if fields.get("black") else colours:
            yield Card(
                colour,
                card_id,
                tuple(map(effect_of, _with_amount(fields.get("does", ()), fields.get("amount")))),
                rules[f"score.{points}"] if isinstance(points, str) else points,
                fields.get("restricted", False),
                fields.get("may_finish", True),
                tuple(map(effect_of, fields.get("when_drawn", ()))),
                tuple(fields.get("also_matches", ())),
            )
