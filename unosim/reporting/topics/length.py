"""Length: the typical game and the one in ten that drags. Averages would hide the second."""

from functools import partial

from unosim.charts import histogram
from unosim.engine.tallies.sheet import BINS
from unosim.reporting.blocks import Blocks, Caution, Paragraph, Picture, folded
from unosim.reporting.displays import figure, line_chart
from unosim.reporting.report_data import MIN_SAMPLE, ReportData
from unosim.reporting.samples import Sample, Samples, across, bias_caution, with_wins
from unosim.stats.figures import QUANTILES, metric_columns
from unosim.wording.numbers import duration, known, minutes, number, share
from unosim.wording.phrases import a_slot, counts, many


def finding(data: ReportData) -> str:
    closest = filter(None, map(data.at_focus, (data.subject.games, data.subject.matches)))
    return " ".join(_typical(sample) for sample in closest if known(sample["minutes_p50"]))


def _typical(sample: Sample) -> str:
    typical, long = sample["minutes_p50"], sample["minutes_p90"]
    subject = f"{'finished ' if sample.bias else ''}{sample.thing} with {sample.players} players"
    if known(typical):
        drags = f", and a long one (one in ten) more than {duration(long)}" if known(long) else ""
        return f"A typical {subject} takes {duration(typical)}{drags}."
    if sample.tally.histogram("seconds")[0][-1] == BINS - 1:
        return f"A {subject} can take more than {(BINS - 1) // 3600} hours."
    return f"Too few {sample.things} were won with {sample.players} players to tell how long they take."


def section(data: ReportData) -> Blocks:
    subject, matches = data.subject, data.subject.matches
    if data.sample.won:
        meaning = f"“Typical” means that half of all {subject.things} are shorter."
        yield from _lengths(data, subject.main, meaning, "The long one is the one to plan an evening by.")
    elif any(sample.count for sample in subject.games.values()):
        yield Paragraph("No game was won, so no game has a length.")
    if subject.games:
        yield from folded("Whole matches", [*_doubts(matches), *_lengths(data, matches)])


def _doubts(matches: Samples) -> Blocks:
    if never := [players for players, sample in matches.items() if not sample.won]:
        yield Caution(f"With {counts(never)} players no match finished: all that were tried had to be given up.")
    yield bias_caution(with_wins(matches).values())
    if few := [players for players, sample in matches.items() if 0 < sample.won < MIN_SAMPLE]:
        yield Caution(f"With {counts(few)} players these figures are rough: they rest on under {MIN_SAMPLE} matches.")


def _lengths(data: ReportData, samples: Samples, *explained: str) -> Blocks:
    """One picture stands out: that by player count, if there are several."""
    if not (focus := data.at_focus(samples)):
        return
    in_slot = ""
    if focus.slot and focus.job.matches:  # for games, the verdict has told
        in_slot = f"Of all these matches, {share(focus['within_slot_rate'])} are won within {a_slot(focus.slot)}."
    yield Paragraph(_typical(focus), in_slot, *explained)
    spread = [_spread(focus)] if known(focus["minutes_p90" if focus.job.matches else "turns_p90"]) else []
    trend = [_by_players(samples, focus)] if across(samples, "minutes_p90") else []
    first, later = (trend, spread) if any(picture.on_page for picture in trend) else (spread, trend)
    yield from first
    columns = {
        (unit, header): figure(f"{metric}_{end}", minutes if metric == "minutes" else number)
        for unit, metric in {"Games": "games_per_match", "Turns": "turns", "Minutes": "minutes"}.items()
        for header, end in {"Typical": "p50", "Long": "p90"}.items()
        if focus.by(metric)
    }
    tables = data.tables(focus, columns, f"The length of a {focus.thing}")
    yield from folded(f"More on the length of a {focus.thing}", [*later, *tables])


def _spread(sample: Sample) -> Picture:
    """Draw a game in turns, which rest on no assumed pace, and a match in minutes, as nobody counts its turns."""
    metric = "minutes" if sample.job.matches else "turns"
    column, unit = metric_columns(sample.job.matches)[metric]
    typical, long, rare = (sample[f"{metric}_{quantile}"] for quantile in QUANTILES)
    title = f"With {sample.players} players a typical {sample.thing} lasts {many(number(typical), metric[:-1])}"
    title += f", and one in ten lasts more than {number(long)}"
    caption = "Taller bars are more common lengths. The thin lines show the margin of error."
    caption += f" The very longest {sample.things} lie off to the right."
    words = f"A histogram of {metric} in {many(sample.won, f'won {sample.thing}', f'won {sample.things}')}."
    words += f" One in a hundred took more than {number(rare)}." if known(rare) else ""
    label, spread = f"{metric.capitalize()} in a {sample.thing}", sample.tally.histogram(column)
    chart = partial(histogram, spread, label, sample.things, long.estimate, unit)
    return Picture(f"{sample.thing}_length", title, caption, words, chart)


def _by_players(samples: Samples, focus: Sample) -> Picture:
    long = across(samples, "minutes_p90")
    longest = max(long.values(), key=lambda value: value.estimate)
    where = ", at every table size tried" if len(long) == len(samples) > 1 else f" with {counts(long)} players"
    finished = "finished " if any(sample.bias for sample in samples.values()) else ""
    title = f"Nine {finished}{focus.things} in ten are over within about {duration(longest)}{where}"
    series = {"Typical": across(samples, "minutes_p50"), "Long (one in ten)": long}
    name, slot = f"{focus.thing}_length_by_players", focus.slot
    mark = ("The end of the slot" if slot.shortest else "The slot", slot.longest) if slot else None
    return line_chart(name, title, f"Minutes in a {focus.thing}", series, minutes, mark=mark)
