"""The files of saved games. Each holds a stretch of one job's games, and says which in its name."""

import io
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq

from unosim.errors import InputError, quoted
from unosim.run.job import Job
from unosim.run.tally import Integers
from unosim.store.disk import Draft
from unosim.store.files import GAMES, Damage, draft_path, reading, settle, unosim_files
from unosim.store.manifest import Manifest
from unosim.store.schema import FIRST_SAVED_METRICS
from unosim.summaries.arrow_arrays import texts
from unosim.summaries.saved_games import GAME_COLUMNS, games_frame, games_table, up_to_date

if TYPE_CHECKING:
    import pandas as pd

MOST_OPEN = 16
BLOCK = 1 << 20  # bytes read at a time
BLANK_CHECKSUM = b"crc32:00000000"


class GameFile(NamedTuple):
    path: Path
    job_number: int
    first_game: int


class _Stretch:
    def __init__(self, folder: Path, number: int, first: int, schema: Any) -> None:
        self.first = self.end = first
        self.draft = Draft(draft_path(folder, f"games-{number}"), "w+b")
        self.parquet = pq.ParquetWriter(
            self.draft.file,
            schema,
            use_dictionary=[name for name in schema.names if name != "game"],
            column_encoding={"game": "DELTA_BINARY_PACKED"},
            write_page_checksum=True,
            store_schema=False,  # so that text is read as text, and not as categories
        )


class GameWriter:
    """Writes games as they come. A file appears in the folder only when it is whole."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder, self._run, self._metrics = folder, manifest.run, manifest.schema.saved_metrics
        self._open: dict[int, _Stretch] = {}

    def add(self, number: int, job: Job, first: int, games: Integers) -> None:
        self._write(number, first, games_table(job, first, games, self._metrics))

    def _write(self, number: int, first: int, table: Any) -> None:
        if number not in self._open:
            if len(self._open) == MOST_OPEN:
                self._publish(next(iter(self._open)))
            self._open[number] = _Stretch(self._folder, number, first, table.schema)
        self._open[number].parquet.write_table(table)
        self._open[number].end += len(table)

    def bring_up_to_date(self, files: Iterable[GameFile], jobs: Sequence[Job]) -> None:
        """When a folder has grown, write again each file that has an outdated name or lacks a column."""
        for path, number, first in files:
            name = jobs[number].rule_set.name
            with reading(path) as file:
                first_row = next(pq.ParquetFile(file).iter_batches(1, use_threads=False))
            if not first_row["rules"].equals(texts([name])) or not set(self._metrics) <= set(first_row.schema.names):
                with path.open("rb") as file:
                    for batch in pq.ParquetFile(file).iter_batches(use_threads=False):
                        self._write(number, first, up_to_date(pa.Table.from_batches([batch]), name, self._metrics))
                self.publish()

    def publish(self) -> None:
        if self._open:
            for number in list(self._open):
                self._publish(number)
            settle(self._folder / GAMES)

    def _publish(self, number: int) -> None:
        stretch = self._open[number]
        stretch.parquet.add_key_value_metadata({"run": self._run, "checksum": BLANK_CHECKSUM.decode()})
        stretch.parquet.close()
        place, checksum = _checksum(stretch.draft.file, BLANK_CHECKSUM)
        stretch.draft.file.seek(place)
        stretch.draft.file.write(checksum)
        name = f"job-{number:06}-games-{stretch.first:010}-{stretch.end - 1:010}.parquet"
        stretch.draft.publish(self._folder / GAMES / name)
        del self._open[number]

    def discard(self) -> None:
        for stretch in self._open.values():
            with suppress(Exception):  # the write that failed is the one to report
                stretch.parquet.close()
            stretch.parquet.is_open = False
            stretch.draft.discard()


def _checksum(file: IO[bytes], stored: bytes) -> tuple[int, bytes]:
    """Where in the footer the stored checksum stands, and the file's true one, taken with that place blank.

    Parquet's own checksums leave out its headers and its footer, which has the columns' names and ranges.
    """
    tail_start = file.seek(max(0, file.seek(0, io.SEEK_END) - BLOCK))
    before, found, after = file.read().rpartition(stored)
    if not found:
        raise Damage("has been changed")
    file.seek(0)
    checksum = 0
    for start in range(0, tail_start, BLOCK):
        checksum = zlib.crc32(file.read(min(BLOCK, tail_start - start)), checksum)
    return tail_start + len(before), b"crc32:%08x" % zlib.crc32(before + BLANK_CHECKSUM + after, checksum)


def _check_file(path: Path, run: str, games: range) -> None:
    with reading(path) as file:
        parquet = pq.ParquetFile(file, page_checksum_verification=True)
        marks = parquet.metadata.metadata
        if parquet.metadata.num_rows != len(games) or marks[b"run"] != run.encode():
            raise Damage("holds other games than it should")
        if marks.keys() != {b"run"}:
            sound = _checksum(file, marks[b"checksum"])[1] == marks[b"checksum"]
        else:  # release 1.0.0 wrote no checksum of the whole file, so every page is read
            sound = parquet.schema_arrow.names == [*GAME_COLUMNS, *FIRST_SAVED_METRICS]
            sound &= sum(batch.num_rows for batch in parquet.iter_batches(use_threads=False)) == len(games)
        if not sound:
            raise Damage("has been changed")


def checked_files(folder: Path, manifest: Manifest, played: Sequence[int]) -> list[GameFile]:
    """The files that hold exactly the games in the tallies, each checked in full. A kill can leave later ones."""
    due, found = [0] * len(played), []
    for path, (number, first, last) in unosim_files(folder, GAMES).items():
        if number < len(played) and first < played[number]:
            if first != due[number] or last >= played[number]:
                break
            _check_file(path, manifest.run, range(first, last + 1))
            due[number] = last + 1
            found.append(GameFile(path, number, first))
    for number, count in enumerate(played):
        if due[number] != count:
            raise Damage(f"`{GAMES}` lacks a file for job {number} that starts at game {due[number]:,}")
    return found


def read_games(folder: Path, manifest: Manifest, played: Sequence[int]) -> "pd.DataFrame":
    try:
        return games_frame(_tables(checked_files(folder, manifest, played), manifest), manifest.plan)
    except Damage as damage:
        raise InputError(f"The saved games in {quoted(folder)} are damaged or have been replaced: {damage}.") from None


def _tables(files: Iterable[GameFile], manifest: Manifest) -> Iterator[Any]:
    """In the order of the plan, with its names and columns, even if a kill left some file out of date."""
    places = {number: place for place, number in enumerate(manifest.numbers)}
    for path, number, _ in sorted(files, key=lambda file: places[file.job_number]):
        with reading(path) as file:
            table = pq.ParquetFile(file, page_checksum_verification=True).read()
        yield up_to_date(table, manifest.plan.jobs[places[number]].rule_set.name, manifest.schema.saved_metrics)
