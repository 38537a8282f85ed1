"""What a folder holds, read without changing it, even while a run writes to it."""

import functools
from dataclasses import dataclass
from pathlib import Path

from unosim.run.tally import Tally
from unosim.store.files import MANIFEST, SUMMARY, TALLIES, Damage
from unosim.store.game_files import read_games
from unosim.store.manifest import Manifest, read_manifest
from unosim.store.tally_files import read_tallies
from unosim.summaries.record import GamesReader, Tallies


@dataclass(frozen=True)
class Contents:
    manifest: Manifest
    tallies: list[Tally]
    """By job number."""


def read_contents(folder: Path) -> Contents:
    while True:  # again, if a run started in the folder meanwhile
        before = _request_stamp(folder)
        try:
            contents = _read(folder)
        except (Damage, FileNotFoundError):
            if _request_stamp(folder) == before:
                raise
        else:
            if _request_stamp(folder)[0] == before[0]:
                return contents


def _request_stamp(folder: Path) -> tuple[object, object]:
    return stamp(folder / MANIFEST), stamp(folder / SUMMARY)


def stamp(path: Path) -> object:
    """Changes when the file is replaced."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def _read(folder: Path) -> Contents:
    finished = (folder / SUMMARY).exists()
    manifest = read_manifest(folder)
    plan, nothing = manifest.plan, Tally(uncounted=manifest.schema.uncounted)
    jobs = manifest.jobs_by_number()
    found = read_tallies(folder, manifest.run, jobs, manifest.schema.uncounted)
    if finished and len(found) < len(plan.jobs):
        raise Damage(f"the run was complete, but a file is missing from `{TALLIES}`")
    if any(tally.played > plan.count_for(jobs[number]) for number, tally in found.items()):
        raise Damage(f"`{TALLIES}` holds more than `{MANIFEST}` asks for")
    return Contents(manifest, [found.get(number, nothing) for number in range(len(plan.jobs))])


def games_reader(folder: Path, manifest: Manifest, tallies: Tallies) -> GamesReader | None:
    """Reads the games in these tallies, whatever is added later and wherever the working folder then is."""
    if not manifest.plan.saves_games:
        return None
    played = [tallies[job].played for job in manifest.jobs_by_number()]
    return functools.partial(read_games, folder.absolute(), manifest, played)
