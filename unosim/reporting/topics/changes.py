"""What each rule set changes, ranked. Whether a change is real is decided just as in `compare`."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial

from unosim.charts import Bar
from unosim.errors import join_words
from unosim.reporting import pictures
from unosim.reporting.blocks import Block, Blocks, DataTable, Lead, Note, Paragraph, Picture, Points, folded
from unosim.reporting.pictures import MAX_BARS
from unosim.reporting.report_data import ReportData
from unosim.reporting.samples import bias_caution
from unosim.reporting.tables import change_table
from unosim.reporting.topics import ranking
from unosim.reporting.topics.comparison import comparison_sentences
from unosim.reporting.topics.ranking import LONG, PENALTIES, Changes, Measure, headline, pick, ranked, ranked_rows
from unosim.stats.figures import FigureKind
from unosim.stats.verdicts import Finding, Verdict
from unosim.wording import differences
from unosim.wording.differences import before_and_after, change_in_words, shown_change, shown_scale, shown_unit
from unosim.wording.numbers import about
from unosim.wording.phrases import MAX_NAMED, capital, many, named, nearest_count, plural_of

COLUMNS = {metric: measure.header for metric, measure in ranking.MEASURES.items() if measure != ranking.LENGTH}
WHERE_COUNTED = {"lead_changes": "Lead changes", "knockouts": "Knockouts", "flips": "Flips"}
PICTURES = {"length": LONG, "penalties": PENALTIES, "imbalance": ranking.IMBALANCE}
MARGIN_OF = {
    FigureKind.QUANTILE: "a typical or long {}",
    FigureKind.IMBALANCE: "the seat imbalance",
    FigureKind.WIN_RATE: "a player’s wins",
}


def finding(data: ReportData, changes: Changes) -> str:
    found = [measure for measure in (LONG, PENALTIES) if ranked(changes, data.focus, measure.metric)]
    told = [headline(changes, data.focus, measure, data.subject.thing) for measure in found]
    if len(told) > 1:  # the second need not say the player count again, nor the change if it is the same
        name = told[0].partition("” ")[0] + "”"
        told[1] = told[1].replace(name, "it", 1).removeprefix(f"With {data.focus} players, ")
    return " ".join(f"{capital(sentence)}." for sentence in told)


def section(data: ReportData, changes: Changes) -> Blocks:
    baseline = data.baseline
    if not data.others:
        return
    measured = named(data.subject.label) if data.is_pair else "Each rule set"
    if data.plan.removals:  # this section leads such a page
        measured = "Each card is taken out in turn, and the game"
        yield Lead(finding(data, changes))
    one_deck = all(other.rule_set.rules.deck == baseline.rule_set.rules.deck for other in data.others)
    shuffles = ", on the same shuffles" if one_deck else ""
    yield Paragraph(f"{measured} is measured against {named(baseline.label)}{shuffles}.")
    if apart := [named(other.name) for other in data.others if not other.main.keys() & baseline.main.keys()]:
        yield Note(f"Left out, as they share no player count with it: {', '.join(apart)}.")
    yield from in_figures(data, changes, baseline.thing)
    if 0 < len(changes) <= MAX_NAMED:
        for_page = partial(comparison_sentences, things=baseline.things, teams=baseline.in_teams, slot=False)
        told = {name: " ".join(for_page(by_players)) for name, by_players in changes.items()}
        yield from folded("The changes in words", [Paragraph(*told.values()) if data.is_pair else Points(told.items())])
    matches = [sample for variant in data.variants if variant.games for sample in variant.matches.values()]
    if found := data.compared(matches):
        biased = bias_caution(it for it in matches if it.name != data.subject.name)  # its own are told under Length
        yield from folded("Over a whole match", [biased, *in_figures(data, found, "match", only_length=True)])


def in_figures(data: ReportData, changes: Changes, thing: str, only_length: bool = False) -> Blocks:
    """Yield a table and a picture of the long games, and the other pictures in a fold."""
    drawn: dict[Measure, Block] = {}
    for name, measure in PICTURES.items():
        found = ranked(changes, data.focus, measure.metric)
        if found and len(changes) == 1:  # with nothing to rank it against, it is shown at each player count
            [by_players] = changes.values()
            found = {f"{count} players": finding for count, finding in pick(by_players, measure.metric).items()}
        if found and (measure == LONG or (not only_length and any(finding.real for finding in found.values()))):
            unit = shown_unit(next(iter(found.values())).value)
            label = f"{capital(plural_of(unit))} added to {measure.subject.format(thing=thing)}"
            chart = picture(f"change_in_{thing}_{name}", headline(changes, data.focus, measure, thing), label, found)
            drawn[measure] = replace(chart, on_page=len(found) > 1)
    lengths, table = [drawn.pop(LONG)] if LONG in drawn else [], _table(data, changes, thing)
    yield from [*table, *lengths] if data.is_pair else [*lengths, *table]
    others = join_words([f"the change in {measure.quantity}" for measure in drawn], "and")
    yield from folded(capital(others), drawn.values())


def _table(data: ReportData, changes: Changes, thing: str) -> Blocks:
    """Set a pair's figures side by side. Of more rule sets, rank the changes."""
    rows = ranked_rows(changes, data.focus, COLUMNS | WHERE_COUNTED, LONG)
    findings = [finding for row in rows.values() for finding in row.values()]
    if not data.is_pair:
        yield change_table("Change", rows, change_in_words, f"The change in a {thing} with {data.focus} players")
        yield what_same_means(findings, thing)
    elif any(findings):
        [(name, by_players)], [row] = changes.items(), rows.values()
        cells = [[header, *before_and_after(it.value), change_in_words(it)] for header, it in row.items() if it]
        caption = f"A {thing} with {nearest_count(by_players, data.focus)} players"
        yield DataTable(caption, ["", data.baseline.label, name, "Change"], cells)
        yield what_same_means(findings, thing, "Each figure is rounded on its own.")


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
        columns = {header: pick(by_players, metric) for metric, header in COLUMNS.items()}
        rows = {count: {header: column.get(count) for header, column in columns.items()} for count in by_players}
        yield change_table("Players", rows, differences.change_and_verdict, f"What {named(name)} changes in a {thing}")
