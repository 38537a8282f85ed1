"""Asking a player that is no script.

Its asker is a C function of the table and one argument of its own, which answers `table.question` with one of the
options, or with NO_CARD to pass. Askers are compiled apart, so games among scripts pay nothing for them. The engine
trusts the answer, and an asker must read nothing that the seat cannot know.
"""

from unosim.engine.compiler.bits import first, only_card, rest
from unosim.engine.compiler.calls import call, emit_call
from unosim.engine.compiler.kernels import hot_kernel, instruction
from unosim.engine.table.layout import Freedom, Table
from unosim.engine.table.pieces import side_in_play
from unosim.engine.table.sizes import NO_CARD, Cards, Seat
from unosim.strategy.language import Decision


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
