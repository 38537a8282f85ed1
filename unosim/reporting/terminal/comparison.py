"""What `unosim compare` prints: what matters in words, then the figures that changed."""

import math
from collections.abc import Iterable, Sequence

from unosim.reporting.blocks import Blocks, Heading, Note, Paragraph, Point, Points, Table
from unosim.reporting.findings.caveats import bias_caution, what_was_played
from unosim.reporting.findings.changes import LENGTH, to_settle
from unosim.reporting.findings.comparison import comparison_sentences
from unosim.reporting.samples import Sample
from unosim.stats.differences import Difference
from unosim.stats.figures import ALL, SHARES
from unosim.stats.verdicts import Finding, Verdict
from unosim.summaries.contrasts import ByPlayers, comparison_findings, with_same_games
from unosim.summaries.record import RunRecord
from unosim.wording.differences import before_and_after, change_in_short, change_plus_minus
from unosim.wording.labels import figure_name, metric_name
from unosim.wording.numbers import PLUS_MINUS_NOTE, exact_percent

FIRST = ("minutes", "games_per_match", "turns", "within_slot_rate", "void_rate", "unfinished_rate")
TOO_FINE = "penalty_cards_by_seat"


def comparison_blocks(run: RunRecord) -> Blocks:
    baseline = run.plan.comparison.baseline
    for name, by_players in comparison_findings(run).items():
        jobs = [job for job in run.tallies if job.rule_set.name in (name, baseline) and job.players in by_players]
        samples = [Sample(run, job) for job in jobs]
        things, teams = samples[0].things, any(sample.in_teams for sample in samples)
        yield Heading(f"{name} against {baseline}")
        yield Note(what_was_played(samples))
        yield from bias_caution(samples)
        yield from map(Paragraph, comparison_sentences(by_players, things, teams))
        shown = {players: _worth_showing(findings) for players, findings in by_players.items()}
        findings = [finding for findings in shown.values() for finding in findings]
        if by_players.keys() - with_same_games(by_players) and any(found.verdict != Verdict.SAME for found in findings):
            yield from _one_count(findings, teams) if len(shown) == 1 else _many_counts(shown, teams)
            yield from _same_and_unclear(findings, things)
    yield Note(
        f"{PLUS_MINUS_NOTE} pt is a percentage point. "
        f"Same is within a margin: {exact_percent(run.plan.comparison.margin)} for averages, lengths and wins. "
        "Typical, long and very long are what half, 90% and 99% end by. --format csv gives every figure."
    )


def _worth_showing(findings: Sequence[Finding]) -> list[Finding]:
    """Length first, and without breakdowns that only repeat their total."""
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
        [figure_name(found.value, teams), *_figures(found), change_in_short(found) * (found.value.kind not in SHARES)]
        for found in findings
        if found.real
    ]
    if rows:
        yield Table("", ["What changes", "Before", "After", "Change", ""], rows)


def _many_counts(by_players: ByPlayers, teams: bool) -> Blocks:
    by_name: dict[str, dict[int, Finding]] = {}
    for players, findings in reversed(by_players.items()):  # the most players have the most seats, so set the order
        for finding in findings:
            by_name.setdefault(figure_name(finding.value, teams), {})[players] = finding
    lengths = sorted(by_name[metric_name(LENGTH.metric)].items())
    rows = [[str(players), *_figures(length), length.verdict] for players, length in lengths]
    yield Table("", ["Players", "Mean minutes\nbefore", "after", "change", "Verdict"], rows, words=0)
    rows = [
        [name, *(change_in_short(found[players]) if players in found else "" for players in by_players)]
        for name, found in by_name.items()
        if any(finding.real for finding in found.values())
    ]
    if rows:
        yield Table("What changes, where = is the same and ? unclear", ["Players:", *map(str, by_players)], rows)


def _same_and_unclear(findings: Iterable[Finding], things: str) -> Blocks:
    """A line for all that is the same, and a few for what is unclear."""
    by_metric: dict[str, list[Finding]] = {}
    for finding in findings:
        by_metric.setdefault(finding.value.metric, []).append(finding)
    same, by_games = [], dict[float, list[str]]()
    for metric, found in by_metric.items():
        if all(finding.verdict == Verdict.SAME for finding in found):
            same.append(metric_name(metric))
        elif unclear := [finding for finding in found if finding.verdict == Verdict.UNCLEAR and finding.value.n]:
            some = "some " * (unclear[0].value.group != ALL and len(unclear) < len(found))
            by_games.setdefault(to_settle(unclear) or math.inf, []).append(some + metric_name(metric))
    if same:
        yield Paragraph(f"Same: {', '.join(same)}.")
    if by_games:
        needs = {games: f"{games:,}" if games < math.inf else "unknown" for games in sorted(by_games)}
        width = 2 + max(map(len, needs.values()))
        yield Paragraph(f"Unclear, and about how many {things} should settle it:")
        yield Points([Point(f"{need:>{width}} ", ", ".join(by_games[games])) for games, need in needs.items()])
