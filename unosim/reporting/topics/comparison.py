"""What one rule set changes: what matters in words, then the figures that changed."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from unosim.errors import join_words
from unosim.reporting.blocks import Blocks, DataTable, Heading, Note, Paragraph
from unosim.reporting.caveats import what_was_played
from unosim.reporting.samples import Sample
from unosim.reporting.tables import change_table
from unosim.reporting.terminal import WIDTH
from unosim.reporting.topics.ranking import IMBALANCE, LENGTH, Changes, at_count, how_to_settle, pick, ranked, to_settle
from unosim.stats.differences import MIN_SAME_GAMES, Difference
from unosim.stats.figures import SHARES
from unosim.stats.metrics import METRICS_BY_NAME
from unosim.stats.verdicts import Finding, Verdict
from unosim.summaries.contrasts import ByPlayers, comparison_findings, with_same_games
from unosim.summaries.record import RunRecord
from unosim.summaries.wide import RANKED_BY
from unosim.wording.differences import (
    MARKS,
    amount,
    before_and_after,
    change_in_short,
    change_plus_minus,
    percent_changed,
)
from unosim.wording.labels import figure_name, metric_name, worth_names
from unosim.wording.numbers import MISSING, PLUS_MINUS_NOTE, exact_percent, percent_plus_minus, tenths
from unosim.wording.phrases import MAX_NAMED, capital, counts, nearest_count, span

CLAUSES = {name: metric.clauses for name, metric in METRICS_BY_NAME.items() if metric.clauses}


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
        for verdict in (Verdict.HIGHER, Verdict.LOWER, Verdict.SAME, Verdict.UNCLEAR):
            if alike := {players: finding for players, finding in found.items() if finding.verdict == verdict}:
                everywhere = len(alike) == tables and metric != LENGTH.metric
                yield _sentence(alike, things, "" if everywhere else f" with {counts(alike)} players")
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


def _sentence(alike: Mapping[int, Finding], things: str, where: str) -> str:
    """Write the sentence for the player counts at which one metric has one verdict."""
    values, verdict = [finding.value for finding in alike.values()], next(iter(alike.values())).verdict
    clause = getattr(CLAUSES[values[0].metric], verdict).format(things=things, by=_by_how_much(values)) + where
    if verdict == Verdict.UNCLEAR:
        return f"It is unclear whether {clause}: {how_to_settle(alike.values(), things)}."
    if verdict == Verdict.SAME:
        return f"{capital(clause)}{_ruled_out(values) if values[0].metric == LENGTH.metric else ''}."
    if values[0].kind not in SHARES:
        return f"{capital(clause)} (about {amount(values)})."
    players = max(alike, key=lambda players: abs(alike[players].value.difference))
    before, after = before_and_after(alike[players].value)
    what = "imbalance" if values[0].metric == "seat_imbalance" else "the share"
    return f"{capital(clause)} ({f'with {players}, ' if len(alike) > 1 else ''}{what} goes from {before} to {after})."


def _ruled_out(values: Sequence[Difference]) -> str:
    """`same` is no proof of no change, so say how large a change could have gone unseen."""
    reach = max(max(-value.low, value.high) / (abs(value.baseline) or math.inf) for value in values)
    return f", to within {exact_percent(math.ceil(1000 * reach) / 1000)}" if reach else ""


def _by_how_much(values: Sequence[Difference]) -> str:
    if not all(value.baseline for value in values):
        return ""
    ordered = sorted(values, key=lambda value: abs(value.relative))
    return " " + span(percent_changed(ordered[0]), percent_changed(ordered[-1]))


def _winners(by_players: ByPlayers, tables: int, teams: bool) -> Iterator[str]:
    """Name the players whose chances change most, or else the seat. An edge can move without the imbalance moving."""
    real = [
        (finding.value, players) for players, findings in by_players.items() for finding in findings if finding.real
    ]
    of_players = [moved for moved in real if moved[0].metric in ("win_rate_by_player", "match_win_rate")]
    of_seats = [moved for moved in real if moved[0].metric in ("win_rate", "match_win_rate_by_seat")]
    largest = sorted(of_players or of_seats, key=lambda moved: -abs(moved[0].difference) / moved[0].step)
    for value, players in largest[: MAX_NAMED if of_players and tables == 1 else 1]:
        before, after = before_and_after(value)
        start = f"With {players} players, " if tables > 1 else "Now "
        way = "up" if value.difference > 0 else "down"
        yield f"{start}{figure_name(value, teams)} {after} of the time, {way} from {before}."


FIRST = ("minutes", "games_per_match", "turns", "within_slot_rate", "void_rate", "unfinished_rate")
TOO_FINE = "penalty_cards_by_seat"
ALSO_TOLD = {*CLAUSES, "win_rate_by_player", "match_win_rate", "void_rate", "unfinished_rate"} - {*RANKED_BY, "turns"}


def comparison_blocks(run: RunRecord) -> Blocks:
    yield from _many_variants(run) if len(comparison_findings(run)) > 1 else _one_variant(run)
    yield Note(
        f"{PLUS_MINUS_NOTE} pt is a percentage point. "
        f"Same is within a margin: {exact_percent(run.plan.comparison.margin)} for averages, lengths and wins. "
        "Typical, long and very long are what half, 90% and 99% end by. --format csv gives every figure."
    )


def _one_variant(run: RunRecord) -> Blocks:
    baseline = run.plan.comparison.baseline
    for name, by_players in comparison_findings(run).items():
        jobs = [job for job in run.tallies if job.rule_set.name in (name, baseline) and job.players in by_players]
        samples = [Sample(run, job) for job in jobs]
        things, teams = samples[0].things, any(sample.in_teams for sample in samples)
        yield Heading(f"{name} against {baseline}")
        yield from what_was_played(samples)
        yield from map(Paragraph, comparison_sentences(by_players, things, teams))
        shown = {players: _worth_showing(findings) for players, findings in by_players.items()}
        findings = [finding for findings in shown.values() for finding in findings]
        if by_players.keys() - with_same_games(by_players) and any(found.verdict != Verdict.SAME for found in findings):
            yield from _one_count(findings, teams) if len(shown) == 1 else _many_counts(shown, teams)
            yield from _same_and_unclear(findings, things)


def _worth_showing(findings: Sequence[Finding]) -> list[Finding]:
    """Put length first, and leave out breakdowns that only repeat their total."""
    total = next(finding.value for finding in findings if finding.value.metric == "penalty_cards")

    def repeats(value: Difference) -> bool:
        sides = value.baseline, value.estimate
        return value.metric == "penalty_cards_by_cause" and sides in ((total.baseline, total.estimate), (0, 0))

    def place(finding: Finding) -> int:
        return next((place for place, stem in enumerate(FIRST) if finding.value.metric.startswith(stem)), len(FIRST))

    kept = [finding for finding in findings if finding.value.metric != TOO_FINE and not repeats(finding.value)]
    return sorted(kept, key=place)


def _figures(finding: Finding) -> list[str]:
    return [*before_and_after(finding.value), change_plus_minus(finding.value)]


def _one_count(findings: Sequence[Finding], teams: bool) -> Blocks:
    rows = [
        [
            figure_name(found.value, teams),
            *_figures(found),
            "" if found.value.kind in SHARES else change_in_short(found),
        ]
        for found in findings
        if found.real
    ]
    if rows:
        yield DataTable("", ["What changes", "Before", "After", "Change", ""], rows)


def _many_counts(by_players: ByPlayers, teams: bool) -> Blocks:
    by_name: dict[str, dict[int, Finding]] = {}
    for players, findings in reversed(by_players.items()):  # the most players have the most seats, so set the order
        for finding in findings:
            by_name.setdefault(figure_name(finding.value, teams), {})[players] = finding
    lengths = sorted(by_name[metric_name(LENGTH.metric)].items())
    rows = [[str(players), *_figures(length), length.verdict] for players, length in lengths]
    yield DataTable("", ["Players", "Mean minutes\nbefore", "after", "change", "Verdict"], rows, words=0)
    changed = {
        name: dict.fromkeys(by_players) | row for name, row in by_name.items() if any(it.real for it in row.values())
    }
    if changed:
        yield change_table("Players:", changed, change_in_short, "What changes, where = is the same and ? unclear")


def _same_and_unclear(findings: Iterable[Finding], things: str) -> Blocks:
    """Yield a line for all that is the same, and one for what is unclear."""
    by_metric: dict[str, list[Finding]] = {}
    for finding in findings:
        by_metric.setdefault(finding.value.metric, []).append(finding)
    same = [metric for metric, found in by_metric.items() if all(it.verdict == Verdict.SAME for it in found)]
    if same:
        yield Paragraph(f"Same: {', '.join(map(metric_name, same))}.")
    if unclear := _unclear(finding for found in by_metric.values() for finding in found):
        names, needed = list(dict.fromkeys(metric_name(found.value.metric) for found in unclear)), to_settle(unclear)
        advice = f"Try {needed:,} {things}." if needed else f"Play more {things}."
        for end in range(len(names), 0, -1):
            shown = [*names[:end], f"{len(names) - end} more"] if names[end:] else names
            if len(line := f"Unclear: {join_words(shown, 'and')}. {advice}") <= WIDTH:
                break
        yield Paragraph(line)


def _unclear(findings: Iterable[Finding]) -> list[Finding]:
    return [finding for finding in findings if finding.verdict == Verdict.UNCLEAR and finding.value.n]


def variants(run: RunRecord) -> dict[str, ByPlayers]:
    """Return a comparison's findings, by what each rule set adds to the baseline's name, or the card that it lacks."""
    details, found = run.plan.comparison, comparison_findings(run)
    if details.without:
        return {f"without {worth_names(run.plan.jobs[0])[details.without[name]]}": found[name] for name in found}
    return {re.sub(rf"^{re.escape(details.baseline)}(?=\+)", "", name): found[name] for name in found}


def ranked_table(changes: Changes, baseline: Sample) -> DataTable:
    """Rank the variants by length, under the baseline's own figures and at its player count."""
    found = {metric: at_count(changes, baseline.players, metric) for metric in RANKED_BY}
    before = ((percent_plus_minus if metric == IMBALANCE.metric else tenths)(baseline[metric]) for metric in found)
    rows = [[baseline.job.rule_set.name, *before]]
    for name in ranked(changes, baseline.players, LENGTH.metric) | found[LENGTH.metric]:
        rows.append([name, *(_marked_change(of_metric[name]) for of_metric in found.values())])
    return DataTable(f"Each one's change, with {baseline.players} players", ["Rules", *RANKED_BY.values()], rows)


def _marked_change(finding: Finding | None) -> str:
    return f"{MARKS.get(finding.verdict, '')} {change_plus_minus(finding.value)}".strip() if finding else MISSING


def _many_variants(run: RunRecord) -> Blocks:
    name, changes, samples = run.plan.comparison.baseline, variants(run), [Sample(run, job) for job in run.tallies]
    baselines = {sample.players: sample for sample in samples if sample.job.rule_set.name == name}
    players, things, teams = nearest_count(baselines), run.plan.things, any(sample.in_teams for sample in samples)
    yield Heading(f"{len(changes):,} variants against {name}")
    yield from what_was_played(samples)
    yield ranked_table(changes, baselines[players])
    for metric, header in RANKED_BY.items() if len(baselines) > 1 else ():
        rows = {name: dict.fromkeys(baselines) | pick(found, metric) for name, found in changes.items()}
        yield change_table("Players:", rows, change_in_short, header.replace("\n", " "))
    for name, by_players in changes.items():
        count = nearest_count(by_players, players)
        also = [found for found in by_players[count] if found.real and found.value.metric in ALSO_TOLD]
        if len(with_same_games(by_players)) == len(by_players):
            yield Paragraph(f"{name}: {_same_games(by_players, things, '')}")
        elif also:
            told = ", ".join(f"{figure_name(found.value, teams)} {change_in_short(found)}" for found in also)
            yield Paragraph(f"{name}{f', with {count} players' if len(baselines) > 1 else ''}: {told}.")
    shown = (found for metric in RANKED_BY for found in at_count(changes, players, metric).values() if found)
    advice = f": {how_to_settle(unclear, things)}" if (unclear := _unclear(shown)) else ""
    yield Note(f"= is the same, and ? unclear{advice}. Compare one variant alone to see all that it changes.")
