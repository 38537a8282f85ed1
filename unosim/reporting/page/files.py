"""Where a report is written: checked before any play, and never left half written."""

import os
from collections.abc import Mapping
from pathlib import Path

from unosim.errors import InputError, quoted
from unosim.store.disk import Draft, as_path, check_writable, draft_beside, naming

HTML, MARKDOWN = (".html", ".htm"), (".md", ".markdown")
LONGEST_STEM = 200  # bytes, which leaves room for a figure's name


def check_path(typed: object) -> Path:
    path = as_path(typed)
    if path is None or path.suffix.lower() not in HTML + MARKDOWN:
        raise InputError(f"A report is written to an `.html` or `.md` file, like `report.html`, not {quoted(typed)}.")
    try:
        if cause := _why_not(path):
            raise InputError(f"Cannot write {quoted(path)}: {cause}.")
        check_writable(next(folder for folder in path.resolve().parents if folder.exists()))
    except OSError as error:
        raise InputError(f"Cannot write {quoted(path)}: {str(error.strerror).lower()}.") from None
    return path


def _why_not(path: Path) -> str | None:
    if len(os.fsencode(path.stem)) > LONGEST_STEM:
        return "its name is too long"
    if path.exists() and not path.is_file():
        return "it is a folder" if path.is_dir() else "it is not an ordinary file"
    return "it is read-only" if path.exists() and not os.access(path, os.W_OK) else None


def write_whole(files: Mapping[Path, str]) -> None:
    """Nothing is replaced until all of them are safely on disk."""
    drafts: dict[Path, Draft] = {}
    try:
        for path, text in files.items():
            target = path.resolve()
            with naming(path):
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target] = draft = Draft(draft_beside(target), "xb")
                draft.file.write(text.encode())
                draft.finish()
        for target, draft in drafts.items():
            with naming(target):
                draft.publish(target)
    finally:
        for draft in drafts.values():
            draft.discard()
