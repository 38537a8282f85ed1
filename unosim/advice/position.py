"""A position: a moment of a game, as the seat whose turn it is knows it. It holds nothing more."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, cast

from unosim.advice.card_names import id_of
from unosim.cards.deck import Side
from unosim.engine.compiler.records import Build, blank, build_of, struct_of
from unosim.engine.positions.layout import DISCARDS, Choice
from unosim.engine.table.layout import Game, Table
from unosim.engine.table.sizes import NOBODY

PUBLIC_FIELDS = (
    *("to_play", "backwards", "seated", "knocked_out", "turn_order", "side_up", "just_flipped"),
    *("top", "colours", "matches", "sum_cards", "sum_ended_at"),
    *("pending", "last_penalty", "last_adder", "in_chain", "chain", "doubted"),
    *("discarded", "discarded_symbols", "last_colour", "stock_size", "discard_size", "set_aside_size"),
)
PUBLIC_COUNTS = ("turns", "cards_played", "knockouts")
PUBLIC_IN_A_HAND = ("drew_on", "could_be")


class Seen(NamedTuple):
    """What the seat knows of one card that is not in the stock."""

    holder: int
    """A seat, DISCARDS or SET_ASIDE."""
    face: int | None = None
    """On the side in play."""
    back: int | None = None
    is_not: int = 0
    """The set of faces that it cannot have."""
    viewers: int = 0
    """The set of seats that were shown it."""
    claims: int = 0
    """The set of places in `Position.claims` that were made while it was in the claimant's hand."""
    since: int = 0
    """In a replay, the number of the event at which it may have come into its hand."""

    def may_be(self, face: int) -> bool:
        return self.face in (None, face) and not (self.is_not >> face) & 1


class Claim(NamedTuple):
    """A restricted card of the pending chain: its player claims to hold none of `colours`. See `ClaimRecord`."""

    seat: int
    card: int
    top: int
    colours: int
    matches: int
    pending: int = 0
    last_penalty: int = 0
    follows_script: bool = True


class FirstMove(NamedTuple):
    choice: int
    """A card, or a `Choice`."""
    colour: int | None = None

    def text(self, side: Side, by_id: bool = False) -> str:
        """Spell the move with the card's name, as people read it, or with its id, as rows have it."""
        if self.choice >= Choice.ANY:
            return Choice(self.choice).name.lower()
        card = id_of(side, self.choice) if by_id else side.name_of(self.choice)
        return card if self.colour is None else f"{card} {side.colour_names[self.colour]}"


@dataclass(frozen=True)
class Position:
    build: Build
    public: bytes
    """A `Game` with only what everyone at the table knows, and no cards."""
    cards: tuple[Seen, ...]
    """The discards are in order, from the bottom."""
    claims: tuple[Claim, ...] = ()
    deals: bytes = field(default=b"", repr=False)
    """For a replay, the deals of the hidden cards that games start from. Without them, each game deals its own."""

    @classmethod
    def at(cls, table: Table, cards: tuple[Seen, ...], claims: tuple[Claim, ...] = ()) -> "Position":
        return cls(build_of(table), bytes(cast(bytes, public_game(table))), cards, claims)

    def game(self) -> Game:
        """Return a new copy, which the caller may change."""
        return cast(Game, struct_of(Game, self.build).from_buffer_copy(self.public))

    @cached_property
    def seat(self) -> int:
        return self.game().to_play

    @property
    def is_just_dealt(self) -> bool:
        """Tell whether no card has been turned up yet."""
        return not self.held_by(DISCARDS)

    def held_by(self, holder: int) -> list[Seen]:
        return [card for card in self.cards if card.holder == holder]

    @property
    def hand(self) -> list[int]:
        return sorted(card.face for card in self.held_by(self.seat) if card.face is not None)


def public_game(table: Table) -> Game:
    """Copy what everyone at the table knows. Only the fields listed as public are read, so a new one cannot leak."""
    game = blank(Game, build_of(table))
    game.winner = game.barred = NOBODY
    _copy_fields(game, table, PUBLIC_FIELDS)
    _copy_fields(game.counts, table.counts, PUBLIC_COUNTS)
    for seat in range(table.players):
        _copy_fields(game.hands[seat], table.hands[seat], PUBLIC_IN_A_HAND)
    return game


def _copy_fields(target: object, source: object, names: tuple[str, ...]) -> None:
    for name in names:
        setattr(target, name, getattr(source, name))
