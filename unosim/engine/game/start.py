"""The deal and the start card."""

from unosim.engine.compiler.bits import has, rarely, times
from unosim.engine.compiler.blocks import clear, copy_items
from unosim.engine.compiler.kernels import cold_kernel, hot_kernel, kernel
from unosim.engine.game.effects.flip import flip, pair_loose_faces
from unosim.engine.game.effects.interpreter import find_next_turn
from unosim.engine.game.jumps import might_be_jumped
from unosim.engine.game.matching import follow, name_colour_rarely
from unosim.engine.game.outcome import give_up, is_over
from unosim.engine.game.penalties import add_penalty, close_challenges
from unosim.engine.game.play import START_CARD, follow_up
from unosim.engine.game.stock import discard, put_back, take_at, take_from_stock
from unosim.engine.positions.dealing import deal_position
from unosim.engine.scripts.memory import forget, forget_discards, remember_discard
from unosim.engine.table.events import EventKind, record_hands, record_next, record_piece
from unosim.engine.table.layout import Table, counts_cards, counts_drama, has_jumps, has_position, is_watched
from unosim.engine.table.pieces import add_card, face_of, is_two_sided, pull_at_random, remove_card, side_in_play
from unosim.engine.table.rng import random_bits, scaled
from unosim.engine.table.seats import dealer, everyone, move_on, sit_down
from unosim.engine.table.side import ONE_OF_EACH, ROULETTE
from unosim.engine.table.sizes import NOBODY, PILE, Card, Cards
from unosim.engine.tallies.counts import Outcome
from unosim.engine.tallies.studied import count_cards_dealt, start_drama
from unosim.rules.keys import StartCard

CARDS_PER_WORD = 4  # they use at most 36 of its 64 random bits
USUAL_DECK = 128


@hot_kernel
def start_game(table: Table) -> None:
    if has_position(table):
        deal_position(table)
        if table.discard_size or is_over(table):
            return
    else:
        _deal_new_game(table)
    if turn_up_start_card(table):
        open_play(table, table.top)


@kernel
def _deal_new_game(table: Table) -> None:
    clear_table(table)
    if is_two_sided(table):
        pair_loose_faces(table)
    deal(table)
    if rarely(table.has_handicap):
        _deal_handicaps(table)
    if is_watched(table):
        record_hands(table)
    if counts_drama(table):
        start_drama(table)
    if counts_cards(table):
        count_cards_dealt(table)


@kernel
def clear_table(table: Table) -> None:
    table.outcome = Outcome.PLAYING
    table.winner = table.barred = NOBODY
    table.backwards = table.pending = table.colours = table.discard_size = table.set_aside_size = 0
    table.knocked_out = table.side_up = 0
    table.just_flipped = False
    table.sum_ended_at = table.looked_at = -1
    forget_discards(table)
    close_challenges(table)
    if rarely(table.seated != everyone(table)):
        sit_down(table, everyone(table))
    clear(table.counts)
    if has_jumps(table):
        clear(table.in_hands)
    table.stock_size = table.deck_size
    copy_items(table.stock, table.deck, 0, USUAL_DECK)  # a fixed length is the fastest to copy
    if table.deck_size > USUAL_DECK:
        copy_items(table.stock, table.deck, USUAL_DECK, PILE - USUAL_DECK)


@kernel
def deal(table: Table) -> None:
    cards, size, bits = table.rules.deal_cards, table.stock_size, 0
    for seat in range(table.players):
        hand = table.hands[seat]
        clear(hand)
        for dealt in range(cards):
            bits = random_bits(table) if dealt & (CARDS_PER_WORD - 1) == 0 else bits
            add_card(table, hand, take_at(table, scaled(bits, size), size))
            bits, size = times(bits, size), size - 1
        hand.could_be, table.last_colour[seat] = cards * ONE_OF_EACH, 0
    table.stock_size = size
    table.counts.biggest_hand = cards


@cold_kernel
def _deal_handicaps(table: Table) -> None:
    """These follow the common deal, so that runs with other handicaps, or none, start from the same cards."""
    for seat in range(table.players):
        hand = table.hands[seat]
        for _ in range(-table.handicap[table.player_at[seat]]):
            put_back(table, remove_card(table, hand, pull_at_random(table, hand, hand.cards)))
    table.counts.biggest_hand = 0
    for seat in range(table.players):
        hand = table.hands[seat]
        for _ in range(table.handicap[table.player_at[seat]]):
            add_card(table, hand, take_from_stock(table))
        forget(hand)
        table.counts.biggest_hand = max(table.counts.biggest_hand, hand.size)


@kernel
def turn_up_start_card(table: Table) -> bool:
    """Returns whether the stock held a card that may start."""
    side = side_in_play(table)
    while True:
        piece = take_from_stock(table)
        card = face_of(table, piece)
        record_piece(table, EventKind.TURNED_UP, NOBODY, piece, 0)
        if has(side.reinserted, card):
            put_back(table, piece)
            record_piece(table, EventKind.PUT_BACK, NOBODY, piece, 0)
        else:
            discard(table, piece, card)
            remember_discard(table, card)
        if has(side.starters, card):
            return True
        if not _stock_holds(table, side.starters):
            give_up(table, Outcome.VOID)
            return False


@kernel
def _stock_holds(table: Table, cards: Cards) -> bool:
    place = 0
    while place < table.stock_size and not has(cards, face_of(table, table.stock[place])):
        place += 1
    return place < table.stock_size


@kernel
def open_play(table: Table, card: Card) -> None:
    """The start card counts as the dealer's, but only its skips, reverses, penalty and flip apply."""
    side, rule = side_in_play(table), table.rules.start_card
    applies = rule != StartCard.IGNORE
    namer = dealer(table) if applies and rule != StartCard.OFFICIAL else 0
    penalty = side.penalty[card] if applies else 0
    table.to_play = 0
    if applies:
        _move_from_dealer(table, card)
    if applies and is_two_sided(table) and has(side.flips, card):
        flip(table, namer)
    elif has(side.coloured, card):
        follow(table, card)
    elif penalty != ROULETTE:
        name_colour_rarely(table, namer)
    add_penalty(table, dealer(table), penalty)
    record_next(table)
    if has_jumps(table) and might_be_jumped(table, dealer(table)):
        follow_up(table, dealer(table), START_CARD)


@kernel
def _move_from_dealer(table: Table, card: Card) -> None:
    side = side_in_play(table)
    move_on(table, dealer(table), side.move[card])
    if rarely(has(side.special, card)):
        symbol = side.symbols[side.symbol[card]]
        table.backwards = symbol.reverses & 1
        find_next_turn(table, dealer(table), symbol.skips, symbol.reverses, symbol.plays_again)
    if has(side.dealer_starts, card):
        table.to_play = dealer(table)
