"""Jumping in: on an identical card, with a pair, or with a sum of two or more numbers that make the one on top."""

from unosim.engine.compiler.bits import first, has, only, only_card, rarely, rest, select, word_at
from unosim.engine.compiler.kernels import cold_kernel, hot_kernel, kernel
from unosim.engine.game.effects.interpreter import run_effects
from unosim.engine.game.laying import lay
from unosim.engine.game.legal import allowed
from unosim.engine.game.matching import follow
from unosim.engine.game.penalties import add_penalty
from unosim.engine.game.slips import fine_those_who_slip
from unosim.engine.scripts.choices import narrow
from unosim.engine.table.events import Way, record_next
from unosim.engine.table.layout import Freedom, Hand, Table, has_slips
from unosim.engine.table.pieces import holders, side_in_play
from unosim.engine.table.rng import pick, random_bits, scaled
from unosim.engine.table.seats import end_turn, move_on, others
from unosim.engine.table.side import NUMBERS
from unosim.engine.table.sizes import NOBODY, Card, Cards, Seat, Seats
from unosim.rules.keys import SumJump
from unosim.strategy.language import Decision, Slip

TOTALS = (1 << NUMBERS) - 1  # a set of totals, from 0 to 9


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


@kernel
def number_of(table: Table, card: Card) -> int:
    return side_in_play(table).number[card]


@kernel
def _totals_of(table: Table, cards: Cards) -> int:
    """Return the totals that those of the top card's colour add up to with no number twice."""
    side, top = side_in_play(table), table.top
    colour = side.colour_number[top]
    start = first(side.colours[colour])
    return side.sums_of[colour][word_at(cards, start) & (word_at(side.summands[top], start) & TOTALS)]


@kernel
def might_have_sum(table: Table, seats: Seats) -> Seats:
    """Take a quick look, which is exact for one colour with no number twice and otherwise errs towards yes."""
    side, top = side_in_play(table), table.top
    if table.rules.jump_sum == SumJump.ANY_COLOUR:
        return holders(table, seats, side.summands[top])
    found = twice = 0
    for seat in range(table.players - 1, -1, -1):
        found = 2 * found + (_totals_of(table, table.hands[seat].cards) & only(side.number[top]))
        twice |= table.hands[seat].twice
    found >>= side.number[top]
    if rarely(twice & side.double_summands[top] != 0):
        found |= _hold_twice(table, side.double_summands[top])
    return found & seats


@cold_kernel
def _hold_twice(table: Table, cards: Cards) -> Seats:
    found = 0
    for seat in range(table.players):
        found |= select(table.hands[seat].twice & cards != 0, only(seat), 0)
    return found


@kernel
def has_sum(table: Table, hand: Hand, cards: Cards) -> bool:
    """Say whether these held cards make a sum that the rules let the seat jump in with."""
    target = number_of(table, table.top)
    if not table.rules.jump_sum_only_to_win and has(_totals_of(table, cards), target):
        return True
    of_one = of_several = whole = 0
    left = cards
    while left:
        number, copies = number_of(table, first(left)), hand.copies[first(left)]
        whole += number * copies
        for _ in range(min(copies, 9)):
            of_several |= ((of_one | of_several) << number) & TOTALS
            of_one |= only(number)
        left = rest(left)
    if table.rules.jump_sum_only_to_win and (cards != hand.cards or whole != target):
        return False
    return has(of_several, target)


@hot_kernel
def lay_sum(table: Table, seat: Seat, cards: Cards) -> None:
    """Lay one of the sums with the most cards, each distinct one as likely as another."""
    hand, due, zeros = table.hands[seat], number_of(table, table.top), cards & side_in_play(table).zeros
    kinds = whole = 0
    cards &= ~zeros
    while cards:
        kinds += 1
        table.spare_pile[kinds] = first(cards)
        whole += number_of(table, first(cards)) * hand.copies[first(cards)]
        cards = rest(cards)
    needs_all = whole == due
    if not needs_all:
        _count_sums(table, hand, kinds, due)
    table.sum_cards = table.colours = table.matches = 0
    for kind in range(kinds, 0, -1):
        card, bits = table.spare_pile[kind], random_bits(table)
        copies = hand.copies[card] if needs_all else _choose_copies(table, bits, kind, number_of(table, card), due)
        due -= copies * number_of(table, card)
        _lay_copies(table, seat, card, copies)
    while zeros:
        _lay_copies(table, seat, first(zeros), hand.copies[first(zeros)])
        zeros = rest(zeros)
    table.sum_ended_at = table.counts.cards_played
    end_turn(table, seat)
    record_next(table)


@cold_kernel
def _count_sums(table: Table, hand: Hand, kinds: int, target: int) -> None:
    """For the first k kinds in `spare_pile` and each total, find the most cards that make it, and in how many ways."""
    most, ways = table.most_in_sum, table.ways_to_sum
    for total in range(target + 1):
        most[0][total], ways[0][total] = 0, 1 if total == 0 else 0
    for kind in range(1, kinds + 1):
        card = table.spare_pile[kind]
        number = number_of(table, card)
        for total in range(target + 1):
            most[kind][total] = ways[kind][total] = 0
            copies = 0
            while copies <= hand.copies[card] and copies * number <= total:
                before = total - copies * number
                size = most[kind - 1][before] + copies
                if ways[kind - 1][before] and size >= most[kind][total]:
                    ways[kind][total] = ways[kind - 1][before] + (ways[kind][total] if size == most[kind][total] else 0)
                    most[kind][total] = size
                copies += 1


@kernel
def _choose_copies(table: Table, bits: int, kind: int, number: int, due: int) -> int:
    """Pick how many of this kind go into the sum, in proportion to the ways that the earlier kinds complete it."""
    way, copies = scaled(bits, table.ways_to_sum[kind][due]), 0
    while True:
        before = due - copies * number
        if table.most_in_sum[kind - 1][before] + copies == table.most_in_sum[kind][due]:
            way -= table.ways_to_sum[kind - 1][before]
        if way < 0:
            return copies
        copies += 1


@kernel
def _lay_copies(table: Table, seat: Seat, card: Card, copies: int) -> None:
    for _ in range(copies):
        lay(table, seat, card, Way.SUM)
        table.sum_cards |= only_card(card)
        table.colours |= side_in_play(table).colour_of[card]
        table.matches |= side_in_play(table).matches[card]
