"""What each rule set changes, ranked. Whether a change is real is decided just as in `compare`."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial

from unosim.charts.bars import Bar
from unosim.errors import join_words
from unosim.reporting import pictures
from unosim.reporting.blocks import Block, Blocks, DataTable, Lead, Note, Paragraph, Picture, Point, Points, folded
from unosim.reporting.caveats import bias_caution
from unosim.reporting.pictures import MAX_BARS
from unosim.reporting.report_data import ReportData
from unosim.reporting.tables import change_table
from unosim.reporting.topics.comparison import comparison_sentences
from unosim.reporting.topics.ranking import (
    IMBALANCE,
    LONG,
    PENALTIES,
    TYPICAL,
    Changes,
    Measure,
    at_count,
    headline,
    pick,
    ranked,
)
from unosim.stats.figures import SHARES, FigureKind
from unosim.stats.verdicts import Finding, Verdict
from unosim.wording.differences import before_and_after, change_and_verdict, change_in_words, shown_change, shown_unit
from unosim.wording.numbers import about
from unosim.wording.phrases import brief, capital, many, named, nearest_count, plural_of

MAX_TOLD = 3
COLUMNS = TYPICAL, LONG, PENALTIES, IMBALANCE
PICTURES = {"length": LONG, "penalties": PENALTIES, "imbalance": IMBALANCE}
HEADERS = {measure.metric: measure.header for measure in COLUMNS}
HEADERS |= {"lead_changes": "Lead changes", "knockouts": "Knockouts", "flips": "Flips"}  # where they are counted
MARGIN_OF = {
    FigureKind.QUANTILE: "a typical or long {}",
    FigureKind.IMBALANCE: "the seat imbalance",
    FigureKind.WIN_RATE: "a player’s wins",
}


def finding(data: ReportData, changes: Changes) -> Point | None:
    measures = [measure for measure in (LONG, PENALTIES) if ranked(changes, data.focus, measure.metric)]
    titles = [headline(changes, data.focus, measure, data.subject.thing) for measure in measures]
    if len(titles) > 1 and titles[0].startswith(opening := f"With {data.focus} players, "):
        titles[1] = titles[1].removeprefix(opening)
    label = f"Against {named(brief(data.baseline.label))}" if data.is_pair else "Changes"
    return Point(label, " ".join(f"{capital(title)}." for title in titles)) if titles else None


def section(data: ReportData, changes: Changes) -> Blocks:
    baseline = data.baseline
    if not data.others:
        return
    measured = named(data.subject.label) if data.is_pair else "Each rule set"
    if data.plan.removals:  # this section leads such a page
        measured = "Each card is taken out in turn, and the game"
        yield from [Lead(found.text)] if (found := finding(data, changes)) else []
    one_deck = all(other.rule_set.rules.deck == baseline.rule_set.rules.deck for other in data.others)
    yield Paragraph(
        f"{measured} is measured against {named(baseline.label)}{', on the same shuffles' if one_deck else ''}."
    )
    if apart := [named(other.name) for other in data.others if not other.main.keys() & baseline.main.keys()]:
        yield Note(f"Left out, as they share no player count with it: {', '.join(apart)}.")
    yield from in_figures(data, changes, baseline.thing)
    if 0 < len(changes) <= MAX_TOLD:
        for_page = partial(comparison_sentences, things=baseline.things, teams=baseline.in_teams, slot=False)
        told = [Point(name, " ".join(for_page(by_players))) for name, by_players in changes.items()]
        yield from folded("The changes in words", [Paragraph(told[0].text) if data.is_pair else Points(told)])
    if baseline.games and (matches := data.compared(matches=True)):
        others = (variant for variant in data.variants if variant is not data.subject)  # its own are told under Length
        biased = bias_caution(sample for variant in others for sample in variant.matches.values())
        yield from folded("Over a whole match", [*biased, *in_figures(data, matches, "match", only_length=True)])


def in_figures(data: ReportData, changes: Changes, thing: str, only_length: bool = False) -> Blocks:
    """Yield a table and a picture of the long games, and the other pictures in a fold."""
    if not changes:
        return
    drawn = dict(_pictures(data, changes, thing, only_length))
    lengths = [drawn.pop(LONG)] if LONG in drawn else []
    table = list(_side_by_side(data, changes, thing) if data.is_pair else _ranked(data, changes, thing))
    yield from [*table, *lengths] if data.is_pair else [*lengths, *table]
    others = join_words([f"the change in {measure.quantity}" for measure in drawn], "and")
    yield from folded(capital(others), drawn.values())


def _pictures(data: ReportData, changes: Changes, thing: str, only_length: bool) -> Iterator[tuple[Measure, Block]]:
    for name, measure in PICTURES.items():
        found = ranked(changes, data.focus, measure.metric)
        if found and len(changes) == 1:  # with nothing to rank it against, it is shown at each player count
            [by_players] = changes.values()
            found = {f"{count} players": finding for count, finding in pick(by_players, measure.metric).items()}
        if found and (measure == LONG or (not only_length and any(finding.real for finding in found.values()))):
            unit = shown_unit(next(iter(found.values())).value)
            label = f"{capital(plural_of(unit))} added to {measure.subject.format(thing=thing)}"
            title = headline(changes, data.focus, measure, thing)
            yield measure, replace(picture(f"change_in_{thing}_{name}", title, label, found), on_page=len(found) > 1)


def _ranked(data: ReportData, changes: Changes, thing: str) -> Blocks:
    columns = {header: at_count(changes, data.focus, metric) for metric, header in HEADERS.items()}
    order = dict.fromkeys([*ranked(changes, data.focus, LONG.metric), *columns[TYPICAL.header]])
    rows = {name: {header: column[name] for header, column in columns.items()} for name in order}
    yield change_table("Change", rows, change_in_words, f"The change in a {thing} with {data.focus} players")
    yield from what_same_means((finding for column in columns.values() for finding in column.values()), thing)


def _side_by_side(data: ReportData, changes: Changes, thing: str) -> Blocks:
    [(name, by_players)] = changes.items()
    players = nearest_count(by_players, data.focus)
    found = {header: pick(by_players, metric).get(players) for metric, header in HEADERS.items()}
    shown = {header: finding for header, finding in found.items() if finding}
    if shown:
        rows = [
            [header, *before_and_after(finding.value), change_in_words(finding)] for header, finding in shown.items()
        ]
        yield DataTable(f"A {thing} with {players} players", ["", data.baseline.label, name, "Change"], rows)
        yield from what_same_means(shown.values(), thing, "Each figure is rounded on its own.")


def what_same_means(findings: Iterable[Finding | None], thing: str, *sentences: str) -> Blocks:
    """Yield the note for a table of these changes. Each figure has its own margin, so it names those that were used."""
    given, widest = list(filter(None, findings)), dict[tuple[str, str], Finding]()
    for finding in (finding for finding in given if finding.verdict == Verdict.SAME):
        quantity = MARGIN_OF.get(finding.value.kind, "an average {}").format(thing)
        key = shown_unit(finding.value), quantity
        widest[key] = max(widest.get(key, finding), finding, key=lambda same: same.margin)
    verdicts = {finding.verdict for finding in given}
    limits = join_words([f"{_limit(finding)} in {name}" for (_, name), finding in widest.items()], "or")
    same = f"Here “about the same” means a change of at most {limits}." if widest else ""
    unclear = "“Unclear” means that it would take more play to tell." if Verdict.UNCLEAR in verdicts else ""
    if note := " ".join(filter(None, [*sentences, same, unclear])):
        yield Note(note)


def _limit(finding: Finding) -> str:
    size, unit = finding.margin * (100 if finding.value.kind in SHARES else 1), shown_unit(finding.value)
    return many(about(60 * size), "second") if unit == "minute" and size < 1 else many(about(size), unit)


def picture(name: str, title: str, label: str, found: Mapping[str, Finding]) -> Picture:
    largest = sorted(found, key=lambda row: (not found[row].real, -abs(found[row].value.difference)))[:MAX_BARS]
    shown = {row: finding for row, finding in found.items() if row in largest}
    entries = [Bar(row, shown_change(bar.value), change_in_words(bar), bar.real) for row, bar in shown.items()]
    hint = "Bars to the right mean more, and bars to the left less. "
    hint += "A grey bar is too small to matter, or could be chance among so many figures."
    hint += f" Of {len(found):,}, the {MAX_BARS} largest are shown." if len(found) > MAX_BARS else ""
    return pictures.bars(name, title, label, entries, hint, par=0)


def full_tables(changes: Changes, thing: str) -> Blocks:
    for name, by_players in changes.items():
        columns = {measure.header: pick(by_players, measure.metric) for measure in COLUMNS}
        rows = {count: {header: column.get(count) for header, column in columns.items()} for count in by_players}
        yield change_table("Players", rows, change_and_verdict, f"What {named(name)} changes in a {thing}")
