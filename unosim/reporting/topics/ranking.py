"""What comparisons and sweeps share: changes to the rules, ranked by a figure and put into a sentence."""

import math
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple, TypeAlias

from unosim.errors import join_words
from unosim.reporting.blocks import Note
from unosim.stats.differences import MIN_SAME_GAMES
from unosim.stats.figures import ALL, Figure, FigureKind, metric_of
from unosim.stats.verdicts import ByPlayers, Finding, Verdict
from unosim.wording.differences import amount, shown_scale, shown_unit
from unosim.wording.labels import TAILS, metric_name, unit_of
from unosim.wording.numbers import about
from unosim.wording.phrases import brief, counts, many, named, nearest_count, plural_of

Changes: TypeAlias = Mapping[str, ByPlayers]
"""It has each change's findings, by the change's name."""
FindingRow: TypeAlias = dict[str, Finding | None]
FAR_BEYOND = 3  # times as large
MARGIN_OF = {
    FigureKind.QUANTILE: "a typical or long {}",
    FigureKind.IMBALANCE: "the seat imbalance",
    FigureKind.WIN_RATE: "a player’s wins",
}


class Measure(NamedTuple):
    """A metric by which changes are ranked."""

    metric: str
    header: str
    subject: str
    """A change adds to this."""
    quantity: str
    """A change moves this."""
    group: str = ALL


TYPICAL = Measure("minutes_p50", "Typical, in minutes", "a typical {thing}", "the length of a typical {thing}")
LONG = Measure("minutes_p90", "Long, in minutes", "a long {thing}", "the length of a long {thing}")
LENGTH = Measure("minutes", "Average, in minutes", "an average {thing}", "the length of an average {thing}")
PENALTIES = Measure("penalty_cards", "Penalty cards", "an average {thing}", "the penalty cards")
IMBALANCE = Measure("seat_imbalance", "Seat imbalance", "the seat imbalance", "the seat imbalance")
MEASURES = {measure.metric: measure for measure in (TYPICAL, LONG, LENGTH, PENALTIES, IMBALANCE)}
WHERE_COUNTED = {"lead_changes": "Lead changes", "knockouts": "Knockouts", "flips": "Flips"}


def measure_of(figure: Figure, name: str) -> Measure:
    """Return one of the measures above, or else one that goes by the figure's `name`."""
    if (metric := figure.metric) in MEASURES:
        return MEASURES[metric]
    words = named(name).replace("{", "{{").replace("}", "}}")  # a player's name is no template
    label, unit, tail = metric_name(metric_of(metric).name), unit_of(metric), metric.rpartition("_")[2]
    if unit and label == plural_of(unit):  # the amount names it
        return Measure(metric, name, f"a {TAILS[tail]} {{thing}}" if tail in TAILS else LENGTH.subject, words)
    return Measure(metric, name, words, words, figure.group)


def pick(by_players: ByPlayers, metric: str, group: str = ALL) -> dict[int, Finding]:
    """Return a figure at each player count where both sides have it."""
    return {
        players: finding
        for players, findings in by_players.items()
        for finding in findings
        if (finding.value.metric, finding.value.group) == (metric, group) and finding.value.exists
    }


def at_count(changes: Changes, players: int, metric: str) -> dict[str, Finding | None]:
    """A change that cannot seat that many is taken at the nearest count, which its name then tells."""
    counts = {name: nearest_count(by_players, players) for name, by_players in changes.items()}
    names = {name: name if count == players else f"{name} ({count} players)" for name, count in counts.items()}
    return {names[name]: pick(changes[name], metric).get(count) for name, count in counts.items()}


def ranked(changes: Changes, players: int, metric: str) -> dict[str, Finding]:
    """Rank the changes from the one that adds most to the one that takes most off."""
    found = {name: finding for name, finding in at_count(changes, players, metric).items() if finding}
    return dict(sorted(found.items(), key=lambda item: -item[1].value.difference))


def largest_first(found: Mapping[str, Finding], only: Verdict | None = None) -> list[str]:
    """Name the changes with this verdict, by default the real ones."""
    chosen = [name for name, finding in found.items() if (finding.verdict == only if only else finding.real)]
    return sorted(chosen, key=lambda name: -abs(found[name].value.difference))


def claim(finding: Finding, measure: Measure, thing: str) -> str:
    """Say what a real change does, like `adds about 2 minutes to a long game`."""
    does = "adds about {} to" if finding.value.difference > 0 else "takes about {} off"
    return f"{does.format(amount([finding.value]))} {measure.subject.format(thing=thing)}"


def headline(changes: Changes, players: int, measure: Measure, thing: str) -> str:
    """Name the largest real change, or say that there is none. A name may tell a player count of its own."""
    found, quantity = ranked(changes, players, measure.metric), measure.quantity.format(thing=thing)
    same, opening = all(finding.verdict == Verdict.SAME for finding in found.values()), f"With {players} players, "
    if real := largest_first(found):
        name, does = real[0], claim(found[real[0]], measure, thing)
    elif len(found) == 1:
        [name] = found
        does = f"does not move {quantity} enough to matter" if same else f"does not clearly move {quantity}"
    else:
        return f"{opening}no change " + (f"moves {quantity} enough to matter" if same else f"clearly moves {quantity}")
    other_way = elsewhere(pick(changes.get(name, {}), measure.metric), found[name])
    return f"{opening if name in changes else ''}{named(brief(name))} {does}{other_way}"


def elsewhere(by_players: Mapping[int, Finding], told: Finding) -> str:
    """Add the real changes at other player counts that go another way than the one that was told, or far beyond it."""
    clauses = []
    for verdict, does in {Verdict.HIGHER: "adds {}", Verdict.LOWER: "takes {} off"}.items():
        found = {at: it for at, it in by_players.items() if it.verdict == verdict}
        if found and verdict == told.verdict:
            at, most = max(found.items(), key=lambda item: abs(item[1].value.difference))
            found = {at: most} if most.value.difference / told.value.difference >= FAR_BEYOND else {}
        if found:
            clauses.append(f"with {counts(found)} it {does.format(amount([it.value for it in found.values()]))}")
    return f", but {', and '.join(clauses)}" if clauses else ""


def ranked_rows(changes: Changes, players: int, headers: Mapping[str, str], by: Measure) -> dict[str, FindingRow]:
    """Give each change a row with the header of each metric. Those that lack the measure come last."""
    columns = {header: at_count(changes, players, metric) for metric, header in headers.items()}
    order = ranked(changes, players, by.metric) | at_count(changes, players, by.metric)
    return {name: {header: column[name] for header, column in columns.items()} for name in order}


def what_same_means(findings: Iterable[Finding | None], thing: str, *sentences: str) -> Note:
    """Write the note for a table of these changes. Each figure has its own margin, so it names those that were used."""
    given, widest = list(filter(None, findings)), dict[tuple[str, str], float]()
    for same in (finding for finding in given if finding.verdict == Verdict.SAME):
        key = shown_unit(same.value), MARGIN_OF.get(same.value.kind, "an average {}").format(thing)
        widest[key] = max(widest.get(key, 0), same.margin * shown_scale(same.value))
    limits = []
    for (unit, what), size in widest.items():
        limit = many(about(60 * size), "second") if unit == "minute" and size < 1 else many(about(size), unit)
        limits.append(f"{limit} in {what}")
    meant = f"Here “about the same” means a change of at most {join_words(limits, 'or')}." if limits else ""
    is_unclear = any(finding.verdict == Verdict.UNCLEAR for finding in given)
    return Note(*sentences, meant, "“Unclear” means that it would take more play to tell." if is_unclear else "")


def how_to_settle(unclear: Collection[Finding], things: str) -> str:
    """Say about how many games would settle all of these, rounded up, if there is any telling."""
    if any(finding.value.practised for finding in unclear):
        return f"more {things} may not settle it, since practice has luck of its own"
    needed = [max(finding.games_to_settle(), 1.5 * finding.value.played) for finding in unclear]
    if not all(0 < count < math.inf for count in needed):
        return f"play more {things}"
    most = max(*needed, MIN_SAME_GAMES)  # a handful of games can make any number seem enough
    unit = 10 ** math.floor(math.log10(most))
    return f"about {math.ceil(most / unit) * unit:,} {things} each should settle it"
