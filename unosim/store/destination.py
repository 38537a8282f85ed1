"""The folder that a run writes to: checking it, taking it over, and finishing it."""

import codecs
import errno
import os
import re
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from unosim.errors import NO_ROOM, InputError, notify, quoted
from unosim.request.plan import Plan
from unosim.run.chunk import Chunk, trial_of
from unosim.run.job import Job
from unosim.run.tally import Tally
from unosim.store.contents import read_contents, record_in, stamp
from unosim.store.disk import read_path, remove, replacing, sync_folder
from unosim.store.game_files import GameFile, GameWriter, checked_files
from unosim.store.manifest import Manifest, encode_manifest, read_json
from unosim.store.resuming import Resumption
from unosim.store.saver import Saver
from unosim.store.schema import GAMES, MANIFEST, SCRATCH, SUMMARY, TALLIES, Damage, Schema, unosim_files
from unosim.summaries.commands import is_complete, summary_rows
from unosim.summaries.record import RunRecord
from unosim.summaries.rows import write_csv

NO_LOCKS = (errno.ENOLCK, errno.ENOSYS, errno.ENOTSUP)
KEPT_BY_OTHERS = {".DS_Store", ".gitignore", ".gitkeep", ".keep", "desktop.ini", "lost+found", "Thumbs.db"}
"""Git or the system leaves these in a folder that people would call empty."""


class UnfitFolder(InputError):
    """A results folder that cannot be carried on with this request."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"{cause} Choose another folder, or start this one again with `--overwrite`.")
        self.cause = cause


class Destination:
    """Making one changes nothing on disk. It finds the `plan` and `tallies` to go on with, or refuses."""

    def __init__(self, out: object, overwrite: bool, plan: Plan) -> None:
        self._path, self._overwrite = read_path("out", out, "a folder"), overwrite
        self._asked = replace(plan, jobs=tuple(replace(job, trial=trial_of(job)) for job in plan.jobs))
        self._saver: Saver | None = None
        self._inspect()
        if (hint := _file_hint(self._path)) and not self._path.exists():
            notify(f"{quoted(self._path)} will be a results folder, with the rows in its `{SUMMARY}`.{hint}")

    def _inspect(self) -> None:
        self.plan = self._asked
        self._run: str | None = None
        self._schema = Schema.for_new_folder(self.plan)
        self._numbers = list(range(len(self.plan.jobs)))
        self._kept_games: list[GameFile] = []
        self.tallies = dict.fromkeys(self.plan.jobs, Tally())
        try:
            self._seen = self._stamps()
            if self._holds_a_run() and not self._overwrite:
                self._resume()
        except Damage as damage:
            raise UnfitFolder(f"The results folder {quoted(self._path)} is damaged: {damage}.") from None
        except OSError as error:
            raise self._unusable(error) from None

    def _stamps(self) -> list[object]:
        return [stamp(path) for path in (self._path / MANIFEST, *unosim_files(self._path, TALLIES))]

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
            raise InputError(
                f"{quoted(path)} is neither empty nor a results folder of unosim's. Choose another folder."
            )
        for name in names & {TALLIES, GAMES, SCRATCH}:
            if (path / name).is_symlink() or not (path / name).is_dir():  # nothing outside the folder is ever removed
                raise InputError(f"{quoted(path / name)} must be a plain folder, and not a link or a file.")
        return bool(names & {MANIFEST, SUMMARY} or unosim_files(path, TALLIES) or unosim_files(path, GAMES))

    def _resume(self) -> None:
        held, tallies = read_contents(self._path)
        if held.plan.jobs[0].pools_numbers:
            self.plan = replace(self.plan, jobs=tuple(replace(job, pools_numbers=True) for job in self.plan.jobs))
        resumption = Resumption(held, tallies, self.plan)
        if clause := next(resumption.obstacles(), None):
            raise UnfitFolder(f"Cannot resume: {quoted(self._path)} {clause}.")
        policies = dict(enumerate(job.policy for job in held.jobs_by_number()))  # a later release may learn otherwise
        numbered = zip(self.plan.jobs, resumption.numbers, strict=True)
        self.plan = replace(
            self.plan, jobs=tuple(replace(job, policy=policies.get(at, job.policy)) for job, at in numbered)
        )
        self._run = held.run
        self._schema = held.schema.grown(held.plan, self.plan) if resumption.new_jobs else held.schema
        self._numbers, self.tallies = resumption.numbers, resumption.tallies
        if self.plan.saves_games:
            self._kept_games = checked_files(self._path.absolute(), held, [tally.played for tally in tallies])

    def take_policies(self, plan: Plan) -> None:
        """Go on with the same plan, now that its jobs have practised."""
        self.plan = self._asked = plan
        self.tallies = {job: self.tallies[job] for job in plan.jobs}

    def _unusable(self, error: OSError) -> InputError:
        return InputError(f"Cannot keep results in {quoted(self._path)}: {str(error.strerror).lower()}.")

    @contextmanager
    def saving(self) -> Iterator[Callable[[Job, Chunk], None]]:
        """Give what to call when a chunk has been added to `tallies`."""
        if self._stamps() != self._seen:  # another run has only just left
            self._inspect()
        self._folder = self._path.absolute()
        with self._explaining():
            self._manifest = self._start(self._folder)
        tallies = self.tallies
        self._saver = saver = Saver(self._folder, self._manifest, tallies)

        def keep(job: Job, chunk: Chunk) -> None:
            tallies[job] = tallies[job].without(self._schema.uncounted)
            saver.add(job, tallies[job], chunk.games)

        with self._explaining(only=saver), closing(saver):
            yield keep

    def finish(self) -> RunRecord:
        """Write the summary, which marks the run as complete."""
        record = record_in(self._folder, self._manifest, self.tallies)
        with self._explaining(), replacing(self._folder / SUMMARY, self._folder / SCRATCH) as file:
            write_csv(summary_rows(record), codecs.getwriter("utf-8")(file, "backslashreplace"))
        return record

    @contextmanager
    def locked(self) -> Iterator[None]:
        path = self._path / SCRATCH / "lock"
        lock = FileLock(path.absolute(), blocking=False)
        with self._explaining():
            try:
                path.parent.mkdir(parents=True, exist_ok=True)
                lock.acquire()
            except Timeout:  # without `flock`, the lock is just a file, which outlasts a kill
                raise InputError(
                    f"Another run is writing to {quoted(self._path)}. Wait for it, or choose another folder. "
                    f"If no run is, remove {quoted(path)}."
                ) from None
            except (OSError, NotImplementedError) as error:
                if isinstance(error, OSError) and error.errno not in NO_LOCKS:
                    raise error if error.errno in NO_ROOM else self._unusable(error) from None
                raise InputError(f"The file system cannot lock {quoted(path)}. Choose a folder elsewhere.") from None
        try:
            yield
        except BaseException as stop:
            if self._saver and not isinstance(stop, Exception):  # Ctrl-C or a signal
                stop.add_note(self._how_to_go_on(self._saver.saved))
            raise
        finally:
            lock.release()

    def _how_to_go_on(self, saved: int | None) -> str:
        how_many = "" if saved is None else f" ({self.plan.things}: {saved:,})"
        word = str(self._path) if re.fullmatch(r"[\w./:\\-]+", str(self._path)) else f'"{self._path}"'
        how = "run the same command" if any(job.trial for job in self.plan.jobs) else quoted(f"unosim resume {word}")
        return f"Progress is saved in {quoted(self._path)}{how_many}. To go on: {how}."

    @contextmanager
    def _explaining(self, only: Saver | None = None) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if only and error is not only.failure:
                raise
            cause = os.strerror(error.errno).lower() if error.errno else error
            if isinstance(error, PermissionError) and (file := error.filename2 or error.filename):
                cause = f"{cause} for {quoted(Path(file).name)}, which another program may have open"
            raise OSError(
                f"Cannot write to {quoted(self._path)}: {cause}. What was saved is kept, and the same command resumes."
            ) from error

    def _start(self, folder: Path) -> Manifest:
        """Make the folder ready for the plan, in an order that leaves a sound folder wherever it is cut short."""
        manifest, encoded = encode_manifest(self.plan, self._schema, self._numbers, self._run)
        same_request = self._run is not None and (folder / MANIFEST).read_bytes() == encoded
        if not (same_request and is_complete(RunRecord(self.plan, self.tallies))):
            remove(folder / SUMMARY)
            sync_folder(folder)
        kept = {file.path.name for file in self._kept_games}
        for name in (SCRATCH, GAMES) if self._run else (SCRATCH, TALLIES, GAMES):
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
        with closing(GameWriter(folder, manifest)) as writer:
            writer.bring_up_to_date(self._kept_games, manifest.jobs_by_number())
        return manifest


def _file_hint(path: Path) -> str:
    """Return a sentence for those who take `out` for a file."""
    ending = path.suffix.lower().removeprefix(".")
    if ending in ("html", "md"):
        return " For a page, use `unosim report`."
    if ending in ("csv", "json", "parquet", "tsv", "txt", "xls", "xlsx"):
        rows = "json" if ending == "json" else "csv"
        return f" For one file, use {quoted(f'--format {rows} > {path.stem}.{rows}')} in place of `--out`."
    return ""
