"""What a script reads at the table: the options that its words name, and the facts of its conditions.

Nothing here may read the stock, or more of another hand than its size, its backs and what seats remember of it.
"""

from unosim.cards.conditions import Fact
from unosim.engine.compiler.bits import count, first, has, only, only_card, rest, select, word_at
from unosim.engine.compiler.kernels import cold_kernel, hot_kernel, kernel
from unosim.engine.game.legal import would_bluff
from unosim.engine.table.layout import Hand, LineRecord, Table
from unosim.engine.table.pieces import back_of, is_two_sided, list_hand, side_in_play
from unosim.engine.table.rng import random_below, random_bits
from unosim.engine.table.seats import by_hand_size, fewest_held, next_seat, opponents, previous_seat
from unosim.engine.table.side import SideRecord, colours_with_most, reversed_order, total, whole_colours
from unosim.engine.table.sizes import NO_HAND, ByColour, Card, Cards, Seat, Seats
from unosim.strategy.language import Look

USUAL_DRAW_FOR_A_COLOUR = 4
BACK_FACTS = (1 << Fact.NEXT_BLACK_BACKS) | (1 << Fact.NEXT_PENALTY_BACKS)


@kernel
def named_by(table: Table, seat: Seat, line: LineRecord, options: Cards) -> Cards:
    """Return what a line's word names, which may be more than the options that are left."""
    if line.look == Look.FIXED:
        return line.mask
    if line.look <= Look.SCARCE_COLOUR:
        return best_colours(table, seat, line, options)
    if line.look == Look.LINKED:
        return _linked(side_in_play(table), table.hands[seat], options)
    if line.look == Look.SCARCE_SYMBOL:
        return _scarce_symbols(table, table.hands[seat], options)
    return _looked_up(table, seat, line.look, options & line.mask)


@kernel
def best_colours(table: Table, seat: Seat, line: LineRecord, options: Cards) -> Cards:
    tiebreak = _colour_ranks(table, seat, line.tiebreak) if line.tiebreak else 0
    return colours_with_most(side_in_play(table), _colour_ranks(table, seat, line.look), tiebreak, options)


@kernel
def _colour_ranks(table: Table, seat: Seat, look: int) -> ByColour:
    if look == Look.NEXT_UNLIKELY:
        return reversed_order(table.hands[next_seat(table, seat)].could_be)
    held = table.hands[seat].by_colour
    if look == Look.SCARCE_COLOUR:
        return held + table.discarded
    return held if look == Look.LONGEST_COLOUR else reversed_order(held)


@cold_kernel
def _looked_up(table: Table, seat: Seat, look: int, options: Cards) -> Cards:
    side, hand = side_in_play(table), table.hands[seat]
    if look == Look.SAME_COLOUR:
        return table.colours
    if look == Look.SAME_SYMBOL:
        return _top_symbols(table, side)
    if look == Look.BLUFF:
        return side.restricted if would_bluff(table, hand) else 0
    if look == Look.PAIR:
        return _pairs(hand, options)
    if look == Look.NEXT_LACKS:
        return table.hands[next_seat(table, seat)].drew_on
    if look == Look.NEXT_HOLDS:
        return whole_colours(side, table.hands[next_seat(table, seat)].shown_to[seat])
    if look == Look.PARTNER_COLOUR:
        return _partner_colours(table, seat)
    if look == Look.MOST_POINTS or look == Look.BIGGEST_PENALTY or look == Look.SMALLEST_PENALTY:
        return _best_by_value(side, look, options)
    return _seats_named_by(table, seat, look, word_at(options, 0))


@kernel
def _seats_named_by(table: Table, seat: Seat, look: int, seats: Seats) -> Seats:
    if look == Look.OPPONENT:
        return opponents(table, seat)
    if look == Look.PARTNER:
        return table.partners[seat]
    if look == Look.NEXT:
        return only(next_seat(table, seat))
    if look == Look.PREVIOUS:
        return only(previous_seat(table, seat))
    if look == Look.FEWEST_CARDS or look == Look.MOST_CARDS:
        return by_hand_size(table, seats, look == Look.MOST_CARDS)
    if look == Look.COIN:
        return random_bits(table)
    if look == Look.UNSEEN:
        return _unseen(table, seat, seats)
    return table.suspects[seat] if look == Look.SUSPECT else table.in_chain & ~table.doubted


@kernel
def _with_best(best: Cards, most: int, card: Card, score: int) -> Cards:
    """Return the cards with the highest score, once one more has been looked at."""
    return select(score > most, 0, best) | select(score >= most, only_card(card), 0)


@kernel
def _top_symbols(table: Table, side: SideRecord) -> Cards:
    is_sum = table.sum_ended_at == table.counts.cards_played
    symbols, tops = 0, table.sum_cards if is_sum else only_card(table.top)
    while tops:
        symbols |= side.same_symbol[first(tops)]
        tops = rest(tops)
    return symbols


@kernel
def _best_by_value(side: SideRecord, look: int, cards: Cards) -> Cards:
    best, most = 0, -NO_HAND
    while cards:
        card = first(cards)
        penalty = side.penalty[card] if side.penalty[card] > 0 else USUAL_DRAW_FOR_A_COLOUR
        score = side.points[card] if look == Look.MOST_POINTS else penalty if look == Look.BIGGEST_PENALTY else -penalty
        best, most = _with_best(best, most, card, score), max(most, score)
        cards = rest(cards)
    return best


@hot_kernel
def _scarce_symbols(table: Table, hand: Hand, cards: Cards) -> Cards:
    best, most, cards = 0, -NO_HAND, cards & side_in_play(table).coloured
    while cards:
        score = -unseen_of_symbol(table, hand, first(cards))
        best, most = _with_best(best, most, first(cards), score), max(most, score)
        cards = rest(cards)
    return best


@kernel
def unseen_of_symbol(table: Table, hand: Hand, card: Card) -> int:
    side = side_in_play(table)
    unseen = side.symbol_copies[card] - table.discarded_symbols[side.symbol[card]]
    for colour in range(len(side.colours)):
        unseen -= hand.copies[side.in_each_colour[card][colour]]
    return unseen


@kernel
def _linked(side: SideRecord, hand: Hand, cards: Cards) -> Cards:
    linked = 0
    while cards:
        held = hand.cards & side.same_symbol[first(cards)]
        linked |= select(rest(held) != 0, held, 0)
        cards = rest(cards)
    return linked


@kernel
def _pairs(hand: Hand, cards: Cards) -> Cards:
    pairs = 0
    while cards:
        pairs |= select(hand.copies[first(cards)] > 1, only_card(first(cards)), 0)
        cards = rest(cards)
    return pairs


@kernel
def _partner_colours(table: Table, seat: Seat) -> Cards:
    colours, partners = 0, table.partners[seat] & table.seated
    while partners:
        colours |= table.last_colour[first(partners)]
        partners = rest(partners)
    return colours


@kernel
def _unseen(table: Table, seat: Seat, seats: Seats) -> Seats:
    unseen = 0
    while seats:
        unseen |= 0 if table.hands[first(seats)].shown_to[seat] else only(first(seats))
        seats = rest(seats)
    return unseen


@kernel
def read_facts(table: Table, seat: Seat, wanted: int) -> None:
    facts, hand = table.facts, table.hands[seat]
    facts[Fact.HAND] = hand.size
    facts[Fact.COLOURED_HAND] = total(hand.by_colour)
    facts[Fact.NEXT_HAND] = table.hands[next_seat(table, seat)].size
    if has(wanted, Fact.FEWEST_HAND):
        facts[Fact.FEWEST_HAND] = fewest_held(table, opponents(table, seat))
    if wanted >= only(Fact.PREVIOUS_HAND):  # most scripts read no others
        _read_other_facts(table, seat, wanted)


@cold_kernel
def _read_other_facts(table: Table, seat: Seat, wanted: int) -> None:
    facts, following, previous = table.facts, next_seat(table, seat), previous_seat(table, seat)
    facts[Fact.PREVIOUS_HAND] = table.hands[previous].size
    facts[Fact.PENDING] = table.pending if table.pending >= 0 else 1
    facts[Fact.PLAYERS] = count(table.seated)
    facts[Fact.NEXT_IS_PARTNER] = has(table.partners[seat], following)
    facts[Fact.PREVIOUS_IS_PARTNER] = has(table.partners[seat], previous)
    facts[Fact.ROOM] = table.knockout_at - table.hands[seat].size
    facts[Fact.NEXT_ROOM] = table.knockout_at - table.hands[following].size
    if has(wanted, Fact.PARTNER_HAND):
        facts[Fact.PARTNER_HAND] = fewest_held(table, table.partners[seat] & table.seated)
    if has(wanted, Fact.CHANCE):
        facts[Fact.CHANCE] = random_below(table, 100)
    if is_two_sided(table) and wanted & BACK_FACTS:
        backs = table.sides[table.side_up ^ 1]
        facts[Fact.NEXT_BLACK_BACKS] = backs_among(table, following, backs.black)
        facts[Fact.NEXT_PENALTY_BACKS] = backs_among(table, following, backs.penalising)


@kernel
def backs_among(table: Table, seat: Seat, cards: Cards) -> int:
    """Count the seat's cards that have one of these on their back."""
    found = 0
    for place in range(list_hand(table, table.hands[seat], table.seen_backs, 0)):
        found += has(cards, back_of(table, table.seen_backs[place]))
    return found
