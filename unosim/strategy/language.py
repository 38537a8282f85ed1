"""The vocabulary of scripts: the decisions, the words that name options, the slips, and a line."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto

from unosim.cards.conditions import Condition
from unosim.cards.deck import BETWEEN_COLOURS, GROUPS, Deck, Side
from unosim.cards.effects import ORDINALS

MAX_LINES = 256
EVERYTHING = -1


class Verb(IntEnum):
    PREFER, AVOID, HOLD = range(3)


class Decision(IntEnum):
    PLAY, PLAY_DRAWN, ANSWER, JUMP, GIVE, NAME_COLOUR, CHALLENGE, TARGET, WILD, CHOOSE = range(10)


class Slip(IntEnum):
    MISSED_UNO, FALSE_UNO, WRONG_CARD_AFTER_DRAW, MISPLAY, SLOW_PLAY, FALSE_JUMP, ADVICE, OVERLOOK_UNO = range(8)


class WildChoice(IntEnum):
    COLOUR, PEEK, SWAP = range(3)


class Look(IntEnum):
    """How the engine finds the options that a word names. FIXED words name the same ones at every moment."""

    FIXED = 0
    # These four rank colours by a count.
    LONGEST_COLOUR = auto()
    SHORTEST_COLOUR = auto()
    NEXT_UNLIKELY = auto()
    SCARCE_COLOUR = auto()
    # The other words for cards and colours.
    BLUFF = auto()
    SAME_COLOUR = auto()
    SAME_SYMBOL = auto()
    MOST_POINTS = auto()
    LINKED = auto()
    PAIR = auto()
    NEXT_LACKS = auto()
    NEXT_HOLDS = auto()
    SCARCE_SYMBOL = auto()
    PARTNER_COLOUR = auto()
    BIGGEST_PENALTY = auto()
    SMALLEST_PENALTY = auto()
    # Words for seats.
    OPPONENT = auto()
    PARTNER = auto()
    NEXT = auto()
    PREVIOUS = auto()
    FEWEST_CARDS = auto()
    MOST_CARDS = auto()
    COIN = auto()
    UNSEEN = auto()
    SUSPECT = auto()
    CLEARED = auto()


class Options(Enum):
    """What a decision chooses among. To the engine each is a mask, and a colour is all of its cards."""

    CARDS = "cards"
    COLOURS = "colours"
    SEATS = "seats"
    WILD_CHOICES = "a Wild's choices"
    EFFECTS = "a card's effects"


FOLLOW_PLAY = (Decision.PLAY_DRAWN, Decision.ANSWER, Decision.JUMP)
MAY_DECLINE = (Decision.PLAY, *FOLLOW_PLAY, Decision.CHALLENGE)
OPTIONS = dict.fromkeys((Decision.PLAY, *FOLLOW_PLAY, Decision.GIVE), Options.CARDS) | {
    Decision.NAME_COLOUR: Options.COLOURS,
    Decision.CHALLENGE: Options.SEATS,
    Decision.TARGET: Options.SEATS,
    Decision.WILD: Options.WILD_CHOICES,
    Decision.CHOOSE: Options.EFFECTS,
}


@dataclass(frozen=True)
class Line:
    """It reads `VERB WORD if CONDITION and CONDITION`."""

    verb: Verb
    word: str
    conditions: tuple[Condition, ...] = ()
    place: str = field(default="", compare=False, repr=False)
    """If its word must be a card that the rules define, this says where it was written, to start a message."""

    def __str__(self) -> str:
        start = f"{self.verb.name.lower()} {self.word}"
        return f"{start} if {' and '.join(map(str, self.conditions))}" if self.conditions else start


@dataclass(frozen=True)
class Word:
    look: Look = Look.FIXED
    mask: int = EVERYTHING  # the options that it can name
    cards: str = ""  # in place of `mask`: one of GROUPS or an id, since the mask depends on the deck
    remembers: bool = False  # the engine keeps track of the past only where a seated script asks for it

    def mask_on(self, side: Side) -> int:
        if self.look == Look.BLUFF:
            return side.where(lambda card: card.restricted)
        return side.named(self.cards) if self.cards else self.mask


def _looks(names: str, cards: str = "", remembers: bool = False) -> dict[str, Word]:
    """Make words that are named for their Look."""
    return {name: Word(Look[name.upper()], cards=cards, remembers=remembers) for name in names.split()}


def _in_order(names: Iterable[str]) -> dict[str, Word]:
    """Make words that name the first option, the second, and so on."""
    return {name: Word(mask=1 << place) for place, name in enumerate(names)}


_ANY = {"any": Word()}
_COLOUR_WORDS = {
    **_ANY,
    **_looks("same_colour longest_colour shortest_colour"),
    **_looks("next_lacks next_holds next_unlikely scarce_colour partner_colour", remembers=True),
}
WORDS: dict[Options, dict[str, Word]] = {
    Options.COLOURS: _COLOUR_WORDS,
    Options.CARDS: {
        **_COLOUR_WORDS,
        **{word: Word(cards=word) for word in (*GROUPS, "skip", "reverse", "draw2", *BETWEEN_COLOURS) if word != "any"},
        **_looks("bluff same_symbol most_points"),
        **_looks("biggest_penalty smallest_penalty", cards="penalty"),
        **_looks("linked pair"),
        **_looks("scarce_symbol", remembers=True),
    },
    Options.SEATS: {
        **_ANY,
        **_looks("opponent partner next previous fewest_cards most_cards coin"),
        **_looks("unseen suspect cleared", remembers=True),
    },
    Options.WILD_CHOICES: _ANY | _in_order(choice.name.lower() for choice in WildChoice),
    Options.EFFECTS: _ANY | _in_order(ORDINALS),
}


def word_for(options: Options, name: str, deck: Deck) -> Word:
    """Look up a word. An unknown one for cards is an id, and a card of the deck wins over any later word."""
    is_id = options == Options.CARDS and (name in deck.cards or name not in WORDS[options])
    return Word(cards=name) if is_id else WORDS[options][name]
