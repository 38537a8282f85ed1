"""A policy: the weights by which a player that has practised decides, and the file that holds them."""

import base64
import hashlib
import json
import zlib
from dataclasses import asdict, dataclass, field
from enum import Enum
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, ValidationError

from unosim.cards.deck import Card, Deck
from unosim.errors import InputError, quoted
from unosim.reading import read_file
from unosim.rules.effects import effect_text
from unosim.rules.keys import Rules

FORMAT, FORMAT_VERSION = "unosim weights", 1

CLASSES = 32  # of cards that do the same, the first being that of passing
WEIGHTS = 75_488  # docs/learning.md has their order


class Practice(Enum):
    """This stands for a policy until the table is known at which it is to practise."""

    AT_THE_TABLE = "learned"

    @property
    def mark(self) -> str:
        return self.value


@dataclass(frozen=True)
class Policy:
    deck: str
    """The `deck_mark` of the only deck that it can play."""
    classes: tuple[tuple[str, int], ...]
    """Each card's id has a class. Cards of one class share their weights."""
    weights: bytes = field(repr=False)
    """Each is a signed byte, in eighths."""
    table: str = field(default="", compare=False)
    """It says in words where it practised."""
    games: int = field(default=0, compare=False)
    """So many of its practice games had a winner."""
    stalling: float = field(default=0.0, compare=False)
    """On this share of the turns on which it could play, it draws on purpose."""

    @cached_property
    def mark(self) -> str:
        return hashlib.sha256(json.dumps([self.deck, sorted(self.classes)]).encode() + self.weights).hexdigest()[:16]


def what_it_does(card: Card) -> tuple[object, ...]:
    on_a_draw = [f"when drawn: {effect_text(effect)}" for effect in card.when_drawn]
    return card.black, card.restricted, card.may_finish, *map(effect_text, card.does), *on_a_draw, *card.also_matches


def deck_mark(deck: Deck) -> str:
    """Sum up all of a deck that play depends on. Names and points may differ."""
    sides = [
        [(kind.card.id, kind.colour, kind.copies, what_it_does(kind.card)) for kind in side.kinds]
        for side in deck.sides
    ]
    return hashlib.sha256(json.dumps(sides).encode()).hexdigest()[:16]


def classes_under(rules: Rules) -> tuple[tuple[str, int], ...]:
    """Give cards that do the same one class. Where there are too many, the rarest share the last."""
    copies, ids = dict[object, int](), dict[str, object]()
    for kind in (kind for side in rules.deck.sides for kind in side.kinds):
        moves_hands = kind.card in rules.seven_zero_cards
        ids[kind.card.id] = does = what_it_does(kind.card), kind.card.number if moves_hands else None
        copies[does] = copies.get(does, 0) + kind.copies
    commonest_first = sorted(copies, key=lambda does: -copies[does])
    return tuple((card, min(commonest_first.index(does) + 1, CLASSES - 1)) for card, does in ids.items())


class _File(BaseModel):
    table: str
    games: int = Field(ge=0)
    stalling: float = Field(ge=0, le=1)
    deck: str
    classes: dict[str, int]
    weights: str


def policy_content(policy: Policy) -> dict[str, Any]:
    """Return what its file holds, ready for JSON."""
    packed = {"classes": dict(policy.classes), "weights": base64.b64encode(zlib.compress(policy.weights)).decode()}
    return {"format": FORMAT, "format_version": FORMAT_VERSION, "mark": policy.mark, **asdict(policy), **packed}


def policy_from(content: object) -> Policy:
    """Read what `policy_content` gave. A ValueError's text is a clause on what is wrong with it."""
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise ValueError("is not a file of weights from `unosim learn`")
    if content.get("format_version") != FORMAT_VERSION:
        raise ValueError(
            f"has format version {quoted(content.get('format_version'))}, and this release reads only {FORMAT_VERSION}"
        )
    try:
        file = _File.model_validate(content)
        weights = zlib.decompressobj().decompress(base64.b64decode(file.weights), WEIGHTS + 1)
    except ValidationError as error:
        raise ValueError(f"is damaged: {quoted(error.errors()[0]['loc'][0])} is missing or of the wrong kind") from None
    except (ValueError, zlib.error):
        raise ValueError("is damaged: its `weights` cannot be unpacked") from None
    policy = Policy(file.deck, tuple(file.classes.items()), weights, file.table, file.games, file.stalling)
    fits = len(weights) == WEIGHTS and all(0 < number < CLASSES for number in file.classes.values())
    if not fits or content.get("mark") != policy.mark:
        raise ValueError("is damaged: it has been changed since it was written")
    return policy


def read_policy(path: Path) -> Policy:
    data = read_file(path)
    try:
        return policy_from(json.loads(data))
    except (json.JSONDecodeError, UnicodeError, RecursionError):
        raise InputError(f"{quoted(path)} is cut short, or is not JSON. Make it again with `unosim learn`.") from None
    except ValueError as cause:
        raise InputError(f"{quoted(path)} {cause}.") from None
