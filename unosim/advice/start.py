"""Starting games from a position: the numbers that kernels read, and the moves that are legal there.

The cards that a seat cannot place are dealt so that all deals are as likely.
Cards that the same slots may take form a lot. Each slot picks one of its lots with a chance in proportion to the lot's
weight w, as if cards were put back. Picks that take u cards from a lot of N stand for N!/(N-u)! deals and come up in
proportion to w^u, so they are kept in proportion to the quotient. That is exact for any weights. These make the
quotient peak at the usual u, so that most picks are kept.
"""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from unosim.advice.card_names import id_of
from unosim.advice.position import Position, Unseen
from unosim.cards.deck import Card
from unosim.cards.effects import SAME_COLOUR, Action
from unosim.engine.compiler.blocks import copy_record
from unosim.engine.compiler.records import as_numpy, blank
from unosim.engine.game.legal import playable_cards
from unosim.engine.game.stock import can_draw
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE, Choice, Setting
from unosim.engine.table.deck_setup import encode_side
from unosim.engine.table.layout import CERTAIN, Game, Table
from unosim.engine.table.seats import others
from unosim.engine.tallies.sheet import BATCHES
from unosim.errors import InputError
from unosim.run.chunk import deals_within, table_for
from unosim.run.job import Job
from unosim.strategy.language import Decision
from unosim.strategy.script import deciders_of

MAX_TRIES = 3000  # for a deal, on average
MAX_TRIES_BY_SCRIPT = 300  # where a simpler assumption can take the script's place
ROUNDS = 200  # of fitting the lots' weights

LotNumbers: TypeAlias = tuple[int, ...]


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
    order = dict.fromkeys([*([] if position.deals else _encode_lots(unseen, setting)), *unseen.unknown, *unseen.pieces])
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


def _encode_lots(unseen: Unseen, setting: Setting) -> list[int]:
    """Write a typed position's lots and their odds. Returns the partly known cards, in the order of their slots."""
    members, choices = _lots(unseen)
    cards, order, pool = list[int](), list[int](), list[int]()
    for component, lots in zip(setting.components, connected_components(choices.values()), strict=False):
        cards += [number for number in choices if choices[number][0] in lots]
        order += sorted(lots)
        component.slots_end, component.lots_end = len(cards), len(order)
        setting.component_count += 1
    order += sorted(set(range(len(members))) - set(order))
    kinds, most = Counter(choices.values()), Counter(itertools.chain(*choices.values()))
    weights = _weights(kinds, list(map(len, members)))
    for limits, number in zip(setting.limits, cards, strict=False):
        sums = list(itertools.accumulate(weights[lot] if lot in choices[number] else 0 for lot in order))
        limits[: len(sums)] = [round(CERTAIN * (so_far / sums[-1])) for so_far in sums]
    for record, lot in zip(setting.lots, order, strict=False):
        record.start, record.size = len(pool), len(members[lot])
        record.keep_rates[: record.size + 1] = _keep_rates(record.size, weights[lot], kinds[lot,], most[lot])
        pool += members[lot]
    setting.pool[: len(pool)], setting.lot_count, setting.free_slots = pool, len(order), len(cards)
    return cards


def _lots(unseen: Unseen) -> tuple[list[list[int]], dict[int, LotNumbers]]:
    """Return the pieces of each lot, and the lots that each partly known card can come from."""
    cards = unseen.cards
    partly_known = [number for number in unseen.unknown if cards[number].face is not None or cards[number].is_not]
    lots: dict[tuple[int, ...], list[int]] = {}
    for piece in unseen.pool:
        takers = tuple(number for number in partly_known if cards[number].may_be(unseen.faces[piece]))
        lots.setdefault(takers, []).append(unseen.in_engine(piece))
    choices = {number: tuple(lot for lot, takers in enumerate(lots) if number in takers) for number in partly_known}
    return list(lots.values()), choices


def _weights(kinds: Counter[LotNumbers], sizes: Sequence[int]) -> list[float]:
    """Each weight is about the number of cards that are left in its lot after a deal."""
    may_take = np.zeros((len(kinds), len(sizes)))
    for row, lots in zip(may_take, kinds, strict=True):
        row[list(lots)] = 1
    slots, weights = np.array(list(kinds.values())), (whole := np.array(sizes) + 0.5)
    for _ in range(ROUNDS):
        weights = whole / (1 + (slots / (may_take @ weights)) @ may_take)
    return list(map(float, weights))


def _keep_rates(size: int, weight: float, least: int, most: int) -> list[int]:
    logs = [-math.lgamma(size - taken + 1) - taken * math.log(weight) for taken in range(size + 1)]
    peak = max(logs[least : most + 1])
    return [round(CERTAIN * math.exp(min(0, log - peak))) for log in logs]


def connected_components(slots: Iterable[LotNumbers]) -> list[set[int]]:
    """Find the sets of lots that slots tie together. Each can be dealt on its own.

    >>> connected_components([(0, 1), (3,), (1, 2)])
    [{3}, {0, 1, 2}]
    """
    found: list[set[int]] = []
    for lots in dict.fromkeys(slots):
        touched = [component for component in found if not component.isdisjoint(lots)]
        found = [*(component for component in found if component not in touched), set(lots).union(*touched)]
    return found
