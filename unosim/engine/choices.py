"""Following a script: each line narrows a set of options."""

from enum import IntEnum

from unosim.engine.bits import either, rarely, rest
from unosim.engine.compiling import kernel, kernel_apart
from unosim.engine.table import Line, Plan, Seat, Table
from unosim.engine.words import named_by, read_facts
from unosim.strategy.language import Look


class Freedom(IntEnum):
    """What a `hold` can do."""

    MUST_CHOOSE = 0  # no more than an `avoid`
    MAY_DECLINE = 1
    TAKES_ALL = 2  # the seat uses every option that it does not hold back, so other lines say nothing


@kernel
def narrow(table: Table, seat: Seat, decision: int, options: int, freedom: int) -> int:
    """The options that the seat's script leaves."""
    plan = table.script_at[seat].plans[decision]
    if freedom != Freedom.TAKES_ALL:
        kept = options & plan.opening
        options = either(kept != 0, kept, options)
    # Only a `hold` can take away a lone option.
    if plan.end and rest(options) | options & plan.holdable:
        return _follow_lines(table, seat, plan, options, freedom)
    return options


@kernel_apart
def _follow_lines(table: Table, seat: Seat, plan: Plan, options: int, freedom: int) -> int:
    if plan.facts:
        read_facts(table, seat, plan.facts)
    for number in range(plan.start, plan.end):
        line = table.lines[number]
        if rarely(freedom == Freedom.TAKES_ALL) and not line.holds:
            continue
        named = line.mask if line.look == Look.FIXED else named_by(table, seat, line.look, options)
        kept = either(_applies(table, line), options & (named ^ line.flip), options)
        options = either((kept != 0) | line.holds & (freedom != Freedom.MUST_CHOOSE), kept, options)
        if (number + 1 >= plan.holds_end) & (rest(options) == 0):
            break
    return options


@kernel
def _applies(table: Table, line: Line) -> bool:
    applies = True
    for number in range(line.condition_count):
        condition = line.conditions[number]
        difference = table.facts[condition.left] - table.facts[condition.right]
        applies &= ((condition.low <= difference) & (difference <= condition.high)) != condition.negated
    return applies
