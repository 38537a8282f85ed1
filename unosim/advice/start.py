"""Starting games from a position: the numbers that kernels read, and the moves that are legal there."""

import functools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from unosim.advice.card_names import id_of
from unosim.advice.lots import Unseen, encode_lots
from unosim.advice.position import Position
from unosim.cards.deck import Card
from unosim.cards.effects import SAME_COLOUR, Action
from unosim.engine.compiler.blocks import copy_record
from unosim.engine.compiler.records import as_numpy, blank
from unosim.engine.game.legal import playable_cards
from unosim.engine.game.stock import can_draw
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE, Choice, Setting
from unosim.engine.table.deck_setup import encode_side
from unosim.engine.table.layout import Game, Table
from unosim.engine.table.seats import others
from unosim.engine.tallies.sheet import BATCHES
from unosim.errors import InputError
from unosim.run.chunk import deals_within, table_for
from unosim.run.job import Job
from unosim.strategy.language import Decision
from unosim.strategy.script import deciders_of

MAX_TRIES = 3000  # for a deal, on average
MAX_TRIES_BY_SCRIPT = 300  # where a simpler assumption can take the script's place


class Move(NamedTuple):
    """A move in a position, as the start of a job's games."""

    position: Position
    choice: int = Choice.ANY
    """A card, or a `Choice`."""
    colour: int | None = None

    def text(self, by_id: bool = False) -> str:
        """Spell the move with the card's name, as people read it, or with its id, as rows have it."""
        if self.choice >= Choice.ANY:
            return Choice(self.choice).name.lower()
        side = self.position.side
        card = id_of(side, self.choice) if by_id else side.name_of(self.choice)
        return card if self.colour is None else f"{card} {side.colour_names[self.colour]}"

    def set_on(self, table: Table) -> None:
        table.known_game, table.setting = _encoded(self.position)
        as_numpy(table.deals, np.uint8)[: len(self.position.deals)] = np.frombuffer(self.position.deals, np.uint8)
        table.has_position = table.breaks_down = True
        table.setting.move = self.choice
        if self.colour is not None:
            table.setting.move_colour = table.sides[table.known_game.side_up].colours[self.colour]


@functools.lru_cache(maxsize=2)
def _encoded(position: Position) -> tuple[Game, Setting]:
    game, setting, deck, cards = position.game(), blank(Setting, position.build), position.deck, position.cards
    unseen, sizes = Unseen(position), Counter(card.holder for card in cards)
    game.discard_size, game.set_aside_size = sizes[DISCARDS], sizes[SET_ASIDE]
    for seat, hand in enumerate(game.hands):
        hand.size = sizes[seat]
    game.stock_size = deck.size - len(cards)
    if deck.is_two_sided:
        game.faces[game.side_up][: deck.size], game.faces[game.side_up ^ 1][: deck.size] = unseen.faces, unseen.backs
    setting.pool_size, setting.loose_count = len(unseen.pool), unseen.loose_backs.total()
    setting.pool[: setting.pool_size] = unseen.pool
    setting.loose_backs[: setting.loose_count] = list(unseen.loose_backs.elements())
    setting.deals_per_batch = len(position.deals) // (BATCHES * len(deck.sides) * max(1, setting.pool_size))
    order = dict.fromkeys([*([] if position.deals else encode_lots(unseen, setting)), *unseen.unknown, *unseen.pieces])
    setting.known_slots, setting.slot_count, setting.claim_count = len(unseen.unknown), len(cards), len(position.claims)
    for slot, number in zip(setting.slots, order, strict=False):
        card, slot.piece = cards[number], unseen.pieces.get(number, 0)
        slot.holder, slot.viewers, slot.claims = card.holder, card.viewers, card.claims
        slot.place = sum(earlier.holder == card.holder for earlier in cards[:number])
    for record, claim in zip(setting.claims, position.claims, strict=False):
        for name, value in claim._asdict().items():
            setattr(record, name, value)
    return game, setting


def follows_lines(job: Job, seat: int) -> bool:
    """Tell whether a seat lays its cards by a script. Of any other, only what the rules force is inferred."""
    return not {Decision.PLAY, Decision.ANSWER} & deciders_of(job.lineup.strategies[seat]).keys()


def dealable(job: Job, position: Position) -> Position:
    """Return a typed position in a form that can be dealt in good time.

    A script may hardly ever lay the restricted card that its seat has laid. The seat is then taken to have been honest.
    """
    for claim in position.claims:
        by_script = follows_lines(job, claim.seat)
        if by_script and deals_within(replace(job, start=Move(position)), MAX_TRIES_BY_SCRIPT):
            return position
        position = replace(position, claims=(claim._replace(follows_script=False),))
        guilty = claim.colours | encode_side(job.rule_set.rules, position.game().side_up).always_guilty
        cards = tuple(
            card._replace(is_not=card.is_not | guilty) if card.claims and card.face is None else card
            for card in position.cards
        )
        honest = replace(position, cards=cards)
        if by_script and Unseen(honest).one_deal() and deals_within(replace(job, start=Move(honest)), MAX_TRIES):
            return honest
    if not deals_within(replace(job, start=Move(position)), MAX_TRIES):
        raise InputError("So few deals fit all that is known of the other hands that none is found in good time.")
    return position


def legal_moves(job: Job, position: Position) -> Iterator[Move]:
    """List the moves that the engine's own kernels allow."""
    if position.is_just_dealt:
        yield Move(position)
        return
    table, kinds = table_for(replace(job, start=Move(position))), position.side.kinds
    copy_record(table, table.known_game)
    table.hands[position.seat].cards = sum({1 << card for card in position.hand})
    playable = playable_cards(table, table.hands[position.seat])
    for card in dict.fromkeys(position.hand):
        if (playable >> card) & 1:
            yield from (Move(position, card, colour) for colour in _colours_to_name(kinds[card].card, position))
    if table.pending or not playable or (job.rule_set.rules.draw_voluntary and can_draw(table)):
        yield Move(position, Choice.DRAW)
    if table.pending and kinds[table.top].card.restricted and table.in_chain & others(table, position.seat):
        yield Move(position, Choice.CHALLENGE)


def _colours_to_name(card: Card, position: Position) -> Sequence[int | None]:
    """Return the colours that its player may name, or None. Where every card is black, a colour means nothing."""
    flips = position.deck.is_two_sided and Action.FLIP in card.actions
    flips_first = flips and all(it.cards != SAME_COLOUR for effect in card.does for it in effect.outcomes)
    names_one = card.black and Action.ROULETTE not in card.actions and not flips_first
    return range(len(position.side.colour_names)) if names_one and position.side.named("coloured") else [None]
