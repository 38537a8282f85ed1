"""What `unosim tune` prints: the script that it found, and its final test."""

from unosim.reporting.blocks import Blocks, Command, Heading, Note, Table
from unosim.reporting.commands import script
from unosim.stats.intervals import Estimate
from unosim.summaries.commands import summary_rows
from unosim.summaries.record import RunRecord
from unosim.wording.numbers import PLUS_MINUS_NOTE, percent_plus_minus, plus_minus


def tune_blocks(run: RunRecord) -> Blocks:
    figures = {(row["players"], row["metric"]): Estimate.from_row(row) for row in summary_rows(run)}
    rows = []
    for players in dict.fromkeys(players for players, _ in figures):
        wins, gain = figures[players, "win_rate"], figures[players, "win_rate_gain"].per(0.01)
        verdict = "better" if gain.low > 0 else "worse" if gain.high < 0 else "unclear"
        verdict = "same" if gain.low == gain.high == 0 else verdict
        rows.append([str(players), percent_plus_minus(wins), plus_minus(gain, 1, signed=True), verdict])
    found = run.plan.jobs[0].lineup.strategies[0]
    yield from (Heading(f"Written to {found.name}"), Command("", script(found)))
    yield Table("", ["Players", "Wins", "Gain, in\npercentage points", ""], rows, words=0)
    yield from (
        Note("The gain is over the starting script, on games that the search never saw."),
        Note(PLUS_MINUS_NOTE),
    )
