"""Every rule key is one row here. Checks, notices, the engine's record and the docs follow from the rows."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from enum import IntEnum
from functools import lru_cache, partial
from operator import attrgetter
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from unosim.cards.deck import MAX_CARDS, MAX_COLOURS, Card, Deck
from unosim.errors import InputError, RulesConflict, near_miss, near_miss_or_list, quoted
from unosim.reading import plain_name
from unosim.rules.card_keys import FIELDS, ID, MAX_POINTS, as_word, card_key
from unosim.rules.deck_keys import DeckKeys, shared_deck_keys
from unosim.rules.values import Key, Value, choice_name

MAX_FINE = 100
MAX_SECONDS = 600
TEXT_KEYS = ("description", "source", "extends")
STACKING = ("stack.draw2", "stack.wild4", "stack.wild4_on_draw2", "stack.draw2_on_wild4")
JUMPS = ("jump.identical", "jump.pairs", "jump.sum")

# The choices that keys offer.
StartCard = IntEnum("StartCard", "DEALER OFFICIAL NUMBER IGNORE", start=0)
StartWild4 = IntEnum("StartWild4", "PLAY REINSERT DISCARD", start=0)
PlayDrawn = IntEnum("PlayDrawn", "MAY MUST NEVER", start=0)
EmptyStock = IntEnum("EmptyStock", "RESHUFFLE VOID", start=0)
Draw2OnWild4 = IntEnum("Draw2OnWild4", "NEVER NAMED_COLOUR ALWAYS", start=0)
Restriction = IntEnum("Restriction", "NONE CHALLENGE ENFORCED", start=0)
Guilt = IntEnum("Guilt", "COLOUR COLOUR_OR_WILD ANY_MATCH", start=0)
SumJump = IntEnum("SumJump", "OFF SAME_COLOUR ANY_COLOUR", start=0)
MatchFormat = IntEnum("MatchFormat", "POINTS PENALTY CHIPS", start=0)
NextDealer = IntEnum("NextDealer", "WINNER ROTATE RANDOM", start=0)

row: Callable[..., Any] = Key
"""It stands where a field's default would, so that the field keeps its plain type."""
fine = partial(row, high=MAX_FINE, off=0, topic="Calls and fines")


class Rules(BaseModel):
    """A whole, playable set of rules. A field is its key with `_` for the dot."""

    model_config = ConfigDict(frozen=True, strict=True, extra="forbid", arbitrary_types_allowed=True)

    deck_colours: int = row("Colours in the deck.", 1, MAX_COLOURS)
    deck_highest_number: int = row("The highest number card.", 1, 9)
    deck_zero: int = row("Copies of 0 in each colour.", 0, MAX_CARDS)
    deck_number: int = row("Copies of each other number in each colour.", 0, MAX_CARDS)
    deck_skip: int = row("Skips in each colour.", 0, MAX_CARDS)
    deck_reverse: int = row("Reverses in each colour.", 0, MAX_CARDS)
    deck_draw2: int = row("+2s in each colour.", 0, MAX_CARDS)
    deck_wild: int = row("Wilds.", 0, MAX_CARDS)
    deck_wild4: int = row("+4s.", 0, MAX_CARDS)
    deck_shuffle_hands: int = row("Shuffle Hands cards.", 0, MAX_CARDS, off=0)
    deck_swap_hands: int = row("Swap Hands cards.", 0, MAX_CARDS, off=0)
    deck_copies: int = row("Whole decks shuffled together.", 1, 4, off=1)

    deal_cards: int = row("Cards dealt to each seat.", 1, (MAX_CARDS - 1) // 2)

    start_card: StartCard = row("How the card that is turned up first takes effect.")
    start_wild4: StartWild4 = row("What becomes of a +4 that is turned up first.", off="play")
    start_wild: StartWild4 = row("What becomes of another black card that is turned up first.", off="play")

    draw_voluntary: bool = row("A seat may draw although it could play.")
    draw_until_playable: bool = row("A seat that draws goes on until it draws a legal card.", off=False)
    draw_limit: int = row(
        "With `draw.until_playable`, the most cards drawn in a turn; 0 is no limit.",
        0,
        MAX_CARDS,
        off=0,
        needs=["draw.until_playable"],
    )
    draw_play_drawn: PlayDrawn = row(
        "Whether a legal card just drawn is played at once.",
        topic="Your turn",
        says={
            "may": "If the card just drawn fits, you may play it at once, but no other card.",
            "must": "If the card just drawn fits, you must play it at once. You may play no other card.",
            "never": "Drawing ends your turn, even if the card fits.",
        },
    )
    draw_empty_stock: EmptyStock = row(
        "What happens when a card is due from an empty stock.",
        topic="Your turn",
        says={
            "reshuffle": "If someone must draw and the stock is empty, shuffle all discards but the top card "
            "into a new stock. If there are none, the cards still owed are forgiven.",
            "void": "If someone must draw and the stock is empty, the game is void: deal again.",
        },
    )

    stack_draw2: bool = row("A +2 answers a +2 chain.", off=False)
    stack_wild4: bool = row("A +4 answers a +4.", off=False)
    stack_wild4_on_draw2: bool = row("A +4 answers a +2 chain.", off=False)
    stack_draw2_on_wild4: Draw2OnWild4 = row("When a +2 answers a +4.", off="never")
    stack_deflect: bool = row("A Skip or Reverse answers a +2 chain, and moves its penalty.", off=False)
    stack_any_colour: bool = row(
        "With `stack.draw2`, a coloured penalty card answers another without matching it.",
        off=False,
        needs=["stack.draw2"],
    )
    stack_rising: bool = row("A penalty card answers only one that is no larger.", off=False, needs=STACKING)
    stack_limit: int = row(
        "The largest penalty that answers may build; 0 is no limit.", 0, 1_000, off=0, needs=STACKING
    )

    penalty_ends_turn: bool = row("Drawing a penalty costs the seat its turn.")
    penalty_then_colour_only: bool = row("After a penalty is drawn, the next card cannot match by symbol.", off=False)

    wild4_restriction: Restriction = row("What stops a +4 from a seat that holds the current colour.", off="none")
    wild4_guilt: Guilt = row("Which held cards make a +4 a bluff.", off="colour", is_late=True)
    wild_choices: bool = row("A Wild may peek at a hand or swap three cards instead of naming a colour.", off=False)

    play_two_player_reverse_skips: bool = row("With two players, a Reverse also skips.", off=False)
    play_finish_on_number: bool = row("A seat's last card must be a number.", off=False)
    play_seven_zero: bool = row("A 7 swaps two hands, and a 0 passes all hands on.", off=False)
    play_same_number: bool = row("Several cards of one number may be laid in one turn.", off=False)
    play_to_last_place: bool = row("Play goes on until one seat is left.", off=False)
    play_black_on_black: bool = row("A black card may be laid on a black card outside a chain.", off=True)
    play_last_card_flips: bool = row(
        "A last card's `flip` happens, so the other side is scored.", off=False, is_late=True
    )

    jump_identical: bool = row("A seat may jump in with a card identical to the top card.", off=False)
    jump_pairs: bool = row("Two identical coloured cards may be laid together.", off=False)
    jump_sum: SumJump = row("Which numbers may jump in by adding up to the number just played.", off="off")
    jump_sum_only_to_win: bool = row("A sum must be the seat's whole hand.", off=False, needs=["jump.sum"])

    knockout_cards: int = row("A seat that comes to hold so many cards is out; 0 is never.", 0, MAX_CARDS, off=0)

    teams_size: int = row("Players in a team; 1 is no teams.", 1, 5, off=1)

    score_action: int = row("Points for a Skip, Reverse or +2.", 0, MAX_POINTS)
    score_black: int = row("Points for a Wild or +4.", 0, MAX_POINTS)
    score_special: int = row("Points for Shuffle Hands or Swap Hands.", 0, MAX_POINTS)
    score_knockout: int = row(
        "Points for the hand of a seat that was knocked out.", 0, MAX_POINTS, off=0, needs=["knockout.cards"]
    )
    score_partner_hands: bool = row(
        "In a match, the winner's partners are scored as losers.", off=False, needs=["teams.size"]
    )

    match_format: MatchFormat = row("How a match is scored and won.")
    match_target: int = row(
        "The total that ends a points or penalty match.",
        1,
        100_000,
        needs=["match.format=points", "match.format=penalty"],
    )
    match_games: int = row("Won games in a chips match.", 1, 1_000, needs=["match.format=chips"])
    match_dealer: NextDealer = row("Who deals the next game of a match.")
    match_reseat_every: int = row("Won games after which seats are drawn afresh; 0 is never.", 0, 10_000, off=0)

    fines_missed_uno: int = fine("Cards for being caught not calling UNO.")
    fines_false_uno: int = fine(
        "Cards for calling UNO when no call is due.", says="If you call {call} when no call is due, draw {cards}."
    )
    fines_wrong_card_after_draw: int = fine(
        "Cards for playing another card than the one just drawn.",
        says="If you draw and then try to play another card, take it back, draw {cards} and end your turn.",
    )
    fines_advice: int = fine(
        "Cards for advising another seat.", says="If you give advice during another player's turn, draw {cards}."
    )
    fines_misplay: int = fine(
        "Cards for trying a card that is not legal.",
        says="If you try a card that does not fit, take it back, draw {cards} and end your turn; "
        "any penalty that you face comes on top.",
    )
    fines_slow_play: int = fine(
        "Cards for taking more than five seconds.",
        says="If you take more than five seconds, draw {cards} and go on with your turn.",
    )
    fines_false_jump: int = fine(
        "Cards for jumping in without the right cards.",
        says="If you jump in without the right cards, draw {cards}.",
        needs=JUMPS,
    )

    limits_turns: int = row("Turns after which a game is given up.", 1, 1_000_000)

    pace_deal: int = row("Seconds to shuffle and deal.", 0, MAX_SECONDS)
    pace_turn: int = row("Seconds for a turn.", 0, MAX_SECONDS)
    pace_draw: int = row("Seconds to draw one card.", 0, MAX_SECONDS)
    pace_reshuffle: int = row("Seconds to make a new stock.", 0, MAX_SECONDS, needs=["draw.empty_stock=reshuffle"])

    deck_keys: DeckKeys
    """It has the keys that are named after a card, a colour or a side, and the deck that they make."""

    @property
    def deck(self) -> Deck:
        return self.deck_keys.deck

    @property
    def has_jumps(self) -> bool:
        return any(map(self.is_on, JUMPS))

    @property
    def has_teams(self) -> bool:
        return self.teams_size > 1

    @property
    def seats_can_leave(self) -> bool:
        return self.play_to_last_place or self.knockout_cards > 0

    @property
    def seven_zero_cards(self) -> tuple[Card, ...]:
        """These cards of the deck move hands under `play.seven_zero`."""
        cards = (self.deck.cards.get(card) for card in ("7", "0") if self.play_seven_zero)
        return tuple(card for card in cards if card and card.is_plain)

    def is_on(self, need: str) -> bool:
        """Tell whether `key=choice` holds, or whether a key that is named alone is not off."""
        name, _, wanted = need.partition("=")
        return self.value(name) == wanted if wanted else self.value(name) != OFF_VALUES[name]

    def meets_needs_of(self, name: str) -> bool:
        return not KEYS[name].needs or any(map(self.is_on, KEYS[name].needs))

    def checked(self) -> Self:
        """Return these rules, unless their keys cannot be played together."""
        cards, fewest_players = self.deck.size, 2 * self.teams_size
        if cards <= fewest_players * self.deal_cards:
            table = f"two teams of `teams.size={self.teams_size}`" if self.has_teams else "two players"
            raise RulesConflict(
                f"The deck is too small for `deal.cards={self.deal_cards}`: even {table} need "
                f"{fewest_players * self.deal_cards + 1:,} cards with the start card, and it has {cards}."
            )
        has_plain = [bool(side.named("number")) for side in self.deck.sides]
        cannot_finish = self.play_finish_on_number and not any(has_plain)
        if cannot_finish or (self.start_card == StartCard.NUMBER and not has_plain[0]):
            key = "play.finish_on_number" if cannot_finish else "start.card=number"
            raise RulesConflict(f"`{key}` needs number cards, but the deck has no coloured card without an effect.")
        if 0 < self.knockout_cards <= self.deal_cards:
            message = f"`knockout.cards={self.knockout_cards}` must be above `deal.cards={self.deal_cards}`, or else 0."
            raise RulesConflict(message, "knockout.cards")
        return self

    def __eq__(self, other: object) -> bool:
        """Rules are equal if they resolve alike, whichever keys made the deck."""
        return isinstance(other, Rules) and _RESOLVED(self) == _RESOLVED(other)

    def __hash__(self) -> int:
        return hash((_FIELDS(self), self.deck))

    def value(self, name: str) -> Value | None:
        """Return what a key is, or amounts to if it is not set. None means that any value would change the rules."""
        if name not in KEYS:
            return self.deck_keys.value(name)
        value: Value = getattr(self, KEYS[name].field)
        return choice_name(value) if isinstance(value, IntEnum) else value

    def differences(self, other: "Rules") -> dict[str, tuple[Value | None, Value | None]]:
        """Return this value and the other's, for each key that either sets and that they do not share."""
        names = self.by_key() | other.by_key()
        values = {name: (self.value(name), other.value(name)) for name in names}
        return {name: both for name, both in values.items() if both[0] != both[1]}

    def by_key(self) -> dict[str, Value]:
        """Return every key that is set, with its value as a rule file has it, ready for JSON."""
        values = {name: getattr(self, key.field) for name, key in KEYS.items()} | dict(self.deck_keys.keys)
        return {name: choice_name(value) if isinstance(value, IntEnum) else value for name, value in values.items()}

    def definitions_by_key(self) -> dict[str, Value]:
        """Return every field of each card that the keys speak of, so that `by_key` does not need the bundled cards."""
        named = (word for name in self.deck_keys.keys if name not in KEYS for word in name.split(".")[1:])
        spoken_of = {*self.deck.cards, *named}
        cards = ((card, fields) for card, fields in self.deck_keys.definitions.items() if card in spoken_of)
        return {f"cards.{card}.{field}": it for card, fields in cards for field, it in fields.items() if it is not None}

    def with_keys(self, changes: Mapping[str, Value | None]) -> Self:
        """Return these rules with some keys changed. A card key that is given None is no longer set."""
        values = {**self.by_key(), **changes}
        return self.from_values({name: value for name, value in values.items() if value is not None})

    @classmethod
    def from_keys(cls, mapping: Mapping[str, object]) -> Self:
        """Make rules from what `by_key` returns, in any spelling."""
        keys = {typed: find_key(typed) for typed in mapping}
        return cls.from_values({key.name: key.read(mapping[typed]) for typed, key in keys.items()})

    @classmethod
    def from_values(cls, values: Mapping[str, Any]) -> Self:
        """Make rules from values that have been read already. A key that is left out is off."""
        values = OFF_VALUES | dict(values)
        fields: dict[str, Any] = {}
        for name, key in KEYS.items():
            if name not in values:
                raise InputError(f"The rules give no value for `{name}`.")
            if key.kind is int and not key.low <= values[name] <= key.high:  # kernels check no bounds
                raise InputError(f"`{name}` must be {key.allowed}, not {quoted(values[name])}.")
            fields[key.field] = key.choices[values[name]] if key.choices else values[name]
        of_the_deck = ((name, values[name]) for name in (*DECK_KEYS, *sorted(values.keys() - KEYS.keys())))
        return cls(**fields, deck_keys=shared_deck_keys(*of_the_deck)).checked()


_BY_FIELD = {
    field: replace(info.default, name=field.replace("_", ".", 1), kind=info.annotation)
    for field, info in Rules.model_fields.items()
    if field != "deck_keys"
}
KEYS = {key.name: key for key in _BY_FIELD.values()}
"""Every rule set has these keys, each with one number, truth or choice."""
OFF_VALUES: dict[str, Value] = {name: key.off for name, key in KEYS.items() if key.off is not None}
OFF_VALUES["deck.colour_names"] = ("red", "yellow", "green", "blue", "purple", "orange")
SECTIONS = (*dict.fromkeys(name.partition(".")[0] for name in KEYS), "cards", "back")
DECK_KEYS = (*(name for name in KEYS if name.startswith("deck.")), "score.action", "score.black", "score.special")
"""These keys go into the deck."""
_FIELDS = attrgetter(*_BY_FIELD)
_RESOLVED = attrgetter(*_BY_FIELD, "deck", "deck_keys.scored_by")


def makes_the_deck(name: str) -> bool:
    """Tell whether a key has no effect but on `Rules.deck`."""
    return name in DECK_KEYS or name not in KEYS


@lru_cache(maxsize=4096)
def known_key(typed: str) -> Key | None:
    """Find the key that `typed` spells. One of KEYS may have `.`, `-`, `_` or a space between its words."""
    return _BY_FIELD.get(re.sub(r"[.\s_]+", "_", plain_name(typed))) or card_key(typed)


def find_key(typed: str) -> Key:
    if key := known_key(typed):
        return key
    section, *words = map(as_word, typed.split("."))
    siblings = [name for name in KEYS if name.startswith(f"{section}.")]
    if section == "cards" and words and not ID.fullmatch(words[0]):
        hint = " A card's id is up to 40 letters, digits and `_`. Its `name` can be anything."
    elif section == "cards" and words:
        hint = near_miss_or_list(words[-1], FIELDS)
    elif siblings:
        hint = near_miss_or_list(plain_name(typed), siblings)
    else:
        hint = near_miss(plain_name(typed), [*KEYS, *TEXT_KEYS]) or " `unosim rules tang` lists them all."
    raise InputError(f"There is no rule key {quoted(typed.strip())}.{hint}")
