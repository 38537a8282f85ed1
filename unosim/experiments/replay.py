"""What happened in one game of a run, move by move?"""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from rich.text import Text

from unosim.errors import InputError, near_miss_or_list, quoted
from unosim.reading import COMMA, RANGE, as_typed, one_or_many, plain_name, whole_number, whole_numbers
from unosim.reporting.replay import WIDTH, commentary_lines
from unosim.reporting.replay.rows import COLUMNS, EMPTY, EVENTS, Columns, EventRows
from unosim.request.arguments import HandicapLike, Progress, Request, RulesLike, SeatsLike
from unosim.request.options import MAX_GAMES, AnyPath, Count, Players
from unosim.rules.expression import DEFAULT_BASE
from unosim.run.chunk import WatchedGame
from unosim.store.files import MARK, OutputFile
from unosim.strategy.lineup import USUAL_PLAYERS
from unosim.strategy.script import DEFAULT_STRATEGY, StrategyLike

if TYPE_CHECKING:
    import pandas as pd

Only: TypeAlias = str | Iterable[str] | None

BYTES_A_ROW = 100  # at the peak, while a DataFrame is put together
MIN_TO_FORECAST = 500  # games
ROW_GROUP = 1 << 19  # rows of a Parquet file that wait in memory


class Replay:
    """One game, or a range of them. Print one game for its commentary."""

    def __init__(self, first: WatchedGame, hands: bool = False, games: range | None = None) -> None:
        self._first, self._hands, self._is_range = first, hands, games is not None
        self._numbers = games or range(first.number, first.number + 1)

    def events(self, only: Only = None, *, progress: Progress | None = None) -> "pd.DataFrame":
        """Return a row for each thing that happened, or `only` for some kinds of event, like `["laid", "drew"]`."""
        import psutil

        rows, count = self._rows(only), len(self._numbers)
        parts, size, free = [], 0, psutil.virtual_memory().available
        for done, part in self._parts(rows, progress):
            parts.append(part)
            size += BYTES_A_ROW * len(part["game"])
            if size * count / max(done, min(MIN_TO_FORECAST, count)) > free:
                raise InputError(
                    f"The events of {count:,} games would not fit in the {free / 1e9:,.1f} GB of memory "
                    'that are free. Ask for fewer games, keep some kinds with `only=["laid"]`, or write them to a file '
                    'with `.save("events.parquet")`.'
                )
        return self._frame(rows, parts)

    def save(
        self, out: AnyPath, only: Only = None, *, overwrite: bool = False, progress: Progress | None = None
    ) -> None:
        """Write the rows of `events(only)` to a Parquet file as they come, in memory that does not grow."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        rows, output, waiting = self._rows(only), OutputFile(out, overwrite), []
        if output.path.suffix.lower() != ".parquet":
            raise InputError(f"Events are saved to a .parquet file, not {quoted(out)}. `--format csv` prints them.")
        schema = pa.Schema.from_pandas(self._frame(rows, [next(self._parts(rows))[1]]))
        # Only the game's number lets a reader skip row groups, and statistics of the rest would take a fifth longer.
        with output.writing() as file, pq.ParquetWriter(file, schema, write_statistics=["game"]) as parquet:
            for done, part in self._parts(rows, progress):
                waiting.append(part)
                if done == len(self._numbers) or sum(len(part["game"]) for part in waiting) >= ROW_GROUP:
                    parquet.write_table(pa.Table.from_pandas(self._frame(rows, waiting), schema, nthreads=1))
                    waiting.clear()
            parquet.add_key_value_metadata({"unosim": MARK})

    def __repr__(self) -> str:
        if len(self._numbers) == 1:
            return "\n".join(line.plain for line in self._commentary())
        games = f"{len(self._numbers):,} games of {self._first.job.rule_set.name}"
        return f"{games}. `events()` gives what happened in them."

    def _commentary(self, width: int = WIDTH) -> Iterator[Text]:
        if len(self._numbers) > 1:
            raise InputError("A commentary is of one game. For a range, give `--format csv` or `--out events.parquet`.")
        return commentary_lines(self._first, self._hands, min(WIDTH, width))

    def _text(self, only: Only, format: str, progress: Progress | None) -> Iterator[str]:
        """Give the rows of `events(only)` as they come, in CSV or JSON."""
        rows = self._rows(only)
        return rows.text((part for _, part in self._parts(rows, progress)), format)

    def _rows(self, only: Only) -> EventRows:
        if only is None:
            return EventRows(self._first.job)
        typed = (name for listed in one_or_many(only) for name in COMMA.split(str(listed)))
        if not (names := [plain_name(name.strip()) for name in typed if name.strip()]):
            raise InputError("`only` names no event. Write it like `laid,drew`.")
        for name in names:
            if name not in EVENTS:
                raise InputError(f"`only` names {quoted(name)}, which is no event.{near_miss_or_list(name, EVENTS)}")
            if name == "holds" and not self._hands:
                raise InputError("`only` names `holds`, which needs `hands`.")
        return EventRows(self._first.job, names)

    def _parts(self, rows: EventRows, progress: Progress | None = None) -> Iterator[tuple[int, Columns]]:
        """Yield the events of a few games at a time, with the number of games so far."""
        done = 0
        for recording in self._first.recordings(self._numbers, self._hands):
            done += len(recording.games)
            yield done, rows.columns(recording)
            if progress:
                progress(done, len(self._numbers))

    def _frame(self, rows: EventRows, parts: list[Columns]) -> "pd.DataFrame":
        """Empty the parts into a DataFrame. Many games get the types that take less memory."""
        import pandas as pd

        columns: dict[str, Any] = {}
        for name in COLUMNS:
            values = np.concatenate([part.pop(name) for part in parts])
            if name in rows.words:
                words = pd.Index([word.encode(errors="backslashreplace").decode() for word in rows.words[name]])
                coded = pd.Categorical.from_codes(values, words)
                columns[name] = coded if self._is_range else pd.Series(coded).astype(words.dtype)
            elif name == "won":
                columns[name] = pd.arrays.BooleanArray(values == 1, values == EMPTY)
            elif name == "game":
                columns[name] = values
            else:
                numbers = pd.arrays.IntegerArray(values, values == EMPTY)
                columns[name] = numbers if self._is_range else numbers.astype("Int64")
        return pd.DataFrame(columns, copy=False)


def replay(
    rules: RulesLike = DEFAULT_BASE,
    *,
    game: Count | range = 0,
    players: Players | None = None,
    strategy: StrategyLike = DEFAULT_STRATEGY,
    seats: SeatsLike | None = None,
    seating: str = "fixed",
    handicap: HandicapLike | None = None,
    seed: Count = 0,
    hands: bool = False,
) -> Replay:
    """Play game number `game` of the run with these arguments again, at one count of `players` (4).

    `game` can be a range of them, like `range(1000)` or `"0-999"`. With `hands`, each seat's hand is shown at its turn.
    """
    arguments = dict(locals())
    games = game if isinstance(game, range) else whole_numbers("game", game, 0, MAX_GAMES - 1)
    if not games:
        raise InputError(f"`game` is {quoted(game)}, which has no game in it.")
    whole_number("game", games[-1], 0, MAX_GAMES - 1)
    arguments["game"] = games[0]
    is_range = isinstance(game, range) or RANGE.fullmatch(as_typed(game))
    return Replay(watch_game(**arguments), hands, games if is_range else None)


def watch_game(rules: RulesLike = DEFAULT_BASE, game: Count = 0, **arguments: Any) -> WatchedGame:
    """Play one game and record its events. The other `arguments` are those of `replay`."""
    number = whole_number("game", game, 0, MAX_GAMES - 1)
    if arguments.get("players") is None and arguments.get("seats") is None:
        arguments["players"] = USUAL_PLAYERS
    request = Request(arguments, 1)
    return WatchedGame(request.ready([request.one_table(rules, "A replay")])[0], number)
