"""Fairness: wins by seat and by named player, what is left over a match, and a handicap that evens them."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from unosim.charts.bars import Bar
from unosim.errors import join_words
from unosim.reporting import pictures
from unosim.reporting.blocks import (
    Blocks,
    Cell,
    Command,
    Heading,
    Lead,
    Note,
    Paragraph,
    Picture,
    Point,
    Tinted,
    folded,
)
from unosim.reporting.commands import can_be_typed, command_line, game_options, option
from unosim.reporting.report_data import MIN_SAMPLE, ReportData, Variant
from unosim.reporting.samples import Sample, Samples, across, with_wins
from unosim.reporting.tables import group_columns, player_table, tabulate
from unosim.request.goals import EVEN_ENOUGH
from unosim.run.job import Job
from unosim.stats.figures import player_wins
from unosim.stats.intervals import Estimate
from unosim.stats.verdicts import MAX_IMBALANCE, Answer, is_under, widened
from unosim.strategy.lineup import Lineup
from unosim.summaries.report import seats_are_players
from unosim.wording.numbers import (
    exact_percent,
    known,
    number,
    of_100,
    percent,
    percent_ends,
    tenths,
    told_apart,
)
from unosim.wording.phrases import brief, counts, many, player, seat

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


def small_edge(sample: Sample) -> str:
    """Say why a seat can be ahead although none is favoured."""
    is_fair = is_under(sample.for_verdict("seat_imbalance"), MAX_IMBALANCE) == Answer.YES
    if not (is_fair and sample.seats_differ and clearly_apart(sample.seat_wins)) or seats_are_players(sample.job):
        return ""
    return (
        "That edge is real, but too small to count as favouring a seat: a typical seat’s wins are "
        f"{percent(sample['seat_imbalance'])} off an equal share, and the verdict allows "
        f"{exact_percent(MAX_IMBALANCE)}."
    )


def _imbalances(variant: Variant, matches: bool) -> dict[int, Estimate]:
    asked = matches == variant.job.matches
    found = across(variant.seated if asked else variant.matches if matches else {}, "seat_imbalance")
    return {count: value for count, value in found.items() if asked or value.n >= MIN_SAMPLE}


def over_a_match(variant: Variant) -> str:
    games, matches = _imbalances(variant, False), _imbalances(variant, True)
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


def finding(data: ReportData) -> Point | None:
    focus = data.at_focus(data.subject.seated)
    if not focus or seats_are_players(focus.job):
        return None
    uneven = [sample for sample in data.subject.seated.values() if sample.seats_differ]
    worst = max(uneven, key=lambda sample: sample["seat_imbalance"].estimate, default=focus)
    sentences = (f"{seat_wins(focus)}.", small_edge(focus), f"{seat_wins(worst)}.")
    return Point("Seats", " ".join(filter(None, dict.fromkeys(sentences))))


def section(data: ReportData) -> Blocks:
    if not (focus := data.at_focus(data.subject.main)):
        return
    if players := _players(focus):
        yield players
        yield from folded("Wins by seat", [*_seats(focus.of_seats), *_more_on_seats(data.subject)])
    else:
        yield from _seats(focus.of_seats)
        yield from folded("More on the seats", _more_on_seats(data.subject))


def _seats(sample: Sample) -> Blocks:
    seats = "The first seat is on the dealer’s left and normally starts. The last seat deals."
    if sample.job.matches:
        seats += " Seats are those of a match’s first game."
        seats += " Each team is shown at its earliest seat." if sample.in_teams else ""
    elif sample.in_teams:
        seats += " A seat’s wins are the games in which it went out for its team."
    yield Paragraph(seats)
    label, wins = f"{sample.things.capitalize()} won of 100", [value.per(0.01) for value in sample.seat_wins]
    yield pictures.by_seat("seat_wins", seat_wins(sample), label, wins, 1, sample.players)
    if why := small_edge(sample):
        yield Paragraph(why)


def _more_on_seats(subject: Variant) -> Blocks:
    won = with_wins(subject.seated)
    if len(subject.main) > 1:
        seats = range(max(len(sample.seat_wins) for sample in won.values()))
        caption = f"{subject.things.capitalize()} won of 100, at every table size"
        columns = {str(index + 1): partial(_tinted, index) for index in seats}
        yield tabulate("Players", won, columns, caption, over=[("Seat", len(seats))])
        yield Note("▲ marks a seat that wins clearly more than an equal share, and ▼ one that wins clearly less.")
    yield from _breakdown(won, "win_rate_by_team", "Games won of 100, by team", "Team", of_100)
    places = "The average finishing place, where 1 is first"
    yield from _breakdown(won, "place_by_seat", places, "Seat", partial(number, most_decimals=2))
    if across(subject.main, "seat_imbalance"):
        yield Heading("How uneven the seats are")
        yield Paragraph(
            "The seat imbalance puts all seats into one number: how far a typical seat’s wins lie from an equal share. "
            f"At {exact_percent(MAX_IMBALANCE)}, a seat that should win 20 {subject.things} of 100 wins "
            f"{20 * (1 - MAX_IMBALANCE):g} or {20 * (1 + MAX_IMBALANCE):g}. {over_a_match(subject)}".strip()
        )
        yield _imbalance(subject)


def _tinted(index: int, sample: Sample) -> Cell:
    if index >= len(sample.seat_wins):
        return ""
    wins, fair = sample.seat_wins[index], 1 / len(sample.seat_wins)
    wide = widened(wins, len(sample.seat_wins))
    clear = sample.seats_differ and not wide.low <= fair <= wide.high
    return Tinted(of_100(wins), max(-1, min(1, (wins.estimate / fair - 1) / FULL_TINT)) if clear else 0)


def _breakdown(samples: Samples, metric: str, caption: str, over: str, written: Callable[[Estimate], str]) -> Blocks:
    if columns := group_columns(samples.values(), metric, written):
        yield tabulate("Players", samples, columns, caption, over=[(over, len(columns))])


def _players(sample: Sample) -> Picture | None:
    lineup = sample.job.lineup
    wins = sample.by(player_wins(sample.job))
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
    return pictures.bars("player_wins", title, label, entries, hint, mark=("An equal share", 100 / len(entries)))


def _imbalance(variant: Variant) -> Picture:
    series = {
        name: {count: value.per(0.01) for count, value in found.items()}
        for name, matches in {"In one game": False, "Over a match": True}.items()
        if (found := _imbalances(variant, matches))
    }
    answers, line = dict[Answer, list[int]](), f"the {exact_percent(MAX_IMBALANCE)} line"
    for count, sample in variant.seated.items():
        answers.setdefault(is_under(sample.for_verdict("seat_imbalance"), MAX_IMBALANCE), []).append(count)
    title = f"It is unclear whether the seat imbalance is under {line}"
    if tables := answers.get(Answer.NO) or answers.get(Answer.YES):
        side = "over" if Answer.NO in answers else "under"
        title = f"A {variant.thing}’s seat imbalance is {side} {line} with {counts(tables)} players"
    label, mark = "Seat imbalance, in %", ("No seat is favoured below this", 100 * MAX_IMBALANCE)
    return pictures.by_players("seat_imbalance", title, label, series, hint="Lower is fairer.", mark=mark, joined=False)


def chances(sample: Sample) -> list[tuple[str, Estimate]]:
    """Return the wins of each player or team, in the order of the line-up, if the players have names."""
    names, teams = [player(name, "player") for name in sample.job.lineup.names], sample.job.teams
    wins = sample.team_wins
    if not names or not all(map(known, wins)):
        return []
    return [(" with ".join(names[team::teams]), wins[team]) for team in range(teams)]


def of_100_won(sample: Sample, then: str = "") -> str:
    (name, most), *others = sorted(chances(sample), key=lambda chance: -chance[1].estimate)
    rest = (f"{brief(other)} {'wins ' if other[-1].isdigit() else ''}{of_100(wins, 0)}" for other, wins in others)
    return f"Of 100 {sample.things}, {join_words([f'{brief(name)}{then} wins about {of_100(most, 0)}', *rest], 'and')}."


def named_players(data: ReportData) -> Blocks:
    subject = data.subject
    samples = [sample for sample in subject.main.values() if chances(sample)]
    if not samples:
        return
    if subject.games:
        samples += [sample for sample in subject.matches.values() if sample.won >= MIN_SAMPLE]
    yield Lead(" ".join(map(of_100_won, samples)))
    won = "won by the team, of 100" if subject.in_teams else "won of 100"
    yield player_table(subject.job, {f"{sample.things.capitalize()} {won}": _cells(sample) for sample in samples})
    if any(sample.job.matches for sample in samples):
        yield Note("A match is a series of games with a running score, so an edge in each game adds up.")
    handicaps = _best_handicaps(data.evened)
    for thing, tried in handicaps.items():
        yield from _handicap(subject.job, thing, tried)
    for thing, tried in handicaps.items():
        if not _is_even(tried[thing]):
            yield _search(tried[thing].job, f"A longer search for a {thing} may do better")
    if subject.job.lineup.is_mixed and not handicaps:
        yield _search(subject.job, "To find a handicap that evens them")


def _best_handicaps(evened: Sequence[Sample]) -> dict[str, dict[str, Sample]]:
    """Return the games and matches of the handicap for a game, and of that for a match if it needs another."""
    tried: dict[Lineup, dict[str, Sample]] = {}
    for sample in filter(chances, evened):
        tried.setdefault(sample.job.lineup, {})[sample.thing] = sample
    first, *others = [samples for samples in tried.values() if "game" in samples] or [{}]
    best = {"game": first} if first else {}
    if "match" in first and not _is_even(first["match"]):
        for other in others:
            if "match" in other and unevenness(other["match"]) < unevenness(first["match"]):
                best["match"] = other
    return best


def _handicap(job: Job, thing: str, tried: Mapping[str, Sample]) -> Blocks:
    own = tried[thing]
    others = (
        f"That is about even in a {other} too."
        if thing == "game" and _is_even(sample) and _is_even(own)
        else ("" if _is_even(sample) else f"A {other} is another matter. ") + of_100_won(sample, " then")
        for other, sample in tried.items()
        if other != thing
    )
    yield Heading(f"A handicap for {'whole matches' if own.job.matches else 'single games'}")
    yield Paragraph(" ".join([_dealing(own), *others]))
    if own.job.lineup.handicap:
        then = {f"{tried[it].things.capitalize()} won then": _cells(tried[it]) for it in sorted(tried)}
        yield player_table(job, {"Cards to deal": own.job.hands, **then})
        if can_be_typed([own.job]):
            words = ["match" if own.job.matches else "run", job.rule_set.name, *game_options(own.job, own.count)]
            yield from folded("To try that handicap", [Command("This plays it:", command_line(words))])


def unevenness(sample: Sample) -> float:
    """Return the largest distance from an equal share."""
    return max(abs(wins.estimate - 1 / sample.job.teams) for _, wins in chances(sample))


def _is_even(sample: Sample) -> bool:
    return unevenness(sample) <= EVEN_ENOUGH


def _dealing(sample: Sample) -> str:
    lineup = sample.job.lineup
    if not lineup.handicap:
        if _is_even(sample):
            return f"They need no handicap: if they draw for seats each {sample.thing}, their chances are about even."
        return "A small search found no handicap that evens their chances."
    first, *others = zip((brief(player(name, "player")) for name in lineup.names), sample.job.hands, strict=True)
    hands = [f"{many(first[1], 'card')} to {first[0]}", *(f"{cards} to {name}" for name, cards in others)]
    dealing = f"deal {join_words(hands, 'and')}, and draw for seats each time"
    if _is_even(sample):
        return f"For about even chances in a {sample.thing}, {dealing}."
    return f"A small search found no handicap that evens their chances. The nearest is to {dealing}."


def _cells(sample: Sample) -> list[str]:
    return [tenths(wins.per(0.01)) for wins in sample.team_wins]


def _search(job: Job, caption: str) -> Command | Paragraph:
    if not can_be_typed([job]):
        return Paragraph(f"{caption}: `unosim.balance` in Python, with `even=True`.")
    options = [*option("seats", job.lineup.typed), "--even", *option("seed", job.seed, 0)]
    options += option("matches", MATCHES_IN_A_FINAL) if job.matches else []
    return Command(f"{caption}:", command_line(["balance", job.rule_set.name, *options]))
