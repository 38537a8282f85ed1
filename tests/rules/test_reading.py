import codecs
import os
import tomllib
from collections.abc import Callable
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from unosim.errors import InputError
from unosim.reading import MAX_FILE_BYTES
from unosim.reading.toml import read_toml, toml_text
from unosim.rules.expression import parse_rules

Save = Callable[[str, str | bytes], Path]
TEXT = 'description = "周五的规则，“快”"\n[stack]\ndraw2 = true\n'
VALUES = {"description": "周五的规则，“快”", "stack": {"draw2": True}}


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_encodings_and_line_ends(save: Save, encoding: str, newline: str) -> None:
    file = read_toml(save("ours.toml", TEXT.replace("\n", newline).encode(encoding)))
    assert (file.text, file.values) == (TEXT, VALUES)


@pytest.mark.parametrize(("encoding", "words"), [("cp1252", "Règles"), ("gbk", "家规"), ("cp1251", "Пятница")])
def test_an_older_encoding_is_refused_with_its_line(save: Save, encoding: str, words: str) -> None:
    with pytest.raises(InputError, match=r"`ours\.toml`: line 2 .* UTF-8"):
        read_toml(save("ours.toml", f'deal.cards = 5\ndescription = "{words}"'.encode(encoding)))


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("sum = same-color  # it's ours", 'sum = "same-color"'),
        ("extends＝official + deal.cards=5", 'extends = "official + deal.cards=5"'),
        ("turns = 10,000", 'turns = "10,000"'),
        ("wild = 2-8", 'wild = "2-8"'),
        ("advice = 10%", 'advice = "10%"'),
        ("cards = 5,", "cards = 5"),
        ("a = True", "a = true"),
        ("a = “周五，7”", 'a = "周五，7"'),
        ('a = "x', 'a = "x"'),
        ("\xa0a = 1\u200b", "a = 1"),
        ("【cards.税】", '[cards."税"]'),
        ("deck.light blue.7 = 3", 'deck."light blue".7 = 3'),
        ('does = [skip, "penalty 2”]', 'does = ["skip", "penalty 2"]'),
        (r'extends = "C:\Users\ours.toml"', r'extends = "C:\\Users\\ours.toml"'),
    ],
)
def test_a_line_that_is_no_toml_is_shown_as_it_should_be(save: Save, line: str, cure: str) -> None:
    with pytest.raises(InputError, match=r"`ours\.toml`: line 2, ") as refusal:
        read_toml(save("ours.toml", f"b = 1\n{line}\nc = 2"))
    assert str(refusal.value).endswith(f"`{cure}`.")
    assert len(read_toml(save("ours.toml", f"b = 1\nc = 2\n{cure}")).values) == 3


@pytest.mark.parametrize("value", ['"2-8"', '"2 8"', '"2²"', '"2,8"', '"2_8"', "2024-01-01", "2.8"])
def test_a_value_is_not_bent_into_a_number(save: Save, value: str) -> None:
    with pytest.raises(InputError, match=f"`deck.wild` must be a whole number .* not `{value.strip(chr(34))}`"):
        parse_rules(save("ours.toml", f"deck.wild = {value}"))


def test_what_is_written_reads_back_and_cannot_steer_a_terminal() -> None:
    table = {"description": 'a "b"\t\n\x1b\x9b\u202e\\', "cards": {"税": {"does": ["skip"]}}}
    assert tomllib.loads(text := toml_text(table)) == table
    assert text.replace("\n", "").isprintable()


def test_valid_toml_is_left_alone(save: Save) -> None:
    text = "\n".join(
        [r'a = "\" ＝ True # ‘"', 'b = """', '“x” "＝" = TRUE""""', "c = '''５'' ＝'''", rf"d = '{'.' * 40}\'"]
    )
    assert read_toml(save("ours.toml", text)).values == tomllib.loads(text)


BAD_FILES = {
    "cut short": (codecs.BOM_UTF16_LE + b"a", "UTF-8"),
    "rich text": (b"{\\rtf1 a = 1}", "line 1"),
    "zip": (b"PK\x03\x04\xff\0", "plain text"),
    "large": (b"#" * (MAX_FILE_BYTES + 1), "larger than 1 MiB"),
    "brackets": ("a = " + "[" * 100_000, "nested too deeply"),
    "dots": ("a" + ".a" * 40_000 + " = 1", "nested too deeply"),
    "digits": ("a = " + "9" * 5000, "too long"),
    "twice": ("a = 1\na = 2\n", "line 2, `a = 2`, is not valid TOML: cannot overwrite"),
    "no value": ("a =\nb = 1", "line 1, `a =`"),
    "no comma": ('play = [\n"a"\n"b",\n]', "a comma after each item"),
    "open list": ('play = [\n"a",\n', "a `]` at its end"),
    "curly item": ('play = [\n"a”,\n"b"]', 'Write `"a",`'),
    "colon": ("cards: 5", "`key = value`"),
    "escape code": ("\x1b[31m = 1", r"\x1b[31m"),
}


@pytest.mark.parametrize(("content", "cause"), BAD_FILES.values(), ids=BAD_FILES)
def test_an_unreadable_file_is_explained(save: Save, content: str | bytes, cause: str) -> None:
    with pytest.raises(InputError, match=r"^Cannot read `ours\.toml`") as refusal:
        read_toml(save("ours.toml", content))
    assert cause in str(refusal.value)


def test_a_file_of_exactly_the_limit_is_read(save: Save) -> None:
    assert read_toml(save("ours.toml", b"a = 1 #".ljust(MAX_FILE_BYTES))).values == {"a": 1}


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_regular_files_are_opened(tmp_path: Path) -> None:
    os.mkfifo(tmp_path / "pipe")
    causes = {tmp_path: "folder", tmp_path / "pipe": "pipe", Path(os.devnull): "device", tmp_path / "no": "no such"}
    for path, cause in causes.items():
        with pytest.raises(InputError, match=f": [^/]*{cause}"):
            read_toml(path)


SCRAPS = ["[deal]", "cards", "extends", "description", " = ", "5", "1e999", "nan", "true", *"\n\n\"'“”[]{}.,#\\"]
NEARLY_TOML = st.lists(st.sampled_from(SCRAPS) | st.text(max_size=2), max_size=12).map("".join)


@settings(
    derandomize=True, deadline=None, max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(content=st.binary(max_size=40) | NEARLY_TOML)
def test_any_file_gives_rules_or_is_named(save: Save, content: str | bytes) -> None:
    try:
        outcome = parse_rules(save("ours.toml", content)).name
    except InputError as error:
        outcome = str(error)
    assert "ours.toml" in outcome
