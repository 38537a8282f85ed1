"""Saved games: a row a game, with all that `replay` needs. In a folder, each file holds a stretch of one job's."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from unosim.engine.compiler.records import columns_of
from unosim.engine.tallies.counts import COLUMNS, Outcome
from unosim.engine.tallies.sheet import SavedGame
from unosim.errors import InputError, quoted
from unosim.request.plan import Plan
from unosim.run.job import JOB_COLUMNS, Job
from unosim.run.tally import Integers
from unosim.stats.metrics import COUNTED_METRICS
from unosim.store import GAMES, SCRATCH, Damage, reading, unosim_files
from unosim.store.files import BLANK_CHECKSUM, Draft, fill_in_checksum, matches_its_checksum
from unosim.store.manifest import Manifest, saved_metrics
from unosim.summaries.record import Tallies

if TYPE_CHECKING:
    import pandas as pd

FIELDS = columns_of(SavedGame)
GameFiles: TypeAlias = dict[Path, tuple[int, int, int]]
"""Each file has its job's number, and its first and last game."""


def _columns(manifest: Manifest) -> tuple[str, ...]:
    thing = manifest.jobs[0].thing
    return (*JOB_COLUMNS, "seed", thing, "outcome", "winner_seat", "winner_player", *manifest.saved_metrics)


def games_table(job: Job, first: int, games: Integers, metrics: Sequence[str]) -> Any:
    """Make an Arrow table of the engine's records of games `first` and on."""
    outcome, seat, player = (games[:, FIELDS[name].start] for name in ("outcome", "winner_seat", "winner_player"))
    zeros, no_winner = np.zeros(len(games), np.int64), outcome != Outcome.WON
    winners, seatless = job.lineup.names or [str(number) for number in range(1, job.players + 1)], no_winner
    if job.matches:  # a team wins it, and a tie has several winners and no one seat
        ties, player = np.unique(games[:, FIELDS["winning_teams"].start], return_inverse=True)
        names = [str(team) for team in range(1, job.teams + 1)] if job.in_teams else winners
        winners = [", ".join(name for team, name in enumerate(names) if tie >> team & 1) for tie in ties]
        seatless = no_winner | (ties & (ties - 1) != 0)[player]
    columns = {
        "rules": _text_column([job.rule_set.name], zeros),
        "players": zeros + job.players,
        "lineup": _text_column([job.lineup.label], zeros),
        "seed": zeros + job.seed,
        job.thing: np.arange(first, first + len(games), dtype=np.int64),
        "outcome": _text_column([ending.name.lower() for ending in Outcome][Outcome.WON :], outcome - Outcome.WON),
        "winner_seat": pa.array(seat + 1, mask=seatless),
        "winner_player": _text_column(winners, player, no_winner),
    }
    for metric in map(COUNTED_METRICS.__getitem__, metrics):
        values = games[:, FIELDS["metrics"].start + COLUMNS[metric.field].start]
        columns[metric.name] = values if metric.divisor == 1 else values / metric.divisor
    return pa.table(columns)


def _text_column(words: Iterable[object], chosen: Integers, null: Any = None) -> Any:
    texts = [str(word).encode(errors="backslashreplace") for word in words]  # a file's name need not be Unicode
    return pa.DictionaryArray.from_arrays(pa.array(chosen, pa.int32(), mask=null), pa.array(texts, pa.string()))


def _up_to_date(table: Any, manifest: Manifest, number: int) -> Any:
    """Give saved games their rule set's present name. A metric that they lack is one that they could not have."""
    job, zeros = manifest.jobs[number], np.zeros(len(table), np.int64)
    columns = {name: table[name] if name in table.schema.names else zeros for name in _columns(manifest)}
    return pa.table(columns | {"rules": _text_column([job.rule_set.name], zeros)})


def _games_frame(tables: Iterable[Any], plan: Plan) -> "pd.DataFrame":
    """Join the tables. While there is none, `plan` gives the columns."""
    no_games = np.zeros((0, FIELDS["metrics"].stop), np.int64)
    table = pa.concat_tables(list(tables) or [games_table(plan.jobs[0], 0, no_games, saved_metrics(plan))])
    plain = [(field.name, pa.string() if pa.types.is_dictionary(field.type) else field.type) for field in table.schema]
    frame: pd.DataFrame = table.cast(pa.schema(plain)).to_pandas()
    return frame


def games_in_memory(plan: Plan, chunks: Mapping[Job, list[tuple[int, Integers]]]) -> "pd.DataFrame":
    metrics = saved_metrics(plan)
    return _games_frame((games_table(job, *chunk, metrics) for job in chunks for chunk in chunks[job]), plan)


@contextmanager
def writing_games(folder: Path, manifest: Manifest, number: int, first: int, like: Any) -> Iterator[Any]:
    """Give a Parquet writer for a job's games from `first` on, in tables `like` this. The file appears at the end."""
    with closing(Draft(folder / SCRATCH)) as draft:
        with pq.ParquetWriter(
            draft.file,
            like.schema,
            use_dictionary=[name for name in like.schema.names if name not in ("game", "match")],
            column_encoding=dict.fromkeys(("game", "match"), "DELTA_BINARY_PACKED"),
            write_page_checksum=True,
            store_schema=False,  # so that text is read as text, and not as categories
        ) as parquet:
            yield parquet
            # Parquet's own checksums leave out its headers and its footer, which has the columns' names and ranges.
            parquet.add_key_value_metadata({"run": manifest.run, "checksum": BLANK_CHECKSUM})
        fill_in_checksum(draft.file)
        last = first + pq.read_metadata(draft.file).num_rows - 1
        draft.publish(folder / GAMES / f"job-{number:06}-games-{first:010}-{last:010}.parquet")


def bring_up_to_date(folder: Path, manifest: Manifest, files: GameFiles) -> None:
    """When a folder has grown, write again each file that has an outdated name or lacks a column."""
    for path, (number, first, _) in files.items():
        with reading(path) as file:
            row = next(pq.ParquetFile(file).iter_batches(1, use_threads=False))
        if (renewed := _up_to_date(row, manifest, number)).to_pylist() != row.to_pylist():
            with writing_games(folder, manifest, number, first, renewed) as parquet, path.open("rb") as file:
                for batch in pq.ParquetFile(file).iter_batches(use_threads=False):
                    parquet.write_table(_up_to_date(batch, manifest, number))


def _check_file(path: Path, manifest: Manifest, games: range) -> None:
    with reading(path) as file:
        parquet = pq.ParquetFile(file, page_checksum_verification=True)
        marks = parquet.metadata.metadata
        if parquet.metadata.num_rows != len(games) or marks[b"run"] != manifest.run.encode():
            raise Damage("holds other games than it should")
        if marks.keys() != {b"run"}:
            sound = matches_its_checksum(file)
        else:  # only its pages have checksums, so each is read
            sound = set(parquet.schema_arrow.names) <= set(_columns(manifest))
            sound &= sum(batch.num_rows for batch in parquet.iter_batches(use_threads=False)) == len(games)
        if not sound:
            raise Damage("has been changed")


def checked_files(folder: Path, manifest: Manifest, tallies: Tallies) -> GameFiles:
    """Check and return the files that hold exactly the games in the tallies. A kill can leave later ones."""
    played = [tallies[job].played for job in manifest.jobs] if manifest.plan.saves_games else []
    due, found = [0] * len(played), {}
    for path, (number, first, last) in unosim_files(folder, GAMES).items():
        if number < len(played) and first < played[number]:
            if first != due[number] or last >= played[number]:
                break
            _check_file(path, manifest, range(first, last + 1))
            due[number], found[path] = last + 1, (number, first, last)
    for number, count in enumerate(played):
        if due[number] != count:
            raise Damage(f"`{GAMES}` lacks a file for job {number} that starts at game {due[number]:,}")
    return found


def read_games(folder: Path, manifest: Manifest, tallies: Tallies) -> "pd.DataFrame":
    """Read the files in the order of the plan, with its names and columns, even if a kill left one out of date."""
    tables: dict[int, list[Any]] = {number: [] for number in manifest.numbers}
    try:
        for path, (number, _, _) in checked_files(folder, manifest, tallies).items():
            with reading(path) as file:
                table = pq.ParquetFile(file, page_checksum_verification=True).read()
            tables[number].append(_up_to_date(table, manifest, number))
    except Damage as damage:
        raise InputError(f"The saved games in {quoted(folder)} are damaged or have been replaced: {damage}.") from None
    return _games_frame(itertools.chain(*tables.values()), manifest.plan)
