"""Reading cards and hands as people type them: `red 5`, `R5`, `blue +2`, `green skip`, `+4`, an id or a name."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import TypeAlias

from unosim.cards.deck import MAX_CARDS, Card, Side
from unosim.errors import InputError, join_words, near_miss, quoted
from unosim.reading import named_entries, one_or_many, plain_name, plain_signs, whole_number
from unosim.request.options import Count
from unosim.strategy.lineup import MAX_PLAYERS

CardsLike: TypeAlias = str | Iterable[str]
SizesLike: TypeAlias = Count | Iterable[Count]
LacksLike: TypeAlias = str | Iterable[str] | Mapping[int, str | Iterable[str]] | Mapping[str, str | Iterable[str]]

NUMBER_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
BY_FIRST_LETTER = ("skip", "wild", "jack", "queen", "king", "ace")
NICKNAMES = {"reverse": ("r", "rev")} | {card: (card[0],) for card in BY_FIRST_LETTER}
SEPARATORS = r"[,;、\n]|\band\b"
PENALTY_IN_A_NAME = rf"(draw |\+)(\d+|{'|'.join(NUMBER_WORDS)})\b"
MAX_WORDS = 12  # in a name


def _squashed(text: str) -> str:
    """Drop the gaps in a name, but not one between digits, which would make two numbers one."""
    return re.sub(r"[\s_]", "", re.sub(r"(?<=\d)[\s_]+(?=\d)", "/", plain_name(text)))


def id_of(side: Side, place: int) -> str:
    """Spell a card as rows do, like `red draw2`."""
    kind = side.kinds[place]
    return kind.card.id if kind.colour is None else f"{side.colour_names[kind.colour]} {kind.card.id}"


def pieces_of_list(typed: object) -> list[str]:
    """Split a text, or each text of a list, at its commas."""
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
        return [form for word in colours for form in (f"{word} {symbol}", f"{symbol} {word}", f"{symbol} of {word}")]

    def cards(self, option: str, typed: object) -> list[int]:
        """Read a list of cards. Between commas, words that spell one card are that card."""
        pieces = pieces_of_list(typed)
        if sum(len(piece.split()) for piece in pieces) > MAX_WORDS * MAX_CARDS:
            raise InputError(f"`{option}` lists more cards than any deck has.")
        return [place for piece in pieces for place in self._cards_in(option, piece)]

    def colour(self, option: str, typed: object) -> int:
        names, wanted = [_squashed(name) for name in self.side.colour_names], _squashed(str(typed))
        begun = [colour for colour, name in enumerate(names) if wanted and name.startswith(wanted)]
        if wanted not in names and len(begun) != 1:
            known = join_words(self.side.colour_names)
            raise InputError(f"`{option}` names {quoted(typed)}, and the colour must be {known}.")
        return names.index(wanted) if wanted in names else begun[0]

    def knows(self, text: str) -> bool:
        try:
            return bool(self.cards("", text))
        except InputError:
            return False

    def top(self, typed: str, colour: int | None) -> tuple[int, int | None]:
        """A black card may come with its colour, as in `wild blue` or `blue wild`."""
        words, colour_names = typed.split(), list(map(plain_name, self.side.colour_names))
        ways = [(words[-1], words[:-1]), (words[0], words[1:])] if words and not self.knows(typed) else []
        for word, rest in ways:
            if plain_name(word) in colour_names and self.knows(card := " ".join(rest)):
                named = colour_names.index(plain_name(word))
                if colour is not None and colour != named:
                    raise InputError(f"`top` is {quoted(typed)}, but `colour` is {self.side.colour_names[colour]}.")
                typed, colour = card, named
                break
        cards = self.cards("top", typed)
        if len(cards) != 1:
            raise InputError(f"`top` must be one card, like `red 7`, not {quoted(typed)}.")
        return cards[0], colour

    def lacks(self, typed: LacksLike, opponents: int) -> dict[int, set[int]]:
        """Read `1=blue,2=red`, `1=blue,red`, a list of such texts, or a dict. The keys are seats."""
        texts = one_or_many(typed)
        if (entries := named_entries(typed)) is not None:
            texts = [f"{who}={','.join(pieces_of_list(lacked))}" for who, lacked in entries]
        lacks: dict[int, set[int]] = {}
        for text in texts:
            before, *parts = re.split(r"(\d+)\s*[=:]", ",".join(pieces_of_list(text)))
            for who, colours in zip(parts[::2], parts[1::2], strict=True):
                seat = whole_number("lacks", who, 0, MAX_CARDS)
                if not 1 <= seat <= opponents:
                    raise InputError(f"`lacks` names opponent {seat}, and `others` count from 1 to {opponents}.")
                found = [self.colour("lacks", colour) for colour in pieces_of_list(colours.split("+")) or [""]]
                lacks.setdefault(seat, set()).update(found)
            if before:
                raise InputError(f"`lacks` gives an opponent's number and a colour, like `1=blue`, not {quoted(text)}.")
        return lacks

    def _cards_in(self, option: str, text: str) -> list[int]:
        words = text.split()
        readings = [[text]] if _squashed(text) in self._places else self._readings(option, words)
        if len(readings) > 1:
            ways = join_words([quoted(", ".join(reading)) for reading in readings[:2]])
            raise InputError(f"`{option}` can be read as {ways}. Put commas between the cards.")
        return [self._card(option, spelling) for spelling in readings[0]]

    def _readings(self, option: str, words: list[str]) -> list[list[str]]:
        """Find up to two ways to cut the words into cards."""
        up_to: dict[int, list[list[str]]] = {0: [[]]}
        for end in range(1, len(words) + 1):
            for start in range(max(0, end - MAX_WORDS), end):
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
            return f"{start}, which needs its colour, like {quoted(side.name_of(min(coloured)))}."
        guess = "" if text[-1].isdigit() else near_miss(text, [side.name_of(place) for place in range(len(side.kinds))])
        cards = ", ".join(card.name for card in side.cards.values())
        listed = f" Its colours are {join_words(side.colour_names, 'and')}, and its cards {cards}."
        return f"{start}, which is no card of {self.called}.{guess or listed}"


def _short_forms(card: Card) -> Iterator[str]:
    yield from NICKNAMES.get(card.name.lower(), ()) + NICKNAMES.get(card.id, ())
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


def read_others(others: SizesLike) -> list[int]:
    """Read the sizes of the other hands.

    >>> read_others("2, 6 4"), read_others(1)
    ([2, 6, 4], [1])
    """
    typed = " ".join(pieces_of_list(others)).split() if isinstance(others, str) else one_or_many(others)
    sizes = [whole_number("others", size, 1, MAX_CARDS) for size in typed]
    if not 1 <= len(sizes) < MAX_PLAYERS:
        raise InputError(f"`others` must give the sizes of 1 to {MAX_PLAYERS - 1} other hands, like `2,6,4`.")
    return sizes
