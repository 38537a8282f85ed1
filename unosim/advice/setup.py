"""Putting a checked position on a table that is set, as the numbers that kernels read."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from unosim.advice.odds import odds_for, tangles_of
from unosim.advice.position import FirstMove, Position, Seen
from unosim.advice.unseen import Unseen
from unosim.cards.deck import Deck
from unosim.engine.compiler.records import blank
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE, Setting
from unosim.engine.table.layout import Game, Table
from unosim.run.job import Job


class MoveAt(NamedTuple):
    """A move in a position, as the start of a job's games."""

    deck: Deck
    position: Position
    move: FirstMove

    @property
    def seat(self) -> int:
        return self.position.seat

    @property
    def name(self) -> str:
        return self.move.name

    def set_on(self, table: Table) -> None:
        table.known_game, table.setting = _encoded(self.deck, self.position)
        table.has_position = table.breaks_down = True
        table.setting.move = self.move.choice
        if self.move.colour is not None:
            table.setting.move_colour = table.sides[table.known_game.side_up].colours[self.move.colour]


def playing_on(job: Job, position: Position, move: FirstMove) -> Job:
    return replace(job, start=MoveAt(job.rule_set.rules.deck, position, move))


@functools.lru_cache(maxsize=8)
def _encoded(deck: Deck, position: Position) -> tuple[Game, Setting]:
    game, setting = position.game(), blank(Setting, position.build)
    unseen = Unseen(deck, game.side_up, position.cards)
    sizes = Counter(card.holder for card in position.cards)
    for seat, hand in enumerate(game.hands):
        hand.size = sizes[seat]
    game.discard_size, game.set_aside_size = sizes[DISCARDS], sizes[SET_ASIDE]
    game.stock_size = deck.size - len(position.cards)
    if deck.is_two_sided:
        game.faces[game.side_up][: deck.size], game.faces[game.side_up ^ 1][: deck.size] = unseen.faces, unseen.backs
    _set_slots(setting, position.cards, unseen)
    setting.claim_count = len(position.claims)
    for number, claim in enumerate(position.claims):
        for name, value in claim._asdict().items():
            setattr(setting.claims[number], name, value)
    return game, setting


def _set_slots(setting: Setting, cards: Sequence[Seen], unseen: Unseen) -> None:
    odds = odds_for(list(unseen.choices.values()), [len(lot.members) for lot in unseen.lots])
    card_order, lot_order = _set_tangles(setting, unseen)
    _set_lots(setting, unseen, lot_order, odds.keep_rates)
    first_option, option_count = {}, 0
    for lots, limits in odds.limits.items():
        first_option[lots] = option_count
        for lot, limit in zip(lots, limits, strict=True):
            option = setting.options[option_count]
            option.lot, option.limit = lot_order.index(lot), limit
            option_count += 1
    free = [number for number in range(len(cards)) if number not in unseen.choices and number not in unseen.pieces]
    setting.free_slots, setting.known_slots = len(card_order), len(card_order) + len(free)
    setting.slot_count = len(cards)
    for slot, number in zip(setting.slots, [*card_order, *free, *unseen.pieces], strict=False):
        card = cards[number]
        slot.holder, slot.viewers, slot.claims = card.holder, card.viewers, card.claims
        slot.place = sum(earlier.holder == card.holder for earlier in cards[:number])
        slot.piece = unseen.pieces.get(number, 0)
        slot.first_option = first_option[unseen.choices[number]] if number in unseen.choices else 0


def _set_tangles(setting: Setting, unseen: Unseen) -> tuple[list[int], list[int]]:
    """Returns the partly known cards, and all the lots, in the order of their tangles."""
    cards, lots = list[int](), list[int]()
    for tangle in tangles_of(list(unseen.choices.values())):
        cards += [number for number, choices in unseen.choices.items() if choices[0] in tangle]
        lots += sorted(tangle)
        record = setting.tangles[setting.tangle_count]
        record.slots_end, record.lots_end = len(cards), len(lots)
        setting.tangle_count += 1
    return cards, [*lots, *sorted(set(range(len(unseen.lots))) - set(lots))]


def _set_lots(setting: Setting, unseen: Unseen, order: Sequence[int], keep_rates: Sequence[list[int]]) -> None:
    pool, rates = list[int](), list[int]()
    for record, number in zip(setting.lots, order, strict=False):
        members, record.holds_backs = unseen.lots[number]
        record.start, record.size, record.first_rate = len(pool), len(members), len(rates)
        pool += members
        rates += keep_rates[number]
    setting.lot_count, setting.pool_size = len(order), len(pool)
    setting.pool[: len(pool)], setting.keep_rates[: len(rates)] = pool, rates
    setting.loose_pieces = unseen.loose_pieces
    setting.least_loose_pieces, setting.least_loose_backs = unseen.least_loose_pieces, unseen.least_loose_backs
