"""The names by which reporting/ knows a comparison's findings."""

from unosim.stats.verdicts import ByPlayers as ByPlayers
from unosim.stats.verdicts import compare_tallies as compare_tallies
from unosim.stats.verdicts import with_same_games as with_same_games
from unosim.summaries.record import RunRecord


def comparison_findings(record: RunRecord) -> dict[str, ByPlayers]:
    return record.findings
