"""Cards that leave a hand without being played: swapped, passed, shuffled, discarded, given or taken."""

from unosim.engine.compiler.bits import count, first, has, only, only_card
from unosim.engine.compiler.blocks import clear
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.outcome import holds_too_many, knock_out
from unosim.engine.scripts.choices import narrow, narrow_seats
from unosim.engine.scripts.memory import forget, remember_gift, remember_shed, show
from unosim.engine.table.events import EventKind, record_event, record_piece, record_size
from unosim.engine.table.layout import Freedom, Table
from unosim.engine.table.pieces import add_card, face_of, list_hand, pull_at_random, remove_card, side_in_play
from unosim.engine.table.rng import pick, random_below
from unosim.engine.table.seats import has_left, next_seat, others, previous_seat
from unosim.engine.table.sizes import NO_CARD, Card, Cards, Seat
from unosim.strategy.language import Decision, WildChoice

CARDS_TRADED = 3
WILD_CHOICES = (1 << len(WildChoice)) - 1


@cold_kernel
def choose_target(table: Table, seat: Seat) -> Seat:
    return pick(table, narrow_seats(table, seat, Decision.TARGET, others(table, seat), Freedom.MUST_CHOOSE))


@cold_kernel
def choose_gift(table: Table, seat: Seat, cards: Cards) -> Card:
    """Choose a card to give or discard."""
    return pick(table, narrow(table, seat, Decision.GIVE, cards, Freedom.MUST_CHOOSE))


@cold_kernel
def seven_zero(table: Table, seat: Seat, card: Card) -> None:
    if has(side_in_play(table).sevens, card):
        swap_hands(table, seat, choose_target(table, seat))
    else:
        pass_hands(table, seat)


@cold_kernel
def swap_hands(table: Table, seat: Seat, other: Seat) -> None:
    _let_go(table, seat)
    _let_go(table, other)
    table.spare_hand = table.hands[seat]
    table.hands[seat] = table.hands[other]
    table.hands[other] = table.spare_hand
    record_event(table, EventKind.SWAPPED_HANDS, seat, NO_CARD, other)


@cold_kernel
def pass_hands(table: Table, seat: Seat) -> None:
    record_event(table, EventKind.PASSED_HANDS, seat, NO_CARD, table.backwards)
    record_size(table, table.hands[previous_seat(table, seat)].size)
    _let_go(table, seat)
    table.spare_hand = table.hands[seat]
    for _ in range(count(table.seated) - 1):
        giver = previous_seat(table, seat)
        _let_go(table, giver)
        table.hands[seat] = table.hands[giver]
        seat = giver
    table.hands[seat] = table.spare_hand


@kernel
def _let_go(table: Table, seat: Seat) -> None:
    """A seat gives up its hand, and remembers what was in it."""
    show(table.hands[seat], seat)
    table.hands[seat].uncalled_pair = False
    table.hands_moved = True


@kernel
def shuffle_hands(table: Table, seat: Seat) -> None:
    pile, size = table.spare_pile, 0
    for holder in range(table.players):
        size = list_hand(table, table.hands[holder], pile, size)
        clear(table.hands[holder])
    clear(table.in_hands)
    record_event(table, EventKind.SHUFFLED_HANDS, seat, NO_CARD, 0)
    while size:
        seat, place = next_seat(table, seat), random_below(table, size)
        piece = pile[place]
        size -= 1
        pile[place] = pile[size]
        add_card(table, table.hands[seat], piece)
        record_piece(table, EventKind.DEALT, seat, piece, 0)
    for holder in range(table.players):
        forget(table.hands[holder])
    table.hands_moved = True


@cold_kernel
def use_wild(table: Table, seat: Seat) -> bool:
    """Make one of a Wild's three choices. Returns whether it is to name a colour."""
    choices = narrow_seats(table, seat, Decision.WILD, WILD_CHOICES, Freedom.MUST_CHOOSE)
    if choices == only(WildChoice.COLOUR):
        return True  # no random number is used, so the rule changes no game for those who ignore it
    choice = pick(table, choices)
    if choice == WildChoice.COLOUR:
        return True
    other = choose_target(table, seat)
    if choice == WildChoice.PEEK:
        peek(table, seat, other)
    else:
        _trade_cards(table, seat, other)
    return False


@kernel
def peek(table: Table, seat: Seat, other: Seat) -> None:
    show(table.hands[other], seat)
    record_event(table, EventKind.PEEKED, seat, NO_CARD, other)


@kernel
def _trade_cards(table: Table, seat: Seat, other: Seat) -> None:
    """The player picks what it gives and takes at random. Both sets leave their hands before either arrives."""
    mine, theirs, pile = table.hands[seat], table.hands[other], table.spare_pile
    traded = min(CARDS_TRADED, min(mine.size, theirs.size))
    for number in range(traded):
        pile[number] = remove_card(table, mine, choose_gift(table, seat, mine.cards))
    i_know, they_know = theirs.shown_to[seat], mine.shown_to[other]
    for number in range(traded):
        taken = pull_at_random(table, theirs, theirs.cards)
        pile[traded + number] = remove_card(table, theirs, taken)
        i_know &= ~only_card(taken)
        they_know &= ~only_card(face_of(table, pile[number]))
    for number in range(traded):
        i_know |= only_card(add_card(table, theirs, pile[number]))
        they_know |= only_card(add_card(table, mine, pile[traded + number]))
        record_piece(table, EventKind.GAVE, seat, pile[number], other)
        record_size(table, mine.size + traded - number - 2)
        record_piece(table, EventKind.GAVE, other, pile[traded + number], seat)
        record_size(table, theirs.size + traded - number - 1)
    forget(mine)
    forget(theirs)
    theirs.shown, theirs.shown_to[seat] = True, i_know
    mine.shown, mine.shown_to[other] = True, they_know
    mine.uncalled_pair = theirs.uncalled_pair = False
    table.hands_moved = True


@cold_kernel
def discard_cards(table: Table, seat: Seat, cards: Cards, number: int, may_go_out: bool) -> None:
    """The cards go just under the top card."""
    hand = table.hands[seat]
    all_go = number >= hand.size and (may_go_out or hand.cards & ~cards != 0)  # then there is nothing to choose
    while number and hand.cards & cards and (may_go_out or hand.size > 1):
        card = first(hand.cards & cards) if all_go else choose_gift(table, seat, hand.cards & cards)
        piece = remove_card(table, hand, card)
        table.discards[table.discard_size] = table.discards[table.discard_size - 1]
        table.discards[table.discard_size - 1] = piece
        table.discard_size += 1
        hand.uncalled_pair = False
        if table.remembers:
            remember_shed(table, hand, card)
        record_piece(table, EventKind.DISCARDED, seat, piece, 0)
        number -= 1


@cold_kernel
def give_cards(table: Table, seat: Seat, other: Seat, number: int) -> None:
    """Give cards while the hand lasts. Its last card knocks nobody out."""
    hand = table.hands[seat]
    for _ in range(min(number, hand.size)):
        if not has_left(table, other):
            _hand_over(table, seat, other, choose_gift(table, seat, hand.cards), EventKind.GAVE)


@cold_kernel
def take_cards(table: Table, seat: Seat, other: Seat, number: int) -> None:
    """Take cards at random, but for the other seat's last."""
    hand = table.hands[other]
    for _ in range(min(number, hand.size - 1)):
        if not has_left(table, seat):
            _hand_over(table, other, seat, pull_at_random(table, hand, hand.cards), EventKind.ROBBED)


@cold_kernel
def _hand_over(table: Table, seat: Seat, other: Seat, card: Card, kind: int) -> None:
    hand, other_hand = table.hands[seat], table.hands[other]
    piece = remove_card(table, hand, card)
    add_card(table, other_hand, piece)
    hand.uncalled_pair = other_hand.uncalled_pair = False
    if table.remembers:
        remember_gift(table, seat, other, card)
    record_piece(table, kind, seat, piece, other)
    table.counts.biggest_hand = max(table.counts.biggest_hand, other_hand.size)
    if hand.size and holds_too_many(table, other_hand):
        knock_out(table, other)
