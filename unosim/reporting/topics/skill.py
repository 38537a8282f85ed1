"""Luck and skill: how a novice and an expert fare, and whether the verdict holds with other players."""

from unosim.errors import join_words
from unosim.reporting import pictures
from unosim.reporting.blocks import Blocks, DataTable, Note, Paragraph, Picture, Point, folded
from unosim.reporting.report_data import ReportData, Variant
from unosim.reporting.topics.setup import strategies
from unosim.reporting.topics.verdict import in_brief, judged
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import Answer, skill, widened
from unosim.strategy.script import find_strategy
from unosim.summaries.report import CHALLENGER, DUELS, OTHER_TABLES
from unosim.wording.numbers import PLUS_MINUS_NOTE, fair_share, known, number, of_100, plus_minus
from unosim.wording.phrases import counts, many

NOVICE, EXPERT, EXPERT_AMONG_RANDOM = DUELS
COLUMNS = ("Novice", "Equal share", "Expert", "Skill score")


def _wins(variant: Variant, pairing: tuple[str, str], players: int) -> Estimate:
    return variant.duels[pairing][players]["win_rate"]


def _score(variant: Variant, players: int) -> Estimate:
    """Score the better of the expert as it is and one that always challenges."""
    tried = [
        _wins(variant, pairing, players) for pairing in (EXPERT_AMONG_RANDOM, CHALLENGER) if pairing in variant.duels
    ]
    best = max(filter(known, tried), key=lambda wins: wins.estimate, default=Estimate())
    return skill(best, variant.main[players].job.teams)


def finding(data: ReportData) -> Point | None:
    subject, players = data.subject, data.focus
    if not subject.duels or not all(known(_wins(subject, pairing, players)) for pairing in (NOVICE, EXPERT)):
        return None
    expert, novice = ("a team of experts", "a team of novices") if subject.in_teams else ("an expert", "a novice")
    return Point(
        "Skill",
        f"At a table of {players} where the others are casual players, "
        f"{expert} wins about {many(of_100(_wins(subject, EXPERT, players)), 'game')} of 100 and {novice} "
        f"{of_100(_wins(subject, NOVICE, players))}. An equal share is {fair_share(subject.main[players].job.teams)}.",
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
                "On a scale from 0 (pure luck) to 100 (an expert always beats players who choose at random), a game "
                f"with {players} players {scores}. A stronger player than this expert could score higher."
            )
        yield from folded("How that was measured", _details(data))
    tables = {"As tested": subject.main} | {f"All {name}": samples for name, samples in subject.tables.items()}
    table = in_brief("The verdict by player count, with other players", "Players", tables, data.slot)
    yield from folded("Does the verdict hold with other players?", [Paragraph(holds(subject)), table])


def _details(data: ReportData) -> Blocks:
    subject, players = data.subject, data.focus
    method = "The novice and the expert take every seat in turn, so no seat’s edge is counted as skill."
    if CHALLENGER in subject.duels:
        method += " For the score the expert also tries challenging every time, and the better result counts."
    yield Paragraph(method)
    yield strategies(map(find_strategy, OTHER_TABLES))
    yield _by_players(subject)
    rows = [[str(count), *_row(subject, count)] for count in subject.main]
    yield DataTable("Games won of 100 at a casual table, and the skill score", ["Players", *COLUMNS], rows)
    if data.others:
        seated = [variant for variant in data.variants if players in variant.main]
        rows = [[data.short(variant.name), *_row(variant, players)] for variant in seated]
        yield DataTable(f"Under each rule set, with {players} players", ["Rules", *COLUMNS], rows)
    yield Note(PLUS_MINUS_NOTE)


def _row(variant: Variant, players: int) -> list[str]:
    """Write the cells with margins, because these figures rest on only a share of the games."""
    novice, expert = (plus_minus(_wins(variant, pairing, players).per(0.01), 1) for pairing in (NOVICE, EXPERT))
    score = plus_minus(_score(variant, players).per(0.01), 0)
    return [novice, fair_share(variant.main[players].job.teams), expert, score]


def holds(variant: Variant) -> str:
    """An answer is overturned only if it is clear both times."""
    overturned: dict[tuple[str, str, Answer], list[int]] = {}
    unsure = False
    for name, samples in variant.tables.items():
        for players, sample in samples.items():
            before = judged(variant.main[players])
            for question, (answer, _) in judged(sample).items():
                if Answer.UNCLEAR in (answer, before[question].answer):
                    unsure = True
                elif answer != before[question].answer:
                    overturned.setdefault((name, question, answer), []).append(players)
    if overturned:
        return "Not everywhere. " + " ".join(
            f"With {counts(tables)} {name} players, “{question.lower()}” becomes {answer}."
            for (name, question, answer), tables in overturned.items()
        )
    kinds = f"when the players are {join_words([f'all {name}' for name in variant.tables], 'or')}"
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
