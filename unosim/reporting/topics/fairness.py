"""Fairness: wins by seat and by named player, what is left over a match, and a handicap that evens them."""

from collections.abc import Iterable, Sequence
from functools import partial

from unosim.charts import Bar
from unosim.errors import join_words
from unosim.reporting.blocks import Blocks, Command, Heading, Lead, Note, Paragraph, Picture, Tinted, folded, run_on
from unosim.reporting.commands import can_be_typed, command_line, game_options, option
from unosim.reporting.displays import bar_chart, by_count, by_group, line_chart, per_100, player_table, seat_chart
from unosim.reporting.report_data import MIN_SAMPLE, ReportData, Variant
from unosim.reporting.samples import Sample, across, which_seats, with_wins
from unosim.reporting.topics.balance import the_deal
from unosim.reporting.topics.verdict import FAIR, IMBALANCE_IS, by_answer, judged
from unosim.request.metrics import EVEN_ENOUGH
from unosim.run.job import Job
from unosim.stats.figures import player_wins
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import MAX_IMBALANCE, Answer, widened
from unosim.summaries.added import seats_are_players
from unosim.wording.numbers import exact_percent, known, number, of_100, percent, percent_ends, told_apart
from unosim.wording.phrases import brief, counts, many, player, seat

LINE = exact_percent(MAX_IMBALANCE)
MATCHES_IN_A_FINAL = 20_000
FULL_TINT = 0.15  # of an equal share


def clearly_apart(values: Sequence[Estimate], *, seats: bool = True) -> tuple[int, int] | None:
    """Return the indexes of a high and a low value whose intervals do not meet. Of `seats`, the ends win near ties."""
    values = [widened(value, len(values) / 2) for value in values]  # that allows for every pair
    order = sorted(range(len(values)), key=lambda index: values[index].estimate)
    ends = (0, len(values) - 1) if seats else ()
    highs = [*(end for end in ends if values[end].high >= values[order[-1]].low), order[-1]]
    lows = [*(end for end in reversed(ends) if values[end].low <= values[order[0]].high), order[0]]
    return next(((high, low) for high in highs for low in lows if values[high].low > values[low].high), None)


def two_seats(pair: tuple[int, int], seats: int, verb: str, high: str, low: str) -> str:
    """Write `the first seat wins 26 games, and the dealer 24`. After a seat's number, the verb is said again."""
    ahead, behind = (seat(index + 1, seats) for index in pair)
    return f"{ahead} {verb} {high}, and {behind} {f'{verb} ' if 0 < pair[1] < seats - 1 else ''}{low}"


def seat_wins(sample: Sample) -> str:
    wins, start = sample.seat_wins, f"With {sample.players} players"
    start += " who draw for seats," if sample.job.lineup.seating else ""
    if not (sample.seats_differ and (pair := clearly_apart(wins))):
        return f"{start} no seat wins clearly more {sample.things} than another"
    high, low = told_apart(*(wins[index].per(0.01) for index in pair))
    verb = "goes out in" if sample.in_teams and not sample.job.matches else "wins"
    ahead = f"{many(high, sample.thing, sample.things)} of 100"
    return f"{start} {two_seats(pair, sample.players, verb, ahead, low)}"


def _small_edge(sample: Sample) -> str:
    """Say why a seat can be ahead although none is favoured."""
    if not (judged(sample)[FAIR].answer == Answer.YES and sample.seats_differ and clearly_apart(sample.seat_wins)):
        return ""
    off = f"a typical seat’s wins are {percent(sample['seat_imbalance'])} off an equal share"
    return f"That edge is real, but too small to count as favouring a seat: {off}, and the verdict allows {LINE}."


def _imbalances(variant: Variant) -> tuple[dict[int, Estimate], dict[int, Estimate]]:
    """Return those in one game, and those over a match."""
    asked, matches = across(variant.seated, "seat_imbalance"), across(variant.matches, "seat_imbalance")
    return ({}, asked) if variant.job.matches else (asked, {at: it for at, it in matches.items() if it.n >= MIN_SAMPLE})


def over_a_match(variant: Variant) -> str:
    games, matches = _imbalances(variant)
    uneven = [count for count in games if count in matches and variant.seated[count].seats_differ]
    if not uneven or variant.in_teams or seats_are_players(variant.job):  # then a game's seats are not a match's
        return ""
    pairs = {at: [widened(samples[at], len(uneven)) for samples in (games, matches)] for at in uneven}
    ways = {
        "smaller": [count for count, (game, match) in pairs.items() if match.high < game.low],
        "larger": [count for count, (game, match) in pairs.items() if match.low > game.high],
    }
    clear = [f"{way} with {counts(tables)} players" for way, tables in ways.items() if tables]
    overall = f"Over a whole match it is clearly {', and '.join(clear)}. " if clear else ""
    count = max(uneven, key=lambda count: games[count].estimate)
    least, most = percent_ends(matches[count])
    left = f"between {least}% and {most}%" if matches[count].low else f"at most {most}%"
    return f"{overall}With {count} players it is {percent(games[count])} in one game, and {left} over a match."


def finding(data: ReportData) -> str:
    focus = data.sample.of_seats
    if not focus.won or seats_are_players(focus.job):
        return ""
    uneven = [sample for sample in data.subject.seated.values() if sample.seats_differ]
    worst = max(uneven, key=lambda sample: sample["seat_imbalance"].estimate, default=focus)
    return run_on(f"{seat_wins(focus)}.", _small_edge(focus), "" if worst is focus else f"{seat_wins(worst)}.")


def section(data: ReportData) -> Blocks:
    if not data.sample.won:
        return
    seats, more = _seats(data.sample.of_seats), _more_on_seats(data.subject)
    if players := _players(data.sample):
        yield from (players, *folded("Wins by seat", [*seats, *more]))
    else:
        yield from (*seats, *folded("More on the seats", more))


def _seats(sample: Sample) -> Blocks:
    yield Paragraph(*which_seats(sample.job))
    label, wins = f"{sample.things.capitalize()} won of 100", [value.per(0.01) for value in sample.seat_wins]
    yield seat_chart("seat_wins", seat_wins(sample), label, wins, 1, sample.players)
    yield Paragraph(_small_edge(sample))


def _more_on_seats(subject: Variant) -> Blocks:
    won = with_wins(subject.seated).values()
    if len(subject.main) > 1:
        seats = range(max((len(sample.seat_wins) for sample in won), default=0))
        columns = {("Seat", str(index + 1)): partial(_tinted, index) for index in seats}
        yield by_count(won, columns, f"{subject.things.capitalize()} won of 100, at every table size")
        yield Note("▲ marks a seat that wins clearly more than an equal share, and ▼ one that wins clearly less.")
    yield by_group(won, "win_rate_by_team", of_100, "Team {}", "Games won of 100, by team")
    places = "The average finishing place, where 1 is first"
    yield by_group(won, "place_by_seat", partial(number, most_decimals=2), "Seat {}", places)
    if across(subject.main, "seat_imbalance"):
        yield Heading("How uneven the seats are")
        fewer, more = 20 * (1 - MAX_IMBALANCE), 20 * (1 + MAX_IMBALANCE)
        example = f"At {LINE}, a seat that should win 20 {subject.things} of 100 wins {fewer:g} or {more:g}."
        yield Paragraph(f"Seat imbalance is one number for {IMBALANCE_IS}.", example, over_a_match(subject))
        yield _imbalance(subject)


def _tinted(index: int, sample: Sample) -> Tinted | str:
    if index >= len(sample.seat_wins):
        return ""
    wins, fair = sample.seat_wins[index], 1 / len(sample.seat_wins)
    wide = widened(wins, len(sample.seat_wins))
    clear = sample.seats_differ and not wide.low <= fair <= wide.high
    return Tinted(of_100(wins), max(-1, min(1, (wins.estimate / fair - 1) / FULL_TINT)) if clear else 0)


def _players(sample: Sample) -> Picture | None:
    lineup, wins = sample.job.lineup, sample.by(player_wins(sample.job))
    if not lineup.names or tuple(wins) != lineup.names:
        return None
    entries = [
        Bar(f"{player(name)} ({strategy.name})", wins[name].per(0.01), of_100(wins[name]))
        for name, strategy in zip(lineup.names, lineup.strategies, strict=True)
    ]
    title = f"No player wins clearly more {sample.things} than another"
    if pair := clearly_apart(list(wins.values()), seats=False):
        ahead, behind = (entries[index] for index in pair)
        (high, low), verb = told_apart(ahead.value, behind.value), "goes out in" if sample.in_teams else "wins"
        title = f"{brief(ahead.name)} {verb} {high} {sample.things} of 100, and {brief(behind.name)} {low}"
    label = f"{sample.things.capitalize()} won of 100"
    hint = "" if lineup.seating or sample.job.matches else "Each keeps its seat, whose edge is part of its wins."
    return bar_chart("player_wins", title, label, entries, hint, mark=("An equal share", 100 / len(entries)))


def _imbalance(variant: Variant) -> Picture:
    lines = zip(("In one game", "Over a match"), _imbalances(variant), strict=True)
    series = {name: {count: value.per(0.01) for count, value in found.items()} for name, found in lines if found}
    answers, title = by_answer(variant.main, FAIR), f"It is unclear whether the seat imbalance is under the {LINE} line"
    if tables := answers.get(Answer.NO) or answers.get(Answer.YES):
        side = "over" if Answer.NO in answers else "under"
        title = f"A {variant.thing}’s seat imbalance is {side} the {LINE} line with {counts(tables)} players"
    label, mark = "Seat imbalance, in %", ("No seat is favoured below this", 100 * MAX_IMBALANCE)
    return line_chart("seat_imbalance", title, label, series, hint="Lower is fairer.", mark=mark, joined=False)


def chances(sample: Sample) -> dict[str, Estimate]:
    """Return the wins of each player or team, in the order of the line-up, if the players have names."""
    names, teams = [player(name, "player") for name in sample.job.lineup.names], sample.job.teams
    if not names or not all(map(known, sample.team_wins)):
        return {}
    return {" with ".join(names[team::teams]): wins for team, wins in enumerate(sample.team_wins)}


def of_100_won(sample: Sample, then: str = "") -> str:
    (name, most), *others = sorted(chances(sample).items(), key=lambda chance: -chance[1].estimate)
    rest = (f"{brief(other)} {'wins ' if other[-1].isdigit() else ''}{of_100(wins, 0)}" for other, wins in others)
    return f"Of 100 {sample.things}, {join_words([f'{brief(name)}{then} wins about {of_100(most, 0)}', *rest], 'and')}."


def unevenness(sample: Sample) -> float:
    """Return the largest distance from an equal share."""
    return max(abs(wins.estimate - 1 / sample.job.teams) for wins in sample.team_wins)


def named_players(data: ReportData) -> Blocks:
    subject, samples = data.subject, [data.sample]
    if not chances(data.sample):
        return
    if subject.games:
        samples += [sample for sample in subject.matches.values() if sample.won >= MIN_SAMPLE]
    yield Lead(*map(of_100_won, samples))
    yield player_table(subject.job, _wins(samples, "won by the team, of 100" if subject.in_teams else "won of 100"))
    if samples[-1].job.matches:
        yield Note("A match is a series of games with a running score, so an edge in each game adds up.")
    handicaps = _best_handicaps([sample for sample in data.evened if chances(sample)])
    for best in handicaps:
        yield from _handicap(best, [it for it in data.evened if it.job.lineup == best.job.lineup and chances(it)])
        if not _is_even(best):
            yield _search(best.job, f"A longer search for a {best.thing} may do better")
    if subject.job.lineup.is_mixed and not handicaps:
        yield _search(subject.job, "To find a handicap that evens them")


def _best_handicaps(evened: Sequence[Sample]) -> list[Sample]:
    """Return the games of the handicap for a game, and the matches of that for a match if it needs another."""
    games, matches = ([sample for sample in evened if sample.thing == thing] for thing in ("game", "match"))
    if not games or not matches or matches[0].job.lineup != games[0].job.lineup or _is_even(matches[0]):
        return games[:1]
    best = min(matches, key=unevenness)
    return games[:1] if best is matches[0] else [games[0], best]


def _handicap(best: Sample, tried: Sequence[Sample]) -> Blocks:
    """`tried` has the games and the matches that were played with this handicap."""
    job, told = best.job, [_dealing(best)]
    for other in (sample for sample in tried if sample is not best):
        uneven = f"A {other.thing} is another matter. {of_100_won(other, ' then')}"
        told.append(f"In a {other.thing}, that makes their chances about even." if _is_even(other) else uneven)
    yield from (Heading(f"A handicap for {'whole matches' if job.matches else 'single games'}"), Paragraph(*told))
    if job.lineup.handicap:
        yield player_table(job, _wins(sorted(tried, key=lambda sample: sample.thing), "won then"))
        if can_be_typed([job]):
            words = ["match" if job.matches else "run", best.name, *game_options(job, best.count)]
            yield from folded("To try that handicap", [Command("This plays it:", command_line(words))])


def _is_even(sample: Sample) -> bool:
    return unevenness(sample) <= EVEN_ENOUGH


def _dealing(sample: Sample) -> str:
    job, none = sample.job, "A small search found no handicap that evens their chances."
    if not job.lineup.handicap:
        no_need = f"They need no handicap: if they draw for seats each {sample.thing}, their chances are about even."
        return no_need if _is_even(sample) else none
    start = f"For about even chances in a {sample.thing}," if _is_even(sample) else f"{none} The nearest is to"
    return f"{start} {the_deal(job)}, and draw for seats each time."


def _wins(samples: Sequence[Sample], won: str) -> dict[str, Iterable[str]]:
    return {f"{it.things.capitalize()} {won}": map(per_100, it.team_wins) for it in samples}


def _search(job: Job, caption: str) -> Command | Paragraph:
    if not can_be_typed([job]):
        return Paragraph(f"{caption}: `unosim.balance` in Python, with `even=True`.")
    options = [*option("seats", job.lineup.typed), "--even", *option("seed", job.seed, 0)]
    options += option("matches", MATCHES_IN_A_FINAL) if job.matches else []
    return Command(f"{caption}:", command_line(["balance", job.rule_set.name, *options]))
