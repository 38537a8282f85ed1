"""The verdict: is a seat favoured, does it fit the slot, and does it finish?"""

from collections.abc import Callable, Mapping
from functools import partial

from unosim.errors import join_words
from unosim.reporting.blocks import (
    Blocks,
    Caution,
    DataTable,
    Heading,
    Judged,
    Lead,
    Note,
    Paragraph,
    Point,
    Points,
    folded,
)
from unosim.reporting.report_data import ReportData, Variant
from unosim.reporting.samples import Sample, Samples, with_wins
from unosim.reporting.tables import tabulate
from unosim.stats.figures import Slot
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import MAX_IMBALANCE, MIN_WITHIN_SLOT, MIN_WON, Answer, is_under, reaches
from unosim.summaries.report import seats_are_players
from unosim.wording import numbers, phrases
from unosim.wording.numbers import exact_percent
from unosim.wording.phrases import counts, named

FAIR, FITS, FINISHES = "No seat is favoured", "Fits the slot", "Finishes"
METRICS = {FAIR: "seat_imbalance", FITS: "within_slot_rate", FINISHES: "won_rate"}
FEW = 1000  # with fewer won games, the page warns


def questions(slot: Slot | None) -> list[str]:
    return [FAIR, FITS, FINISHES] if slot else [FAIR, FINISHES]


def open_questions(variant: Variant, slot: Slot | None) -> list[str]:
    """Leave out the seats where players kept theirs in every game, since no number of those could answer that."""
    unknown = any(seats_are_players(sample.job) for sample in variant.seated.values())
    return [question for question in questions(slot) if question != FAIR or not unknown]


def _figure(sample: Sample, question: str) -> Estimate:
    return (sample.of_seats if question == FAIR else sample).for_verdict(METRICS[question])


def judged(sample: Sample) -> dict[str, Judged]:
    imbalance, within, won = (_figure(sample, question) for question in METRICS)
    if not sample.count:
        return dict.fromkeys(questions(sample.slot), Judged(Answer.UNCLEAR, "not played yet"))
    in_time = "in the slot" if sample.slot and sample.slot.shortest else "in time"
    found = {
        FAIR: _judged(is_under(imbalance, MAX_IMBALANCE), imbalance, _imbalance, "imbalance"),
        FITS: _judged(reaches(within, MIN_WITHIN_SLOT), within, numbers.share, in_time),
        FINISHES: _judged(reaches(won, MIN_WON), won, numbers.share, "have a winner"),
    }
    if seats_are_players(sample.of_seats.job):
        found[FAIR] = Judged(Answer.UNCLEAR, "players keep their seats")
    return {question: found[question] for question in questions(sample.slot)}


def _imbalance(value: Estimate) -> str:
    """An imbalance that could be 0 is often estimated at exactly 0, which would claim too much."""
    return numbers.percent(value) if value.low else f"at most {numbers.percent_ends(value)[1]}%"


def _judged(answer: Answer, value: Estimate, written: Callable[[Estimate], str], what: str) -> Judged:
    """An unclear answer shows its whole interval, which tells why."""
    if not numbers.known(value):
        return Judged(answer, "too few won")
    return Judged(answer, f"{numbers.percent_range(value) if answer == Answer.UNCLEAR else written(value)} {what}")


def by_answer(samples: Samples, question: str) -> dict[Answer, list[int]]:
    """Return the player counts that get each answer."""
    given = {players: judged(sample)[question].answer for players, sample in samples.items()}
    return {answer: tables for answer in Answer if (tables := [count for count in given if given[count] == answer])}


def in_brief(caption: str, header: str, rows: Mapping[str, Samples], slot: Slot | None) -> DataTable:
    """Make a row of answers for each set of samples. A no has its worst figure."""

    def cell(question: str, samples: Samples) -> Judged | list[Judged]:
        given, answers = by_answer(samples, question), []
        for answer, tables in given.items():
            words = [f"with {counts(tables)}"] if len(given) > 1 else []
            if answer == Answer.NO:
                worst = (max if question == FAIR else min)(
                    tables, key=lambda at: _figure(samples[at], question).estimate
                )
                words.append(judged(samples[worst])[question].text + (f" with {worst}" if len(tables) > 1 else ""))
            answers.append(Judged(answer, ": ".join(words)))
        return answers if len(answers) > 1 else answers[0]

    return tabulate(header, rows, {question: partial(cell, question) for question in questions(slot)}, caption, words=4)


def headline(variant: Variant, slot: Slot | None) -> str:
    """Say first what is the same at every player count, and then what is not."""
    in_slot = phrases.a_slot(slot) if slot else ""
    yes = {FAIR: "favours no seat", FITS: f"fits {in_slot}", FINISHES: "reliably finishes"}
    no = {FAIR: "favours some seats", FITS: f"does not fit {in_slot}", FINISHES: "too often ends with no winner"}
    answers = {question: by_answer(variant.main, question) for question in open_questions(variant, slot)}
    clauses = {Answer.YES: yes, Answer.NO: no, Answer.UNCLEAR: yes | {FAIR: "favours any seat"}}
    passed, failed, unclear = (
        [clauses[answer][question] for question in answers if list(answers[question]) == [answer]] for answer in Answer
    )
    clear = ", but ".join(join_words(alike, "and") for alike in (passed, failed) if alike)
    sentences = [clear] if clear else []
    sentences += [_mixed(question, yes, no, given) for question, given in answers.items() if len(given) > 1]
    subject = f"a {variant.thing} of {named(variant.label)}"
    start = f"with {counts(variant.main)} players, " if clear else ""
    told = [phrases.capital(f"{start}{subject} {'. It '.join(sentences)}.")] if sentences else []
    if unclear:
        told.append(f"It is unclear whether {'it' if told else subject} {join_words(unclear, 'or')}.")
    return " ".join(told)


def _mixed(question: str, yes: Mapping[str, str], no: Mapping[str, str], answers: Mapping[Answer, list[int]]) -> str:
    (first, tables), *rest = answers.items()
    others = {
        Answer.NO: f", but {'some' if question == FAIR else 'not'} with {{}}",
        Answer.UNCLEAR: "; with {} it is unclear",
    }
    tail = "".join(others[answer].format(counts(players)) for answer, players in rest)
    return f"{(yes if first == Answer.YES else no)[question]} with {counts(tables)} players{tail}"


def full_table(variant: Variant, slot: Slot | None, caption: str = "") -> DataTable:
    headers = ["Players", *questions(slot), *([] if slot else ["One in ten outlasts"])]
    rows: list[list[str | Judged]] = []
    for players, sample in variant.main.items():
        long = sample["minutes_p90"]
        outlasted = phrases.many(numbers.minutes(long), "minute") if numbers.known(long) else numbers.MISSING
        rows.append([str(players), *judged(sample).values(), *([] if slot else [outlasted])])
    return DataTable(caption, headers, rows, words=len(headers))


def section(data: ReportData, findings: list[Point], leads: bool = True) -> Blocks:
    """Unless the verdict `leads`, the reader's own question has been answered above it."""
    subject = data.subject
    yield (Lead if leads else Paragraph)(headline(subject, data.slot))
    if few := [players for players, sample in with_wins(subject.main).items() if sample.won < FEW]:
        yield Caution(f"With {counts(few)} players under {FEW:,} {subject.things} were won, so the figures are rough.")
    yield full_table(subject, data.slot)
    if any(sample.shuffled for sample in subject.main.values()):
        yield Note("The seats are judged from games in which the same players are seated afresh each time.")
    if data.is_pair:
        yield in_brief("For comparison", "Rules", {_label(data, data.baseline): data.baseline.main}, data.slot)
    if findings:
        yield Heading("Main findings")
        yield Points(findings)
    yield from () if data.is_many else how_judged(data)


def _label(data: ReportData, variant: Variant) -> str:
    same = list(variant.main) == list(data.subject.main)
    return data.short(variant.name) + ("" if same else f" ({counts(variant.main)} players)")


def how_judged(data: ReportData) -> Blocks:
    things, pace = data.subject.things, phrases.many(data.subject.rule_set.rules.pace_turn, "second")
    imbalance = "The seat imbalance, which is how far a typical seat’s wins lie from an equal share, is under"
    fits = "No time slot was given, so this is not judged."
    if data.slot:
        least, within = exact_percent(MIN_WITHIN_SLOT), phrases.slot_minutes(data.slot)
        fits = f"At least {least} of {things} are won within {within}, at an assumed {pace} a turn."
    unclear = f"It would take more {things} to tell on which side of the line it falls."
    if len(data.samples) > 1:
        unclear += " Among many answers one could be wrong by luck, so each needs more evidence than it would alone."
    if len(data.names) > 1:
        unclear += (
            " Two rule sets that both lie near a line can get different answers by chance, so look at the figures to"
            " see how far they differ."
        )
    points = [
        Point(FAIR, f"{imbalance} {exact_percent(MAX_IMBALANCE)}."),
        Point(FITS, fits),
        Point(FINISHES, f"At least {exact_percent(MIN_WON)} of {things} end with a winner."),
        Point("Unclear", unclear),
    ]
    return folded("What yes, no and unclear mean", [Points(points)])
