"""Opening a results folder."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from unosim.errors import InputError, quoted
from unosim.request.plan import Plan
from unosim.results.classes import IN_FOLDERS, Results
from unosim.store.contents import games_reader, read_contents
from unosim.store.files import MANIFEST, Damage, read_path
from unosim.store.manifest import read_manifest
from unosim.summaries.record import RunRecord


def load(folder: str | os.PathLike[str]) -> Results:
    """The results in a folder that `out` made, as the function that made them returned them.

    The run may be under way or have been interrupted: `.complete` tells.
    """
    with _opening(folder) as path:
        contents = read_contents(path)
    manifest, plan = contents.manifest, contents.manifest.plan
    tallies = {job: contents.tallies[number] for job, number in zip(plan.jobs, manifest.numbers, strict=True)}
    return results_class(plan, path)(RunRecord(plan, tallies, games_reader(path, manifest, tallies)))


def plan_in(folder: str | os.PathLike[str]) -> Plan:
    with _opening(folder) as path:
        return read_manifest(path).plan


def results_class(plan: Plan, folder: str | os.PathLike[str]) -> type[Results]:
    if plan.command in IN_FOLDERS:
        return IN_FOLDERS[plan.command]
    raise InputError(f"{quoted(folder)} holds results of {quoted(plan.command)}, which this release does not have.")


@contextmanager
def _opening(folder: object) -> Iterator[Path]:
    path = read_path("folder", folder)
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
