"""The verdict: is a seat favoured, does it fit the slot, and does it finish?"""

from collections.abc import Mapping
from functools import partial

from unosim.reporting.blocks import Blocks, Caution, DataTable, Judged, Lead, Note, Paragraph, Points, folded
from unosim.reporting.displays import Column, by_count, figure, tabulate
from unosim.reporting.report_data import ReportData, Variant
from unosim.reporting.samples import Sample, Samples, with_wins
from unosim.stats.figures import Slot
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import MAX_IMBALANCE, MIN_WITHIN_SLOT, MIN_WON, Answer, is_under, reaches
from unosim.summaries.added import seats_are_players
from unosim.wording import numbers
from unosim.wording.numbers import MISSING, duration, exact_percent, known
from unosim.wording.phrases import a_slot, capital, counts, listed, many, named, slot_minutes

FAIR, FITS, FINISHES = "No seat is favoured", "Fits the slot", "Finishes"
METRICS = {FAIR: "seat_imbalance", FITS: "within_slot_rate", FINISHES: "won_rate"}
LINES = {FAIR: MAX_IMBALANCE, FITS: MIN_WITHIN_SLOT, FINISHES: MIN_WON}
WHAT_IS_JUDGED = {FAIR: "imbalance", FITS: "in time", FINISHES: "have a winner"}
IMBALANCE_IS = "how far a typical seat’s wins lie from an equal share"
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
    return {question: _judged(sample, question) for question in questions(sample.slot)}


def _judged(sample: Sample, question: str) -> Judged:
    value, what = _figure(sample, question), WHAT_IS_JUDGED[question]
    if not sample.count:
        return Judged(Answer.UNCLEAR, "not played yet")
    if question == FAIR and seats_are_players(sample.of_seats.job):
        return Judged(Answer.UNCLEAR, "players keep their seats")
    if not known(value):
        return Judged(Answer.UNCLEAR, "too few won")
    answer = (is_under if question == FAIR else reaches)(value, LINES[question])
    written = numbers.percent(value) if question == FAIR else numbers.share(value)
    if answer == Answer.UNCLEAR:  # the whole interval tells why
        written = numbers.percent_range(value)
    elif question == FAIR and not value.low:  # it is then often estimated at exactly 0, which would claim too much
        written = f"at most {numbers.percent_ends(value)[1]}%"
    is_range = question == FITS and sample.slot and sample.slot.shortest
    return Judged(answer, f"{written} {'in the slot' if is_range else what}")


def by_answer(samples: Samples, question: str) -> dict[Answer, list[int]]:
    """Return the player counts that get each answer."""
    given = {players: _judged(sample, question).answer for players, sample in samples.items()}
    return {answer: tables for answer in Answer if (tables := [count for count in given if given[count] == answer])}


def in_brief(caption: str, header: str, rows: Mapping[str, Samples], slot: Slot | None) -> DataTable:
    """Make a row of answers for each set of samples. A no has its worst figure."""

    def cell(question: str, samples: Samples) -> list[Judged]:
        given, answers = by_answer(samples, question), []
        for answer, tables in given.items():
            words = [f"with {counts(tables)}"] if len(given) > 1 else []
            if answer == Answer.NO:
                worst = max(tables, key=lambda at: abs(_figure(samples[at], question).estimate - LINES[question]))
                words.append(_judged(samples[worst], question).text + (f" with {worst}" if len(tables) > 1 else ""))
            answers.append(Judged(answer, ": ".join(words)))
        return answers

    return tabulate(header, rows, {it: partial(cell, it) for it in questions(slot)}, caption)._replace(words=4)


def headline(variant: Variant, slot: Slot | None) -> str:
    """Say first what is the same at every player count, and then what is not."""
    in_slot = a_slot(slot) if slot else ""
    yes = {FAIR: "favours no seat", FITS: f"fits {in_slot}", FINISHES: "reliably finishes"}
    no = {FAIR: "favours some seats", FITS: f"does not fit {in_slot}", FINISHES: "too often ends with no winner"}
    answers = {question: by_answer(variant.main, question) for question in open_questions(variant, slot)}
    clauses = {Answer.YES: yes, Answer.NO: no, Answer.UNCLEAR: yes | {FAIR: "favours any seat"}}
    passed, failed, unclear = (
        [clauses[answer][question] for question in answers if list(answers[question]) == [answer]] for answer in Answer
    )
    clear = ", but ".join(listed(alike) for alike in (passed, failed) if alike)
    sentences = [clear] if clear else []
    for question, given in answers.items():
        (first, tables), *others = given.items()
        but = {Answer.NO: ", but some with {}" if question == FAIR else ", but not with {}"}
        if rest := "".join(but.get(answer, "; with {} it is unclear").format(counts(at)) for answer, at in others):
            sentences.append(f"{clauses[first][question]} with {counts(tables)} players{rest}")
    subject = f"a {variant.thing} of {named(variant.label)}"
    start = f"with {counts(variant.main)} players, " if clear else ""
    told = [capital(f"{start}{subject} {'. It '.join(sentences)}.")] if sentences else []
    if unclear:
        told.append(f"It is unclear whether {'it' if told else subject} {listed(unclear, 'or')}.")
    return " ".join(told)


def full_table(variant: Variant, slot: Slot | None, caption: str = "") -> DataTable:
    columns: dict[str, Column] = {question: partial(_judged, question=question) for question in questions(slot)}
    if not slot:
        columns["One in ten outlasts"] = figure("minutes_p90", lambda it: duration(it) if known(it) else MISSING)
    return by_count(variant.main.values(), columns, caption)._replace(words=4)


def section(data: ReportData, leads: bool) -> Blocks:
    """Unless the verdict `leads`, the reader's own question has been answered above it."""
    subject = data.subject
    yield (Lead if leads else Paragraph)(headline(subject, data.slot))
    if few := [players for players, sample in with_wins(subject.main).items() if sample.won < FEW]:
        yield Caution(f"With {counts(few)} players under {FEW:,} {subject.things} were won, so the figures are rough.")
    yield full_table(subject, data.slot)
    if any(sample.shuffled for sample in subject.main.values()):
        yield Note("The seats are judged from games in which the same players are seated afresh each time.")
    if data.is_pair:
        tables = data.baseline.main
        name = data.short(data.base) + ("" if list(tables) == list(subject.main) else f" ({counts(tables)} players)")
        yield in_brief("For comparison", "Rules", {name: tables}, data.slot)


def how_judged(data: ReportData) -> Blocks:
    things, pace = data.subject.things, many(data.subject.rule_set.rules.pace_turn, "second")
    fair = f"The seat imbalance, which is {IMBALANCE_IS}, is under {exact_percent(MAX_IMBALANCE)}."
    fits = "No time slot was given, so this is not judged."
    if data.slot:
        least, within = exact_percent(MIN_WITHIN_SLOT), slot_minutes(data.slot)
        fits = f"At least {least} of {things} are won within {within}, at an assumed {pace} a turn."
    unclear = f"It would take more {things} to tell on which side of the line it falls."
    if len(data.samples) > 1:
        unclear += " Among many answers one could be wrong by luck, so each needs more evidence than it would alone."
    if len(data.names) > 1:
        unclear += " Two rule sets near a line can get different answers by chance, so compare their figures."
    finishes = f"At least {exact_percent(MIN_WON)} of {things} end with a winner."
    points = {FAIR: fair, FITS: fits, FINISHES: finishes, "Unclear": unclear}
    return folded("What yes, no and unclear mean", [Points(points.items())])
