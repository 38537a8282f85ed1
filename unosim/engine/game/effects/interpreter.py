"""A card's effects, one after the other. Only `special` cards come here."""

from unosim.cards.effects import Action, Who
from unosim.engine.compiler.bits import count, has, only
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.challenge import close_challenges, note_if_restricted
from unosim.engine.game.effects.flip import flip
from unosim.engine.game.effects.shedding import discard_cards, give_cards
from unosim.engine.game.effects.swaps import choose_target, pass_hands, shuffle_hands, swap_hands
from unosim.engine.game.matching import follow, name_colour_rarely
from unosim.engine.game.outcome import is_over
from unosim.engine.game.penalties import draw_rare_penalty, draw_until
from unosim.engine.table.events import EventKind, record_event
from unosim.engine.table.faces import is_two_sided, side_in_play
from unosim.engine.table.layout import Table
from unosim.engine.table.seats import beside, by_hand_size, has_left, next_seat, others, previous_seat
from unosim.engine.table.side import ROULETTE, EffectRecord, Symbol
from unosim.engine.table.sizes import NO_CARD, NOBODY, Card, Seat, Seats
from unosim.engine.tallies.counts import Cause


@cold_kernel
def run_effects(table: Table, seat: Seat, card: Card) -> None:
    """Do all that a card does, but for its penalty, which the caller adds."""
    side = side_in_play(table)
    symbol, needs_colour = side.symbols[side.symbol[card]], has(side.black, card) and side.penalty[card] != ROULETTE
    ended_penalty = 0
    if has(side.chain_enders, card):
        ended_penalty, table.pending = table.pending, 0
        close_challenges(table)
    note_if_restricted(table, seat, card)
    if has(side.coloured, card):
        follow(table, card)
    table.chosen = NOBODY
    for number in range(symbol.effect_count):
        effect = symbol.effects[number]
        if effect.action == Action.REVERSE:
            table.backwards ^= 1
        elif _happens(table, seat, effect.action):
            if needs_colour and effect.same_colour:
                name_colour_rarely(table, seat)
                needs_colour = False
            table.after_last_card = table.hands[seat].size == 0
            _apply(table, seat, effect, ended_penalty)
            table.after_last_card = False
    if needs_colour and not table.just_flipped and not is_over(table):
        name_colour_rarely(table, seat)
    find_next_turn(table, seat, symbol)


@kernel
def _happens(table: Table, seat: Seat, action: int) -> bool:
    """A last card only ends chains and makes others draw. The card of a seat that was knocked out does neither."""
    if is_over(table) or has_left(table, seat) or action < Action.BLOCK:
        return False
    return table.hands[seat].size != 0 or action <= Action.DRAW_UNTIL


@kernel
def _apply(table: Table, seat: Seat, effect: EffectRecord, ended_penalty: int) -> None:
    action = effect.action
    if action == Action.BLOCK or action == Action.REFLECT:
        _end_chain(table, seat, ended_penalty, action == Action.REFLECT)
    elif action == Action.SWAP_HANDS:
        if _chosen(table, seat):
            swap_hands(table, seat, table.chosen)
    elif action == Action.PASS_HANDS:
        pass_hands(table, seat)
    elif action == Action.SHUFFLE_HANDS:
        shuffle_hands(table, seat)
    elif action == Action.FLIP:
        if is_two_sided(table):
            flip(table, seat)
    else:
        _apply_to_group(table, seat, effect)


@kernel
def _end_chain(table: Table, seat: Seat, penalty: int, reflects: bool) -> None:
    if penalty and reflects:
        record_event(table, EventKind.REFLECTED, seat, table.last_adder, penalty)
        if has(table.seated, table.last_adder) and table.hands[table.last_adder].size:
            draw_rare_penalty(table, table.last_adder, penalty, Cause.CHAIN)
    elif penalty:
        record_event(table, EventKind.BLOCKED, seat, NO_CARD, penalty)


@kernel
def _apply_to_group(table: Table, seat: Seat, effect: EffectRecord) -> None:
    """The group is fixed now. It goes in the direction of play from the next seat, the player last."""
    group, cards = _group(table, seat, effect.who), table.colours if effect.same_colour else effect.cards
    if table.after_last_card or effect.action == Action.GIVE:
        group &= ~only(seat)
    member = seat
    while group and not is_over(table):
        member = beside(group, member, table.backwards)
        group &= ~only(member)
        if effect.action == Action.DRAW:
            draw_rare_penalty(table, member, effect.number, Cause.CARD)
        elif effect.action == Action.DRAW_UNTIL:
            draw_until(table, member, cards, 0, Cause.CARD)
        elif effect.action == Action.DISCARD:
            discard_cards(table, member, cards, effect.number, member == seat)
        else:
            give_cards(table, seat, member, effect.number)


@kernel
def _group(table: Table, seat: Seat, who: int) -> Seats:
    if who == Who.SELF:
        return only(seat)
    if who == Who.NEXT:
        return only(next_seat(table, seat))
    if who == Who.PREVIOUS:
        return only(previous_seat(table, seat))
    if who == Who.CHOSEN:
        return _chosen(table, seat)
    if who == Who.FEWEST_CARDS or who == Who.MOST_CARDS:
        return by_hand_size(table, table.seated, who == Who.MOST_CARDS)
    return others(table, seat) if who == Who.OTHERS else table.seated


@kernel
def _chosen(table: Table, seat: Seat) -> Seats:
    """One seat is chosen for the whole card. Once it has left, the set is empty."""
    if table.chosen == NOBODY:
        table.chosen = choose_target(table, seat)
    return only(table.chosen) & table.seated


@cold_kernel
def find_next_turn(table: Table, seat: Seat, symbol: Symbol) -> None:
    """Count from the seats now at the table. Skips add up, and run in the final direction."""
    has_gone_out = table.rules.play_to_last_place and table.hands[seat].size == 0
    seats = others(table, seat) if has_gone_out else table.seated
    skips = symbol.skips
    if table.rules.play_two_player_reverse_skips and count(seats) == 2 and has(seats, seat):
        skips += symbol.reverses
    table.to_play = seat
    if not (symbol.plays_again and has(seats, seat)):
        for _ in range(1 if symbol.plays_again else skips + 1):
            table.to_play = beside(seats, table.to_play, table.backwards)
