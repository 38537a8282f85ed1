"""Luck and skill: how a novice and an expert fare, and whether the verdict holds with other players."""

from collections.abc import Iterable, Mapping
from functools import partial

from unosim.reporting.blocks import Blocks, Caution, Heading, Note, Paragraph, Picture, folded
from unosim.reporting.displays import Column, line_chart, per_100
from unosim.reporting.report_data import MIN_SAMPLE, ReportData, Variant
from unosim.reporting.samples import Sample, Samples
from unosim.reporting.topics.appendix import strategies
from unosim.reporting.topics.strategies import times_in
from unosim.reporting.topics.verdict import in_brief, judged
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import Answer, skill, widened
from unosim.strategy.script import DEFAULT_STRATEGY, find_strategy
from unosim.summaries.added import CHALLENGER, DUELS, LEARNED_DUELS, OTHER_TABLES
from unosim.wording.numbers import PLUS_MINUS_NOTE, duration, fair_share, known, number, of_100, share
from unosim.wording.phrases import counts, listed, many, named

NOVICE, EXPERT, EXPERT_AMONG_RANDOM = DUELS
PRACTISED, PRACTISED_AMONG_RANDOM = LEARNED_DUELS
HEADERS = {NOVICE: "Novice", EXPERT: "Expert", PRACTISED: "Practised", EXPERT_AMONG_RANDOM: "Expert"}
HEADERS |= {CHALLENGER: "Expert who always challenges", PRACTISED_AMONG_RANDOM: "Practised"}
BESIDE: dict[str, dict[str, Column]] = {
    DEFAULT_STRATEGY: {"Equal share": lambda sample: fair_share(sample.job.teams)},
    "random": {"Skill score": lambda sample: per_100(_score(sample), 0)},
}
"""The duels among each kind of player have a table, which ends with this column."""


def wins(pairing: tuple[str, str], sample: Sample) -> Estimate:
    """Return the share of a duel's games that its lone player won, which is unknown if it was not played."""
    return sample.duels.get(pairing, Estimate())


def best_wins(sample: Sample, pairings: Iterable[tuple[str, str]] = (EXPERT, PRACTISED)) -> Estimate:
    tried = (wins(pairing, sample) for pairing in pairings)
    return max(filter(known, tried), key=lambda won: won.estimate, default=Estimate())


def _score(sample: Sample) -> Estimate:
    """Score the best of the expert as it is, one that always challenges, and a player that has practised."""
    best = best_wins(sample, (EXPERT_AMONG_RANDOM, CHALLENGER, PRACTISED_AMONG_RANDOM))
    if best is wins(PRACTISED_AMONG_RANDOM, sample):  # it has the luck of its practice among casual players
        best = best.blurred(wins(PRACTISED, sample).se)
    return skill(best, sample.job.teams)


def finding(data: ReportData) -> str:
    sample, players = data.sample, data.focus
    novice, expert, best = wins(NOVICE, sample), wins(EXPERT, sample), best_wins(sample)
    if not (known(novice) and known(expert)):
        return ""
    who = {NOVICE: "a novice", EXPERT: "an expert", PRACTISED: "a player who has practised these rules"}
    if sample.in_teams:
        who = {NOVICE: "a team of novices", EXPERT: "a team of experts", PRACTISED: "a team that has practised"}
    return (
        f"At a table of {players} where the others are casual players, {who[EXPERT if best is expert else PRACTISED]} "
        f"wins about {many(of_100(best), 'game')} of 100 and {who[NOVICE]} {of_100(novice)}. "
        f"An equal share is {fair_share(sample.job.teams)}."
    )


def section(data: ReportData) -> Blocks:
    subject, players = data.subject, data.focus
    if not data.sample.duels:
        return
    if found := finding(data):
        yield Paragraph(found)
        if (score := _score(data.sample)).low <= score.high:
            scores = f"scores about {of_100(score, 0)}" if score.low > 0 else "is not clearly above 0"
            yield Paragraph(
                "On a scale from 0 (pure luck) to 100 (a good player always beats those who choose at random), a game "
                f"with {players} players {scores}. A stronger player than those tried here could score higher."
            )
        yield from folded("How that was measured", _details(data))
    for count in (count for count, sample in subject.main.items() if PRACTISED in sample.duels):
        yield Note(
            f"The practised player is a program that taught itself these rules by playing them, with {count} players "
            "only. Skill is that of the better of it and the expert, who follows fixed advice for classic UNO."
        )
    if subject.unpractised:
        yield Note(f"No player could practise, since with {subject.unpractised} players no game of practice was won.")
    tables = {"As tested": subject.main} | {f"All {name}": samples for name, samples in subject.tables.items()}
    table = in_brief("The verdict by player count, with other players", "Players", tables, data.slot)
    yield from folded("Does the verdict hold with other players?", [Paragraph(holds(subject, subject.tables)), table])
    if (practised := subject.practised) and subject.main[practised.players].count:
        answer = holds(subject, {"practised": {practised.players: practised}})
        yield Heading("When everyone has practised")
        yield Paragraph(f"Does the verdict for {practised.players} players hold then? {answer}")
        yield (Caution if subject.forced else Paragraph)(length_after_practice(data, practised))


def length_after_practice(data: ReportData, practised: Sample) -> str:
    """Set it beside the length as tested, and where drawing on purpose pays, the baseline's and that of forced play."""
    usual, before, forced = data.subject.main[practised.players], data.baseline.practised, data.subject.forced
    told = f"Among practised players a typical game takes {_typical_length(practised)}"
    if before and before is not practised and before.players == practised.players:
        told += f", against {_typical_length(before)} among those who practised {named(data.baseline.label)}"
    told += f". As tested, it takes {_typical_length(usual)}."
    if not (forced and practised.job.policy):
        return told
    return (
        "Drawing on purpose pays, and makes games long: practised players draw although they could play, "
        f"{times_in(practised.job.policy.stalling)}. {told} With the house rule “forced-play”, by which you must play "
        f"if you can, and practice under it, it takes {_typical_length(forced)}."
    )


def _typical_length(sample: Sample) -> str:
    unknown = "too long to measure" if sample.won >= MIN_SAMPLE else "a time that so few won games cannot tell"
    length = f"about {duration(sample['minutes_p50'])}" if known(sample["minutes_p50"]) else unknown
    return f"{length} (of only the {share(sample['won_rate'])} of games that end)" if sample.bias else length


def _details(data: ReportData) -> Blocks:
    method = "The novice and the expert take every seat in turn, so no seat’s edge is counted as skill."
    if CHALLENGER in data.sample.duels:
        method += " For the score the expert also tries challenging every time, and the better result counts."
    yield from (Paragraph(method), strategies(map(find_strategy, OTHER_TABLES)), _by_players(data.subject.main))
    played = {pairing for sample in data.subject.main.values() for pairing in sample.duels}
    for field, last in BESIDE.items():
        columns = {name: partial(_cell, it) for it, name in HEADERS.items() if it in played and it[1] == field}
        yield from data.tables(data.sample, {**columns, **last}, f"Games won of 100 among {field} players")
    yield Note(PLUS_MINUS_NOTE)


def _cell(pairing: tuple[str, str], sample: Sample) -> str:
    return per_100(wins(pairing, sample))


def holds(variant: Variant, tables: Mapping[str, Samples]) -> str:
    """An answer is overturned only if it is clear both times."""
    overturned, unsure = dict[tuple[str, str, Answer], list[int]](), False
    for name, samples in tables.items():
        for players, sample in samples.items():
            before = judged(variant.main[players])
            for question, (answer, _) in judged(sample).items():
                if Answer.UNCLEAR in (answer, before[question].answer):
                    unsure = True
                elif answer != before[question].answer:
                    overturned.setdefault((name, question.lower(), answer), []).append(players)
    if overturned:
        told = (f"With {counts(at)} {who} players, “{it}” becomes {now}." for (who, it, now), at in overturned.items())
        return f"Not everywhere. {' '.join(told)}"
    kinds = f"when the players are {listed((f'all {name}' for name in tables), 'or')}"
    if unsure:
        return f"No clear answer is overturned {kinds}, though some are unclear."
    return f"Yes. Every answer is the same {kinds}."


def _against_par(ratios: dict[int, Estimate]) -> str:
    wide = {players: widened(ratio, len(ratios)) for players, ratio in ratios.items()}
    above, below = [at for at in wide if wide[at].low > 100], [at for at in wide if wide[at].high < 100]
    if not above and not below:
        return "is not clearly off an equal share"
    where = "" if len(above or below) == len(ratios) else f" with {counts(above or below)} players"
    return f"wins {'more' if above else 'less'} than an equal share{where}"


def _by_players(samples: Samples) -> Picture:
    novice, expert = (
        {at: wins(pairing, it).per(0.01 / it.job.teams) for at, it in samples.items() if known(wins(pairing, it))}
        for pairing in (NOVICE, EXPERT)
    )
    title = f"At a casual table an expert {_against_par(expert)}, and a novice {_against_par(novice)}"
    hint = "At 120, a player wins a fifth more than an equal share."
    label, series = "Wins, where an equal share is 100", {"A novice": novice, "An expert": expert}
    return line_chart("skill", title, label, series, number, hint, mark=("Equal share", 100))
