"""How every number is written: with no more digits than its interval supports."""

import math
from fractions import Fraction

from unosim.stats.intervals import Estimate
from unosim.wording.phrases import in_words, many

MISSING = "-"
PLUS_MINUS_NOTE = "± is a 95% interval, shown where it reaches the last digit."


def known(value: Estimate) -> bool:
    return not math.isnan(value.estimate)


def give_or_take(value: Estimate) -> float:
    """Return the distance to the farther end of the interval."""
    return max(value.high - value.estimate, value.estimate - value.low) if value.low <= value.high else math.nan


def decimals(doubt: float, most: int) -> int:
    """Count the decimals up to the first digit that is in doubt. Below 0, that digit is the tens or more."""
    return most if not doubt > 0 else min(most, -math.floor(math.log10(doubt * 1.05)))


def rounded(value: float, places: int, signed: bool = False) -> str:
    """
    >>> rounded(1234.5, -2), rounded(0.26, 1, signed=True), rounded(-0.04, 1, signed=True)
    ('1,200', '+0.3', '0.0')
    """
    value = round(value, places) + 0  # adding 0 turns -0.0 into 0.0
    return MISSING if math.isnan(value) else f"{value:{'+' if signed and value else ''},.{max(places, 0)}f}"


def about(value: float, doubt: float = 0.0, signed: bool = False) -> str:
    """Write two digits, or one if the second is only noise.

    >>> about(12.34), about(0.01234), about(2.34, doubt=1.2), about(1234.5)
    ('12', '0.012', '2', '1,200')
    """
    if not value or not math.isfinite(value):
        return MISSING if value else "0"
    first = -math.floor(math.log10(abs(value)))
    text = rounded(value, max(first, decimals(doubt, first + 1)), signed)
    return text.rstrip("0").rstrip(".") if "." in text else text


def number(value: Estimate, most_decimals: int = 0) -> str:
    return rounded(value.estimate, max(0, decimals(give_or_take(value), most_decimals)))


def of_100(value: Estimate, most_decimals: int = 1) -> str:
    return number(value.per(0.01), most_decimals)


def told_apart(*values: Estimate) -> list[str]:
    """Write whole numbers, unless those would make different figures look the same.

    >>> told_apart(Estimate(25.2), Estimate(24.8))
    ['25.2', '24.8']
    """
    attempts = ([rounded(value.estimate, places) for value in values] for places in range(16))
    return next(texts for texts in attempts if len(set(texts)) == len(texts))


def minutes(value: Estimate) -> str:
    return number(value, 1 if value.estimate < 30 else 0)


def duration(value: Estimate) -> str:
    """
    >>> [duration(Estimate(length)) for length in (0.25, 1, 5.02, 8.7, 44.4)]
    ['15 seconds', '1 minute', '5 minutes', '8.7 minutes', '44 minutes']
    """
    if value.estimate < 1:
        return many(number(value.per(1 / 60)), "second")
    return many(minutes(value).removesuffix(".0"), "minute")


def percent(value: Estimate) -> str:
    return f"{of_100(value)}%" if known(value) else MISSING


def share(value: Estimate) -> str:
    """Write a percentage that is never rounded to none or all.

    >>> [share(Estimate(part)) for part in (0, 0.0002, 0.25, 0.9998, 1)]
    ['0%', 'under 0.1%', '25.0%', 'over 99.9%', '100%']
    """
    if value.estimate in (0, 1):
        return f"{value.estimate:.0%}"
    if value.estimate < 0.001 or value.estimate > 0.999:
        return "under 0.1%" if value.estimate < 0.5 else "over 99.9%"
    return f"{value.estimate:.1%}" if value.estimate < 0.01 or value.estimate > 0.99 else percent(value)


def games_in(part: float) -> str:
    """Say how often something happens, as a player would.

    >>> [games_in(part) for part in (0.126, 0.41, 0.0031)]
    ['one game of eight', 'two games of five', 'one game of 320']
    >>> [games_in(part) for part in (0, 0.97, 1)]
    ['no game', 'nearly every game', 'every game']
    """
    if part in (0, 1):
        return "every game" if part else "no game"
    if part > 0.93:
        return "nearly every game"
    if part < 0.095:
        return f"one game of {about(round(1 / part))}"
    games, among = Fraction(part).limit_denominator(10).as_integer_ratio()
    if among == 2:
        return "half of the games"
    return f"{in_words(games)} {'games' if games > 1 else 'game'} of {in_words(among)}"


def exact_percent(part: float, digits: int = 6) -> str:
    """Write a margin or a limit, which has no error."""
    return f"{100 * part:.{digits}g}%"


def fair_share(teams: int) -> str:
    """Write a fair share of 100 games.

    >>> fair_share(4), fair_share(3)
    ('25', '33.3')
    """
    return f"{100 / teams:.3g}"


def rounded_up(value: float, places: int) -> float:
    return math.ceil(round(value * 10.0**places, 6)) / 10.0**places


def percent_ends(value: Estimate) -> tuple[str, str]:
    """Write the ends of a share's interval in percent, rounded outwards."""
    places = 1 if value.high - value.low < 0.1 else 0
    low, high = -rounded_up(-100 * value.low, places), rounded_up(100 * value.high, places)
    return rounded(low, places), rounded(high, places)


def percent_range(value: Estimate) -> str:
    """
    >>> percent_range(Estimate(0.05, low=0.0451, high=0.0532))
    '4.5–5.4%'
    """
    return "–".join(percent_ends(value)) + "%"


def percent_and_range(value: Estimate) -> str:
    """Write a share whose interval is too lopsided for a ±."""
    return f"{value.estimate:.1%} ({percent_range(value)})" if known(value) else MISSING


def plus_minus(
    value: Estimate, most_decimals: int = 2, unit: str = "", *, fewest_decimals: int = -99, signed: bool = False
) -> str:
    """Write a figure and its error, which is rounded up, and left out if it does not reach the last decimal.

    A `unit` is percent or points. Where a ± would pass 100 of those, or fall below 0 in a figure that is not `signed`,
    the interval's ends are given instead.

    >>> [plus_minus(Estimate(45.82, low=45.76, high=45.88), places) for places in (2, 1)]
    ['45.82±0.06', '45.8']
    >>> plus_minus(Estimate(40, low=0, high=275.5))
    '40 (0 to 276)'
    """
    doubt = give_or_take(value)
    if math.isnan(doubt):
        return f"{rounded(value.estimate, 0, signed)}±?{unit}" if known(value) else MISSING
    places = max(decimals(doubt, most_decimals), fewest_decimals)
    if round(doubt * 10**most_decimals, 6) < 1:
        return rounded(value.estimate, places, signed) + unit
    most = 100 if unit else math.inf
    least = -most if signed else 0
    if value.estimate - doubt < least or value.estimate + doubt > most:
        places = max(places, 0)
        ends = value.estimate, -rounded_up(-value.low, places), rounded_up(value.high, places)
        middle, low, high = (rounded(end, 0 if end in (least, most) else places, signed) for end in ends)
        return f"{middle}{unit} ({low} to {high})"
    return f"{rounded(value.estimate, places, signed)}±{rounded(rounded_up(doubt, places), places)}{unit}"


def tenths(value: Estimate) -> str:
    return plus_minus(value, 1)


def percent_plus_minus(value: Estimate) -> str:
    """
    >>> percent_plus_minus(Estimate(0.25809, 0.0006, 0.2569, 0.2593, 500_000))
    '25.8±0.2%'
    """
    return plus_minus(value.per(0.01), 1, "%")


def points_plus_minus(value: Estimate) -> str:
    """Write a worth, which may be below 0, in percentage points."""
    return plus_minus(value.per(0.01), 1, " pt", signed=True)


def rare_percent(value: Estimate) -> str:
    """Write a share and its error, with enough decimals that it does not round to none or all.

    >>> rare_percent(Estimate(0.9996, 0.0003, 0.9985, 0.9999, 5000))
    '99.96% (99.85 to 99.99)'
    """
    nearest_end = min(value.estimate, 1 - value.estimate)
    needed = decimals(100 * nearest_end, 10)
    return plus_minus(value.per(0.01), max(1, needed), "%", fewest_decimals=needed if nearest_end > 0 else 0)


def tick(value: float) -> str:
    """Write a number on a chart's axis.

    >>> [tick(value) for value in (0.30000000004, 1500, 20_000, -5)]
    ['0.3', '1,500', '20k', '−5']
    """
    size, suffix = (1e6, "M") if abs(value) >= 1e6 else (1e3, "k") if abs(value) >= 1e4 else (1, "")
    return typeset(f"{round(value / size, 9) + 0:,g}{suffix}")


def typeset(written: str) -> str:
    """Put in the minus sign of print, which not every terminal has."""
    return written.replace("-", "−")
