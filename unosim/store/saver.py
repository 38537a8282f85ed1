"""Saving a run as it goes, on a thread of its own: a slow disk holds up no worker, and Ctrl-C cuts no write short."""

import os
import queue
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from unosim.errors import notify, quoted
from unosim.run.job import Job
from unosim.run.tally import Integers, Tally
from unosim.store import GAMES, TALLIES
from unosim.store.files import sync_folder
from unosim.store.game_files import games_table, writing_games
from unosim.store.manifest import Manifest
from unosim.store.tally_files import JOBS_PER_FILE, write_tallies
from unosim.summaries.record import Tallies

SECONDS_BETWEEN_SAVES = 2.0
MAX_UNSAVED, MAX_UNSAVED_WITH_GAMES = 256, 16  # jobs, so that the last save is quick however small they are
MAX_WAITING, MAX_WAITING_WITH_GAMES = 256, 2  # steps

Step: TypeAlias = tuple[Job, Tally, Integers | None]


@contextmanager
def explaining_writes(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno).lower() if error.errno else error
        if isinstance(error, PermissionError) and (file := error.filename2 or error.filename):
            cause = f"{cause} for {quoted(Path(file).name)}, which another program may have open"
        raise OSError(
            f"Cannot write to {quoted(folder)}: {cause}. What was saved is kept, and the same command resumes."
        ) from error


class Saver:
    def __init__(self, path: Path, manifest: Manifest, tallies: Tallies) -> None:
        self._path, self._folder, self._manifest, self._tallies = path, path.absolute(), manifest, dict(tallies)
        self._numbers: dict[Job, list[int]] = {}
        for number, job in enumerate(manifest.jobs):
            self._numbers.setdefault(job, []).append(number)
        self._unsaved: set[int] = set()
        self._is_held_up = self._is_closed = False
        self._failure: Exception | None = None
        self._max_unsaved = MAX_UNSAVED_WITH_GAMES if manifest.plan.saves_games else MAX_UNSAVED
        self._steps = queue.Queue[Step | None](MAX_WAITING_WITH_GAMES if manifest.plan.saves_games else MAX_WAITING)
        self._thread = threading.Thread(target=self._work, name="unosim-saver", daemon=True)
        self._thread.start()

    def add(self, job: Job, tally: Tally, games: Integers | None) -> None:
        """Take a job's whole tally so far, and the games by which it has just grown."""
        if self._failure:
            raise self._failure
        self._steps.put((job, tally, games))

    @property
    def saved(self) -> int | None:
        """The folder holds this many games. It is None until the last save has been made."""
        is_saved = not (self._thread.is_alive() or self._failure)
        return sum(tally.played for tally in self._tallies.values()) if is_saved else None

    def close(self) -> None:
        """Save what is left."""
        self._steps.put(None)
        self._thread.join()
        if self._failure:
            raise self._failure

    def _work(self) -> None:
        try:
            with explaining_writes(self._path):
                while not self._is_closed:
                    self._save_games()  # first, so that the tallies never count a game that has no row
                    self._save_tallies()
        except Exception as failure:
            self._failure = failure
            while not self._is_closed:  # or `add` could wait for ever
                self._is_closed = self._steps.get() is None

    def _steps_until_a_save(self) -> Iterator[Step]:
        due = time.monotonic() + SECONDS_BETWEEN_SAVES
        with suppress(queue.Empty):
            while step := self._steps.get(timeout=max(0, due - time.monotonic())):
                yield step
                if time.monotonic() >= due or len(self._unsaved) >= self._max_unsaved:
                    return
            self._is_closed = True

    def _save_games(self) -> None:
        """Take the steps as they come, and write each job's games to a file."""
        folder, manifest, files = self._folder, self._manifest, {}
        with ExitStack() as stack:
            for job, tally, games in self._steps_until_a_save():
                first, self._tallies[job] = self._tallies[job].played, tally
                self._unsaved.update(self._numbers[job])
                if games is not None:
                    table = games_table(job, first, games, manifest.saved_metrics)
                    for number in self._numbers[job]:
                        if number not in files:
                            files[number] = stack.enter_context(writing_games(folder, manifest, number, first, table))
                        files[number].write_table(table)
        sync_folder(folder / GAMES)

    def _save_tallies(self) -> None:
        try:
            for file_number in sorted({number // JOBS_PER_FILE for number in self._unsaved}):
                write_tallies(self._folder, self._manifest, file_number, self._tallies)
            self._unsaved.clear()
        except PermissionError:  # on Windows, a reader is in the way, and the next save may do better
            if self._is_closed:
                raise
            if not self._is_held_up:
                notify(f"Cannot save to {quoted(self._folder / TALLIES)} just now. Is a file there open elsewhere?")
            self._is_held_up = True
        sync_folder(self._folder / TALLIES)
