"""Saving a run as it goes, on a thread of its own: a slow disk holds up no worker, and Ctrl-C cuts no write short."""

import queue
import threading
import time
from pathlib import Path
from typing import NamedTuple

from unosim.errors import notify, quoted
from unosim.run.job import Job
from unosim.run.tally import Integers, Tally
from unosim.store.disk import sync_folder
from unosim.store.game_files import GameWriter
from unosim.store.manifest import Manifest
from unosim.store.schema import TALLIES
from unosim.store.tally_files import JOBS_PER_FILE, write_tallies
from unosim.summaries.record import Tallies

SECONDS_BETWEEN_SAVES = 2.0
MAX_UNSAVED_FILES = 16  # so that the last save is quick, however many small jobs finish in a second
MAX_WAITING = 256
MAX_WAITING_WITH_GAMES = 2


class _Step(NamedTuple):
    job: Job
    tally: Tally
    games: Integers | None


class Saver:
    def __init__(self, folder: Path, manifest: Manifest, tallies: Tallies) -> None:
        plan, jobs = manifest.plan, manifest.jobs_by_number()
        self._folder, self._run, self._jobs = folder, manifest.run, jobs
        self._tallies = [tallies[job] for job in jobs]
        self._numbers: dict[Job, list[int]] = {}
        for number, job in enumerate(jobs):
            self._numbers.setdefault(job, []).append(number)
        self._games = GameWriter(folder, manifest)
        self._unsaved: set[int] = set()
        self._held_up = False
        self._steps = queue.Queue[_Step | None](MAX_WAITING_WITH_GAMES if plan.saves_games else MAX_WAITING)
        self.failure: Exception | None = None
        self._thread = threading.Thread(target=self._work, name="unosim-saver", daemon=True)
        self._thread.start()

    def add(self, job: Job, tally: Tally, games: Integers | None) -> None:
        """Take a job's whole tally so far, and the games by which it has just grown."""
        if self.failure:
            raise self.failure
        self._steps.put(_Step(job, tally, games))

    @property
    def saved(self) -> int | None:
        """The folder holds this many games. It is None until the last save has been made."""
        return None if self._thread.is_alive() or self.failure else sum(tally.played for tally in self._tallies)

    def close(self) -> None:
        """Save what is left."""
        self._steps.put(None)
        self._thread.join()
        if self.failure:
            raise self.failure

    def _work(self) -> None:
        running, due = True, time.monotonic() + SECONDS_BETWEEN_SAVES
        while running:
            try:
                step = self._steps.get(timeout=max(0, due - time.monotonic()))
                running = step is not None
            except queue.Empty:
                step = None
            saves = not running or time.monotonic() >= due or len(self._unsaved) >= MAX_UNSAVED_FILES
            if not self.failure:  # after one, steps are still taken off the queue, or `add` could wait for ever
                self._take(step, saves, is_last=not running)
            if saves:
                due = time.monotonic() + SECONDS_BETWEEN_SAVES

    def _take(self, step: _Step | None, saves: bool, is_last: bool) -> None:
        try:
            if step:
                for number in self._numbers[step.job]:
                    if step.games is not None:
                        self._games.add(number, step.job, self._tallies[number].played, step.games)
                    self._tallies[number] = step.tally
                    self._unsaved.add(number // JOBS_PER_FILE)
            if saves and self._unsaved:
                self._save(is_last)
        except Exception as failure:
            self.failure = failure
            self._games.close()

    def _save(self, is_last: bool) -> None:
        self._games.publish()  # first, so that the tallies never count a game that has no row
        for file_number in sorted(self._unsaved):
            try:
                write_tallies(self._folder, self._run, file_number, self._jobs, self._tallies)
                self._unsaved.remove(file_number)
            except PermissionError:  # on Windows, a reader is in the way, and the next save may do better
                if is_last:
                    raise
                if not self._held_up:
                    notify(f"Cannot save to {quoted(self._folder / TALLIES)} just now. Is a file there open elsewhere?")
                self._held_up = True
        sync_folder(self._folder / TALLIES)
