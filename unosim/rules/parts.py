"""The parts of a rules expression: built-in names, rule files and `key=value`, each read to the keys that it sets."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from unosim.errors import InputError, near_miss, quoted
from unosim.reading import MAX_EXTENDS_DEPTH, bundled, plain_name, read_toml
from unosim.rules.keys import KEYS, SECTIONS, find_key, known_key
from unosim.rules.values import QUOTES, Value, spelt

MAX_PARTS = 256
MAX_FILES = 256
MAX_PLUSES = 16  # in one path; every way to rejoin its pieces is looked up on disk
TEXT_KEYS = ("description", "source", "extends")
PLUS = re.compile("[+＋]")
EQUALS = re.compile("[=＝]")


@dataclass(frozen=True)
class Part:
    """A part with a `base` sets every key. One without is a house rule, and sets only some."""

    name: str
    keys: Mapping[str, Value]
    own_keys: frozenset[str]
    """The keys that it sets itself or through house rules, rather than takes from its base."""
    description: str = ""
    source: str = ""
    base: str | None = None


def bases() -> list[Part]:
    return [_built_in(name) for name, path in _built_in_files().items() if path.parent.name == "rules"]


def house_rules() -> list[Part]:
    return [_built_in(name) for name, path in _built_in_files().items() if path.parent.name == "house-rules"]


def read_parts(expression: str | os.PathLike[str]) -> list[Part]:
    """The parts of an expression, in order. A path object is one file, whatever its name."""
    reader = _Reader()
    if isinstance(expression, str):
        return reader.expression(expression, Path())
    return [reader.file(os.fsdecode(expression), Path())]


@cache
def _built_in_files() -> dict[str, Path]:
    return {_name_key(name): path for name, path in (bundled("rules") | bundled("house-rules")).items()}


@cache
def _built_in(name: str) -> Part:
    path = _built_in_files()[name]
    part = _Reader().file(str(path), Path())
    if path.parent.name == "rules":
        return replace(part, name=path.stem, own_keys=frozenset(), base=path.stem)
    return replace(part, name=path.stem)


def _name_key(typed: str) -> str:
    return re.sub(r"[_\s–—]", "", plain_name(typed).strip(QUOTES))


def _locate(typed: str, folder: Path) -> Path:
    # Unlike Path.expanduser, this leaves a name such as ~draft.toml alone.
    home = typed if "\0" in typed else os.path.expanduser(typed)  # noqa: PTH111
    path = folder / home
    if "\\" in typed and not _exists(path) and _exists(from_windows := folder / home.replace("\\", "/")):
        return from_windows
    return path


def _exists(path: Path) -> bool:
    return os.path.lexists(path)  # Path.exists raises on a name that is too long


def _is_setting(typed: str) -> bool:
    key, *value = EQUALS.split(typed, maxsplit=1)
    return bool(value) and known_key(key) is not None and not typed.strip().lower().endswith(".toml")


class _Reader:
    """Reads one expression with all that it extends, and keeps that within the limits."""

    def __init__(self) -> None:
        self.open_files: list[Path] = []
        self.files_read = 0

    def expression(self, text: str, folder: Path) -> list[Part]:
        pieces = PLUS.split(text.strip())
        if len(pieces) > 1 and not pieces[0] and not _exists(_locate(text.strip(), folder)):
            del pieces[0]
        if len(pieces) > MAX_PARTS:
            raise self._error(f"A rules expression has at most {MAX_PARTS} parts, and this one has {len(pieces):,}.")
        if not text.strip():
            raise self._error("The rules expression is empty: name a base such as `tang`, a house rule or a file.")
        typed_parts = self._rejoin_files(pieces, folder)
        if not all(typed_parts):
            raise self._error(f"{quoted(text)} has a `+` with nothing after it.")
        return [self._part(typed, folder) for typed in typed_parts]

    def _rejoin_files(self, pieces: Sequence[str], folder: Path) -> list[str]:
        """Put together again the pieces of a path that has a `+` in it."""

        def stands_alone(piece: str) -> bool:
            return _name_key(piece) in _built_in_files() or _is_setting(piece)

        def is_part(piece: str) -> bool:
            return stands_alone(piece) or (bool(piece.strip()) and _exists(_locate(piece.strip(), folder)))

        parts: list[str] = []
        end = len(pieces)
        while end:
            start = end - 1
            if not stands_alone(pieces[start]):
                paths = ((first, "+".join(pieces[first:end]).strip()) for first in range(end - 1)[-MAX_PLUSES:])
                start = next((first for first, path in paths if _exists(_locate(path, folder))), start)
            typed = "+".join(pieces[start:end]).strip()
            if start < end - 1 and all(map(is_part, pieces[start:end])):
                raise self._error(
                    f"{quoted(typed)} is both one file and several parts: write {quoted('./' + typed)} for the file, "
                    "or put spaces around the `+`."
                )
            parts.append(typed)
            end = start
        return parts[::-1]

    def _part(self, typed: str, folder: Path) -> Part:
        if _name_key(typed) in _built_in_files():
            return _built_in(_name_key(typed))
        if not _is_setting(typed):
            for path in (typed, typed.strip(QUOTES)):
                if path and _exists(_locate(path, folder)):
                    return self.file(path, folder)
            if not EQUALS.search(typed) or typed.lower().endswith(".toml"):
                raise self._error(_unknown_part(typed, folder))
        name, written = EQUALS.split(typed, maxsplit=1)
        try:
            key = find_key(name)
            value = key.read(written.strip())
        except InputError as error:
            raise self._error(str(error)) from None
        return Part(f"{key.name}={spelt(value)}", {key.name: value}, frozenset([key.name]))

    def file(self, typed: str, folder: Path) -> Part:
        path = _locate(typed, folder)
        self._check_limits(path)
        try:
            values = read_toml(path, parse_float=str).values
        except InputError as error:
            raise self._error(str(error)) from None
        self.open_files.append(path)
        try:
            texts, written_keys = _contents(values)
        except InputError as error:
            raise self._error(str(error)) from None
        extended = self.expression(texts["extends"], path.parent) if texts.get("extends", "").strip() else []
        self.open_files.pop()

        keys: dict[str, Value] = {}
        base, own_keys = None, frozenset[str]()
        for part in extended:
            keys |= part.keys
            base, own_keys = (part.base, part.own_keys) if part.base else (base, own_keys | part.own_keys)
        description, source = (" ".join(texts.get(name, "").split()) for name in ("description", "source"))
        return Part(_typeable(typed), keys | written_keys, own_keys.union(written_keys), description, source, base)

    def _check_limits(self, path: Path) -> None:
        self.files_read += 1
        if self.files_read > MAX_FILES:
            raise self._error(f"The rules take in more than {MAX_FILES} files, counting those named by `extends`.")
        if len(self.open_files) >= MAX_EXTENDS_DEPTH:
            raise self._error(f"`extends` goes more than {MAX_EXTENDS_DEPTH} files deep.")
        for at, opened in enumerate(self.open_files):
            if os.path.exists(path) and opened.samefile(path):  # noqa: PTH110 (Path.exists can raise)
                cycle = " extends ".join(quoted(file.name) for file in [*self.open_files[at:], path])
                raise self._error(f"`extends` goes round in a cycle: {cycle}.")

    def _error(self, message: str) -> InputError:
        return InputError(f"In {quoted(self.open_files[-1])}: {message}" if self.open_files else message)


def _typeable(path: str) -> str:
    """A file's name such that an expression reads it as that file again."""
    mistakable = "+" in path or _name_key(path) in _built_in_files() or _is_setting(path)
    return f"./{path}" if mistakable and not (Path(path).anchor or path.startswith(("./", "../", "~"))) else path


def _unknown_part(typed: str, folder: Path) -> str:
    if key := known_key(typed):
        return f"`{key.name}` needs a value: write `{key.name}=` and then {key.allowed}."
    path = _locate(typed, folder)
    try:
        beside = {file.name.lower(): typed.removesuffix(path.name) + file.name for file in path.parent.glob("*.toml")}
    except (OSError, ValueError):
        beside = {}
    names = {file.stem: file.stem for file in _built_in_files().values()}
    if path.suffix.lower() in (".toml", ".txt") or "/" in typed or "\\" in typed:
        stems = {name.removesuffix(".toml"): shown for name, shown in beside.items()}  # every file ends alike
        return f"There is no rule file {quoted(path)}.{_nearest(path.stem, stems) or _nearest(path.stem, names)}"
    words = re.split(r"[\s,;]+", typed)
    if len(words) > 1 and all(_name_key(word) in _built_in_files() or _is_setting(word) for word in words):
        hint = f" Did you mean {quoted('+'.join(words))}?"
    elif typed.strip(",").isdecimal():
        hint = " A number needs its option, and a list has no spaces: `--players 2,4`."
    elif plain_name(typed).replace("_", "-") in bundled("strategies"):
        hint = " That is a strategy: give it after `--strategy`."
    else:
        hint = _nearest(plain_name(typed), names | beside | {key: f"{key}=..." for key in KEYS})
    return f"There is no base, house rule or file {quoted(typed)}.{hint or ' `unosim rules` lists the names.'}"


def _nearest(typed: str, shown: Mapping[str, str]) -> str:
    """Like `near_miss`, where a name is matched in one spelling and shown in another."""
    hint = near_miss(typed, shown)
    return next((f" Did you mean {quoted(shown[name])}?" for name in shown if f"`{name}`" in hint), "")


def _contents(table: dict[str, Any]) -> tuple[dict[str, str], dict[str, Value]]:
    """A rule file's own words (`description`, `source` and `extends`), and the keys that it sets."""
    texts: dict[str, str] = {}
    keys: dict[str, Value] = {}
    spellings: dict[str, str] = {}
    for typed, written in _entries(table):
        name = plain_name(typed)
        if name in TEXT_KEYS:
            texts[name] = _text(name, written)
        elif key := known_key(typed):
            name = key.name
            keys[name] = key.read(written)
        elif (last := name.rpartition(".")[2]) in TEXT_KEYS:
            raise InputError(f"`{last}` must come before the first [section].")
        elif hint := near_miss(name, TEXT_KEYS):
            raise InputError(f"There is no rule key {quoted(typed)}.{hint}")
        else:
            find_key(typed)
        if name in spellings:
            raise InputError(f"`{name}` is set twice, as {quoted(spellings[name])} and as {quoted(typed)}.")
        spellings[name] = typed
    return texts, keys


def _entries(table: dict[str, Any]) -> Iterator[tuple[str, object]]:
    for name, value in table.items():
        if isinstance(value, dict) and (value or plain_name(name) in SECTIONS) and not known_key(name):
            yield from ((f"{name}.{inner}", written) for inner, written in value.items())
        else:
            yield name, value


def _text(name: str, written: object) -> str:
    if name == "extends" and isinstance(written, list) and all(isinstance(part, str) for part in written):
        return " + ".join(written)
    if not isinstance(written, str):
        raise InputError(f"`{name}` must be text in quotes.")
    return written
