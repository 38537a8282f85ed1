"""A results folder as a whole: reading it, and for a run checking it, taking it over and finishing it."""

import codecs
import errno
import functools
import os
import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from unosim.errors import NO_ROOM, InputError, notify, quoted
from unosim.request.plan import Plan
from unosim.run.chunk import Chunk, trial_of
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.store import GAMES, MANIFEST, SCRATCH, SUMMARY, TALLIES, Damage, unosim_files
from unosim.store.files import read_path, remove, replacing, sync_folder
from unosim.store.game_files import GameFiles, bring_up_to_date, checked_files, read_games
from unosim.store.manifest import Manifest, encode_manifest, read_json, read_manifest
from unosim.store.resuming import Resumption
from unosim.store.saver import Saver, explaining_writes
from unosim.store.tally_files import read_tallies
from unosim.summaries.commands import is_complete, summary_rows
from unosim.summaries.record import RunRecord, Tallies
from unosim.summaries.rows import write_csv

NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP)
KEPT_BY_OTHERS = {".DS_Store", ".gitignore", ".gitkeep", ".keep", "desktop.ini", "lost+found", "Thumbs.db"}
"""Git or the system leaves these in a folder that people would call empty."""


class UnfitFolder(InputError):
    """A results folder that cannot be carried on with this request."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Choose another folder, or start this one again with `--overwrite`.")
        self.cause = cause


def record_in(folder: object) -> RunRecord:
    with _opening(folder) as path:
        return _record(path, *_read_folder(path))


def plan_in(folder: object) -> Plan:
    with _opening(folder) as path:
        return read_manifest(path).plan


@contextmanager
def _opening(folder: object) -> Iterator[Path]:
    path = read_path("folder", folder, "a folder")
    try:
        if not path.is_dir():
            cause = "it is not a folder" if path.exists() else "it does not exist"
            raise InputError(f"There are no results in {quoted(path)}: {cause}.")
        if not os.path.lexists(path / MANIFEST):
            raise InputError(f"{quoted(path)} is not a results folder: it has no `{MANIFEST}`.")
        yield path
    except Damage as damage:
        raise InputError(f"The results folder {quoted(path)} is damaged: {damage}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {quoted(error.filename or path)}: {str(error.strerror).lower()}.") from None


def _read_folder(folder: Path) -> tuple[Manifest, Tallies]:
    """Read a folder without changing it, even while a run writes to it."""
    while True:  # again, if a run started in the folder meanwhile
        manifest, summary = _stamp(folder / MANIFEST), _stamp(folder / SUMMARY)
        try:
            contents = _read(folder)
            if manifest == _stamp(folder / MANIFEST):
                return contents
        except (Damage, FileNotFoundError):
            if (manifest, summary) == (_stamp(folder / MANIFEST), _stamp(folder / SUMMARY)):
                raise


def _stamp(path: Path) -> object:
    """Return something that changes when the file is replaced."""
    with suppress(OSError):
        status = path.stat()
        return status.st_ino, status.st_mtime_ns, status.st_size
    return None


def _read(folder: Path) -> tuple[Manifest, Tallies]:
    finished = (folder / SUMMARY).exists()
    manifest = read_manifest(folder)
    found, nothing = read_tallies(folder, manifest), Tally()
    tallies = dict.fromkeys(manifest.plan.jobs, nothing)
    if finished and len(found) < len(manifest.jobs):
        raise Damage(f"the run was complete, but a file is missing from `{TALLIES}`")
    for number, job in enumerate(manifest.jobs):
        tallies[job] = found.get(number, nothing).without(manifest.uncounted)
        if tallies[job].played > manifest.plan.count_for(job):
            raise Damage(f"`{TALLIES}` holds more than `{MANIFEST}` asks for")
    return manifest, tallies


def _record(folder: Path, manifest: Manifest, tallies: Tallies) -> RunRecord:
    """Its saved games are those of these tallies, whatever is added later and wherever the working folder then is."""
    games = functools.partial(read_games, folder.absolute(), manifest, tallies) if manifest.plan.saves_games else None
    return RunRecord(manifest.plan, tallies, games)


class Destination:
    """Making one changes nothing on disk. It finds the `plan` and `tallies` to go on with, or refuses."""

    def __init__(self, out: object, overwrite: bool, plan: Plan) -> None:
        self._path, self._overwrite = read_path("out", out, "a folder"), overwrite
        self._inspect(replace(plan, jobs=tuple(replace(job, trial=trial_of(job)) for job in plan.jobs)))
        if (hint := _file_hint(self._path)) and not self._path.exists():
            notify(f"{quoted(self._path)} will be a results folder, with the rows in its `{SUMMARY}`.{hint}")

    def _inspect(self, plan: Plan) -> None:
        self._manifest, self.tallies = Manifest.for_new_folder(plan), dict.fromkeys(plan.jobs, Tally())
        self._kept_games: GameFiles = {}
        try:
            self._seen = self._stamps()
            if self._holds_a_run() and not self._overwrite:
                held = _read_folder(self._path)
                resumption = Resumption(*held, plan)
                if clause := next(resumption.obstacles(), None):
                    raise UnfitFolder(f"Cannot resume: {quoted(self._path)} {clause}.")
                self._manifest, self.tallies = resumption.manifest(), resumption.tallies
                self._kept_games = checked_files(self._path.absolute(), *held)
        except Damage as damage:
            raise UnfitFolder(f"The results folder {quoted(self._path)} is damaged: {damage}.") from None
        except OSError as error:
            raise self._unusable(error) from None
        self.plan = self._manifest.plan

    def _stamps(self) -> list[object]:
        return [_stamp(path) for path in (self._path / MANIFEST, *unosim_files(self._path, TALLIES))]

    def _holds_a_run(self) -> bool:
        path = self._path
        if not path.is_dir():
            if os.path.lexists(path):
                raise InputError(f"{quoted(path)} is not a folder, and `out` names a results folder.{_file_hint(path)}")
            return False
        names = {child.name for child in path.iterdir()}
        marked = SCRATCH in names or bool(unosim_files(path, TALLIES))
        with suppress(Damage):  # then the other files must tell whose it is
            marked = read_json(path) is not None or bool(unosim_files(path, TALLIES))
        if not marked and names - KEPT_BY_OTHERS:
            raise InputError(f"{quoted(path)} is neither empty nor a results folder of unosim's. Choose another.")
        for name in names & {TALLIES, GAMES, SCRATCH}:
            if (path / name).is_symlink() or not (path / name).is_dir():  # nothing outside the folder is ever removed
                raise InputError(f"{quoted(path / name)} must be a plain folder, and not a link or a file.")
        return bool(names & {MANIFEST, SUMMARY} or unosim_files(path, TALLIES) or unosim_files(path, GAMES))

    def _unusable(self, error: OSError) -> InputError:
        return InputError(f"Cannot keep results in {quoted(self._path)}: {str(error.strerror).lower()}.")

    def take_policies(self, plan: Plan) -> None:
        """Go on with the same plan, now that its jobs have practised."""
        self.plan, self._manifest = plan, replace(self._manifest, plan=plan)
        self.tallies = {job: self.tallies[job] for job in plan.jobs}

    @contextmanager
    def saving(self) -> Iterator[Callable[[Job, Chunk], None]]:
        """Give what to call when a chunk has been added to `tallies`. If the block ends well, `record` is the run's."""
        folder = self._path.absolute()

        def keep(job: Job, chunk: Chunk) -> None:
            self.tallies[job] = self.tallies[job].without(self._manifest.uncounted)
            saver.add(job, self.tallies[job], chunk.games)

        with self._locked():
            if self._stamps() != self._seen:  # another run has only just left
                self._inspect(self.plan)
            with explaining_writes(self._path):
                self._start(folder)
            saver = Saver(self._path, self._manifest, self.tallies)
            try:
                with closing(saver):
                    yield keep
                self.record = _record(folder, self._manifest, self.tallies)
                with explaining_writes(self._path), replacing(folder / SUMMARY, folder / SCRATCH) as file:
                    write_csv(summary_rows(self.record), codecs.getwriter("utf-8")(file, "backslashreplace"))
            except (KeyboardInterrupt, SystemExit) as stop:
                stop.add_note(self._how_to_go_on(saver.saved))
                raise

    def _locked(self) -> AbstractContextManager[object]:
        path = self._path / SCRATCH / "lock"
        with explaining_writes(self._path):
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                return FileLock(path.absolute(), blocking=False).acquire()
            except Timeout:  # without `flock`, the lock is just a file, which outlasts a kill
                raise InputError(
                    f"Another run is writing to {quoted(self._path)}. Wait for it, or choose another folder. "
                    f"If no run is, remove {quoted(path)}."
                ) from None
            except (OSError, NotImplementedError) as error:
                if isinstance(error, OSError) and error.errno not in NO_LOCKS:
                    raise error if error.errno in NO_ROOM else self._unusable(error) from None
                raise InputError(f"The file system cannot lock {quoted(path)}. Choose a folder elsewhere.") from None

    def _how_to_go_on(self, saved: int | None) -> str:
        how_many = "" if saved is None else f" ({self.plan.things}: {saved:,})"
        word = str(self._path) if re.fullmatch(r"[\w./:\\-]+", str(self._path)) else f'"{self._path}"'
        how = "run the same command" if any(job.trial for job in self.plan.jobs) else quoted(f"unosim resume {word}")
        return f"Progress is saved in {quoted(self._path)}{how_many}. To go on: {how}."

    def _start(self, folder: Path) -> None:
        """Make the folder ready for the plan, in an order that leaves a sound folder wherever it is cut short."""
        resumes = bool(self._manifest.run)
        self._manifest, encoded = encode_manifest(self._manifest)
        same_request = resumes and (folder / MANIFEST).read_bytes() == encoded
        if not (same_request and is_complete(RunRecord(self.plan, self.tallies))):
            remove(folder / SUMMARY)
            sync_folder(folder)
        kept = {path.name for path in self._kept_games}
        for name in (SCRATCH, GAMES) if resumes else (SCRATCH, TALLIES, GAMES):
            for path in unosim_files(folder, name):
                if path.name not in kept:
                    remove(path)
            sync_folder(folder / name)
        with suppress(OSError):  # unless something is left in it
            (folder / GAMES).rmdir()
        if not same_request:
            with replacing(folder / MANIFEST, folder / SCRATCH) as file:
                file.write(encoded)
            sync_folder(folder)
        bring_up_to_date(folder, self._manifest, self._kept_games)


def _file_hint(path: Path) -> str:
    """Return a sentence for those who take `out` for a file."""
    ending = path.suffix.lower().removeprefix(".")
    if ending in ("html", "md"):
        return " For a page, use `unosim report`."
    if ending in ("csv", "json", "parquet", "tsv", "txt", "xls", "xlsx"):
        rows = "json" if ending == "json" else "csv"
        return f" For one file, use {quoted(f'--format {rows} > {path.stem}.{rows}')} in place of `--out`."
    return ""
