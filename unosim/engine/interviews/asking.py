"""The asker of functions and callers, and what they are shown.

Like a script's words, this reads no more of another hand than its size, its backs and what the seat remembers of it.
"""

from unosim.engine.compiler.bits import count, first, has, only, only_card, rarely, rest, select
from unosim.engine.compiler.calls import call, emit_call
from unosim.engine.compiler.kernels import hot_kernel, instruction, kernel
from unosim.engine.interviews import CHANCES, MAX_SMALL, Interview, Numbers, Part, Sight, Starts, Stop, numbers_at
from unosim.engine.table.layout import Freedom, Hand, Table
from unosim.engine.table.pieces import back_of, face_of, is_two_sided, list_hand, side_in_play, side_number
from unosim.engine.table.rng import substream
from unosim.engine.table.seats import next_seat, others
from unosim.engine.table.side import amount
from unosim.engine.table.sizes import NO_CARD, Cards, Seat
from unosim.strategy.function import PASS
from unosim.strategy.language import Decision

DETAILS = (1 << Part.HAND) - 1
CLUES = (1 << Part.HAND) - (1 << Part.LACKS)


@instruction(emit_call)
def _call_function(address: int, side: int, argument: int) -> int:
    return call(address, side, argument)


def answer_question(table: Table, interview: Interview) -> int:
    """Take the next answer from the log, or else ask a function, or else stop the game."""
    log, question = numbers_at(interview.log).cells, table.question
    if interview.answers_used < interview.answer_count:
        interview.answers_used += 1
        return log[interview.answers_used - 1]
    if not interview.stop:
        member = _ask(table, interview)
        if not interview.stop:
            if interview.log:
                log[interview.answer_count] = member
                interview.answer_count = interview.answers_used = interview.answer_count + 1
            return member
        interview.stopped_in, interview.events_before, table.turn_limit = table.counts.turns, table.event_count, 0
    # The turn ends on made-up answers, so nothing needs unwinding. What it leaves on the table is never read.
    return NO_CARD if question.may_pass else first(question.options)


@kernel
def _ask(table: Table, interview: Interview) -> int:
    if interview.log and interview.answer_count + 2 > interview.log_size:  # a caller's action must always fit
        interview.stop = Stop.LOG_IS_FULL
        return NO_CARD
    _list_options(table, interview)
    function, members = interview.functions[interview.player][interview.decision], interview.members[interview.decision]
    if not function.address:
        write_observations(table, interview, table.question.seat)
        interview.stop = Stop.WAITS
        return NO_CARD
    _write_view(table, interview)
    interview.answer = answer = _call_function(function.address, interview.side, function.argument)
    if 0 <= answer < len(members) and has(interview.options, answer):
        return members[answer]
    interview.stop = Stop.NONE if answer == PASS and interview.may_pass else Stop.FAILED
    return NO_CARD


@kernel
def _list_options(table: Table, interview: Interview) -> None:
    question, side = table.question, side_in_play(table)
    offered, seat, members = question.options, question.seat, interview.members[question.decision]
    interview.player, interview.side = table.player_at[seat], side_number(table)
    interview.decision, interview.may_pass, interview.options = question.decision, question.may_pass, 0
    if question.decision == Decision.NAME_COLOUR:
        for colour in range(len(side.colours)):
            if offered & side.colours[colour]:
                members[colour] = first(offered & side.colours[colour])
                interview.options |= only_card(colour)
    elif question.decision == Decision.TARGET or question.decision == Decision.CHALLENGE:
        for place in range(1, 1 + count(others(table, seat))):
            members[place] = seat = next_seat(table, seat)
            interview.options |= only_card(place) if has(offered, seat) else 0
    else:
        interview.options = offered


@kernel
def _write_view(table: Table, interview: Interview) -> None:
    question, at = table.question, interview.view.starts[interview.side]
    cells, seat, options = numbers_at(interview.view.address).cells, question.seat, interview.options
    _write_sight(table, seat, True, interview.view, 0)
    cells[at[Part.DECISION]], cells[at[Part.MAY_PASS]] = question.decision, int(question.may_pass)
    cells[at[Part.TOP]], cells[at[Part.COLOUR]] = table.top, _first_colour(table, table.colours)
    cells[at[Part.OPTION_COUNT]], cells[at[Part.SEATED]] = count(options), 1 + count(others(table, seat))
    for number in range(count(options)):
        cells[at[Part.OPTIONS] + number], options = first(options), rest(options)
    # The game's own stream is only read, so that the next cards do not depend on who decides.
    asked = ((table.counts.turns * 16 + question.seat) * 16 + question.decision) * 4 + question.freedom
    interview.chance = substream(substream(table.rng_state, asked), first(question.options)) & (CHANCES - 1)


@kernel
def _first_colour(table: Table, colours: Cards) -> int:
    """Return -1 for none, without a branch that the processor could not foresee."""
    return side_in_play(table).colour_number[first(select(colours != 0, colours, 1))] | -int(colours == 0)


@kernel
def write_observations(table: Table, interview: Interview, asked: Seat) -> None:
    """Show each caller the table as it stands. `asked` may be NOBODY."""
    for seat in range(table.players):
        if has(interview.callers, table.player_at[seat]):
            row = count(interview.callers & (only(table.player_at[seat]) - 1))
            _write_sight(table, seat, seat == asked, interview.observations, row)


@hot_kernel
def _write_sight(table: Table, seat: Seat, is_asked: bool, sight: Sight, row: int) -> None:
    """Write what views and observations share. The parts that take long are left out if nobody reads them."""
    at, question, hand = sight.starts[side_number(table)], table.question, table.hands[seat]
    numbers = numbers_at(sight.address + 2 * row * at[Part.SIGHT_SIZE])
    cells, held = numbers.cells, at[Part.HAND]
    if sight.parts & DETAILS:
        for cell in range(at[Part.SIGHT_SIZE]):
            cells[cell] = 0
        _write_discards(table, sight.parts, at, numbers)
    if has(sight.parts, Part.HAND):
        for card in range(at[Part.CARD_COUNT]):
            cells[held + card] = hand.copies[card]
    cells[at[Part.PENDING]] = min(table.pending, MAX_SMALL) if table.pending >= 0 else 1
    cells[at[Part.STOCK]], cells[at[Part.SIDE]] = table.stock_size, side_number(table)
    if is_asked:
        cells[at[Part.ASKED] + question.decision] = 1
        cells[at[Part.JOINS]] = int(question.freedom == Freedom.TAKES_ALL)
        cells[at[Part.ENDS_RUN]] = int(question.decision == Decision.PLAY and question.freedom == Freedom.MUST_CHOOSE)
        cells[at[Part.EFFECT]] = question.effect if question.decision == Decision.CHOOSE else 0
    other = seat
    for place in range(1 + count(others(table, seat))):
        hand = table.hands[other]
        cells[at[Part.HAND_SIZES] + place] = hand.size
        cells[at[Part.PARTNERS] + place] = int(has(table.partners[seat], other))
        if has(sight.parts, Part.DREW_ON):
            cells[at[Part.DREW_ON] + place] = _first_colour(table, hand.drew_on)
        if has(sight.parts, Part.KNOWN) and place:
            _mark_cards(numbers, at[Part.KNOWN] + place * at[Part.CARD_COUNT], hand.shown_to[seat])
        if has(sight.parts, Part.BACKS) and place and is_two_sided(table):
            _count_backs(table, numbers, at[Part.BACKS] + place * at[Part.BACK_COUNT], hand)
        if sight.parts & CLUES:
            _write_clues(table, seat, other, place, at, numbers)
        other = next_seat(table, other)


@kernel
def _write_discards(table: Table, parts: int, at: Starts, numbers: Numbers) -> None:
    cells, discarded = numbers.cells, at[Part.DISCARDS]
    if has(parts, Part.DISCARDS):
        for place in range(table.discard_size - _discards_seen(table), table.discard_size):
            cells[discarded + face_of(table, table.discards[place])] += 1
    if table.sum_ended_at == table.counts.cards_played:
        _mark_cards(numbers, at[Part.TOPS], table.sum_cards)
    elif table.discard_size:
        cells[at[Part.TOPS] + table.top] = 1
    _mark_colours(table, numbers, at[Part.COLOURS], table.colours)


@kernel
def _discards_seen(table: Table) -> int:
    """After a flip, the older discards show faces that the seats have not all seen."""
    if not is_two_sided(table):
        return table.discard_size
    seen = 0
    for symbol in range(len(table.discarded_symbols)):
        seen += table.discarded_symbols[symbol]
    return min(seen, table.discard_size)


@kernel
def _write_clues(table: Table, seat: Seat, other: Seat, place: int, at: Starts, numbers: Numbers) -> None:
    cells, hand, row = numbers.cells, table.hands[other], place * at[Part.COLOUR_COUNT]
    if table.in_chain:
        cells[at[Part.IN_CHAIN] + place] = int(has(table.in_chain, other))
        cells[at[Part.SUSPECTS] + place] = int(has(table.suspects[seat], other))
        cells[at[Part.CLEARED] + place] = int(has(table.in_chain & ~table.doubted, other))
    _mark_colours(table, numbers, at[Part.LACKS] + row, hand.drew_on)
    _mark_colours(table, numbers, at[Part.LAST_COLOURS] + row, table.last_colour[other])
    for colour in range(len(side_in_play(table).colours)):
        if colour < at[Part.COLOUR_COUNT]:
            cells[at[Part.COULD_BE] + row + colour] = min(amount(hand.could_be, colour), hand.size)


@kernel
def _mark_cards(numbers: Numbers, start: int, cards: Cards) -> None:
    while cards:
        numbers.cells[start + first(cards)] = 1
        cards = rest(cards)


@kernel
def _mark_colours(table: Table, numbers: Numbers, start: int, colours: Cards) -> None:
    side = side_in_play(table)
    numbers.cells[start + max(_first_colour(table, colours), 0)] = int(colours != 0)
    if rarely(rest(colours & side.colour_marks) != 0):  # after a sum
        for colour in range(len(side.colours)):
            if colours & side.colours[colour]:
                numbers.cells[start + colour] = 1


@kernel
def _count_backs(table: Table, numbers: Numbers, start: int, hand: Hand) -> None:
    for place in range(list_hand(table, hand, table.seen_backs, 0)):
        numbers.cells[start + back_of(table, table.seen_backs[place])] += 1
