"""Bad evenings: the biggest hands and penalties, and games that nobody wins."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from unosim.cards.effects import DRAWS
from unosim.charts import reaching
from unosim.engine.tallies.sheet import BINS
from unosim.reporting.blocks import Block, Blocks, Command, DataTable, Note, Paragraph, Picture, folded
from unosim.reporting.commands import can_replay, with_replay
from unosim.reporting.report_data import ReportData, Variant
from unosim.reporting.samples import Sample, by_rule_set, highest
from unosim.reporting.topics.verdict import FINISHES, judged
from unosim.stats import intervals
from unosim.stats.figures import QUANTILES
from unosim.stats.intervals import quantile
from unosim.stats.verdicts import Answer
from unosim.wording.numbers import MISSING, number, share
from unosim.wording.phrases import counts, many

SENTENCES = {
    "turns": ("The longest {thing} took {}", "turn"),
    "biggest_hand": ("The biggest hand held {}", "card"),
    "biggest_penalty": ("The biggest single penalty was {}", "card"),
    "comeback": ("The greatest comeback was from {} behind", "card"),
    "lead_changes": ("In the closest race the lead changed {}", "time"),
    "longest_wait": ("The longest that anyone went without laying a card was {}", "turn"),
}
WORST = {"turns": "Most turns", "biggest_hand": "Biggest hand", "biggest_penalty": "Biggest penalty"}
FATES = {"void": "void, because the cards ran out", "unfinished": "given up unfinished"}


def finding(data: ReportData) -> str:
    """Tell of games with no winner only if they are so common that the game clearly does not finish."""
    failing = [sample for sample in data.subject.main.values() if judged(sample)[FINISHES].answer == Answer.NO]
    if not (worst := min(failing, key=lambda sample: sample["won_rate"].estimate, default=None)):
        return ""
    rates = {fate: worst[f"{outcome}_rate"] for outcome, fate in FATES.items() if worst.tally.total(outcome)}
    lost = [f"{share(rate)} of {worst.things} were {fate}" for fate, rate in rates.items()]
    return f"With {worst.players} players, {', and '.join(lost)}."


def section(data: ReportData) -> Blocks:
    subject, played = data.subject, [sample for sample in data.samples if sample.count]
    if not played:
        return
    if any(sample.won for sample in played):
        every = {1: "", 2: " over both rule sets"}.get(len(data.names), f" over all {len(data.names):,} rule sets")
        among = "" if all(sample.won == sample.count for sample in played) else f" among the won {subject.things}"
        shows = "Each command shows that very game, move by move." if can_replay(subject.job) else ""
        yield Paragraph(f"These are records{among}{every}, and playing more {subject.things} could break them.", shows)
    worst = _worst(data, played)
    yield from worst
    if subject.job.matches:
        yield Note("A match cannot be replayed. A report on single games gives a command for each record.")
    if data.others:
        rows = [[data.short(variant.name), *_row(variant)] for variant in data.variants]
        table = DataTable("Over all its player counts", ["Rules", *WORST.values(), "No winner"], rows)
        of_each = (block for variant in data.in_full for block in _worst(data, variant.main.values()))
        replays = [block for block in of_each if block not in worst and isinstance(block, Command)]
        yield from folded("The records of each rule set", [table, *replays])
    if data.sample.won:
        yield from folded(f"How big hands get{data.under(subject.name)}", _hands(data.sample))


def _worst(data: ReportData, samples: Collection[Sample]) -> list[Block]:
    return [*records(samples, WORST, data.under), *_not_won(data, samples)]


def records(samples: Collection[Sample], metrics: Iterable[str], under: Callable[[str], str] | None = None) -> Blocks:
    """Yield the game with the highest count of each metric, to replay. `under` names its rule set."""
    for metric in metrics:
        if not (best := highest(samples, metric)):
            continue
        (value, sample, game), (start, unit) = best, SENTENCES[metric]
        where = f", with {sample.players} players" if under or len(samples) > 1 else ""
        sentence = f"{start.format(many(value, unit), thing=sample.thing)}{where}{under(sample.name) if under else ''}."
        if metric == "biggest_hand" and 0 < sample.rules.knockout_cards < value:
            sentence += " What is drawn after the winner’s last card knocks nobody out."
        if metric == "biggest_penalty" and sample.rules.deck.actions & DRAWS:
            sentence += " That leaves out what a card makes someone draw at once."
        yield with_replay(sentence, sample.job, game)


def _hands(sample: Sample) -> Blocks:
    series = {"Holds in one hand": sample.tally.histogram("biggest_hand")}
    if sample["biggest_penalty"].estimate:
        series["Draws as one penalty"] = sample.tally.histogram("biggest_penalty")
    sizes = [quantile(*spread, QUANTILES["p90"], BINS - 1) for spread in series.values()]
    if all(size.low <= size.high for size in sizes):
        things, hand = sample.things, many(number(sizes[0]), "card")
        label = f"Of 100 {things}, those in which someone…"
        title = f"With {sample.players} players, in nine {things} of ten nobody ever holds more than {hand}"
        caption = f"Pick a number of cards, and read off in how many {things} someone reaches it."
        caption += " Shading shows the margin of error, where it is wider than the line."
        figures = " ".join(f"{name}: {number(size)}." for name, size in zip(series, sizes, strict=True))
        words = f"The most cards that anyone reaches, in nine {things} of ten. {figures}"
        yield Picture("big_hands", title, caption, words, partial(reaching, series, "This many cards or more", label))


def _row(variant: Variant) -> list[str]:
    highs = (highest(variant.main.values(), metric) for metric in WORST)
    won, count = sum(it.won for it in variant.main.values()), sum(it.count for it in variant.main.values())
    return [*(f"{best[0]:,}" if best else MISSING for best in highs), share(intervals.share(count - won, count))]


def _not_won(data: ReportData, samples: Collection[Sample]) -> Blocks:
    if all(sample.won == sample.count for sample in samples):
        played = many(sum(sample.count for sample in samples), data.subject.thing, data.subject.things)
        yield Paragraph(f"In {played}, none was void or unfinished: there was always a winner.")
    for outcome, fate in FATES.items():
        if hit := [sample for sample in samples if sample.tally.total(outcome)]:
            worst = max(hit, key=lambda sample: sample.tally.total(outcome) / sample.count)
            lost, by_name = worst.tally.total(outcome), by_rule_set(hit)
            also = [sample.players for sample in by_name[worst.name] if sample is not worst]
            sentence = f"With {worst.players} players{data.under(worst.name)}, {lost:,} of "
            sentence += f"{many(worst.count, worst.thing, worst.things)} {'was' if lost == 1 else 'were'} {fate}."
            elsewhere = [f"with {counts(also, 'and')} players"] if also else []
            elsewhere += [f"under {many(len(by_name) - 1, 'other rule set')}"] if len(by_name) > 1 else []
            sentence += f" It also happened {', and '.join(elsewhere)}." if elsewhere else ""
            yield with_replay(sentence, worst.job, worst.run.extremes(worst.job)[outcome][1])
