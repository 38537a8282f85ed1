"""The tables of docs/rules.md follow from the rows of the keys. Run this file with Python to write them again."""

import re
from pathlib import Path

from unosim.rules.keys import KEYS
from unosim.rules.parts import house_rules, read_parts
from unosim.rules.values import Key, spelt

PAGE = Path(__file__).parents[2] / "docs" / "rules.md"


def table(header: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [header, ["---"] * len(header), *rows])


def meaning(key: Key) -> str:
    if key.kind is bool:
        return key.description
    values = f"{key.low:,}–{key.high:,}" if key.kind is int else ", ".join(f"`{choice}`" for choice in key.choices)
    return f"{key.description.removesuffix('.')} ({values})."


def current(page: str) -> str:
    bases = read_parts("tang + official")
    keys = [
        [f"`{name}`", meaning(key), "; ".join(dict.fromkeys(spelt(base.keys[name]) for base in bases))]
        for name, key in KEYS.items()
    ]
    rules = [
        [
            f"`{part.name}`",
            part.description,
            ", ".join(f"`{key}={spelt(value)}`" for key, value in part.keys.items()),
            part.source.removeprefix("Tang's convention ") if part.source.startswith("Tang's") else "",
        ]
        for part in house_rules()
    ]
    tables = {
        "keys": table(["key", "meaning", "`tang`; `official`"], keys),
        "house rules": table(["name", "meaning", "sets", "Tang's convention"], rules),
    }
    for name, text in tables.items():
        page, found = re.subn(rf"(<!-- generated: {name} -->\n)(\|.*\n)*", rf"\g<1>{text}", page)
        assert found == 1
    return page


def test_the_tables_are_current() -> None:
    page = PAGE.read_text(encoding="utf-8")
    assert page == current(page), "Run: python tests/rules/test_rules_page.py"


if __name__ == "__main__":
    PAGE.write_text(current(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
