"""Following a script: each line narrows a set of options."""

from enum import IntEnum

from unosim.engine.bits import either, rest, wide
from unosim.engine.compiling import kernel, kernel_apart
from unosim.engine.table import Line, Plan, Seat, Table
from unosim.engine.words import named_by, read_costly_facts, read_facts
from unosim.strategy.language import Look, Verb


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
    if plan.end and options:
        return _follow_lines(table, seat, plan, options, freedom)
    return options


@kernel_apart
def _follow_lines(table: Table, seat: Seat, plan: Plan, options: int, freedom: int) -> int:
    end = wide(plan.end if rest(options) else plan.holds_end)  # only a `hold` can take away a lone option
    if plan.reads_facts:
        read_facts(table, seat)
    if plan.reads_costly_facts:
        read_costly_facts(table, seat)
    for number in range(wide(plan.start), end):
        line = table.lines[number]
        if not _applies(table, line) or (freedom == Freedom.TAKES_ALL and line.verb != Verb.HOLD):
            continue
        named = line.mask if line.look == Look.FIXED else named_by(table, seat, line.look, options)
        kept = options & (named if line.verb == Verb.PREFER else ~named)
        options = kept if kept or (line.verb == Verb.HOLD and freedom != Freedom.MUST_CHOOSE) else options
    return options


@kernel
def _applies(table: Table, line: Line) -> bool:
    applies = True
    for number in range(line.condition_count):
        condition = line.conditions[number]
        difference = table.facts[condition.left] - table.facts[condition.right]
        applies &= ((condition.low <= difference) & (difference <= condition.high)) != condition.negated
    return applies
