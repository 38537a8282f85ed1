"""A position: a moment of a game, as the seat whose turn it is knows it. It holds nothing more."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, cast

from unosim.cards.deck import Deck, Side
from unosim.engine.compiler.records import Build, blank, build_of, struct_of
from unosim.engine.positions.layout import DISCARDS
from unosim.engine.table.deck_setup import pieces_of
from unosim.engine.table.layout import Game, Table
from unosim.engine.table.sizes import NO_CARD, NOBODY

PUBLIC_FIELDS = (
    *("to_play", "backwards", "seated", "knocked_out", "turn_order", "side_up", "just_flipped"),
    *("top", "colours", "matches", "sum_cards", "sum_ended_at"),
    *("pending", "last_penalty", "last_adder", "in_chain", "chain", "doubted"),
    *("discarded", "discarded_symbols", "last_colour", "stock_size", "discard_size", "set_aside_size"),
)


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


@dataclass(frozen=True)
class Position:
    deck: Deck = field(repr=False)
    build: Build
    public: bytes
    """A `Game` with only what everyone at the table knows, and no cards."""
    cards: tuple[Seen, ...]
    """The discards are in order, from the bottom."""
    claims: tuple[Claim, ...] = ()
    deals: bytes = field(default=b"", repr=False)
    """For a replay, the deals of the hidden cards that games start from. Without them, each game deals its own."""

    @classmethod
    def at(cls, deck: Deck, table: Table, cards: Iterable[Seen], claims: Iterable[Claim] = ()) -> "Position":
        return cls(deck, build_of(table), bytes(cast(bytes, public_game(table))), tuple(cards), tuple(claims))

    def game(self) -> Game:
        """Return a new copy, which the caller may change."""
        return cast(Game, struct_of(Game, self.build).from_buffer_copy(self.public))

    @cached_property
    def seat(self) -> int:
        return self.game().to_play

    @cached_property
    def side(self) -> Side:
        return self.deck.sides[self.game().side_up]

    @property
    def is_just_dealt(self) -> bool:
        """Tell whether no card has been turned up yet."""
        return not self.held_by(DISCARDS)

    def held_by(self, holder: int) -> list[Seen]:
        return [card for card in self.cards if card.holder == holder]

    @property
    def hand(self) -> list[int]:
        """The seat's own cards are listed with the black ones last."""
        faces = (card.face for card in self.held_by(self.seat) if card.face is not None)
        return sorted(faces, key=lambda face: (self.side.kinds[face].card.black, face))


def public_game(table: Table) -> Game:
    """Copy what everyone at the table knows. Only the fields listed as public are read, so a new one cannot leak."""
    game = blank(Game, build_of(table))
    game.winner = game.barred = NOBODY
    for name in PUBLIC_FIELDS:
        setattr(game, name, getattr(table, name))
    for name in ("turns", "cards_played", "knockouts"):
        setattr(game.counts, name, getattr(table.counts, name))
    for hand, held in zip(game.hands, table.hands[: table.players], strict=False):
        hand.drew_on, hand.could_be = held.drew_on, held.could_be
    return game


class Unseen:
    """A deck, sorted by what a seat knows. Cards go by their place in `cards`, and pieces by theirs in the deck."""

    def __init__(self, position: Position) -> None:
        deck, side, cards = position.deck, position.game().side_up, position.cards
        self.cards, self.is_two_sided, printed, sides = cards, deck.is_two_sided, len(deck.pairs), pieces_of(deck)
        self.faces = list(sides[side])
        self.backs = [*sides[1 - side][:printed], *[NO_CARD] * (deck.size - printed)]
        self.pool, self.loose_backs = list(range(deck.size)), Counter(sides[1 - side][printed:])
        self.pieces = {number: self._place(card) for number, card in enumerate(cards) if self.is_known(card)}
        self.unknown = [number for number in range(len(cards)) if number not in self.pieces]

    def one_deal(self) -> list[int] | None:
        """Order the pool so that no unknown card gets a face that it cannot have, if that can be done."""
        cards = [self.cards[number] for number in self.unknown]
        if not any(card.is_not for card in cards):
            return self.pool
        from scipy.sparse import csgraph, csr_array  # late, as most positions do without

        may_take = csr_array([[card.may_be(self.faces[piece]) for piece in self.pool] for card in cards])
        taken = list(csgraph.maximum_bipartite_matching(may_take, perm_type="column"))
        return None if -1 in taken else [self.pool[place] for place in dict.fromkeys([*taken, *range(len(self.pool))])]

    def in_engine(self, piece: int) -> int:
        """On a one-sided deck, the engine knows a piece only by its kind."""
        return piece if self.is_two_sided else self.faces[piece]

    def is_known(self, card: Seen) -> bool:
        return card.face is not None and (card.back is not None or not self.is_two_sided)

    def _place(self, card: Seen) -> int:
        """Take the printed piece with these faces if one is left, and otherwise a loose one that gets this back."""
        alike = [piece for piece in self.pool if self.faces[piece] == card.face]
        piece = next(piece for back in (card.back, NO_CARD) for piece in alike if self.backs[piece] == back)
        self.pool.remove(piece)
        if card.back is not None and self.backs[piece] == NO_CARD:
            self.backs[piece] = card.back
            self.loose_backs[card.back] -= 1
        return self.in_engine(piece)
