"""Making a seat's choice: each line of its script narrows a set of options, or else its asker is asked.

An asker is a C function of the table and one argument of its own, which answers `table.question` with one of the
options, or with NO_CARD to pass. Askers are compiled apart, so games among scripts pay nothing for them. The engine
trusts the answer, and an asker must read nothing that the seat cannot know.
"""

from unosim.engine.compiler.bits import first, only_card, rarely, rest, select, word_at
from unosim.engine.compiler.calls import call, emit_call
from unosim.engine.compiler.kernels import hot_kernel, instruction, kernel
from unosim.engine.game.stock import can_draw
from unosim.engine.scripts.words import best_colours, named_by, read_facts
from unosim.engine.table.layout import ROUND, ConditionRecord, DecisionLines, Freedom, LineRecord, Table
from unosim.engine.table.pieces import side_in_play, side_number
from unosim.engine.table.sizes import NO_CARD, Cards, Seat, Seats
from unosim.strategy.language import Decision


@kernel
def narrow(table: Table, seat: Seat, decision: int, options: Cards, freedom: int) -> Cards:
    """Return the options that the seat's script leaves."""
    lines = table.script_at[seat].decisions[side_number(table)][decision]
    if freedom != Freedom.TAKES_ALL:
        options = _unless_empty(options & lines.opening, options)
    # Only a `hold` can take away a lone option.
    if lines.end and rest(options) | (options & lines.holdable):
        if decision == Decision.NAME_COLOUR and lines.only_ranks:
            return best_colours(table, seat, table.lines[lines.start], options) & options
        return _follow_lines(table, seat, lines, options, freedom)
    return options


@kernel
def narrow_seats(table: Table, seat: Seat, decision: int, options: Seats, freedom: int) -> Seats:
    """Narrow a set of one word, such as seats."""
    return word_at(narrow(table, seat, decision, options, freedom), 0)


@hot_kernel
def _follow_lines(table: Table, seat: Seat, lines: DecisionLines, options: Cards, freedom: int) -> Cards:
    if rarely(lines.is_asked):
        return ask(table, seat, lines.decision, options, freedom, may_decline(table, freedom))
    unrolled = lines.chance
    for number in range(lines.start, lines.end):
        line = table.lines[number]
        if not options & line.mask or (rarely(freedom == Freedom.TAKES_ALL) and not line.holds):
            continue
        if line.condition_count:
            read_facts(table, seat, line.facts | unrolled)
            unrolled = 0
        kept = options & (named_by(table, seat, line, options) ^ line.inverts)
        if not (line.holds and may_decline(table, freedom)):
            kept = _unless_empty(kept, options)
        options = select(_applies(table, line), kept, options) if line.condition_count else kept
        options = _unless_empty(options & line.then, options)
        if not rest(options) | line.goes_on:
            break
    return options


@kernel
def _unless_empty(kept: Cards, options: Cards) -> Cards:
    return select(kept != 0, kept, options)


@kernel
def may_decline(table: Table, freedom: int) -> bool:
    if freedom == Freedom.MAY_DRAW:
        return table.rules.draw_voluntary and can_draw(table)
    return freedom != Freedom.MUST_CHOOSE


@kernel
def _applies(table: Table, line: LineRecord) -> bool:
    """Most lines have one or two conditions, and a blank one is always met."""
    applies = is_met(table, line.conditions[0]) & is_met(table, line.conditions[1])
    number = 2
    while rarely(number < line.condition_count) and applies:
        applies, number = is_met(table, line.conditions[number]), number + 1
    return applies


@kernel
def is_met(table: Table, condition: ConditionRecord) -> bool:
    above_low = table.facts[condition.left] - table.facts[condition.right] - condition.low
    return (above_low & ROUND) <= condition.span


@instruction(emit_call)
def _call_asker(address: int, table: Table, argument: int) -> int:
    return call(address, table, argument)


@hot_kernel
def ask(table: Table, seat: Seat, decision: int, options: Cards, freedom: int, may_pass: bool) -> Cards:
    """Where a seat may take several options, it is asked about each in turn. It is never asked without a choice."""
    question, asker = table.question, table.askers[table.player_at[seat]][decision]
    question.seat, question.decision, question.freedom, question.may_pass = seat, decision, freedom, may_pass
    if decision == Decision.NAME_COLOUR:
        options &= side_in_play(table).colour_marks
    one_by_one = freedom == Freedom.TAKES_ALL or decision == Decision.CHALLENGE
    chosen = 0
    while options:
        question.options = offered = only_card(first(options)) if one_by_one else options
        has_choice = may_pass or rest(offered) != 0
        answer = _call_asker(asker.address, table, asker.argument) if has_choice else first(offered)
        chosen |= 0 if answer == NO_CARD else only_card(answer)
        options ^= offered
    return chosen
