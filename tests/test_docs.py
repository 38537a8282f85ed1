"""The docs' examples run, their links lead somewhere, and they name all that there is."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import unosim
from unosim.strategy.language import WORDS
from unosim.strategy.lines import FACTS
from unosim.strategy.script import DECISIONS, SLIPS, built_in_strategies

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SETUP = ("make ", "pip ", "python3 -m venv")  # what runs the tests cannot be run by them


def blocks(page):
    return re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", page.read_text(encoding="utf-8"))


def run(command, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, f"{command[-1]}\n{done.stderr}"


@pytest.mark.parametrize(
    "page", [page for page in PAGES if {"sh", "python"} & dict(blocks(page)).keys()], ids=lambda page: page.name
)
def test_the_examples_run(page, tmp_path):
    program = ""
    for language, text in blocks(page):
        if saved_as := re.match(r"# (\S+\.toml|Makefile)\n", text):
            (tmp_path / saved_as[1]).write_text(text, encoding="utf-8")
        elif language == "sh":
            lines = [line for line in text.splitlines() if page.name != "README.md" or not line.startswith(SETUP)]
            run(["bash", "-euc", "\n".join(lines)], tmp_path)
        elif language == "python":
            program += text
    run([sys.executable, "-W", "error", "-c", program], tmp_path)


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("reports/*.md")], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)<?([^)#>]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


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
