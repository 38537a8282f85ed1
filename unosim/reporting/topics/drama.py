"""Is it exciting? Comebacks, close finishes and waiting, and knockouts and flips where the rules have them."""

from collections.abc import Iterator, Sequence
from functools import partial

from unosim.engine.tallies.counts import Feature
from unosim.reporting.blocks import Blocks, DataTable, Heading, Note, Paragraph, Points, folded, run_on
from unosim.reporting.displays import Column, by_count, event_columns, figure
from unosim.reporting.report_data import ReportData
from unosim.reporting.samples import Sample, nearest_won
from unosim.reporting.topics.evenings import records
from unosim.stats.figures import QUANTILES, share_of, share_reaching
from unosim.stats.intervals import quantile
from unosim.stats.verdicts import widened
from unosim.wording.numbers import about, games_in, give_or_take, number, percent_plus_minus, share
from unosim.wording.phrases import capital, in_words, listed, many, named

MIN_GAMES = 200  # below it, "one game of eight" could as well be one of four
RECORDS = ("comeback", "lead_changes", "longest_wait")
COLUMNS: dict[str, Column] = {
    "Lead\nchanges": figure("lead_changes"),
    "Comeback\nin cards": figure("comeback"),
    "Final lead\nin turns": figure("final_lead"),
    "Near\nmisses": figure("near_misses"),
    "Longest wait\nin turns": figure("longest_wait"),
    "Turns with\na choice": lambda sample: percent_plus_minus(share_of(sample.tally, "choice_turns", "turns")),
    "Turns with\nno card": lambda sample: percent_plus_minus(share_of(sample.tally, "stuck_turns", "turns")),
}
SWINGS = {
    "lead_changes": ("Changes of lead", "the lead changes more often", "the lead changes less often"),
    "comeback": ("Cards that the winner was behind", "winners come from further behind", "comebacks are smaller"),
    "near_misses": ("Near misses at one card", "there are more near misses", "there are fewer near misses"),
}
"""These make a game dramatic. Each has its label, and the words for more and for less."""
NOTICEABLE = 1.1  # times as much
LEADER = "A player leads who alone holds the fewest cards."
LEGEND = (
    f"Figures are means. {LEADER} The comeback is how far the winner was ever behind, and a near miss is a hand of one "
    "card that grows again."
)


def _average(sample: Sample, metric: str, unit: str) -> str:
    return many(about(sample[metric].estimate, give_or_take(sample[metric])), unit)


def _quantile(sample: Sample, metric: str, name: str) -> int:
    return round(quantile(*sample.tally.histogram(metric), QUANTILES[name]).estimate)


def _in_games(sample: Sample, sentence: str, metric: str, least: int = 1, *, never: bool = False) -> str:
    """Put into a sentence in how many games a count reaches `least`, or `never` does. Of none, say nothing."""
    part = share_reaching(sample.tally, metric, least).estimate
    part = 1 - part if never else part
    return sentence.format(games_in(part)) if part and not sample.job.matches else ""


def _events(sample: Sample) -> Iterator[tuple[str, str]]:
    """Tell of knockouts and flips, where the rules have them. Each sentence comes after its label."""
    if Feature.KNOCKOUTS in sample.job.features and sample["knockouts"].estimate:
        yield "Knockouts", f"An average {sample.thing} has {_average(sample, 'knockouts', 'knockout')}."
        yield "Knockouts", _in_games(sample, "Someone is knocked out in {}.", "knockouts")
        if (last := sample["last_standing_rate"]).estimate > 0:
            yield "Knockouts", f"In {share(last)} of games the winner is simply the last one left."
    if Feature.FLIPS in sample.job.features:
        yield "Flips", f"Everything is turned over {_average(sample, 'flips', 'time')} in an average {sample.thing}."
        yield "Flips", _in_games(sample, "In {} the back never comes up.", "flips", never=True)


def _race(sample: Sample) -> Iterator[tuple[str, str]]:
    """Tell how the winner got there."""
    in_games, far = partial(_in_games, sample), max(1, _quantile(sample, "comeback", "p90"))
    behind = f"{in_words(far)} or more cards behind" if far > 1 else "behind"
    never = in_games(", and never behind in {}", "comeback", never=True) if far > 1 else ""
    once = in_games(f"The winner was once {behind} in {{}}{never}.", "comeback", far)
    yield "Comebacks", once or "The winner was never behind."
    if sample["lead_changes"].estimate:
        yield "The lead", f"It changes hands {_average(sample, 'lead_changes', 'time')} a game."
        yield "The lead", in_games("In {} it never does.", "lead_changes", never=True)
    else:
        yield "The lead", "The lead never changes hands."
    if final := _quantile(sample, "final_lead", "p50"):
        turns = many(final, "turn") if final > 1 else "turn"
        yield "The finish", f"A typical winner leads for the last {turns} before the winning one."
    yield "The finish", in_games("In {} the winner is level or behind until the last turn.", "final_lead", never=True)
    yield "The finish", in_games("In {} someone is down to one card and then holds more again.", "near_misses")


def _turns(sample: Sample) -> Iterator[tuple[str, str]]:
    """Tell what the turns are like."""
    kinds = {"choice_turns": "offer a choice of cards", "stuck_turns": "begin with no card to lay"}
    parts = {what: share_of(sample.tally, metric, "turns") for metric, what in kinds.items()}
    if clauses := [f"{share(part)} of turns {what}" for what, part in parts.items() if part.estimate > 0]:
        yield "Choices", f"{capital(', and '.join(clauses))}."
    usual, long = (_quantile(sample, "longest_wait", name) for name in ("p50", "p90"))
    if long:
        waits = f"lays no card for {many(usual, 'turn')} in a row"
        yield "Waiting", f"In a typical game someone {waits}, counting everyone's."
    if long > usual:
        yield "Waiting", _in_games(sample, f"In {{}} it is {long:,} or more.", "longest_wait", long)
    right = share_of(sample.tally, "challenges_won", "challenges")
    caught = f", and {share(right)} of challenges catch a bluff" if right.estimate else ""
    yield "Bluffs", _in_games(sample, "Someone bluffs in {}.", "bluffs")
    yield "Bluffs", _in_games(sample, f"Someone challenges in {{}}{caught}.", "challenges")


def drama_points(sample: Sample) -> Points:
    """Write a sentence or two on each side of the drama that was counted, unless too few games were won."""
    topics, told = [_events, _race, _turns] if sample.job.drama else [_events], dict[str, str]()
    for topic in topics if sample.won >= MIN_GAMES else ():
        for label, sentence in topic(sample):
            told[label] = run_on(told.get(label, ""), sentence)
    return Points(told.items())


def drama_blocks(samples: Sequence[Sample]) -> Blocks:
    """Show one rule set's drama in the terminal, unless it was not counted or no game was won."""
    if not (samples[0].job.drama and (focus := nearest_won(samples))):
        return
    if focus.won >= MIN_GAMES:
        yield from (Heading(f"Is it exciting? With {focus.players} players"), drama_points(focus))
    yield from (by_count((sample for sample in samples if sample.won), COLUMNS), Note(LEGEND))
    yield from records(samples, RECORDS)


def _yardstick(data: ReportData) -> Sample | None:
    """Return the games of the baseline, or else of classic UNO, if both sides have enough."""
    other = data.baseline.main.get(data.focus) if data.is_pair else data.classic
    return other if other and all(it.job.drama and it.won >= MIN_GAMES for it in (other, data.sample)) else None


def compared(data: ReportData) -> str:
    """Say whether the game swings more than its yardstick. Only a clear change of a tenth or more counts."""
    if not (other := _yardstick(data)):
        return ""
    name = named(data.baseline.label) if data.is_pair else "classic UNO among casual players"
    game = "These players’ game" if data.sample.job.lineup.names and not data.is_pair else "It"
    more, less = [], []
    for metric, (_, if_more, if_less) in SWINGS.items():
        own, usual = (widened(sample[metric], len(SWINGS)) for sample in (data.sample, other))
        more += [if_more] if own.low > usual.high and own.estimate >= NOTICEABLE * usual.estimate else []
        less += [if_less] if own.high < usual.low and usual.estimate >= NOTICEABLE * own.estimate else []
    if not (more or less):
        return f"{game} is about as dramatic as {name}, as far as these games show."
    how = "dramatic in other ways" if more and less else "more dramatic" if more else "calmer"
    return f"{game} is {how} than {name}: {', but '.join(listed(it) for it in (more, less) if it)}."


def _how_open(sample: Sample) -> str:
    """Go by the share of all turns for which the winner held the final lead."""
    part = share_of(sample.tally, "final_lead", "turns").estimate
    when = "stays open until late" if part < 1 / 3 else "is settled early" if part > 2 / 3 else "is settled midway"
    return f"The race {when}: the winner is ahead for good in the last {part:.0%} of the turns."


def finding(data: ReportData) -> str:
    if not (told := [text for _, text in drama_points(data.sample).points]):
        return ""
    return (compared(data) or _how_open(data.sample)) if data.sample.job.drama else told[0]


def section(data: ReportData) -> Blocks:
    focus, points, is_counted = data.sample, drama_points(data.sample), data.sample.job.drama
    if not points.points:
        return
    if is_counted:
        yield Paragraph(compared(data), _how_open(focus))
    if other := _yardstick(data):
        rows = [[label, number(other[metric], 1), number(focus[metric], 1)] for metric, (label, *_) in SWINGS.items()]
        sides = [data.baseline.label, data.subject.label] if data.is_pair else ["Casual classic UNO", "As tested here"]
        yield DataTable(f"In an average game with {focus.players} players", ["", *sides], rows)
    yield Paragraph(f"This is how {focus.things} go with {focus.players} players.", LEADER if is_counted else "")
    yield points
    columns = event_columns(focus, data.plan.features) | (COLUMNS if is_counted else {})
    tables = data.tables(focus, columns, f"In an average {focus.thing}")
    yield from folded("The figures behind that", [*tables, Note(LEGEND if is_counted else "")])
    games = records(data.subject.games.values(), RECORDS if is_counted else ())
    yield from folded(f"The most dramatic games{data.under(focus.name)}", games)
