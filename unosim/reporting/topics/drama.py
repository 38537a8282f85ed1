"""Is it exciting? Comebacks, close finishes and waiting, and knockouts and flips where the rules have them."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

from unosim.engine.tallies.counts import Feature
from unosim.errors import join_words
from unosim.reporting.blocks import Blocks, DataTable, Heading, Note, Paragraph, Point, Points, folded
from unosim.reporting.commands import with_replay
from unosim.reporting.report_data import ReportData
from unosim.reporting.samples import Sample, highest, with_wins
from unosim.reporting.tables import figure, tabulate
from unosim.stats.figures import QUANTILES, share_of, share_reaching
from unosim.stats.intervals import quantile
from unosim.stats.verdicts import widened
from unosim.wording.numbers import about, games_in, give_or_take, number, percent_plus_minus, share
from unosim.wording.phrases import capital, in_words, many, named, nearest_count

MIN_GAMES = 200  # below it, "one game of eight" could as well be one of four
RECORDS = {
    "comeback": ("The greatest comeback was from {} behind", "card"),
    "lead_changes": ("In the closest race the lead changed {}", "time"),
    "longest_wait": ("The longest that anyone went without laying a card was {}", "turn"),
}
AVERAGES = {
    "Lead\nchanges": "lead_changes",
    "Comeback\nin cards": "comeback",
    "Final lead\nin turns": "final_lead",
    "Near\nmisses": "near_misses",
    "Longest wait\nin turns": "longest_wait",
}
SHARES_OF_TURNS = {"Turns with\na choice": "choice_turns", "Turns with\nno card": "stuck_turns"}
EVENTS = {"knockouts": Feature.KNOCKOUTS, "flips": Feature.FLIPS}
SWINGS = {
    "lead_changes": ("Changes of lead", "the lead changes more often", "the lead changes less often"),
    "comeback": ("Cards that the winner was behind", "winners come from further behind", "comebacks are smaller"),
    "near_misses": ("Near misses at one card", "there are more near misses", "there are fewer near misses"),
}
"""These make a game dramatic. Each has its label, and the words for more and for less."""
NOTICEABLE = 1.1  # times as much
LEGEND = (
    "Figures are means. A player leads who alone holds the fewest cards. The comeback is how far the winner was ever "
    "behind, and a near miss is a hand of one card that grows again."
)


def _share_of_turns(metric: str, sample: Sample) -> str:
    return percent_plus_minus(share_of(sample.tally, metric, "turns"))


COLUMNS = {header: figure(metric) for header, metric in AVERAGES.items()}
COLUMNS |= {header: partial(_share_of_turns, metric) for header, metric in SHARES_OF_TURNS.items()}


def drama_points(sample: Sample) -> list[Point]:
    """Write a sentence or two on each side of the drama, unless it was not counted or too few games were won."""
    if not sample.job.drama or sample.won < MIN_GAMES:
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
    """Yield the most dramatic games, each with the command that replays it."""
    for metric, (sentence, unit) in RECORDS.items():
        if (best := highest((sample for sample in samples if sample.job.drama), metric)) and best.value:
            table = f", with {best.job.players} players" if len(samples) > 1 else ""
            yield with_replay(f"{sentence.format(many(best.value, unit))}{table}.", best.job, best.game)


def _average(sample: Sample, metric: str, unit: str) -> str:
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
    never = 1 - _how_often(sample, "comeback")
    yield f"The winner was once {behind} in {games_in(_how_often(sample, 'comeback', far))}" + (
        f", and never behind in {games_in(never)}." if far > 1 and never else "."
    )


def _lead(sample: Sample) -> Iterator[str]:
    if not sample["lead_changes"].estimate:
        yield "The lead never changes hands."
        return
    yield f"It changes hands {_average(sample, 'lead_changes', 'time')} a game."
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
    choice, stuck = (share_of(sample.tally, metric, "turns") for metric in SHARES_OF_TURNS.values())
    shares = {"offer a choice of cards": choice, "begin with no card to lay": stuck}
    if clauses := [f"{share(part)} of turns {what}" for what, part in shares.items() if part.estimate > 0]:
        yield f"{capital(', and '.join(clauses))}."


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
        caught = f", and {share(right)} of challenges catch a bluff" if right.estimate else ""
        yield f"Someone challenges in {games_in(challenged)}{caught}."


def drama_blocks(samples: Sequence[Sample]) -> Blocks:
    """Show one rule set's drama in the terminal, unless it was not counted or no game was won."""
    if not (won := {sample.players: sample for sample in samples if sample.won and sample.job.drama}):
        return
    focus = won[nearest_count(won)]
    if points := drama_points(focus):
        yield Heading(f"Is it exciting? With {focus.players} players")
        yield Points(points)
    yield tabulate("Players", won, COLUMNS, words=0)
    yield Note(LEGEND)
    yield from drama_records(list(won.values()))


def _points(sample: Sample) -> list[Point]:
    return [*(_events(sample) if sample.won >= MIN_GAMES else ()), *drama_points(sample)]


def _events(sample: Sample) -> Iterator[Point]:
    by_the_game = not sample.job.matches
    if Feature.KNOCKOUTS in sample.job.features and sample["knockouts"].estimate:
        text = f"An average {sample.thing} has {_average(sample, 'knockouts', 'knockout')}."
        text += f" Someone is knocked out in {games_in(_how_often(sample, 'knockouts'))}." if by_the_game else ""
        if (last := sample["last_standing_rate"]).estimate > 0:
            text += f" In {share(last)} of games the winner is simply the last one left."
        yield Point("Knockouts", text)
    if Feature.FLIPS in sample.job.features:
        text = f"Everything is turned over {_average(sample, 'flips', 'time')} in an average {sample.thing}."
        never = 1 - _how_often(sample, "flips") if by_the_game else 0
        text += f" In {games_in(never)} the back never comes up." if never else ""
        yield Point("Flips", text)


def _yardstick(data: ReportData, focus: Sample) -> tuple[str, Sample] | None:
    """Return the name and the games of the baseline, or else of classic UNO."""
    other = data.baseline.main.get(focus.players) if data.is_pair else data.classic
    if not (other and drama_points(other) and drama_points(focus)):
        return None
    return named(data.baseline.label) if data.is_pair else "classic UNO among casual players", other


def compared(data: ReportData, focus: Sample) -> str:
    """Say whether the game swings more than its yardstick. Only a clear change of a tenth or more counts."""
    if not (yardstick := _yardstick(data, focus)):
        return ""
    name, other = yardstick
    game = "These players’ game" if focus.job.lineup.names and not data.is_pair else "It"
    more, less = [], []
    for metric, (_, if_more, if_less) in SWINGS.items():
        own, usual = (widened(sample[metric], len(SWINGS)) for sample in (focus, other))
        more += [if_more] if own.low > usual.high and own.estimate >= NOTICEABLE * usual.estimate else []
        less += [if_less] if own.high < usual.low and usual.estimate >= NOTICEABLE * own.estimate else []
    if not (more or less):
        return f"{game} is about as dramatic as {name}, as far as these games show."
    how = "dramatic in other ways" if more and less else "more dramatic" if more else "calmer"
    return f"{game} is {how} than {name}: {', but '.join(join_words(it, 'and') for it in (more, less) if it)}."


def _how_open(sample: Sample) -> str:
    """Go by the share of all turns for which the winner held the final lead."""
    settled = share_of(sample.tally, "final_lead", "turns").estimate
    when = (
        "stays open until late" if settled < 1 / 3 else "is settled early" if settled > 2 / 3 else "is settled midway"
    )
    return f"The race {when}: the winner is ahead for good in the last {settled:.0%} of the turns."


def finding(data: ReportData) -> Point | None:
    if not (focus := data.at_focus(data.subject.main)) or not (points := _points(focus)):
        return None
    return Point("Excitement", (compared(data, focus) or _how_open(focus)) if focus.job.drama else points[0].text)


def section(data: ReportData) -> Blocks:
    focus = data.at_focus(data.subject.main)
    if not focus or not (points := _points(focus)):
        return
    if focus.job.drama:
        yield Paragraph(f"{compared(data, focus)} {_how_open(focus)}".strip())
    if yardstick := _yardstick(data, focus):
        rows = [
            [label, *(number(it[metric], 1) for it in (yardstick[1], focus))] for metric, (label, *_) in SWINGS.items()
        ]
        sides = [data.baseline.label, data.subject.label] if data.is_pair else ["Casual classic UNO", "As tested here"]
        yield DataTable(f"In an average game with {focus.players} players", ["", *sides], rows)
    leads = " A player leads who alone holds the fewest cards." if focus.job.drama else ""
    yield Paragraph(f"This is how {focus.things} go with {focus.players} players.{leads}")
    yield Points(points)
    yield from folded("The figures behind that", _tables(data, focus))
    records = drama_records(list(data.subject.games.values()))
    yield from folded(f"The most dramatic games{data.under(data.subject.name)}", records)


def _tables(data: ReportData, focus: Sample) -> Blocks:
    columns = {name.capitalize(): figure(name) for name, feature in EVENTS.items() if feature in data.plan.features}
    columns |= COLUMNS if focus.job.drama else {}
    yield tabulate("Players", with_wins(data.subject.main), columns, f"In an average {focus.thing}")
    yield from data.under_each_rule_set(focus, columns)
    if focus.job.drama:
        yield Note(LEGEND)
