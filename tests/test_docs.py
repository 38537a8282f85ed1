"""The docs' examples give what they show, their links lead somewhere, and they name all that there is."""

import contextlib
import io
import os
import re
import shlex
import subprocess
import sys
import tomllib
import warnings
from itertools import pairwise
from pathlib import Path

import duckdb
import pytest

import unosim
from unosim.reading import bundled
from unosim.rules.conditions import FACTS
from unosim.strategy.behaviour import DECISIONS, SLIPS
from unosim.strategy.language import WORDS
from unosim.strategy.script import built_in_strategies

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SETUP = ("make ", "pip ", "python3 -m venv")  # what runs the tests cannot be run by them


# What becomes of a block goes by its language:
#   sh       each line is run, and must give a sensible answer
#   python   the page's blocks are run as one program, after its commands
#   text     is output, and must be part of what the page's examples print
#   console  is `$ command`, and then the whole of what it prints, be it an error
#   shell    is `$ command`, and then some lines of what it prints
#   toml     is saved, if its first line is a comment with a file's name
#   make     is made, with few games
#   sql      is put to DuckDB, and must find rows
NOT_RUN = {"formula", "shell-session", "py"}  # the last two need several machines, or a trainer

# All that an example may say on stderr. Anything else is a notice that the reader would get and not expect.
USUAL_NOTICES = ["^Compiling ", "^`learned` first practises", r"^Wrote ", r"about \S+ left$"]
PLAIN_COMMAND = re.compile(r"""unosim (?P<words>(?:[^'"$`*|&;<>]|'[^']*'|"[^"$`]*")*)(?:> (?P<file>[\w.]+))?""")
BROKEN = re.compile(r"\b(nan|inf|None|Empty DataFrame|Traceback)\b|object at 0x")


def blocks(page):
    return re.findall(r"(?ms)^```(\S*)\n(.*?)^```$", page.read_text(encoding="utf-8"))


def commands_with_output(text):
    found = re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", text)
    assert found, text
    return found


class Reader:
    """Tries a page's examples in an empty folder."""

    def __init__(self, page, folder, unosim_cli):
        self.page, self.folder, self.unosim_cli = page, folder, unosim_cli
        self.printed, self.program, self.shown = "", [], []

    def start(self, line):
        """A plain `unosim` command runs in this process, which saves a second. Anything else goes to a shell."""
        settings = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "COLUMNS": "120"}
        if plain := PLAIN_COMMAND.fullmatch(line):
            done = self.unosim_cli(*shlex.split(plain["words"], comments=True), env=settings)
            if plain["file"]:
                (self.folder / plain["file"]).write_text(done.stdout, encoding="utf-8")
                done.stdout = ""
            return done
        return subprocess.run(
            ["bash", "-euc", line], cwd=self.folder, env=os.environ | settings, capture_output=True, encoding="utf-8"
        )

    def run(self, line):
        done = self.start(line)
        assert done.returncode == 0, f"{line}\n{done.stderr}"
        for notice in done.stderr.splitlines():
            assert re.search("|".join(USUAL_NOTICES), notice), f"{line}\n{notice}"
        assert not BROKEN.search(done.stdout), f"{line}\n{done.stdout}"
        self.printed += done.stdout + done.stderr
        return done.stdout

    def try_sh(self, text):
        for line in text.replace("\\\n", "").splitlines():
            if self.page.name != "README.md" or not line.startswith(SETUP):
                self.check_answer(shlex.split(line, comments=True), self.run(line))

    def check_answer(self, words, answer):
        """It is printed or saved, and speaks of the house rules, scripts and files that were typed."""
        for flag, name in pairwise(words):
            if flag in (">", "--out"):
                saved = self.folder / name
                answer += (saved / "summary.csv" if saved.is_dir() else saved).read_text(encoding="utf-8")
        self.printed += answer
        assert len(answer.splitlines()) > 2 or words[0] != "unosim", words
        typed = {part for word in words[2:] for part in re.split("[+,=]", word)}
        subjects = typed & {*bundled("house-rules"), *bundled("rules"), *built_in_strategies()}
        assert [subject for subject in subjects if subject not in answer] == [], words

    def try_console(self, text):
        for command, shown in commands_with_output(text):
            done = self.start(command)
            assert done.stdout + done.stderr == shown

    def try_shell(self, text):
        for command, shown in commands_with_output(text):
            assert without_padding(shown.rstrip()) in without_padding(self.run(command))

    def try_toml(self, text):
        tomllib.loads(text)
        if saved_as := re.match(r"# (\S+\.toml)\n", text):
            (self.folder / saved_as[1]).write_text(text, encoding="utf-8")

    def try_make(self, text):
        (self.folder / "Makefile").write_text(text, encoding="utf-8")
        for rule_file in re.findall(r"\w+\.toml", text):
            (self.folder / rule_file).write_text('extends = "official"', encoding="utf-8")
        goals = re.findall(r"(?m)^(\S+):", text)
        self.run(shlex.join(["make", "GAMES=100", *goals]))
        assert self.start(shlex.join(["make", "--question", *goals])).returncode == 0

    def try_sql(self, text):
        with contextlib.chdir(self.folder):
            assert duckdb.sql(text).fetchall()

    def try_python(self, text):
        self.program.append(text)

    def try_text(self, text):
        self.shown.append(text)

    def finish(self, caplog):
        names = {}
        for block in self.program:
            with (
                contextlib.chdir(self.folder),
                contextlib.redirect_stdout(io.StringIO()) as out,
                warnings.catch_warnings(action="error"),
            ):
                exec(block, names)
            answer = out.getvalue()
            assert bool(answer.strip()) == ("print(" in block), block
            assert not BROKEN.search(answer), answer
            self.printed += answer
        notices = [record.getMessage() for record in caplog.records if record.name == "unosim"]
        assert [notice for notice in notices if not re.search("|".join(USUAL_NOTICES), notice)] == []
        for text in self.shown:
            assert without_padding(text) in without_padding(self.printed)


def without_padding(text):
    return "".join(f"\n{line.rstrip()}" for line in text.splitlines()) + "\n"


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_examples_give_what_the_page_shows(page, tmp_path, unosim_cli, caplog, monkeypatch):
    monkeypatch.setattr("unosim.experiments.training.GENERATIONS", 2)
    reader = Reader(page, tmp_path, unosim_cli)
    for language, text in blocks(page):
        if language not in NOT_RUN:
            assert hasattr(reader, f"try_{language}"), f"Give this block one of the languages above:\n{text}"
            getattr(reader, f"try_{language}")(text)
    reader.finish(caplog)


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("reports/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)<?([^)#>]*)#?([^)>]*)>?\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def anchors(page):
    """As a code host makes them from the headings."""
    prose = re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in re.findall(r"(?m)^#+ (.*)", prose)}


def missing_from(page, names):
    return set(names) - set(re.findall(r"`([\w-]+)", (ROOT / "docs" / page).read_text(encoding="utf-8")))


def test_the_whole_script_language_is_on_its_page():
    words = [word for words in WORDS.values() for word in words]
    assert not missing_from("strategies.md", [*words, *FACTS, *DECISIONS, *SLIPS, *built_in_strategies()])


def test_every_metric_is_on_its_page():
    options = {"seats": "casual,casual,casual,casual", "slot": 5}
    games = unosim.simulate("last-place+partners", games=1, **options).summary()
    matches = unosim.match(matches=1, **options).summary()
    assert not missing_from("commands.md", [*games["metric"], *matches["metric"]])
