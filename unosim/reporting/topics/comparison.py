"""What rule sets change against a baseline: what matters in words, then the figures that changed."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from unosim.reporting.blocks import Blocks, DataTable, Note, Paragraph
from unosim.reporting.displays import change_table, marked
from unosim.reporting.samples import Sample, samples_of, what_was_played
from unosim.reporting.topics.ranking import LENGTH, how_to_settle, largest_first, pick, ranked, ranked_rows
from unosim.stats.differences import MIN_SAME_GAMES, Difference
from unosim.stats.figures import BY_CAUSE, SHARES
from unosim.stats.metrics import METRICS_BY_NAME
from unosim.stats.verdicts import ByPlayers, Finding, Verdict, with_same_games
from unosim.summaries.commands import RANKED_BY
from unosim.summaries.record import RunRecord
from unosim.wording.differences import amount, before_and_after, change_in_short, change_plus_minus, percent_changed
from unosim.wording.labels import figure_name, metric_name, unit_of, worth_names
from unosim.wording.numbers import PLUS_MINUS_NOTE, exact_percent, percent_plus_minus, rounded_up, tenths
from unosim.wording.phrases import MAX_NAMED, capital, counts, listed, nearest_count, span

CLAUSES = {name: metric.clauses for name, metric in METRICS_BY_NAME.items() if metric.clauses}
FIRST = ("minutes", "games_per_match", "turns", "within_slot_rate", "void_rate", "unfinished_rate")
ALSO_TOLD = {*CLAUSES, "win_rate_by_player", "match_win_rate", "void_rate", "unfinished_rate"} - {*RANKED_BY, "turns"}
REMOVAL_HEADERS = {"minutes": "Minutes", "penalty_cards": "Penalty\ncards", "lead_changes": "Lead\nchanges"}
REMOVAL_HEADERS |= {"comeback": "Come-\nback", "near_misses": "Near\nmisses", "longest_wait": "Longest\nwait"}
REMOVAL_HEADERS |= {"seat_imbalance": "Seat im-\nbalance", "within_slot_rate": "Won in\nthe slot"}


def comparison_sentences(by_players: ByPlayers, things: str, teams: bool, slot: bool = True) -> Iterator[str]:
    """Length comes first, and it is minutes. A page leaves the `slot` to its verdict."""
    tables, unchanged = len(by_players), with_same_games(by_players)
    if unchanged:
        yield _same_games(unchanged, things, "" if len(unchanged) == tables else f"with {counts(unchanged)} players ")
    by_players = {players: findings for players, findings in by_players.items() if players not in unchanged}
    lengths = pick(by_players, LENGTH.metric)
    if missing := by_players.keys() - lengths.keys():
        yield f"With {counts(missing)} players one side has no {things} that were won, so most figures are missing."
    for metric in CLAUSES:
        found = pick(by_players, metric) if slot or metric != "within_slot_rate" else {}
        if metric == "turns":
            found = {players: turns for players, turns in found.items() if _tells_more(turns, lengths[players])}
        yield from by_verdict(found, things, tables if metric != LENGTH.metric else 0)
        if metric == "seat_imbalance":
            yield from _winners(by_players, tables, teams)


def _same_games(by_players: ByPlayers, things: str, where: str) -> str:
    """Say that no game went differently, which shows only that few ever do."""
    played = min(findings[0].value.played for findings in by_players.values())
    start = capital(f"{where}these were the very same {things}")
    if not all(finding.verdict == Verdict.SAME for finding in pick(by_players, LENGTH.metric).values()):
        return f"{start}, but so few can be the same by luck: play at least {MIN_SAME_GAMES} {things}."
    return f"{start}: the change made no difference to any of the {played:,}."


def _tells_more(turns: Finding, minutes: Finding) -> bool:
    """Turns usually follow time, and are worth a sentence only where they do not."""
    gap = abs(turns.value.relative - minutes.value.relative)
    apart = gap >= 0.02 + abs(minutes.value.relative) / 2
    return (turns.real and (apart or not minutes.real)) or (turns.verdict == Verdict.SAME and minutes.real and apart)


def _clause(values: Sequence[Difference], verdict: Verdict, things: str) -> str:
    """Say what happens to a metric where it has one verdict, like `games are 5% to 9% longer`."""
    least, most = (percent_changed(end(values, key=lambda value: abs(value.relative))) for end in (min, max))
    by = f" {span(least, most)}" if all(value.baseline for value in values) else ""
    return CLAUSES[values[0].metric][verdict].format(things=things, by=by)


def by_verdict(found: Mapping[int, Finding], things: str, tables: int = 0) -> Iterator[str]:
    """Write a sentence for each verdict on one metric. It names the player counts, unless it is of all `tables`."""
    for verdict in (Verdict.HIGHER, Verdict.LOWER, Verdict.SAME, Verdict.UNCLEAR):
        if not (alike := {players: finding for players, finding in found.items() if finding.verdict == verdict}):
            continue
        values = [finding.value for finding in alike.values()]
        clause = _clause(values, verdict, things) + (f" with {counts(alike)} players" if len(alike) != tables else "")
        if verdict == Verdict.UNCLEAR:
            yield f"It is unclear whether {clause}: {how_to_settle(alike.values(), things)}."
        elif verdict == Verdict.SAME:  # which is no proof of no change, so say how much could have gone unseen
            reach = max(max(-value.low, value.high) / (abs(value.baseline) or math.inf) for value in values)
            is_told = reach and values[0].metric == LENGTH.metric
            yield capital(f"{clause}, to within {exact_percent(rounded_up(reach, 3))}." if is_told else f"{clause}.")
        elif values[0].kind not in SHARES:
            yield f"{capital(clause)} (about {amount(values)})."
        else:
            players = max(alike, key=lambda players: abs(alike[players].value.difference))
            before, after = before_and_after(alike[players].value)
            where = f"with {players}, " if len(alike) > 1 else ""
            what = "imbalance" if values[0].metric == "seat_imbalance" else "the share"
            yield f"{capital(clause)} ({where}{what} goes from {before} to {after})."


def _winners(by_players: ByPlayers, tables: int, teams: bool) -> Iterator[str]:
    """Name the players whose chances change most, or else the seat. An edge can move without the imbalance moving."""
    real = [(found.value, players) for players, findings in by_players.items() for found in findings if found.real]
    of_players = [moved for moved in real if moved[0].metric in ("win_rate_by_player", "match_win_rate")]
    of_seats = [moved for moved in real if moved[0].metric in ("win_rate", "match_win_rate_by_seat")]
    largest = sorted(of_players or of_seats, key=lambda moved: -abs(moved[0].difference) / moved[0].step)
    for value, players in largest[: MAX_NAMED if of_players and tables == 1 else 1]:
        before, after = before_and_after(value)
        start = f"With {players} players, " if tables > 1 else "Now "
        way = "up" if value.difference > 0 else "down"
        yield f"{start}{figure_name(value, teams)} {after} of the time, {way} from {before}."


def comparison_blocks(run: RunRecord) -> Blocks:
    yield from _many_variants(run) if len(run.findings) > 1 else _one_variant(run)
    yield Note(
        f"{PLUS_MINUS_NOTE} pt is a percentage point. "
        f"Same is within a margin: {exact_percent(run.plan.comparison.margin)} for averages, lengths and wins. "
        "Typical, long and very long are what half, 90% and 99% end by. --format csv gives every figure."
    )


def _one_variant(run: RunRecord) -> Blocks:
    for name, by_players in run.findings.items():
        samples = [sample for sample in samples_of(run) if sample.players in by_players]
        things, teams = run.plan.things, any(sample.in_teams for sample in samples)
        yield from what_was_played(f"{name} against {run.plan.comparison.baseline}", samples)
        yield from map(Paragraph, comparison_sentences(by_players, things, teams))
        by_name: dict[str, dict[int, Finding]] = {}
        for players in reversed(by_players):  # the most players have the most seats, so set the order
            for finding in _worth_showing(by_players[players]):
                by_name.setdefault(figure_name(finding.value, teams), {})[players] = finding
        findings = [finding for row in by_name.values() for finding in row.values()]
        if by_players.keys() - with_same_games(by_players) and any(found.verdict != Verdict.SAME for found in findings):
            yield from _tables(by_name, list(by_players))
            yield from _same_and_unclear(findings, things)


def _worth_showing(findings: Sequence[Finding]) -> list[Finding]:
    """Put length first, and leave out breakdowns that are too fine or only repeat their total."""
    total = next(finding.value for finding in findings if finding.value.metric == "penalty_cards")

    def is_idle(value: Difference) -> bool:
        repeats = (value.baseline, value.estimate) in ((total.baseline, total.estimate), (0, 0))
        return value.metric == "penalty_cards_by_seat" or (value.metric == BY_CAUSE and repeats)

    def place(finding: Finding) -> int:
        return next((place for place, stem in enumerate(FIRST) if finding.value.metric.startswith(stem)), len(FIRST))

    return sorted((finding for finding in findings if not is_idle(finding.value)), key=place)


def _tables(by_name: Mapping[str, dict[int, Finding]], tables: Sequence[int]) -> Blocks:
    """Show each figure that changed: in full at one player count, or in short at several."""

    def figures(found: Finding) -> list[str]:
        return [*before_and_after(found.value), change_plus_minus(found.value)]

    changed = {name: row for name, row in by_name.items() if any(finding.real for finding in row.values())}
    if len(tables) == 1:
        real = {name: row[tables[0]] for name, row in changed.items()}
        percents = {name: change_in_short(found) for name, found in real.items() if found.value.kind not in SHARES}
        rows = [[name, *figures(found), percents.get(name, "")] for name, found in real.items()]
        yield DataTable("", ["What changes", "Before", "After", "Change", ""], rows)
        return
    rows = [[str(at), *figures(found), found.verdict] for at, found in sorted(by_name[LENGTH.metric].items())]
    yield DataTable("", ["Players", "Mean minutes\nbefore", "after", "change", "Verdict"], rows, words=0)
    yield change_table("Players:", changed, change_in_short, "What changes, where = is the same and ? unclear")


def _same_and_unclear(findings: Sequence[Finding], things: str) -> Blocks:
    not_same = {found.value.metric for found in findings if found.verdict != Verdict.SAME}
    if same := dict.fromkeys(metric_name(it.value.metric) for it in findings if it.value.metric not in not_same):
        yield Paragraph(f"Same: {', '.join(same)}.")
    if unclear := _unclear(findings):
        names = listed(dict.fromkeys(metric_name(found.value.metric) for found in unclear))
        yield Paragraph(f"Unclear: {names}. {capital(how_to_settle(unclear, things))}.")


def _unclear(findings: Iterable[Finding | None]) -> list[Finding]:
    return [finding for finding in findings if finding and finding.verdict == Verdict.UNCLEAR and finding.value.n]


def variants(run: RunRecord) -> dict[str, ByPlayers]:
    """Return a comparison's findings, by what each rule set adds to the baseline's name, or the card that it lacks."""
    details, found = run.plan.comparison, run.findings
    if details.without:
        return {f"without {worth_names(run.plan.jobs[0])[details.without[name]]}": found[name] for name in found}
    return {re.sub(rf"^{re.escape(details.baseline)}(?=\+)", "", name): found[name] for name in found}


def _under_baseline(table: DataTable, name: str, baseline: Sample, headers: Mapping[str, str]) -> DataTable:
    """Put the baseline's own figures above a table of changes."""
    cells = {header: (tenths if unit_of(it) else percent_plus_minus)(baseline[it]) for it, header in headers.items()}
    return table._replace(rows=[[name, *(cells[header] for header in table.headers[1:])], *table.rows])


def _many_variants(run: RunRecord) -> Blocks:
    baseline, changes, samples = run.plan.comparison.baseline, variants(run), samples_of(run)
    baselines = {sample.players: sample for sample in samples if sample.name == baseline}
    players, things, teams = nearest_count(baselines), run.plan.things, any(sample.in_teams for sample in samples)
    yield from what_was_played(f"{len(changes):,} variants against {baseline}", samples)
    rows = ranked_rows(changes, players, RANKED_BY, LENGTH)
    table = change_table("Rules", rows, marked, f"Each one's change, with {players} players")
    yield _under_baseline(table, baseline, baselines[players], RANKED_BY)
    for metric, header in RANKED_BY.items() if len(baselines) > 1 else ():
        of_metric = {name: pick(found, metric) for name, found in changes.items()}
        yield change_table("Players:", of_metric, change_in_short, header.replace("\n", " "))
    for name, by_players in changes.items():
        count = nearest_count(by_players, players)
        also = [found for found in by_players[count] if found.real and found.value.metric in ALSO_TOLD]
        if len(with_same_games(by_players)) == len(by_players):
            yield Paragraph(f"{name}: {_same_games(by_players, things, '')}")
        elif told := ", ".join(f"{figure_name(found.value, teams)} {change_in_short(found)}" for found in also):
            yield Paragraph(f"{name}{f', with {count} players' if len(baselines) > 1 else ''}: {told}.")
    unclear = _unclear(finding for row in rows.values() for finding in row.values())
    advice = f": {how_to_settle(unclear, things)}" if unclear else ""
    yield Note(f"= is the same, and ? unclear{advice}. Compare one variant alone to see all that it changes.")


def removal_blocks(run: RunRecord) -> Blocks:
    baseline, samples = run.plan.comparison.baseline, samples_of(run)
    whole = {sample.players: sample for sample in samples if sample.name == baseline}
    changes = {name.removeprefix("without "): found for name, found in variants(run).items()}
    seated = {count: {card: found for card, found in changes.items() if count in found} for count in whole}
    yield from what_was_played(f"{baseline} without each of its cards", samples)
    focus = nearest_count(whole)
    for metric in (LENGTH.metric, "lead_changes", "comeback"):
        found = ranked(seated[focus], focus, metric)
        for card in [card for card in largest_first(found) if found[card].value.baseline][:1]:
            clause = _clause([found[card].value], found[card].verdict, "games")
            yield Paragraph(f"With no {card}, {clause}{f' with {focus} players' if len(whole) > 1 else ''}.")
    for count, sample in whole.items():
        rows = ranked_rows(seated[count], count, REMOVAL_HEADERS, LENGTH)
        table = change_table("Without", rows, change_in_short, f"With {count} players" if len(whole) > 1 else "")
        yield _under_baseline(table, "(whole deck)", sample, REMOVAL_HEADERS)
    yield Note(
        f"Changes are in the means. = is within the margin of {exact_percent(run.plan.comparison.margin)}, "
        "? is unclear, and pt is a percentage point. A smaller deck also makes the other cards more common. "
        "--format csv gives every figure."
    )
