"""Jumping in: on an identical card, with a pair, or with a sum."""

from unosim.engine.compiler.bits import first, has, only, only_card, rarely, rest
from unosim.engine.compiler.kernels import hot_kernel, kernel
from unosim.engine.game.chain import add_penalty
from unosim.engine.game.effects.interpreter import run_effects
from unosim.engine.game.laying import lay
from unosim.engine.game.legal import allowed
from unosim.engine.game.matching import follow
from unosim.engine.game.slips import fine_those_who_slip
from unosim.engine.game.sums import has_sum, lay_sum, might_have_sum
from unosim.engine.scripts.choices import narrow
from unosim.engine.table.events import Way, record_next
from unosim.engine.table.extras import has_slips
from unosim.engine.table.layout import Freedom, Table
from unosim.engine.table.pieces import holders, side_in_play
from unosim.engine.table.rng import pick, random_bits
from unosim.engine.table.seats import move_on, others
from unosim.engine.table.sizes import NOBODY, Card, Cards, Seat, Seats
from unosim.rules.keys import SumJump
from unosim.strategy.language import Decision, Slip


@kernel
def might_be_jumped(table: Table, player: Seat) -> bool:
    """Take a quick look after a card was laid. If it says no, `race_to_jump` and `lay_pair` would come to nothing."""
    may_sum = might_have_sum(table, others(table, player)) if table.rules.jump_sum != SumJump.OFF else 0
    has_twin = has(side_in_play(table).jumpable, table.top) & (table.in_hands[table.top] != 0)
    if not has_twin | (may_sum != 0) | has_slips(table):
        return False
    table.may_sum, table.looked_at = may_sum, table.counts.cards_played
    return True


@kernel
def lay_identical(table: Table, seat: Seat, card: Card, way: int) -> None:
    """Play goes on from this seat, so a Skip that is jumped on skips nobody."""
    side = side_in_play(table)
    lay(table, seat, card, way)
    table.counts.jumps += 1
    move_on(table, seat, side.move[card])
    if rarely(has(side.special, card)):
        run_effects(table, seat, card)
    else:
        follow(table, card)
    add_penalty(table, seat, side.penalty[card] if table.rules.stack_draw2 else 0)
    record_next(table)


@kernel
def lay_pair(table: Table, seat: Seat) -> bool:
    """Lay the twin of the card just laid, if the seat may and wants to."""
    hand = table.hands[seat]
    twin = hand.cards & only_card(table.top) & side_in_play(table).coloured
    if not twin or not allowed(table, hand, twin) or (hand.uncalled_pair and hand.size == 1):
        return False
    if not narrow(table, seat, Decision.JUMP, twin, Freedom.MAY_DECLINE):
        return False
    lay_identical(table, seat, table.top, Way.PAIR)
    return True


@kernel
def race_to_jump(table: Table, player: Seat, way: int) -> Seat:
    """Let the seats jump in on `player`'s play, after a look. Returns the one that is first."""
    rules, side = table.rules, side_in_play(table)
    tops = table.sum_cards if way == Way.SUM else only_card(table.top) & side.coloured
    tops = tops if rules.jump_identical else 0
    may_pair = rules.jump_pairs and player != table.barred
    with_twin = holders(table, table.seated if may_pair else others(table, player), tops)
    may_sum = table.may_sum if way != Way.SUM and way != Way.RUN else 0
    table.asked = may_sum | (with_twin if table.weighs_jumps or way == Way.SUM else 0)
    willing = with_twin & ~table.asked
    if table.asked or has_slips(table):
        willing |= _ask(table, player, may_sum, with_twin, tops)
    return pick(table, willing) if willing else NOBODY


@hot_kernel
def _ask(table: Table, player: Seat, may_sum: Seats, with_twin: Seats, tops: Cards) -> Seats:
    """Return those of the seats `asked` that want to jump. Their cards go into `offers`."""
    parts, seats = side_in_play(table).summands[table.top], table.asked
    able = with_twin & ~seats
    willing = table.summing = 0
    while seats:
        seat = first(seats)
        hand, offer = table.hands[seat], 0
        if has(may_sum, seat) and has_sum(table, hand, hand.cards & parts):
            able |= only(seat)
            offer = narrow(table, seat, Decision.JUMP, hand.cards & parts, Freedom.TAKES_ALL)
            offer = offer if offer == hand.cards & parts or has_sum(table, hand, offer) else 0
            table.summing |= only(seat) if offer else 0
        if not offer and has(with_twin, seat) and allowed(table, hand, tops):
            able |= only(seat)
            offer = narrow(table, seat, Decision.JUMP, allowed(table, hand, tops), Freedom.MAY_DECLINE)
        table.offers[seat] = offer
        willing |= only(seat) if offer else 0
        seats = rest(seats)
    if has_slips(table):
        fine_those_who_slip(table, table.seated & ~able, Slip.FALSE_JUMP, player)
    return willing


@kernel
def jump(table: Table, seat: Seat) -> int:
    """Lay what the seat offered, or else the top card's twin. Returns the Way."""
    card = table.top
    if not has(table.asked, seat):
        random_bits(table)  # as `pick` would, so that not asking changes no game
    elif has(table.summing, seat):
        table.counts.jumps += 1
        lay_sum(table, seat, table.offers[seat])
        return Way.SUM
    else:
        card = pick(table, table.offers[seat])
    lay_identical(table, seat, card, Way.JUMP)
    return Way.JUMP
