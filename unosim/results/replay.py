"""What `replay` returns."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.text import Text

from unosim.errors import InputError, near_miss_or_list, quoted
from unosim.reading import COMMA, one_or_many, plain_name
from unosim.reporting.replay import WIDTH, commentary_lines
from unosim.reporting.replay.rows import COLUMNS, EMPTY, EVENTS, Columns, EventRows
from unosim.request.arguments import Progress
from unosim.run.chunk import WatchedGame
from unosim.store.output_file import MARK, OutputFile
from unosim.summaries.record import Row

if TYPE_CHECKING:
    import pandas as pd

BYTES_A_ROW = 100  # at the peak, while a DataFrame is put together
MIN_TO_FORECAST = 500  # games
ROW_GROUP = 1 << 19  # rows of a Parquet file that wait in memory


class Replay:
    """One game, or a range of them. Print one game for its commentary."""

    def __init__(self, first: WatchedGame, hands: bool = False, games: range | None = None) -> None:
        self._first, self._hands, self._is_range = first, hands, games is not None
        self._games = games or range(first.number, first.number + 1)

    def events(self, only: str | Iterable[str] | None = None, *, progress: Progress | None = None) -> "pd.DataFrame":
        """Return a row for each thing that happened, or `only` for some kinds of event, like `["laid", "drew"]`."""
        import psutil

        rows, parts, size, free = self._rows(only), [], 0, psutil.virtual_memory().available
        for done, part in self._parts(rows, progress):
            parts.append(part)
            size += BYTES_A_ROW * len(part["game"])
            needed = size * len(self._games) / max(done, min(MIN_TO_FORECAST, len(self._games)))
            if needed > free:
                raise InputError(
                    f"The events of {len(self._games):,} games would not fit in the {free / 1e9:,.1f} GB of memory "
                    'that are free. Ask for fewer games, keep some kinds with `only=["laid"]`, or write them to a file '
                    'with `.save("events.parquet")`.'
                )
        return self._frame(rows, parts)

    def save(
        self,
        out: str | os.PathLike[str],
        only: str | Iterable[str] | None = None,
        *,
        overwrite: bool = False,
        progress: Progress | None = None,
    ) -> None:
        """Write the rows of `events(only)` to a Parquet file as they come, in memory that does not grow."""
        import pyarrow as pa
        import pyarrow.parquet as pq

        rows, output, waiting = self._rows(only), OutputFile(out, overwrite), []
        if output.path.suffix.lower() != ".parquet":
            raise InputError(f"Events are saved to a .parquet file, not {quoted(out)}. `--format csv` prints them.")
        schema = pa.Schema.from_pandas(self._frame(rows, [next(self._parts(rows))[1]]))
        with output.writing() as file, pq.ParquetWriter(file, schema) as parquet:
            for done, part in self._parts(rows, progress):
                waiting.append(part)
                if done == len(self._games) or sum(len(part["game"]) for part in waiting) >= ROW_GROUP:
                    parquet.write_table(pa.Table.from_pandas(self._frame(rows, waiting), schema, nthreads=1))
                    waiting.clear()
            parquet.add_key_value_metadata({"unosim": MARK})

    def __repr__(self) -> str:
        if len(self._games) == 1:
            return "\n".join(line.plain for line in commentary(self))
        return f"{len(self._games):,} games of {self._first.job.rule_set.name}. `events()` gives what happened in them."

    def _rows(self, only: str | Iterable[str] | None) -> EventRows:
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
        for recording in self._first.recordings(self._games, self._hands):
            done += len(recording.games)
            yield done, rows.columns(recording)
            if progress:
                progress(done, len(self._games))

    def _frame(self, rows: EventRows, parts: list[Columns]) -> "pd.DataFrame":
        """Empty the parts into a DataFrame. Many games get the types that take less memory."""
        import pandas as pd

        columns: dict[str, Any] = {}
        for name in COLUMNS:
            values = np.concatenate([part.pop(name) for part in parts])
            if name in rows.words:
                words = [word.encode(errors="backslashreplace").decode() for word in rows.words[name]]
                coded = pd.Series(pd.Categorical.from_codes(values, pd.Index(words)))
                columns[name] = coded if self._is_range else coded.astype(coded.cat.categories.dtype)
            elif name == "won":
                columns[name] = pd.arrays.BooleanArray(values == 1, values == EMPTY)
            elif name == "game":
                columns[name] = values
            else:
                numbers = pd.arrays.IntegerArray(values, values == EMPTY)
                columns[name] = numbers if self._is_range else numbers.astype("Int64")
        return pd.DataFrame(columns, copy=False)


def commentary(replay: Replay, width: int = WIDTH) -> Iterator[Text]:
    if len(replay._games) > 1:  # noqa: SLF001
        raise InputError("The commentary is of one game. For a range, give `--format csv` or `--out events.parquet`.")
    return commentary_lines(replay._first, replay._hands, min(WIDTH, width))  # noqa: SLF001


def event_rows(replay: Replay, only: str | Iterable[str] | None, progress: Progress | None = None) -> Iterator[Row]:
    """Give the rows of `events(only)` as they come."""
    rows = replay._rows(only)  # noqa: SLF001
    return (row for _, part in replay._parts(rows, progress) for row in rows.rows(part))  # noqa: SLF001
