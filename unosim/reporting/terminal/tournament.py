"""What `unosim tournament` prints: the best strategy first."""

from unosim.reporting.blocks import Blocks, Heading, Note, Table
from unosim.reporting.findings.tournament import Standings
from unosim.summaries.commands import summary_rows
from unosim.summaries.record import RunRecord
from unosim.wording.numbers import PLUS_MINUS_NOTE, percent_plus_minus, plus_minus
from unosim.wording.phrases import many


def tournament_blocks(run: RunRecord) -> Blocks:
    standings, job = Standings(summary_rows(run)), run.plan.jobs[0]
    order = standings.best_first(standings.counts)
    fields = sorted(standings.fields, key=[*order, *standings.fields].index)
    yield Heading(f"{job.rule_set.name}: {many(run.plan.count, 'game')} for each pairing and player count")
    counts = {f"{count} players": count for count in standings.counts}
    rows = [[name, *(plus_minus(standings.figure(count, name)) for count in counts.values())] for name in order]
    against = f"a table of {fields[0]}" if len(fields) == 1 else "all fields"
    yield Table(f"Wins over a fair share, against {against}", ["Strategy", *counts], rows)
    caption, columns = "Share of the games won", {header: (count, fields[0]) for header, count in counts.items()}
    if len(fields) > 1:
        caption += f" with {standings.focus} players, against a table of"
        columns = {field: (standings.focus, field) for field in fields}
    rows = [
        [
            name,
            *(
                percent_plus_minus(standings.figure(count, name, field, "win_rate"))
                for count, field in columns.values()
            ),
        ]
        for name in order
    ]
    yield Table(caption, ["Strategy", *columns], rows)
    yield from (Note("1 is a fair share, and 1.2 is a fifth more wins than that."), Note(PLUS_MINUS_NOTE))
    yield Note("Each deal is played with the strategy in every seat, so no seat favours it.")
    if job.in_teams:
        yield Note("Its partners play the same strategy, and the wins are the team's.")
