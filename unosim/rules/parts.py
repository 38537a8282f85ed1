"""The parts of a rules expression: built-in names, rule files, dicts and `key=value`, each read to its keys."""

import hashlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from os.path import lexists  # Path.exists raises on a name that is too long
from pathlib import Path
from typing import Any, TypeAlias

from unosim.errors import InputError, near_miss, quoted
from unosim.reading import QUOTES, bundled, check_extends, locate, plain_name
from unosim.reading.toml import read_toml
from unosim.rules.card_keys import bundled_cards, card_key
from unosim.rules.keys import KEYS, OFF_VALUES, SECTIONS, TEXT_KEYS, find_key, known_key
from unosim.rules.values import Key, ListKey, Value, spelt

RulesLike: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
"""Rules are given as an expression, a path, or a dict shaped like a rule file."""

MAX_PARTS = 256
MAX_FILES = 256
MAX_PLUSES = 16  # in one path; every way to rejoin its pieces is looked up on disk
MAX_KEY_DEPTH = 8  # a dict can hold itself
PLUS = re.compile("[+＋]")
EQUALS = re.compile("[=＝]")
PYTHON_LABEL = re.compile("python-[0-9a-f]{8}")


@dataclass(frozen=True)
class RulePart:
    """One part of an expression. With a `base` it sets every key and drops earlier cards. Any other is a house rule."""

    name: str
    keys: Mapping[str, Value]
    changed_in: Mapping[str, Path | None]
    """It has the keys that are not simply taken from the base, each with the user's file that set it, if one did."""
    description: str = ""
    source: str = ""
    base: str | None = None
    built_on: tuple[str, ...] = ()
    """It names the built-in parts and the settings of fixed keys that it is made of, without what any file says."""

    @property
    def base_in_words(self) -> str:
        return "is a base" if self.name == self.base else f"extends the base `{self.base}`"


_python_parts: dict[str, RulePart] = {}
"""It keeps the dicts that no expression can say, by label, so that this process can read such a label again."""


def bases() -> list[RulePart]:
    return list(map(_built_in, bundled("rules").values()))


def house_rules() -> list[RulePart]:
    return list(map(_built_in, bundled("house-rules").values()))


def is_built_in(name: str) -> bool:
    """Tell whether this spells a base or a house rule."""
    return _name_key(name) in _built_in_files()


def read_parts(rules: RulesLike) -> list[RulePart]:
    """Read the parts of an expression, in order. A path object is one file, whatever its name."""
    reader = _Reader()
    try:
        if isinstance(rules, str):
            return reader.expression(rules, Path())
        if isinstance(rules, Mapping):
            return reader.dictionary(rules)
        if isinstance(rules, os.PathLike):
            return [reader.file(os.fsdecode(rules), Path())]
    except InputError as error:  # the file at fault is still open
        raise InputError(f"In {quoted(reader.open_files[-1])}: {error}" if reader.open_files else str(error)) from None
    raise InputError(f"Rules are an expression such as `tang+challenge`, a path or a dict, not {quoted(rules)}.")


def user_files(expression: str) -> dict[str, str]:
    """Return the text of each of the user's rule files that an expression takes in, by its path."""
    reader = _Reader()
    reader.expression(expression, Path())
    return reader.texts


@cache
def _built_in_files() -> dict[str, Path]:
    """Find the bases and house rules by their names, and by those that rulebooks give them."""
    files = bundled("rules") | bundled("house-rules")
    for path in bundled("names").values():
        files |= {other: files[name] for other, name in read_toml(path).values.items()}
    return {_name_key(name): path for name, path in files.items()}


@cache
def _built_in(path: Path) -> RulePart:
    part = replace(_Reader().file(str(path), Path()), name=path.stem, built_on=(path.stem,))
    if path.parent.name != "rules":
        return replace(part, changed_in=dict.fromkeys(part.changed_in))
    keys = OFF_VALUES | dict(part.keys)
    return replace(part, keys={name: keys[name] for name in KEYS} | keys, changed_in={}, base=path.stem)


def _name_key(typed: str) -> str:
    return re.sub(r"[_\s–—]", "", plain_name(typed).strip(QUOTES))


def _is_setting(typed: str) -> bool:
    key, *value = EQUALS.split(typed, maxsplit=1)
    return bool(value) and known_key(key) is not None and not typed.strip().lower().endswith(".toml")


def _stands_alone(typed: str) -> bool:
    """Tell whether this is a built-in name or a setting, which wins over a file."""
    return is_built_in(typed) or _is_setting(typed)


def _exists(typed: str, folder: Path) -> bool:
    return bool(typed.strip()) and lexists(locate(typed.strip(), folder))


def _rejoined(pieces: Sequence[str], folder: Path) -> list[str]:
    """Put together again the pieces of a path that has a `+` in it, working from the end."""
    parts: list[str] = []
    while pieces:
        lengths = () if _stands_alone(pieces[-1]) else range(min(len(pieces), MAX_PLUSES + 1), 1, -1)
        length = next((length for length in lengths if _exists("+".join(pieces[-length:]), folder)), 1)
        pieces, last = pieces[:-length], pieces[-length:]
        parts.insert(0, "+".join(last).strip())
        if length > 1 and all(_stands_alone(piece) or _exists(piece, folder) for piece in last):
            raise InputError(
                f"{quoted(parts[0])} is both one file and several parts: write {quoted('./' + parts[0])} for the "
                "file, or put spaces around the `+`."
            )
    return parts


class _Reader:
    """It reads one expression with all that it extends, and keeps that within the limits."""

    def __init__(self) -> None:
        self.open_files: list[Path] = []
        self.files_read = 0
        self.texts: dict[str, str] = {}

    def expression(self, text: str, folder: Path) -> list[RulePart]:
        pieces = PLUS.split(text.strip())
        if len(pieces) > 1 and not pieces[0] and not _exists(text, folder):
            del pieces[0]
        if len(pieces) > MAX_PARTS:
            raise InputError(f"A rules expression has at most {MAX_PARTS} parts, and this one has {len(pieces):,}.")
        if not text.strip():
            raise InputError("The rules expression is empty: name a base such as `tang`, a house rule or a file.")
        typed_parts = _rejoined(pieces, folder)
        if not all(typed_parts):
            raise InputError(f"{quoted(text)} has a `+` with nothing after it.")
        return [self._part(typed, folder) for typed in typed_parts]

    def _part(self, typed: str, folder: Path) -> RulePart:
        if is_built_in(typed):
            return _built_in(_built_in_files()[_name_key(typed)])
        if typed in _python_parts:
            return _python_parts[typed]
        if not _is_setting(typed):
            for path in (typed, typed.strip(QUOTES)):
                if _exists(path, folder):
                    return self.file(path, folder)
            if not EQUALS.search(typed) or typed.lower().endswith(".toml"):
                raise InputError(_unknown_part(typed, folder))
        name, written = EQUALS.split(typed, maxsplit=1)
        key = _key_to_set(name)
        if isinstance(key, ListKey):
            raise key.refuse_in_expression()
        value = key.read(written.strip(QUOTES) if key.kind is str else written.strip())
        name = _setting(key.name, value)
        return RulePart(name, {key.name: value}, {key.name: None}, built_on=(name,) if key.name in KEYS else ())

    def file(self, typed: str, folder: Path) -> RulePart:
        path = locate(typed, folder)
        self.files_read += 1
        if self.files_read > MAX_FILES:
            raise InputError(f"The rules take in more than {MAX_FILES} files, counting those named by `extends`.")
        check_extends(self.open_files, path)
        self.texts[str(folder / typed)], table = read_toml(path, parse_float=str)
        self.open_files.append(path)
        part = merged(_typeable(typed), self._table(table, path))
        self.open_files.pop()
        return part

    def dictionary(self, table: Mapping[str, Any]) -> list[RulePart]:
        """A dict is read as a file is, and is named by the expression that says the same, if one can."""
        *extended, own = self._table(table, None)
        if not all(_can_be_set_in_expression(name, value) for name, value in own.keys.items()):
            part = merged("", [*extended, own])
            unused = {(name, key.off) for name, key in KEYS.items() if key.is_late}
            digest = hashlib.sha256(repr((part.base, sorted(part.keys.items() - unused))).encode()).hexdigest()
            label = f"python-{digest[:8]}"
            _python_parts[label] = replace(part, name=label)
            return [_python_parts[label]]
        base = [part for part in extended[:1] if part.name == part.base]
        changes = extended[len(base) :]
        names = [*(part.name for part in changes), *(_setting(name, value) for name, value in own.keys.items())]
        return [*base, merged("+".join(names), [*changes, own])] if names else base

    def _table(self, table: Mapping[str, Any], file: Path | None) -> list[RulePart]:
        """Return the parts that a file or dict extends, and then a part for what it says itself."""
        texts = dict.fromkeys(TEXT_KEYS, "")
        keys: dict[str, Value] = {}
        spellings: dict[str, str] = {}
        for typed, written in _entries(table):
            name = plain_name(typed)
            if name in TEXT_KEYS:
                texts[name] = _text(name, written)
            elif (last := name.rpartition(".")[2]) in TEXT_KEYS and not name.startswith("cards."):
                raise InputError(f"`{last}` must come before the first [section].")
            else:
                key = _key_to_set(typed)
                name = key.name
                keys[name] = key.read(written)
            if name in spellings:
                raise InputError(f"`{name}` is set twice, as {quoted(spellings[name])} and as {quoted(typed)}.")
            spellings[name] = typed
        extended = self.expression(texts["extends"], file.parent if file else Path()) if texts["extends"] else []
        return [*extended, RulePart("", keys, dict.fromkeys(keys, file), texts["description"], texts["source"])]


def merged(name: str, parts: Sequence[RulePart]) -> RulePart:
    """Make one part that does what these do in turn. It has the description of the last."""
    whole = RulePart(name, {}, {})
    for part in parts:
        if part.base:
            whole = part
        else:
            keys, changed_in = {**whole.keys, **part.keys}, {**whole.changed_in, **part.changed_in}
            whole = replace(whole, keys=keys, changed_in=changed_in, built_on=whole.built_on + part.built_on)
    return replace(whole, name=name, description=parts[-1].description, source=parts[-1].source)


def _setting(name: str, value: Value) -> str:
    return f"{name}={spelt(value)}"


def _can_be_set_in_expression(name: str, value: Value) -> bool:
    try:
        return [part.keys for part in read_parts(_setting(name, value))] == [{name: value}]
    except InputError:
        return False


def _typeable(path: str) -> str:
    """Write a file's name so that an expression reads it as that file again."""
    mistakable = "+" in path or _stands_alone(path) or PYTHON_LABEL.fullmatch(path)
    return f"./{path}" if mistakable and not (Path(path).anchor or path.startswith(("./", "../", "~"))) else path


def _unknown_part(typed: str, folder: Path) -> str:
    if (key := known_key(typed)) and not typed.lower().endswith((".toml", ".txt")):
        return f"{quoted(key.name)} needs a value, which is {key.allowed}."
    if PYTHON_LABEL.fullmatch(typed):
        return f"{quoted(typed)} stands for rules that were given as a dict in Python. Save them as a rule file."
    if Path(typed).suffix.lower() in (".toml", ".txt") or "/" in typed or "\\" in typed:
        return f"There is no rule file {quoted(locate(typed, folder))}."
    hint = near_miss(typed, [path.stem for path in _built_in_files().values()]) or " `unosim rules` lists the names."
    return f"There is no base, house rule or file {quoted(typed)}.{hint}"


def _key_to_set(typed: str) -> Key:
    if is_built_in(typed):
        raise InputError(f"{quoted(typed.strip())} is no key, and takes no value. Name it alone, or under `extends`.")
    return find_key(typed)


def _entries(table: Mapping[Any, Any], outer: tuple[str, ...] = ()) -> Iterator[tuple[str, object]]:
    """Yield each value with its dotted key, through sections of any depth."""
    for inner, value in table.items():
        path = (*outer, str(inner))
        name = ".".join(path)
        key = known_key(name)
        takes_a_value = key and (key.name in KEYS or name.count(".") > 1)  # `[deck.red]` is a section
        is_section = isinstance(value, Mapping) and (value or plain_name(name) in SECTIONS) and not takes_a_value
        if isinstance(value, Mapping) and not value and (name_key := card_key(f"{name}.may_finish")):
            # A section without fields still defines its card.
            if name_key.name.startswith("cards.") and name_key.name.split(".")[1] not in bundled_cards():
                yield name_key.name, True
        elif is_section and len(path) < MAX_KEY_DEPTH:
            yield from _entries(value, path)
        else:
            yield name, value


def _text(name: str, written: object) -> str:
    if name == "extends":
        parts: Sequence[Any] = written if isinstance(written, list | tuple) else [written]
        if all(isinstance(part, str | os.PathLike) for part in parts):
            return " + ".join(part if isinstance(part, str) else _typeable(os.fsdecode(part)) for part in parts).strip()
    if not isinstance(written, str):
        raise InputError(f"`{name}` must be text in quotes.")
    return " ".join(written.split())
