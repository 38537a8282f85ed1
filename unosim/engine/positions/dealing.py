"""Starting a game from a position: dealing the cards that a seat has not seen, and making its move.

A replay's deals are prepared by `inference.py`. In a typed position, each slot picks a lot on its own, as if cards were
put back. The picks are kept at a rate that makes up for that, and otherwise made again: see `advice/lots.py`.
"""

from unosim.engine.compiler.bits import first, has, only, only_card, rest
from unosim.engine.compiler.blocks import clear, copy_items, copy_record
from unosim.engine.compiler.kernels import cold_kernel, hot_kernel, kernel
from unosim.engine.game.legal import guilty_cards, playable_cards, would_bluff
from unosim.engine.game.outcome import give_up, is_over
from unosim.engine.game.stock import put_back, take_from_stock
from unosim.engine.game.turn import take_any_turn
from unosim.engine.positions.layout import DISCARDS, SET_ASIDE, CardSlot, Choice, ClaimRecord
from unosim.engine.scripts.choices import narrow
from unosim.engine.table.layout import CERTAIN, Freedom, Game, Hand, Table
from unosim.engine.table.pieces import add_card, is_two_sided, side_number
from unosim.engine.table.rng import happens, pick, random_below
from unosim.engine.table.sizes import NO_CARD, Card, Cards, Seat
from unosim.engine.tallies.counts import Outcome
from unosim.strategy.language import Decision, WildChoice

MAX_TRIES = 100_000  # for one game, which is then void


@cold_kernel
def deal_position(table: Table) -> None:
    setting = table.setting
    last_try = setting.failed_tries + MAX_TRIES
    while _pick_lots(table, last_try):
        go_back_to(table, table.known_game)
        table.stock_size = 0
        if setting.deals_per_batch:
            _take_prepared_deal(table)
        else:
            _take_pieces(table)
        if _claims_hold(table):
            return _lay_out(table)
        if not _may_try_again(table, last_try):
            break
    go_back_to(table, table.known_game)
    return give_up(table, Outcome.VOID)


@kernel
def _may_try_again(table: Table, last_try: int) -> bool:
    table.setting.failed_tries += 1
    return table.setting.failed_tries < last_try and table.turn_limit != 0


@hot_kernel
def go_back_to(table: Table, game: Game) -> None:
    rng_state, next_bits = table.rng_state, table.next_bits
    copy_record(table, game)
    table.rng_state, table.next_bits = rng_state, next_bits


@kernel
def _take_prepared_deal(table: Table) -> None:
    """A deal has the faces of the unknown slots and of the stock, and then their backs if the deck has any."""
    setting, size = table.setting, table.setting.pool_size
    number = setting.batch * setting.deals_per_batch + random_below(table, setting.deals_per_batch)
    start = number * size * len(table.sides)
    for place in range(size):
        piece = setting.pool[place] if is_two_sided(table) else table.deals[start + place]
        if is_two_sided(table):
            table.faces[table.side_up][piece] = table.deals[start + place]
            table.faces[table.side_up ^ 1][piece] = table.deals[start + size + place]
        if place < setting.known_slots:
            setting.slots[place].piece = piece
        else:
            put_back(table, piece)


@kernel
def _pick_lots(table: Table, last_try: int) -> bool:
    setting, first_slot, first_lot = table.setting, 0, 0
    for number in range(setting.component_count):
        component = setting.components[number]
        while not _try_picks(table, first_slot, component.slots_end, first_lot, component.lots_end):
            if not _may_try_again(table, last_try):
                return False
        first_slot, first_lot = component.slots_end, component.lots_end
    return True


@kernel
def _try_picks(table: Table, first_slot: int, slots_end: int, first_lot: int, lots_end: int) -> bool:
    setting = table.setting
    for number in range(first_lot, lots_end):
        setting.lots[number].taken = 0
    for number in range(first_slot, slots_end):
        roll, picked = random_below(table, CERTAIN), first_lot
        while roll >= setting.limits[number][picked]:
            picked += 1
        setting.slots[number].lot = picked
        setting.lots[picked].taken += 1
    for number in range(first_lot, lots_end):
        lot = setting.lots[number]
        if lot.taken > lot.size or not happens(table, lot.keep_rates[lot.taken]):
            return False
    return True


@kernel
def _take_pieces(table: Table) -> None:
    """Give every slot its piece, and put the rest in the stock."""
    setting = table.setting
    copy_items(setting.shuffled, setting.pool, 0, setting.pool_size)
    for number in range(setting.lot_count):
        setting.lots[number].taken = 0
    for number in range(setting.free_slots):
        lot = setting.lots[setting.slots[number].lot]
        setting.slots[number].piece = _take_from(table, lot.start, lot.size - lot.taken)
        lot.taken += 1
    for number in range(setting.lot_count):
        lot = setting.lots[number]
        for place in range(lot.start, lot.start + lot.size - lot.taken):
            put_back(table, setting.shuffled[place])
    if is_two_sided(table):
        _pair_loose_backs(table)
    for number in range(setting.free_slots, setting.known_slots):
        setting.slots[number].piece = take_from_stock(table)


@kernel
def _take_from(table: Table, start: int, size: int) -> int:
    shuffled, place = table.setting.shuffled, start + random_below(table, size)
    taken, shuffled[place] = shuffled[place], shuffled[start + size - 1]
    return taken


@cold_kernel
def _pair_loose_backs(table: Table) -> None:
    backs, left = table.faces[table.side_up ^ 1], table.setting.loose_count
    copy_items(table.setting.shuffled, table.setting.loose_backs, 0, left)
    for piece in range(table.deck_size):
        if backs[piece] == NO_CARD:
            backs[piece], left = _take_from(table, 0, left), left - 1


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
        if claim.follows_script and not _script_lays(table, claim, playable_cards(table, hand)):
            return False
        table.hands[claim.seat] = known.hands[claim.seat]
    table.top, table.colours, table.matches = known.top, known.colours, known.matches
    table.pending, table.last_penalty = known.pending, known.last_penalty
    table.counts.bluffs = 1 if table.bluffers & ~only(table.to_play) else 0
    return True


@kernel
def _take_up_old_hand(table: Table, seat: Seat, claim_number: int) -> None:
    """Give a seat the hand of its claim. Those who were shown a guilty card in it suspect a bluff."""
    hand = table.hands[seat]
    clear(hand)
    for number in range(table.setting.slot_count):
        slot = table.setting.slots[number]
        if has(slot.claims, claim_number):
            viewers = slot.viewers if has(guilty_cards(table), _hold(table, hand, slot)) else 0
            while viewers:
                table.suspects[first(viewers)] |= only(seat)
                viewers = rest(viewers)


@kernel
def _script_lays(table: Table, claim: ClaimRecord, cards: Cards) -> bool:
    cards = cards_preferred(table, claim.seat, cards) if has(cards, claim.card) else 0
    return cards != 0 and pick(table, cards) == claim.card


@kernel
def cards_preferred(table: Table, seat: Seat, cards: Cards) -> Cards:
    """Ask a seat's script which of its playable cards it would lay."""
    return narrow(table, seat, Decision.ANSWER if table.pending else Decision.PLAY, cards, freedom_to_lay(table))


@kernel
def freedom_to_lay(table: Table) -> int:
    return Freedom.MAY_DECLINE if table.pending else Freedom.MAY_DRAW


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
def _hold(table: Table, hand: Hand, slot: CardSlot) -> Card:
    card, viewers = add_card(table, hand, slot.piece), slot.viewers
    while viewers:
        hand.shown = True
        hand.shown_to[first(viewers)] |= only_card(card)
        viewers = rest(viewers)
    return card


@cold_kernel
def make_first_move(table: Table) -> None:
    """Make the move that is weighed. For a black card, the seat's script is changed for a turn to name its colour."""
    seat, setting = table.to_play, table.setting
    if setting.move == Choice.ANY or is_over(table):
        return
    if setting.move_colour:
        decisions = table.script_at[seat].decisions[side_number(table)]
        naming, using_wild = decisions[Decision.NAME_COLOUR], decisions[Decision.WILD]
        naming.opening, naming.end = setting.move_colour, 0
        using_wild.opening, using_wild.end = only(WildChoice.COLOUR), 0
    take_any_turn(table, setting.move)
    table.script_at[seat] = table.lineup[table.player_at[seat]]
