"""Dealing the cards that a seat has not seen, so that all deals that agree with what it knows are equally likely.

Each slot picks a lot on its own, as if cards were put back. The picks are then kept at a rate that makes up for that,
and otherwise made again. `run/positions/odds.py` works out the numbers.
"""

from unosim.engine.compiler.bits import first, has, only, only_card, rest
from unosim.engine.compiler.blocks import clear, copy_items, copy_record
from unosim.engine.compiler.kernels import cold_kernel, kernel, two_sided_only
from unosim.engine.game.legal import playable_cards, would_bluff
from unosim.engine.game.outcome import give_up
from unosim.engine.game.stock import put_back, take_at, take_from_stock
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE, Claim, Lot, Slot
from unosim.engine.scripts.choices import narrow
from unosim.engine.table.faces import is_two_sided
from unosim.engine.table.hands import add_card, remove_card
from unosim.engine.table.layout import CERTAIN, Freedom, Hand, Table
from unosim.engine.table.rng import happens, pick, random_below
from unosim.engine.table.sizes import NO_CARD, Card, Cards, Seat
from unosim.engine.tallies.counts import Outcome
from unosim.strategy.language import Decision

MOST_TRIES = 100_000  # for one game, which is then void


@cold_kernel
def deal_position(table: Table) -> None:
    setting = table.setting
    last_try = setting.failed_tries + MOST_TRIES
    while True:
        _start_again(table)
        if _pick_lots(table, last_try) and _take_pieces(table) and _claims_hold(table):
            return _lay_out(table)
        setting.failed_tries += 1
        if setting.failed_tries >= last_try or table.turn_limit == 0:
            return give_up(table, Outcome.VOID)


@cold_kernel
def _start_again(table: Table) -> None:
    rng_state, next_bits = table.rng_state, table.next_bits
    copy_record(table, table.known_game)
    table.rng_state, table.next_bits = rng_state, next_bits


@kernel
def _pick_lots(table: Table, last_try: int) -> bool:
    setting, first_slot, first_lot = table.setting, 0, 0
    for number in range(setting.tangle_count):
        tangle = setting.tangles[number]
        while not _try_picks(table, first_slot, tangle.slots_end, first_lot, tangle.lots_end):
            setting.failed_tries += 1
            if setting.failed_tries >= last_try or table.turn_limit == 0:
                return False
        first_slot, first_lot = tangle.slots_end, tangle.lots_end
    return True


@kernel
def _try_picks(table: Table, first_slot: int, slots_end: int, first_lot: int, lots_end: int) -> bool:
    setting = table.setting
    for number in range(first_lot, lots_end):
        setting.lots[number].taken = 0
    for number in range(first_slot, slots_end):
        slot = setting.slots[number]
        roll, option = random_below(table, CERTAIN), slot.first_option
        while roll >= setting.options[option].limit:
            option += 1
        slot.lot = setting.options[option].lot
        setting.lots[slot.lot].taken += 1
    for number in range(first_lot, lots_end):
        lot = setting.lots[number]
        if lot.taken > lot.size or not happens(table, setting.keep_rates[lot.first_rate + lot.taken]):
            return False
    return True


@kernel
def _take_pieces(table: Table) -> bool:
    """Give every slot its piece, and put the rest in the stock. Returns whether the deal is kept."""
    setting = table.setting
    copy_items(setting.shuffled, setting.pool, 0, setting.pool_size)
    for number in range(setting.lot_count):
        setting.lots[number].taken = 0
    for number in range(setting.free_slots):
        slot = setting.slots[number]
        slot.piece = _take_from(table, setting.lots[slot.lot])
    table.stock_size = 0
    for number in range(setting.lot_count):
        lot = setting.lots[number]
        for place in range(0 if lot.holds_backs else lot.size - lot.taken):
            put_back(table, setting.shuffled[lot.start + place])
    if is_two_sided(table) and setting.loose_pieces != 0 and not _pair_loose_backs(table):
        return False
    for number in range(setting.free_slots, setting.known_slots):
        setting.slots[number].piece = take_from_stock(table)
    return True


@kernel
def _take_from(table: Table, lot: Lot) -> int:
    shuffled, left = table.setting.shuffled, lot.size - lot.taken
    place = lot.start + random_below(table, left)
    taken = shuffled[place]
    shuffled[place] = shuffled[lot.start + left - 1]
    lot.taken += 1
    return taken


@two_sided_only
@cold_kernel
def _pair_loose_backs(table: Table) -> bool:
    """A slot that took a loose back gets a loose piece for it, and the other loose pieces get the backs that are left.

    The more loose pieces other slots took, the fewer ways there are to do that, so some such deals are not kept.
    """
    setting, backs = table.setting, table.faces[table.side_up ^ 1]
    in_stock = paired = spare = 0
    for place in range(table.stock_size):
        in_stock += backs[table.stock[place]] == NO_CARD
    for number in range(setting.free_slots):
        slot = setting.slots[number]
        if setting.lots[slot.lot].holds_backs:
            at_most = setting.loose_pieces - (setting.least_loose_pieces if paired < setting.least_loose_backs else 0)
            if random_below(table, at_most - paired) >= in_stock - paired:
                return False
            _give_piece_to_back(table, slot)
            paired += 1
    for number in range(setting.lot_count):
        lot = setting.lots[number]
        for place in range(lot.size - lot.taken if lot.holds_backs else 0):
            table.spare_pile[spare] = setting.shuffled[lot.start + place]
            spare += 1
    for piece in range(table.deck_size):
        if backs[piece] == NO_CARD:
            place, spare = random_below(table, spare), spare - 1
            backs[piece] = table.spare_pile[place]
            table.spare_pile[place] = table.spare_pile[spare]
    return True


@kernel
def _give_piece_to_back(table: Table, slot: Slot) -> None:
    """The stock holds a loose piece."""
    backs, place = table.faces[table.side_up ^ 1], random_below(table, table.stock_size)
    while backs[table.stock[place]] != NO_CARD:
        place = random_below(table, table.stock_size)
    back, slot.piece = slot.piece, take_at(table, place, table.stock_size)
    backs[slot.piece] = back
    table.stock_size -= 1


@kernel
def _claims_hold(table: Table) -> bool:
    """Go back to each restricted card of the chain. Was it a bluff, and would its player's script have laid it?"""
    setting, known = table.setting, table.known_game
    for number in range(setting.claim_count):
        claim = setting.claims[number]
        hand = table.hands[claim.seat]
        table.top, table.colours, table.matches = claim.top, claim.colours, claim.matches
        table.pending, table.last_penalty = claim.pending, claim.last_penalty
        _take_up_old_hand(table, claim.seat, number)
        table.bluffers |= only(claim.seat) if would_bluff(table, hand) else 0
        if claim.follows_script and not _script_lays(table, claim, hand):
            return False
        table.hands[claim.seat] = known.hands[claim.seat]
    table.top, table.colours, table.matches = known.top, known.colours, known.matches
    table.pending, table.last_penalty = known.pending, known.last_penalty
    table.counts.bluffs = 1 if table.bluffers & ~only(table.to_play) else 0
    return True


@kernel
def _take_up_old_hand(table: Table, seat: Seat, claim_number: int) -> None:
    """Those who were shown a card of the current colour in it suspect a bluff."""
    hand = table.hands[seat]
    clear(hand)
    for number in range(table.setting.slot_count):
        slot = table.setting.slots[number]
        if has(slot.claims, claim_number):
            viewers = slot.viewers if has(table.colours, _hold(table, hand, slot)) else 0
            while viewers:
                table.suspects[first(viewers)] |= only(seat)
                viewers = rest(viewers)


@kernel
def _script_lays(table: Table, claim: Claim, hand: Hand) -> bool:
    if claim.was_drawn:  # so the script chose none of the other cards
        remove_card(table, hand, claim.card)
    elif not has(playable_cards(table, hand), claim.card):
        return False
    chosen = _script_choice(table, claim.seat, playable_cards(table, hand))
    return chosen == (NO_CARD if claim.was_drawn else claim.card)


@kernel
def _script_choice(table: Table, seat: Seat, cards: Cards) -> Card:
    decision = Decision.ANSWER if table.pending else Decision.PLAY
    cards = narrow(table, seat, decision, cards, Freedom.MAY_DECLINE if table.pending else Freedom.MAY_DRAW)
    return pick(table, cards) if cards else NO_CARD


@kernel
def _lay_out(table: Table) -> None:
    for seat in range(table.players):
        table.hands[seat].size = 0
    for number in range(table.setting.slot_count):
        slot = table.setting.slots[number]
        if slot.holder == DISCARDS:
            table.discards[slot.place] = slot.piece
        elif slot.holder == SET_ASIDE:
            table.set_aside[slot.place] = slot.piece
        else:
            _hold(table, table.hands[slot.holder], slot)


@cold_kernel
def _hold(table: Table, hand: Hand, slot: Slot) -> Card:
    card, viewers = add_card(table, hand, slot.piece), slot.viewers
    while viewers:
        hand.shown = True
        hand.shown_to[first(viewers)] |= only_card(card)
        viewers = rest(viewers)
    return card
