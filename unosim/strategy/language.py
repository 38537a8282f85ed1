"""The vocabulary of scripts: the decisions, the words that name options, and the slips."""

from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from unosim.cards.deck import BETWEEN_COLOURS, GROUPS, Deck, Side
from unosim.cards.effects import ORDINALS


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


OPTIONS = {
    Decision.PLAY: Options.CARDS,
    Decision.PLAY_DRAWN: Options.CARDS,
    Decision.ANSWER: Options.CARDS,
    Decision.JUMP: Options.CARDS,
    Decision.GIVE: Options.CARDS,
    Decision.NAME_COLOUR: Options.COLOURS,
    Decision.CHALLENGE: Options.SEATS,
    Decision.TARGET: Options.SEATS,
    Decision.WILD: Options.WILD_CHOICES,
    Decision.CHOOSE: Options.EFFECTS,
}
FOLLOW_PLAY = (Decision.PLAY_DRAWN, Decision.ANSWER, Decision.JUMP)
MAY_DECLINE = (Decision.PLAY, *FOLLOW_PLAY, Decision.CHALLENGE)

EVERYTHING = -1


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


_COLOUR_WORDS = {
    "any": Word(),
    "same_colour": Word(Look.SAME_COLOUR),
    "longest_colour": Word(Look.LONGEST_COLOUR),
    "shortest_colour": Word(Look.SHORTEST_COLOUR),
    "next_lacks": Word(Look.NEXT_LACKS, remembers=True),
    "next_holds": Word(Look.NEXT_HOLDS, remembers=True),
    "next_unlikely": Word(Look.NEXT_UNLIKELY, remembers=True),
    "scarce_colour": Word(Look.SCARCE_COLOUR, remembers=True),
    "partner_colour": Word(Look.PARTNER_COLOUR, remembers=True),
}

WORDS: dict[Options, dict[str, Word]] = {
    Options.COLOURS: _COLOUR_WORDS,
    Options.CARDS: {
        **_COLOUR_WORDS,
        **{word: Word(cards=word) for word in (*GROUPS, "skip", "reverse", "draw2", *BETWEEN_COLOURS) if word != "any"},
        "bluff": Word(Look.BLUFF),
        "same_symbol": Word(Look.SAME_SYMBOL),
        "most_points": Word(Look.MOST_POINTS),
        "biggest_penalty": Word(Look.BIGGEST_PENALTY, cards="penalty"),
        "smallest_penalty": Word(Look.SMALLEST_PENALTY, cards="penalty"),
        "linked": Word(Look.LINKED),
        "pair": Word(Look.PAIR),
        "scarce_symbol": Word(Look.SCARCE_SYMBOL, remembers=True),
    },
    Options.SEATS: {
        "any": Word(),
        "opponent": Word(Look.OPPONENT),
        "partner": Word(Look.PARTNER),
        "next": Word(Look.NEXT),
        "previous": Word(Look.PREVIOUS),
        "fewest_cards": Word(Look.FEWEST_CARDS),
        "most_cards": Word(Look.MOST_CARDS),
        "coin": Word(Look.COIN),
        "unseen": Word(Look.UNSEEN, remembers=True),
        "suspect": Word(Look.SUSPECT, remembers=True),
        "cleared": Word(Look.CLEARED, remembers=True),
    },
    Options.WILD_CHOICES: {
        "any": Word(),
        **{choice.name.lower(): Word(mask=1 << choice) for choice in WildChoice},
    },
    Options.EFFECTS: {"any": Word(), **{word: Word(mask=1 << place) for place, word in enumerate(ORDINALS)}},
}


def word_for(options: Options, name: str, deck: Deck) -> Word:
    """Look up a word. An unknown one for cards is an id, and a card of the deck wins over any later word."""
    is_id = options == Options.CARDS and (name in deck.cards or name not in WORDS[options])
    return Word(cards=name) if is_id else WORDS[options][name]


MAX_LINES = 256
