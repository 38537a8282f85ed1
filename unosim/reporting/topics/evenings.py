"""Bad evenings: the biggest hands and penalties, and games that nobody wins."""

from collections.abc import Sequence
from functools import partial

from unosim.cards.effects import DRAWS
from unosim.charts.lines import reaching
from unosim.engine.tallies.sheet import BINS
from unosim.reporting.blocks import Blocks, Command, DataTable, Note, Paragraph, Picture, Point, folded
from unosim.reporting.commands import can_replay, with_replay
from unosim.reporting.report_data import ReportData, Variant
from unosim.reporting.samples import Sample, by_rule_set, highest
from unosim.reporting.topics.verdict import FINISHES, judged
from unosim.stats.figures import QUANTILES
from unosim.stats.intervals import quantile, share
from unosim.stats.verdicts import Answer
from unosim.wording import numbers
from unosim.wording.labels import unit_of
from unosim.wording.numbers import number
from unosim.wording.phrases import counts, many

RECORDS = {
    "turns": "The longest {thing} took",
    "biggest_hand": "The biggest hand held",
    "biggest_penalty": "The biggest single penalty was",
}
FATES = {"void": "void, because the cards ran out", "unfinished": "given up unfinished"}


def finding(data: ReportData) -> Point | None:
    """Tell of games with no winner only if they are so common that the game clearly does not finish."""
    failing = [sample for sample in data.subject.main.values() if judged(sample)[FINISHES].answer == Answer.NO]
    if not failing:
        return None
    worst = min(failing, key=lambda sample: sample["won_rate"].estimate)
    rates = {fate: worst[f"{outcome}_rate"] for outcome, fate in FATES.items() if worst.tally.total(outcome)}
    lost = [f"{numbers.share(rate)} of {worst.things} were {fate}" for fate, rate in rates.items()]
    return Point("No winner", f"With {worst.players} players, {', and '.join(lost)}.")


def section(data: ReportData) -> Blocks:
    subject, played = data.subject, [sample for sample in data.samples if sample.count]
    if not played:
        return
    if any(sample.won for sample in played):
        every = {1: "", 2: " over both rule sets"}.get(len(data.names), f" over all {len(data.names):,} rule sets")
        among = "" if all(sample.won == sample.count for sample in played) else f" among the won {subject.things}"
        replays = " Each command shows that very game, move by move." if can_replay(subject.job) else ""
        yield Paragraph(
            f"These are records{among}{every}, and playing more {subject.things} could break them.{replays}"
        )
    worst = list(_records(data, played))
    yield from worst
    if subject.job.matches:
        yield Note("A match cannot be replayed. A report on single games gives a command for each record.")
    if data.others:
        rows = [[data.short(variant.name), *_row(variant)] for variant in data.variants]
        headers = ["Rules", "Most turns", "Biggest hand", "Biggest penalty", "No winner"]
        of_all = (
            block for variant in data.in_full if variant.count for block in _records(data, list(variant.main.values()))
        )
        replays_too = [block for block in of_all if block not in worst and isinstance(block, Command)]
        yield from folded(
            "The records of each rule set", [DataTable("Over all its player counts", headers, rows), *replays_too]
        )
    if focus := data.at_focus(subject.main):
        yield from folded(f"How big hands get{data.under(focus.job.rule_set.name)}", _hands(focus))


def _records(data: ReportData, samples: Sequence[Sample]) -> Blocks:
    for metric, start in RECORDS.items():
        if (best := highest(samples, metric)) and best.value:
            size = f"{start.format(thing=data.subject.thing)} {many(best.value, unit_of(metric))}"
            sentence = f"{size}, with {best.job.players} players{data.under(best.job.rule_set.name)}."
            rules = best.job.rule_set.rules
            if metric == "biggest_hand" and 0 < rules.knockout_cards < best.value:
                sentence += " What is drawn after the winner’s last card knocks nobody out."
            if metric == "biggest_penalty" and rules.deck.actions & DRAWS:
                sentence += " That leaves out what a card makes someone draw at once."
            yield with_replay(sentence, best.job, best.game)
    yield from _not_won(data, samples)


def _hands(sample: Sample) -> Blocks:
    series = {"Holds in one hand": sample.tally.histogram("biggest_hand")}
    if sample["biggest_penalty"].estimate:
        series["Draws as one penalty"] = sample.tally.histogram("biggest_penalty")
    sizes = [quantile(*spread, QUANTILES["p90"], BINS - 1) for spread in series.values()]
    if all(size.low <= size.high for size in sizes):
        things, hand = sample.things, many(number(sizes[0]), "card")
        label = f"Of 100 {things}, those in which someone…"
        yield Picture(
            "big_hands",
            f"With {sample.players} players, in nine {things} of ten nobody ever holds more than {hand}",
            f"Pick a number of cards, and read off in how many {things} someone reaches it. Shading shows the margin "
            "of error, where it is wider than the line.",
            f"The most cards that anyone reaches, in nine {things} of ten. "
            + " ".join(f"{name}: {number(size)}." for name, size in zip(series, sizes, strict=True)),
            partial(reaching, series, "This many cards or more", label),
        )


def _row(variant: Variant) -> list[str]:
    records = (highest(variant.main.values(), metric) for metric in RECORDS)
    not_won = numbers.share(share(variant.count - variant.won, variant.count))
    return [*(f"{best.value:,}" if best and best.value else numbers.MISSING for best in records), not_won]


def _not_won(data: ReportData, samples: Sequence[Sample]) -> Blocks:
    if all(sample.won == sample.count for sample in samples):
        count = sum(sample.count for sample in samples)
        yield Paragraph(f"No {data.subject.thing} was void or unfinished: all {count:,} had a winner.")
    for outcome, fate in FATES.items():
        if hit := [sample for sample in samples if sample.tally.total(outcome)]:
            worst = max(hit, key=lambda sample: sample.tally.total(outcome) / sample.count)
            lost, by_name = worst.tally.total(outcome), by_rule_set(hit)
            also = [sample.players for sample in by_name[worst.job.rule_set.name] if sample is not worst]
            sentence = f"With {worst.players} players{data.under(worst.job.rule_set.name)}, {lost:,} of "
            sentence += f"{many(worst.count, worst.thing, worst.things)} {'was' if lost == 1 else 'were'} {fate}."
            elsewhere = [f"with {counts(also, 'and')} players"] if also else []
            elsewhere += [f"under {many(len(by_name) - 1, 'other rule set')}"] if len(by_name) > 1 else []
            sentence += f" It also happened {', and '.join(elsewhere)}." if elsewhere else ""
            yield with_replay(sentence, worst.job, worst.extremes[outcome][1])
