"""Is it exciting? Comebacks, close finishes and waiting, and knockouts and flips where the rules have them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from unosim.engine.tallies.counts import Feature
from unosim.reporting.blocks import Blocks, Heading, Note, Paragraph, Point, Points, Table, folded
from unosim.reporting.commands import with_replay
from unosim.reporting.report_data import ReportData
from unosim.reporting.samples import Sample, highest, with_wins
from unosim.stats.drama import share_of, share_reaching
from unosim.stats.figures import QUANTILES
from unosim.stats.intervals import quantile
from unosim.wording.numbers import about, give_or_take, percent, percent_plus_minus, plus_minus, share
from unosim.wording.odds import games_in
from unosim.wording.phrases import in_words, many, nearest_count

FEWEST_GAMES = 200  # below it, "one game of eight" could as well be one of four
RECORDS = {
    "comeback": ("The greatest comeback was from {} behind", "card"),
    "lead_changes": ("In the closest race the lead changed {}", "time"),
    "longest_wait": ("The longest that anyone went without laying a card was {}", "turn"),
}


AVERAGES = {
    "lead_changes": "Lead\nchanges",
    "comeback": "Comeback\nin cards",
    "final_lead": "Final lead\nin turns",
    "near_misses": "Near\nmisses",
    "longest_wait": "Longest wait\nin turns",
}
SHARES_OF_TURNS = ("choice_turns", "stuck_turns")
NARROW_HEADERS = (*AVERAGES.values(), "Turns with\na choice", "with\nno card")
HEADERS = (*(" ".join(header.split()) for header in AVERAGES.values()), "Turns with a choice", "Turns with no card")
LEGEND = (
    "Figures are means. A player leads who alone holds the fewest cards. The comeback is how far the winner was ever "
    "behind, and a near miss is a hand of one card that grows again."
)


def drama_cells(sample: Sample) -> list[str]:
    """Under `HEADERS`, or `NARROW_HEADERS` in a terminal."""
    shares = (percent_plus_minus(share_of(sample.tally, metric, "turns")) for metric in SHARES_OF_TURNS)
    return [*(plus_minus(sample[metric], 1) for metric in AVERAGES), *shares]


def drama_points(sample: Sample) -> list[Point]:
    """A sentence or two on each side of the drama. None if it was not counted, or too few games were won."""
    if not sample.job.drama or sample.won < FEWEST_GAMES:
        return []
    topics = {
        "Comebacks": _comebacks,
        "The lead": _lead,
        "The finish": _finish,
        "Choices": _choices,
        "Waiting": _waiting,
        "Bluffs": _bluffs,
    }
    return [Point(label, text) for label, topic in topics.items() if (text := " ".join(topic(sample)))]


def drama_records(samples: Sequence[Sample]) -> Blocks:
    """The most dramatic games, each with the command that replays it."""
    for metric, (sentence, unit) in RECORDS.items():
        if (best := highest((sample for sample in samples if sample.job.drama), metric)) and best.value:
            table = f", with {best.job.players} players" * (len(samples) > 1)
            yield with_replay(f"{sentence.format(many(best.value, unit))}{table}.", best.job, best.game)


def average(sample: Sample, metric: str, unit: str) -> str:
    return many(about(sample[metric].estimate, give_or_take(sample[metric])), unit)


def _how_often(sample: Sample, metric: str, least: int = 1) -> float:
    return share_reaching(sample.tally, metric, least).estimate


def _quantile(sample: Sample, metric: str, share: Fraction) -> int:
    return round(quantile(*sample.tally.histogram(metric), share).estimate)


def _comebacks(sample: Sample) -> Iterator[str]:
    if not sample["comeback"].estimate:
        yield "The winner was never behind."
        return
    far = max(1, _quantile(sample, "comeback", QUANTILES["p90"]))
    behind = f"{in_words(far)} or more cards behind" if far > 1 else "behind"
    yield f"The winner was once {behind} in {games_in(_how_often(sample, 'comeback', far))}" + (
        f", and never behind in {games_in(1 - _how_often(sample, 'comeback'))}." if far > 1 else "."
    )


def _lead(sample: Sample) -> Iterator[str]:
    if not sample["lead_changes"].estimate:
        yield "The lead never changes hands."
        return
    yield f"It changes hands {average(sample, 'lead_changes', 'time')} a game."
    if never := 1 - _how_often(sample, "lead_changes"):
        yield f"In {games_in(never)} it never does."


def _finish(sample: Sample) -> Iterator[str]:
    if typical := _quantile(sample, "final_lead", QUANTILES["p50"]):
        turns = many(typical, "turn") if typical > 1 else "turn"
        yield f"A typical winner leads for the last {turns} before the winning one."
    if neck_and_neck := 1 - _how_often(sample, "final_lead"):
        yield f"In {games_in(neck_and_neck)} the winner is level or behind until the last turn."
    if near_miss := _how_often(sample, "near_misses"):
        yield f"In {games_in(near_miss)} someone is down to one card and then holds more again."


def _choices(sample: Sample) -> Iterator[str]:
    choice, stuck = (share_of(sample.tally, metric, "turns") for metric in SHARES_OF_TURNS)
    if sample.tally.total("turns"):
        yield f"{percent(choice)} of turns offer a choice of cards, and {percent(stuck)} begin with no card to lay."


def _waiting(sample: Sample) -> Iterator[str]:
    typical, long = (_quantile(sample, "longest_wait", QUANTILES[name]) for name in ("p50", "p90"))
    if long:
        yield f"In a typical game someone lays no card for {many(typical, 'turn')} in a row, counting everyone's."
    if long > typical:
        yield f"In {games_in(_how_often(sample, 'longest_wait', long))} it is {long:,} or more."


def _bluffs(sample: Sample) -> Iterator[str]:
    if bluffed := _how_often(sample, "bluffs"):
        yield f"Someone bluffs in {games_in(bluffed)}."
    if challenged := _how_often(sample, "challenges"):
        right = share_of(sample.tally, "challenges_won", "challenges")
        yield f"Someone challenges in {games_in(challenged)}, and {percent(right)} of challenges catch a bluff."


def drama_blocks(samples: Sequence[Sample]) -> Blocks:
    """For one rule set. Nothing if its drama was not counted, or no game was won."""
    if not (won := {sample.players: sample for sample in samples if sample.won and sample.job.drama}):
        return
    focus = won[nearest_count(won)]
    if points := drama_points(focus):
        yield Heading(f"Is it exciting? With {focus.players} players")
        yield Points(points)
    rows = [[str(players), *drama_cells(sample)] for players, sample in won.items()]
    yield Table("", ["Players", *NARROW_HEADERS], rows, words=0)
    yield Note(LEGEND)
    yield from drama_records(list(won.values()))


EVENTS = {"Knockouts": Feature.KNOCKOUTS, "Flips": Feature.FLIPS}


def _points(sample: Sample) -> list[Point]:
    return [*(_events(sample) if sample.won >= FEWEST_GAMES else ()), *drama_points(sample)]


def _events(sample: Sample) -> Iterator[Point]:

    def in_games(metric: str, sentence: str, happened: bool) -> str:
        part = share_reaching(sample.tally, metric, 1).estimate
        return "" if sample.job.matches else sentence.format(games_in(part if happened else 1 - part))

    if Feature.KNOCKOUTS in sample.job.features:
        text = f"An average {sample.thing} has {average(sample, 'knockouts', 'knockout')}."
        text += in_games("knockouts", " Someone is knocked out in {}.", happened=True)
        if (last := sample["last_standing_rate"]).estimate > 0:
            text += f" In {share(last)} of games the winner is simply the last one left."
        yield Point("Knockouts", text)
    if Feature.FLIPS in sample.job.features:
        text = f"Everything is turned over {average(sample, 'flips', 'time')} in an average {sample.thing}."
        yield Point("Flips", text + in_games("flips", " In {} the back never comes up.", happened=False))


def finding(data: ReportData) -> Point | None:
    focus = data.at_focus(data.subject.main)
    points = _points(focus) if focus else []
    return points[0]._replace(label="Excitement") if points else None


def section(data: ReportData) -> Blocks:
    focus = data.at_focus(data.subject.main)
    if not focus or not (points := _points(focus)):
        return
    leads = " A player leads who alone holds the fewest cards." * focus.job.drama
    yield Paragraph(f"This is how {focus.things} go with {focus.players} players.{leads}")
    yield Points(points)
    yield from folded("The figures behind that", _tables(data, focus))
    records = drama_records(list(data.subject.games.values()))
    yield from folded(f"The most dramatic games{data.under(data.subject.name)}", records)


def _tables(data: ReportData, focus: Sample) -> Blocks:
    by_count = {str(players): sample for players, sample in with_wins(data.subject.main).items()}
    yield _table(data, f"In an average {focus.thing}", "Players", by_count)
    if data.others:
        seated = [variant for variant in data.variants if focus.players in with_wins(variant.main)]
        rows = {data.short(variant.name): variant.main[focus.players] for variant in seated}
        yield _table(data, f"Under each rule set, with {focus.players} players", "Rules", rows)
    if focus.job.drama:
        yield Note(LEGEND)


def _table(data: ReportData, caption: str, header: str, rows: dict[str, Sample]) -> Table:
    events = [event for event, feature in EVENTS.items() if feature in data.plan.features]
    counted = data.subject.job.drama
    cells = [
        [name, *(plus_minus(sample[event.lower()], 1) for event in events), *(drama_cells(sample) if counted else ())]
        for name, sample in rows.items()
    ]
    return Table(caption, [header, *events, *HEADERS * counted], cells)
