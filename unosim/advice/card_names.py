"""Reading cards as people type them: `red 5`, `R5`, `blue +2`, `green skip`, `+4`, an id or a name."""

import re
from collections.abc import Iterable, Iterator
from typing import TypeAlias

from unosim.cards.deck import MAX_CARDS, Card, Side
from unosim.errors import InputError, join_words, near_miss, quoted
from unosim.reading import one_or_many, plain_name, plain_signs

CardsLike: TypeAlias = str | Iterable[str]

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
NICKNAMES = {"skip": ("s",), "reverse": ("r", "rev"), "wild": ("w",)} | {
    card: (card[0],) for card in ("jack", "queen", "king", "ace")
}
SEPARATORS = r"[,;、\n]|\band\b"
PENALTY_IN_A_NAME = rf"(draw |\+)(\d+|{'|'.join(NUMBER_WORDS)})\b"
LONGEST_NAME = 12  # words


def _squashed(text: str) -> str:
    return re.sub(r"[\s_]", "", plain_name(text))


def id_of(side: Side, place: int) -> str:
    """The spelling in rows, like `red draw2`."""
    kind = side.kinds[place]
    return kind.card.id if kind.colour is None else f"{side.colour_names[kind.colour]} {kind.card.id}"


def pieces_of_list(typed: object) -> list[str]:
    """The parts of a text between its commas, or of each text of a list."""
    texts = (plain_signs(str(text)) for text in one_or_many(typed))
    return [piece.strip() for text in texts for piece in re.split(SEPARATORS, text) if piece.strip()]


class CardNames:
    """The spellings of one side's cards. An id wins over a name, and a name over a short form."""

    def __init__(self, side: Side, called: str = "this deck") -> None:
        self.side, self.called = side, called
        self._places: dict[str, set[int]] = {}
        for spellings_of in (lambda card: [card.id], lambda card: [card.name], _short_forms):
            found: dict[str, set[int]] = {}
            for place, kind in enumerate(side.kinds):
                for symbol in spellings_of(kind.card):
                    for spelling in self._with_colour(symbol, kind.colour):
                        found.setdefault(_squashed(spelling), set()).add(place)
            self._places = found | self._places

    def _with_colour(self, symbol: str, colour: int | None) -> list[str]:
        if colour is None:
            suits = range(len(self.side.colour_names) if symbol.isdigit() else 0)  # a wild 8 is printed in a suit
            return [symbol, f"black {symbol}", *(text for suit in suits for text in self._with_colour(symbol, suit))]
        name = self.side.colour_names[colour]
        colours = name, name[:1], name.removesuffix("s")
        return [form for word in colours for form in (word + symbol, symbol + word, f"{symbol} of {word}")]

    def cards(self, option: str, typed: object) -> list[int]:
        """Between commas, words that spell one card are that card."""
        pieces = pieces_of_list(typed)
        if sum(len(piece.split()) for piece in pieces) > LONGEST_NAME * MAX_CARDS:
            raise InputError(f"`{option}` lists more cards than any deck has.")
        return [place for piece in pieces for place in self._cards_in(option, piece)]

    def colour(self, option: str, typed: object) -> int:
        names, wanted = [_squashed(name) for name in self.side.colour_names], _squashed(str(typed))
        begun = [colour for colour, name in enumerate(names) if wanted and name.startswith(wanted)]
        if wanted not in names and len(begun) != 1:
            known = join_words(self.side.colour_names)
            raise InputError(f"`{option}` names {quoted(typed)}, and the colour must be {known}.")
        return names.index(wanted) if wanted in names else begun[0]

    def _cards_in(self, option: str, text: str) -> list[int]:
        words = text.split()
        readings = [[text]] if _squashed(text) in self._places else self._readings(option, words)
        if len(readings) > 1:
            ways = join_words([quoted(", ".join(reading)) for reading in readings[:2]])
            raise InputError(f"`{option}` can be read as {ways}. Put commas between the cards.")
        return [self._card(option, spelling) for spelling in readings[0]]

    def _readings(self, option: str, words: list[str]) -> list[list[str]]:
        """Up to two ways to cut the words into cards."""
        up_to: dict[int, list[list[str]]] = {0: [[]]}
        for end in range(1, len(words) + 1):
            for start in range(max(0, end - LONGEST_NAME), end):
                if start in up_to and _squashed(spelling := " ".join(words[start:end])) in self._places:
                    up_to[end] = [*up_to.get(end, ()), *([*reading, spelling] for reading in up_to[start])][:2]
        if len(words) not in up_to:
            raise InputError(self._unknown(option, " ".join(words[max(up_to) :])))
        return up_to[len(words)]

    def _card(self, option: str, spelling: str) -> int:
        place, *others = sorted(self._places[_squashed(spelling)])
        if others:
            meant = join_words([quoted(id_of(self.side, place)) for place in (place, *others)])
            raise InputError(f"In `{option}`, {quoted(spelling)} could be {meant}. Write which.")
        return place

    def _unknown(self, option: str, text: str) -> str:
        side, start = self.side, f"`{option}` has {quoted(text)}"
        if coloured := self._places.get(_squashed(side.colour_names[0] + text)):
            return f"{start}, which needs its colour, like {quoted(id_of(side, min(coloured)))}."
        ids = [id_of(side, place) for place in range(len(side.kinds))]
        symbols = f" Its colours are {join_words(side.colour_names, 'and')}, and its cards {', '.join(side.cards)}."
        return (
            f"{start}, which is no card of {self.called}.{near_miss(text, ids) * (not text[-1].isdigit()) or symbols}"
        )


def _short_forms(card: Card) -> Iterator[str]:
    yield from NICKNAMES.get(card.id, ())
    if card.number is not None:
        yield NUMBER_WORDS[card.number]
    if card.id in NUMBER_WORDS:
        yield str(NUMBER_WORDS.index(card.id))
    for number in [str(card.penalty), *NUMBER_WORDS[card.penalty :][:1]] if card.penalty else ():
        forms = [f"+{number}", f"plus {number}", f"draw {number}", f"d{number}"]
        yield from forms
        yield from (re.sub(PENALTY_IN_A_NAME, form, card.name.lower()) for form in forms)
        if card.black:
            yield from (f"{wild} {form}" for wild in ("wild", "w") for form in (*forms, number))
