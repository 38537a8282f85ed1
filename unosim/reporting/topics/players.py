"""Named players' chances, in games and in matches, and the handicap that would about even them."""

from collections.abc import Sequence

from unosim.errors import join_words
from unosim.reporting.blocks import Blocks, Command, Lead, Paragraph
from unosim.reporting.commands import can_be_typed, command_line, lineup_options, option
from unosim.reporting.report_data import MIN_WON, ReportData
from unosim.reporting.samples import Sample
from unosim.reporting.tables import player_table
from unosim.request.goals import EVEN_ENOUGH
from unosim.run.job import Job
from unosim.stats.intervals import Estimate
from unosim.wording.numbers import known, of_100, tenths
from unosim.wording.phrases import brief, many, player


def chances(sample: Sample) -> list[tuple[str, Estimate]]:
    """Return the wins of each player or team, in the order of the line-up, if the players have names."""
    names, teams = [player(name, "player") for name in sample.job.lineup.names], sample.job.teams
    wins = sample.team_wins
    if not names or not all(map(known, wins)):
        return []
    return [(" with ".join(names[team::teams]), wins[team]) for team in range(teams)]


def of_100_won(sample: Sample) -> str:
    (name, most), *others = sorted(chances(sample), key=lambda chance: -chance[1].estimate)
    rest = (f"{brief(other)} {'wins ' if other[-1].isdigit() else ''}{of_100(wins, 0)}" for other, wins in others)
    return f"Of 100 {sample.things}, {join_words([f'{brief(name)} wins about {of_100(most, 0)}', *rest], 'and')}."


def section(data: ReportData) -> Blocks:
    subject = data.subject
    samples = [sample for sample in subject.main.values() if chances(sample)]
    if not samples:
        return
    if subject.games:
        samples += [sample for sample in subject.matches.values() if sample.won >= MIN_WON]
    yield Lead(" ".join(map(of_100_won, samples)))
    won = "won by the team, of 100" if subject.in_teams else "won of 100"
    columns: dict[str, Sequence[object]] = {f"{sample.things.capitalize()} {won}": _cells(sample) for sample in samples}
    if evened := data.evened if data.evened and chances(data.evened) else None:
        yield Paragraph(_handicap(evened))
        if evened.job.lineup.handicap:
            columns |= {"Cards to deal": evened.job.hands, "Games won then": _cells(evened)}
    yield player_table(subject.job, columns)
    if evened and evened.job.lineup.handicap and can_be_typed([evened.job]):
        words = [*lineup_options([evened.job]), *option("games", evened.count), *option("seed", evened.job.seed, 0)]
        yield Command("To try that handicap:", command_line(["run", subject.name, *words]))
    if subject.job.lineup.is_mixed and not (evened and _is_even(evened)):
        yield _search(
            subject.job, "A longer search may do better:" if evened else "To find a handicap that evens them:"
        )


def unevenness(sample: Sample) -> float:
    """Return the largest distance from an equal share."""
    return max(abs(wins.estimate - 1 / sample.job.teams) for _, wins in chances(sample))


def _is_even(sample: Sample) -> bool:
    return unevenness(sample) <= EVEN_ENOUGH


def _handicap(sample: Sample) -> str:
    lineup = sample.job.lineup
    if not lineup.handicap:
        if _is_even(sample):
            return "They need no handicap: with the seats drawn afresh for each game, their chances are about even."
        return "A small search found no handicap that evens their chances."
    first, *others = zip((brief(player(name, "player")) for name in lineup.names), sample.job.hands, strict=True)
    hands = [f"{many(first[1], 'card')} to {first[0]}", *(f"{cards} to {name}" for name, cards in others)]
    dealing = f"deal {join_words(hands, 'and')}, and draw for seats each time"
    if _is_even(sample):
        return f"For about even chances in a game, {dealing}."
    return f"A small search found no handicap that evens their chances. The nearest is to {dealing}."


def _cells(sample: Sample) -> list[str]:
    return [tenths(wins.per(0.01)) for wins in sample.team_wins]


def _search(job: Job, caption: str) -> Command | Paragraph:
    if not can_be_typed([job]):
        return Paragraph(f"{caption} `unosim.balance` in Python, with `even=True`.")
    options = [*option("seats", job.lineup.typed), "--even", *option("seed", job.seed, 0)]
    return Command(caption, command_line(["balance", job.rule_set.name, *options]))
