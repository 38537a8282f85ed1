"""Reading a folder without changing it, even while a run writes to it."""

import functools
from pathlib import Path

from unosim.run.tally import Tally
from unosim.store.game_files import read_games
from unosim.store.manifest import Manifest, read_manifest
from unosim.store.schema import MANIFEST, SUMMARY, TALLIES, Damage
from unosim.store.tally_files import read_tallies
from unosim.summaries.record import RunRecord, Tallies


def read_contents(folder: Path) -> tuple[Manifest, list[Tally]]:
    """Return the manifest, and the tallies by job number."""
    while True:  # again, if a run started in the folder meanwhile
        manifest, summary = stamp(folder / MANIFEST), stamp(folder / SUMMARY)
        try:
            contents = _read(folder)
        except (Damage, FileNotFoundError):
            if (manifest, summary) == (stamp(folder / MANIFEST), stamp(folder / SUMMARY)):
                raise
        else:
            if manifest == stamp(folder / MANIFEST):
                return contents


def stamp(path: Path) -> object:
    """Return something that changes when the file is replaced."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size


def _read(folder: Path) -> tuple[Manifest, list[Tally]]:
    finished = (folder / SUMMARY).exists()
    manifest = read_manifest(folder)
    jobs, uncounted = manifest.jobs_by_number(), manifest.schema.uncounted
    found, nothing = read_tallies(folder, manifest.run, jobs), Tally()
    if finished and len(found) < len(jobs):
        raise Damage(f"the run was complete, but a file is missing from `{TALLIES}`")
    if any(tally.played > manifest.plan.count_for(jobs[number]) for number, tally in found.items()):
        raise Damage(f"`{TALLIES}` holds more than `{MANIFEST}` asks for")
    return manifest, [found.get(number, nothing).without(uncounted) for number in range(len(jobs))]


def record_in(folder: Path, manifest: Manifest, tallies: Tallies) -> RunRecord:
    """Its saved games are those of these tallies, whatever is added later and wherever the working folder then is."""
    played = [tallies[job].played for job in manifest.jobs_by_number()]
    games = functools.partial(read_games, folder.absolute(), manifest, played) if manifest.plan.saves_games else None
    return RunRecord(manifest.plan, tallies, games)
