"""What `replay` returns."""

from typing import TYPE_CHECKING

from unosim.reporting.replay import commentary_lines
from unosim.reporting.replay.open_table import event_rows
from unosim.results.base import frame
from unosim.run.chunk import WatchedGame

if TYPE_CHECKING:
    import pandas as pd


class Replay:
    """One game. Print it for the commentary."""

    def __init__(self, game: WatchedGame, hands: bool = False) -> None:
        self._game, self._hands = game, hands

    def events(self) -> "pd.DataFrame":
        """Return a row for each thing that happened."""
        whole_numbers = dict.fromkeys(("turn", "seat", "other_seat", "count"), "Int64")
        return frame(event_rows(self._game, self._hands)).astype(whole_numbers)

    def __repr__(self) -> str:
        return "\n".join(line.plain for line in commentary_lines(self._game, self._hands))
