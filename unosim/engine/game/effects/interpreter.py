"""A card's effects, one after the other. Only `special` cards come here, and those that act when drawn."""

from unosim.cards.conditions import CARD_FACTS
from unosim.cards.effects import Action, Who
from unosim.engine.compiler.bits import count, has, only
from unosim.engine.compiler.kernels import cold_kernel, kernel
from unosim.engine.game.effects.flip import flip
from unosim.engine.game.effects.moving import (
    choose_target,
    discard_cards,
    give_cards,
    pass_hands,
    peek,
    shuffle_hands,
    swap_hands,
    take_cards,
)
from unosim.engine.game.matching import follow, name_colour_rarely
from unosim.engine.game.outcome import is_over
from unosim.engine.game.penalties import close_challenges, draw_rare_penalty, draw_until, note_if_restricted
from unosim.engine.scripts.choices import is_met, narrow_seats
from unosim.engine.scripts.memory import remember_shown_card
from unosim.engine.scripts.words import read_facts
from unosim.engine.table.events import EventKind, record_event
from unosim.engine.table.layout import CardEffects, EffectRecord, Freedom, SimpleEffect, Table
from unosim.engine.table.pieces import copies_among, is_two_sided, side_in_play, side_number
from unosim.engine.table.rng import pick, random_below
from unosim.engine.table.seats import beside, by_hand_size, has_left, next_seat, others, previous_seat
from unosim.engine.table.side import ROULETTE
from unosim.engine.table.sizes import NO_CARD, NOBODY, Card, Seat, Seats
from unosim.engine.tallies.counts import Cause
from unosim.strategy.language import Decision

FACTS_READ = sum(1 << fact for fact in CARD_FACTS)


@cold_kernel
def run_effects(table: Table, seat: Seat, card: Card) -> None:
    """Do all that a card does, but for its penalty, which the caller adds."""
    side = side_in_play(table)
    own, needs_colour = _effects_of(table, card), has(side.black, card) and side.penalty[card] != ROULETTE
    ended_penalty = 0
    if has(side.chain_enders, card):
        ended_penalty, table.pending = table.pending, 0
        close_challenges(table)
    note_if_restricted(table, seat, card)
    if has(side.coloured, card):
        follow(table, card)
    table.chosen = NOBODY
    skips, reverses, plays_again = 0, 0, False
    for place in range(own.does_end):
        if not _happens(table, seat, own.effects[place].action):
            continue
        effect = _settle(table, seat, own, place)
        if effect.action == Action.REVERSE:
            table.backwards ^= 1
            reverses += 1
        elif effect.action < Action.REVERSE:
            skips, plays_again = skips + effect.number, plays_again or effect.action == Action.SKIP_ALL
        else:
            if needs_colour and effect.same_colour:
                name_colour_rarely(table, seat)
                needs_colour = False
            table.after_last_card = table.hands[seat].size == 0
            _apply(table, seat, effect, ended_penalty)
            table.after_last_card = False
    if needs_colour and not table.just_flipped and not is_over(table):
        name_colour_rarely(table, seat)
    find_next_turn(table, seat, skips, reverses, plays_again)


@cold_kernel
def act_when_drawn(table: Table, seat: Seat, card: Card) -> None:
    """The seat has just drawn this card for its turn."""
    record_event(table, EventKind.REVEALED, seat, card, 0)
    remember_shown_card(table.hands[seat], card)
    own, table.chosen = _effects_of(table, card), NOBODY
    for place in range(own.does_end, own.end):
        if not is_over(table) and not has_left(table, seat):
            effect = _settle(table, seat, own, place)
            if effect.action != Action.NOTHING:
                _apply_to_group(table, seat, effect)


@kernel
def _effects_of(table: Table, card: Card) -> CardEffects:
    return table.card_effects[side_number(table)][side_in_play(table).symbol[card]]


@kernel
def _happens(table: Table, seat: Seat, action: int) -> bool:
    """Skips and reverses always do. A last card also ends chains and makes others draw, and perhaps flips."""
    if action < Action.BLOCK or is_over(table) or has_left(table, seat):
        return action <= Action.REVERSE
    flips_anyway = action == Action.FLIP and table.rules.play_last_card_flips
    return table.hands[seat].size != 0 or action <= Action.DRAW_UNTIL or flips_anyway


@kernel
def _settle(table: Table, seat: Seat, own: CardEffects, place: int) -> SimpleEffect:
    """Return the simple effect that one of a card's effects comes to."""
    effect = own.effects[place]
    return effect.outcomes[_branch(table, seat, effect, place) if effect.outcome_count > 1 else 0]


@cold_kernel
def _branch(table: Table, seat: Seat, effect: EffectRecord, place: int) -> int:
    outcome, options = 0, only(effect.outcome_count) - 1
    if effect.action == Action.IF:
        read_facts(table, seat, FACTS_READ)
        for number in range(effect.condition_count):
            outcome = outcome if is_met(table, effect.conditions[number]) else 1
    else:
        if effect.action == Action.CHOOSE:
            table.question.effect = place
            options = narrow_seats(table, seat, Decision.CHOOSE, options, Freedom.MUST_CHOOSE)
        outcome = pick(table, options)
    record_event(table, EventKind.BRANCHED, seat, place, outcome)
    return outcome


@kernel
def _apply(table: Table, seat: Seat, effect: SimpleEffect, ended_penalty: int) -> None:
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
    elif action != Action.NOTHING:
        _apply_to_group(table, seat, effect)


@kernel
def _end_chain(table: Table, seat: Seat, penalty: int, reflects: bool) -> None:
    if penalty and reflects:
        record_event(table, EventKind.REFLECTED, seat, table.last_adder, penalty)
        if has(table.seated, table.last_adder) and table.hands[table.last_adder].size:
            draw_rare_penalty(table, table.last_adder, penalty, Cause.CHAIN)
    elif penalty:
        record_event(table, EventKind.BLOCKED, seat, NO_CARD, penalty)


@cold_kernel
def _apply_to_group(table: Table, seat: Seat, effect: SimpleEffect) -> None:
    """The group is fixed now. It goes in the direction of play from the next seat, the player last."""
    group, cards = _group(table, seat, effect.who), table.colours if effect.same_colour else effect.cards
    action, hand, member = effect.action, table.hands[seat], seat
    if table.after_last_card or action >= Action.GIVE:
        group &= ~only(seat)
    times = copies_among(hand, hand.cards & cards) if action == Action.DRAW_FOR_EACH else 1
    while group and not is_over(table) and not has_left(table, seat):
        member = beside(group, member, table.backwards)
        group &= ~only(member)
        number = effect.number * times - (table.hands[member].size if action == Action.DRAW_UP_TO else 0)
        if effect.spread:
            number += random_below(table, effect.spread + 1)
            record_event(table, EventKind.ROLLED, member, NO_CARD, number)
        if action == Action.DRAW_UNTIL:
            draw_until(table, member, cards, 0, Cause.CARD)
        elif action == Action.DISCARD:
            discard_cards(table, member, cards, number, member == seat)
        elif action == Action.GIVE:
            give_cards(table, seat, member, number)
        elif action == Action.TAKE:
            take_cards(table, seat, member, number)
        elif action == Action.PEEK:
            peek(table, seat, member)
        elif number > 0:
            draw_rare_penalty(table, member, number, Cause.CARD)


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
    if who == Who.PARTNER:
        return table.partners[seat] & table.seated
    return others(table, seat) if who == Who.OTHERS else table.seated


@kernel
def _chosen(table: Table, seat: Seat) -> Seats:
    """One seat is chosen for the whole card. Once it has left, the set is empty."""
    if table.chosen == NOBODY:
        table.chosen = choose_target(table, seat)
        record_event(table, EventKind.TARGETED, seat, NO_CARD, table.chosen)
    return only(table.chosen) & table.seated


@cold_kernel
def find_next_turn(table: Table, seat: Seat, skips: int, reverses: int, plays_again: bool) -> None:
    """Count from the seats now at the table. Skips add up, and run in the final direction."""
    has_gone_out = table.rules.play_to_last_place and table.hands[seat].size == 0
    seats = others(table, seat) if has_gone_out else table.seated
    if table.rules.play_two_player_reverse_skips and count(seats) == 2 and has(seats, seat):
        skips += reverses
    table.to_play = seat
    if not (plays_again and has(seats, seat)):
        for _ in range(1 if plays_again else skips + 1):
            table.to_play = beside(seats, table.to_play, table.backwards)
