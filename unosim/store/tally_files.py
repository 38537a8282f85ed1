"""Tallies as Parquet: a row for each job and each thing counted, by name, so that a later release can count more."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from unosim.engine.tallies.counts import MEANS, METRICS, WIDTH
from unosim.engine.tallies.sheet import BATCHES, BINS
from unosim.run.job import Job
from unosim.run.tally import CARD_COLUMNS, NO_VALUES, NONE, Integers, Tally, narrowed, summed_bins
from unosim.store import SCRATCH, TALLIES, Damage, reading, unosim_files
from unosim.store.files import replacing
from unosim.store.manifest import TALLY_NAMES, Manifest, column_names
from unosim.summaries.record import Tallies

JOBS_PER_FILE = 16  # part of the format: few files for a big sweep, and little to write again at each save
PLACES = {name: place for place, name in enumerate(TALLY_NAMES)}


class _Row(NamedTuple):
    job: int
    name: str
    sums: Integers
    squares: str = "0"
    values: Integers = NO_VALUES
    counts: Integers = NO_VALUES
    beyond: int = 0
    most: int = NONE
    game: int = NONE


ARROW_TYPES = [
    {int: pa.int64(), str: pa.string()}.get(kind, pa.list_(pa.int64())) for kind in _Row.__annotations__.values()
]


def write_tallies(folder: Path, manifest: Manifest, file_number: int, tallies: Tallies) -> None:
    """Write one file, with its share of the tallies of all jobs."""
    first = file_number * JOBS_PER_FILE
    numbered = enumerate(manifest.jobs[first : first + JOBS_PER_FILE], first)
    rows = [row for number, job in numbered if tallies[job].played for row in _rows(number, job, tallies[job])]
    arrays = [pa.array(column, kind) for kind, column in zip(ARROW_TYPES, zip(*rows, strict=True), strict=True)]
    table = pa.Table.from_arrays(arrays, _Row._fields, metadata={"checksum": _checksum(manifest.run, arrays)})
    with replacing(folder / TALLIES / f"jobs-{first:06}.parquet", folder / SCRATCH) as file:
        pq.write_table(table, file, use_dictionary=False, write_statistics=False, write_page_checksum=True)


def _rows(number: int, job: Job, tally: Tally) -> Iterator[_Row]:
    sums = np.ascontiguousarray(tally.batches.T)
    firsts = {"void": tally.first_void, "unfinished": tally.first_unfinished}
    for place, (name, nonzero) in enumerate(zip(TALLY_NAMES, np.count_nonzero(sums, axis=1), strict=True)):
        if place in tally.uncounted:
            continue
        squares = str(tally.squares[place]) if place < MEANS else "0"
        if place < METRICS:
            values, counts = tally.histogram(name)
            within = values < BINS - 1
            histogram = values[within], counts[within], int(counts[~within].sum())
            yield _Row(number, name, sums[place], squares, *histogram, *tally.most[place])
        elif nonzero:
            yield _Row(number, name, sums[place], squares, game=firsts.get(name, NONE))
    if tally.cards is not None:
        card_sums = np.ascontiguousarray(tally.cards.reshape(BATCHES, -1).T)
        named = zip(_card_sum_names(job), card_sums, strict=True)
        yield from (_Row(number, name, by_batch) for name, by_batch in named if by_batch.any())


def _card_sum_names(job: Job) -> list[str]:
    """Name each sum that `worth` keeps, card by card."""
    return [f"cards.{card}.{name}" for card in job.worth_ids for name in column_names(CARD_COLUMNS)]


def _checksum(run: str, arrays: Sequence[Any]) -> str:
    """Hash the content, and not how Parquet lays it out. That ties a file to its folder, and shows any edit."""
    digest = hashlib.sha256(run.encode())
    for array in arrays:
        if pa.types.is_string(array.type):
            digest.update("\n".join(array.to_pylist()).encode())
        else:
            for part in (array.offsets, array.values) if pa.types.is_list(array.type) else (array,):
                digest.update(part.to_numpy().astype("<i8", copy=False).data)
    return digest.hexdigest()


def read_tallies(folder: Path, manifest: Manifest) -> dict[int, Tally]:
    """Return the tallies by job number. A job that is in no file has played nothing."""
    jobs, tallies = manifest.jobs, dict[int, Tally]()
    for path, (first,) in unosim_files(folder, TALLIES).items():
        with reading(path) as file:
            table = pq.ParquetFile(file, page_checksum_verification=True).read(use_threads=False)
            arrays = [table[name].combine_chunks() for name in _Row._fields]
            if table.schema.metadata[b"checksum"] != _checksum(manifest.run, arrays).encode():
                raise Damage("has been changed, or belongs to another run")
            columns = [
                array.to_numpy(zero_copy_only=False) if pa.types.is_list(array.type) else array.to_pylist()
                for array in arrays
            ]
            by_job: dict[int, dict[str, _Row]] = {}
            for row in map(_Row._make, zip(*columns, strict=True)):
                by_job.setdefault(row.job, {})[row.name] = row
            if first % JOBS_PER_FILE or not all(first <= job < min(len(jobs), first + JOBS_PER_FILE) for job in by_job):
                raise Damage("holds other jobs than its name says")
            tallies |= {number: _tally(jobs[number], rows) for number, rows in by_job.items()}
    return tallies


def _tally(job: Job, rows: Mapping[str, _Row]) -> Tally:
    """A name that is missing was 0 in every game, if it was counted. One that is not known is passed over."""
    batches, squares = np.zeros((BATCHES, WIDTH), np.int64), [0] * WIDTH
    for name in rows.keys() & PLACES.keys():
        batches[:, PLACES[name]], squares[PLACES[name]] = rows[name].sums.reshape(BATCHES), int(rows[name].squares)
    won = int(batches[:, PLACES["won"]].sum())
    always_zero = _Row(0, "", NO_VALUES, values=np.array([0]), counts=np.array([won]))
    metrics = [rows.get(name, always_zero) for name in TALLY_NAMES[:METRICS]]
    # `beyond` is the count of the last bin.
    bins = [np.append(row.values, BINS).clip(max=BINS - 1) * METRICS + place for place, row in enumerate(metrics)]
    counts = [np.append(row.counts, row.beyond) for row in metrics]
    if np.concatenate([batches.ravel(), *bins, *counts]).min() < 0 or np.concatenate(counts).sum() != won * METRICS:
        raise Damage("holds counts that do not add up")
    return Tally(
        narrowed(batches),
        tuple(squares[:MEANS]),
        *summed_bins(bins, counts),
        tuple((row.most, row.game) for row in metrics),
        rows.get("void", always_zero).game,
        rows.get("unfinished", always_zero).game,
        cards=_card_sums(job, rows) if job.worth else None,
    )


def _card_sums(job: Job, rows: Mapping[str, _Row]) -> Integers:
    by_name = [rows[name].sums if name in rows else np.zeros(BATCHES, np.int64) for name in _card_sum_names(job)]
    return np.stack(by_name, axis=1).reshape(BATCHES, len(job.worth_ids), -1)
