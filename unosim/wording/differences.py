"""How a figure changed, in numbers and words. A share changes by percentage points."""

import math
from collections.abc import Sequence

from unosim.stats.differences import Difference
from unosim.stats.figures import SHARES, FigureKind
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import Finding, Verdict
from unosim.wording.labels import unit_of
from unosim.wording.numbers import MISSING, about, decimals, give_or_take, plus_minus, rounded, typeset
from unosim.wording.phrases import many, span

MARKS = {Verdict.SAME: "=", Verdict.UNCLEAR: "?"}


def shown_scale(value: Difference) -> int:
    return 100 if value.kind in SHARES else 1


def shown_change(value: Difference) -> Estimate:
    return value.change.per(1 / shown_scale(value))


def shown_unit(value: Difference) -> str:
    return "point" if value.kind in SHARES else unit_of(value.metric)


def percent_changed(value: Difference) -> str:
    """Write the change in percent, without its sign."""
    doubt = give_or_take(value.change) / abs(value.baseline or math.nan)
    return f"{about(100 * abs(value.relative), 100 * doubt)}%"


def amount(values: Sequence[Difference]) -> str:
    """Write the size of a change with its unit, like `15 seconds`, or from the least to the most of several."""
    changes = sorted(map(shown_change, values), key=lambda change: abs(change.estimate))
    unit = shown_unit(values[0])
    if unit == "minute" and abs(changes[-1].estimate) < 1:
        changes, unit = [change.per(1 / 60) for change in changes], "second"
    return many(span(*(about(abs(end.estimate), give_or_take(end)) for end in (changes[0], changes[-1]))), unit)


def _most_decimals(value: Difference) -> int:
    """Allow two decimals, or as many as it takes to show a small change."""
    if value.kind == FigureKind.QUANTILE:
        return 0 if value.step == 1 else 2
    size = abs(shown_change(value).estimate)
    return max(2, decimals(size, 6)) if size > 1e-7 else 2


def before_and_after(value: Difference) -> tuple[str, str]:
    places = max(0, decimals(give_or_take(shown_change(value)), _most_decimals(value)))
    scale, unit = (100, "%") if value.kind in SHARES else (1, "")
    before, after = (
        MISSING if math.isnan(side) else rounded(scale * side, places) + unit
        for side in (value.baseline, value.estimate)
    )
    return before, after


def change_plus_minus(value: Difference) -> str:
    """Write a change like `-1.1±0.4`."""
    return plus_minus(shown_change(value), _most_decimals(value), " pt" if value.kind in SHARES else "", signed=True)


def change_in_short(finding: Finding) -> str:
    """Write a cell of a few characters: the change in percent if it is real, and otherwise a mark."""
    value, change = finding.value, shown_change(finding.value)
    if not finding.real:
        return MARKS[finding.verdict] if value.exists else MISSING
    if value.kind in SHARES:
        return f"{about(change.estimate, give_or_take(change), signed=True)}pt"
    if not value.baseline:
        return "new"
    sign = "+" if value.difference > 0 else "-"
    return f"×{about(1 + value.relative)}" if value.relative >= 9 else sign + percent_changed(value)


def change_in_words(finding: Finding | None) -> str:
    """Write a cell for a page: a real change, which never rounds to nothing, or else the verdict."""
    if not finding:
        return MISSING
    if not finding.real:
        return "about the same" if finding.verdict == Verdict.SAME else "unclear"
    change = shown_change(finding.value)
    places = max(0, decimals(give_or_take(change), 1), decimals(abs(change.estimate), 3))
    written = rounded(change.estimate, places, signed=True)
    return typeset(many(written, "point") if finding.value.kind in SHARES else written)


def change_and_verdict(finding: Finding) -> str:
    change = typeset(change_plus_minus(finding.value))
    return change if finding.real else f"{change} ({finding.verdict})"
