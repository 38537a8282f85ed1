"""Luck and skill: how a novice and an expert fare, and whether the verdict holds with other players."""

from collections.abc import Iterable, Mapping

from unosim.errors import join_words
from unosim.reporting import pictures
from unosim.reporting.blocks import Blocks, Caution, DataTable, Heading, Note, Paragraph, Picture, Point, folded
from unosim.reporting.report_data import ReportData, Variant
from unosim.reporting.samples import Sample, Samples
from unosim.reporting.topics.practice import times_in
from unosim.reporting.topics.setup import strategies
from unosim.reporting.topics.verdict import in_brief, judged
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import Answer, skill, widened
from unosim.strategy.script import find_strategy
from unosim.summaries.report import CHALLENGER, DUELS, LEARNED_DUELS, OTHER_TABLES
from unosim.wording.numbers import (
    PLUS_MINUS_NOTE,
    duration,
    fair_share,
    known,
    number,
    of_100,
    plus_minus,
    share,
    tenths,
)
from unosim.wording.phrases import counts, many

NOVICE, EXPERT, EXPERT_AMONG_RANDOM = DUELS
PRACTISED, PRACTISED_AMONG_RANDOM = LEARNED_DUELS


def best_wins(variant: Variant, players: int, pairings: Iterable[tuple[str, str]] = (EXPERT, PRACTISED)) -> Estimate:
    tried = (variant.wins(pairing, players) for pairing in pairings)
    return max(filter(known, tried), key=lambda wins: wins.estimate, default=Estimate())


def _score(variant: Variant, players: int) -> Estimate:
    """Score the best of the expert as it is, one that always challenges, and a player that has practised."""
    best = best_wins(variant, players, (EXPERT_AMONG_RANDOM, CHALLENGER, PRACTISED_AMONG_RANDOM))
    if best is variant.wins(PRACTISED_AMONG_RANDOM, players):  # it has the luck of its practice among casual players
        best = best.blurred(variant.wins(PRACTISED, players).se)
    return skill(best, variant.main[players].job.teams)


def finding(data: ReportData) -> Point | None:
    subject, players = data.subject, data.focus
    novice, expert, best = subject.wins(NOVICE, players), subject.wins(EXPERT, players), best_wins(subject, players)
    if not (known(novice) and known(expert)):
        return None
    who = {NOVICE: "a novice", EXPERT: "an expert", PRACTISED: "a player who has practised these rules"}
    if subject.in_teams:
        who = {NOVICE: "a team of novices", EXPERT: "a team of experts", PRACTISED: "a team that has practised"}
    return Point(
        "Skill",
        f"At a table of {players} where the others are casual players, {who[EXPERT if best is expert else PRACTISED]} "
        f"wins about {many(of_100(best), 'game')} of 100 and {who[NOVICE]} {of_100(novice)}. "
        f"An equal share is {fair_share(subject.main[players].job.teams)}.",
    )


def section(data: ReportData) -> Blocks:
    subject, players = data.subject, data.focus
    if not subject.duels:
        return
    if found := finding(data):
        yield Paragraph(found.text)
        if (score := _score(subject, players)).low <= score.high:
            scores = f"scores about {of_100(score, 0)}" if score.low > 0 else "is not clearly above 0"
            yield Paragraph(
                "On a scale from 0 (pure luck) to 100 (a good player always beats those who choose at random), a game "
                f"with {players} players {scores}. A stronger player than those tried here could score higher."
            )
        yield from folded("How that was measured", _details(data))
    for count in subject.duels.get(PRACTISED, ()):
        yield Note(
            f"The practised player is a program that taught itself these rules by playing them, with {count} players "
            "only. Skill is that of the better of it and the expert, who follows fixed advice for classic UNO."
        )
    if subject.unpractised:
        yield Note(f"No player could practise, since with {subject.unpractised} players no game of practice was won.")
    tables = {"As tested": subject.main} | {f"All {name}": samples for name, samples in subject.tables.items()}
    table = in_brief("The verdict by player count, with other players", "Players", tables, data.slot)
    yield from folded("Does the verdict hold with other players?", [Paragraph(holds(subject, subject.tables)), table])
    if (practised := subject.practised) and (before := subject.main[practised.players]).count:
        answer = holds(subject, {"practised": {before.players: practised}})
        yield Heading("When everyone has practised")
        yield Paragraph(f"Does the verdict for {before.players} players hold then? {answer}")
        yield from _stalling(before, practised, subject.forced)


def typical_game(sample: Sample) -> str:
    length = sample["minutes_p50"]
    takes = f"takes about {duration(length)}" if known(length) else "is too long to measure"
    if sample.bias:
        return f"only {share(sample['won_rate'])} of games end, and a typical one of those {takes}"
    return f"a typical game {takes}"


def _stalling(before: Sample, after: Sample, forced: Sample | None) -> Blocks:
    usual = f" (as tested, {duration(length)})" if known(length := before["minutes_p50"]) else ""
    lengths = f"Among them {typical_game(after)}{usual}."
    if forced and after.job.policy:
        yield Caution(
            "Games grow long, because drawing on purpose pays: practised players draw although they could play, "
            f"{times_in(after.job.policy.stalling)}. {lengths} With the house rule “forced-play”, by which you must "
            f"play if you can, and practice under it, {typical_game(forced)}."
        )
    else:
        yield Paragraph(lengths)


def _details(data: ReportData) -> Blocks:
    subject, players = data.subject, data.focus
    method = "The novice and the expert take every seat in turn, so no seat’s edge is counted as skill."
    if CHALLENGER in subject.duels:
        method += " For the score the expert also tries challenging every time, and the better result counts."
    yield Paragraph(method)
    yield strategies(map(find_strategy, OTHER_TABLES))
    yield _by_players(subject)
    columns = ["Novice", "Equal share", "Expert", *(["Practised"] if PRACTISED in subject.duels else []), "Skill score"]
    rows = [[str(count), *_row(subject, count, columns)] for count in subject.main]
    yield DataTable("Games won of 100 at a casual table, and the skill score", ["Players", *columns], rows)
    if data.others:
        seated = [variant for variant in data.variants if players in variant.main]
        rows = [[data.short(variant.name), *_row(variant, players, columns)] for variant in seated]
        yield DataTable(f"Under each rule set, with {players} players", ["Rules", *columns], rows)
    yield Note(PLUS_MINUS_NOTE)


def _row(variant: Variant, players: int, columns: Iterable[str]) -> list[str]:
    """Write the cells with margins, because these figures rest on only a share of the games."""
    cells = {it[0].capitalize(): tenths(variant.wins(it, players).per(0.01)) for it in (NOVICE, EXPERT)}
    cells["Practised"] = tenths(variant.wins(PRACTISED, players).per(0.01))
    cells["Equal share"] = fair_share(variant.main[players].job.teams)
    cells["Skill score"] = plus_minus(_score(variant, players).per(0.01), 0)
    return [cells[column] for column in columns]


def holds(variant: Variant, tables: Mapping[str, Samples]) -> str:
    """An answer is overturned only if it is clear both times."""
    overturned: dict[tuple[str, str, Answer], list[int]] = {}
    unsure = False
    for name, samples in tables.items():
        for players, sample in samples.items():
            before = judged(variant.main[players])
            for question, (answer, _) in judged(sample).items():
                if Answer.UNCLEAR in (answer, before[question].answer):
                    unsure = True
                elif answer != before[question].answer:
                    overturned.setdefault((name, question, answer), []).append(players)
    if overturned:
        return "Not everywhere. " + " ".join(
            f"With {counts(where)} {name} players, “{question.lower()}” becomes {answer}."
            for (name, question, answer), where in overturned.items()
        )
    kinds = f"when the players are {join_words([f'all {name}' for name in tables], 'or')}"
    if unsure:
        return f"No clear answer is overturned {kinds}, though some are unclear."
    return f"Yes. Every answer is the same {kinds}."


def _against_par(ratios: dict[int, Estimate], par: str) -> str:
    ratios = {players: widened(ratio, len(ratios)) for players, ratio in ratios.items()}
    above = [players for players, ratio in ratios.items() if ratio.low > 100]
    below = [players for players, ratio in ratios.items() if ratio.high < 100]
    if not above and not below:
        return "is not clearly off an equal share"
    where = "" if len(above or below) == len(ratios) else f" with {counts(above or below)} players"
    return f"wins {'more' if above else 'less'}{' than an equal share' if where else par}{where}"


def _by_players(variant: Variant) -> Picture:
    novice, expert = (
        {
            players: ratio
            for players, duel in variant.duels[pairing].items()
            if known(ratio := duel["win_ratio"].per(0.01))
        }
        for pairing in (NOVICE, EXPERT)
    )
    title = f"At a casual table an expert {_against_par(expert, ' than an equal share')}, "
    title += f"and a novice {_against_par(novice, '')}"
    hint = "At 120, a player wins a fifth more than an equal share."
    label, series = "Wins, where an equal share is 100", {"A novice": novice, "An expert": expert}
    return pictures.by_players("skill", title, label, series, number, hint, mark=("Equal share", 100))
