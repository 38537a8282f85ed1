"""The studies run, keep to the public API, and say what their figures say."""

import ast
import re
import sys
from pathlib import Path
from unittest.mock import patch
from xml.etree import ElementTree

import matplotlib.style
import pandas as pd
import pytest

import unosim
from analysis import conventions, editions, figures, wild_for_last
from analysis.__main__ import REPORTS, rebuild
from analysis.page import STYLE, Page
from unosim.reading import bundled
from unosim.rules.parts import house_rules

ROOT = Path(__file__).parents[1]
PAGES = ("balance", "conventions", "editions", "house-rules", "practice", "skill")
SCALE = 0.002


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reports")
    (folder / "stale.svg").touch()
    with patch("unosim.summaries.strategies.WORK", 100_000):
        rebuild(folder, SCALE)
    return folder


def read(folder, name):
    return (folder / f"{name}.md").read_text(encoding="utf-8").replace("\N{NO-BREAK SPACE}", " ").replace("−", "-")


def findings(folder, name):
    return read(folder, name).split("\n\n")[1]


def table(folder, name, heading):
    """The table that has this column, as text."""
    for block in read(folder, name).split("\n\n"):
        head, *rows = (line.strip("| ").split(" | ") for line in block.splitlines())
        if heading in head:
            return pd.DataFrame(rows[1:], columns=head).set_index(head[0])
    raise LookupError(heading)


def estimates(cells):
    return cells.str.split().str[0].astype(float)


def check_links(folder):
    linked = set()
    for page in folder.glob("*.md"):
        for image, words, target in re.findall(r"(!?)\[([^]]*)\]\(([^)#]+)[^)]*\)", page.read_text(encoding="utf-8")):
            path = ROOT / target[3:] if target.startswith("../") else folder / target
            assert path.exists(), (page.name, target)
            assert len(words) > 40 or not image, (page.name, target)
            linked.add(path)
    assert set(folder.iterdir()) - {folder / "README.md"} <= linked
    for chart in folder.glob("*.svg"):
        assert ElementTree.parse(chart).findtext("{*}title")


def check_drag(folder):
    rules = table(folder, "house-rules", "change in average turns")
    worst, before, after, change = re.search(
        r"`(\S+)` drags most. It raises .*? from (\S+) minutes to (\S+) minutes \((.*?)\)",
        findings(folder, "house-rules"),
    ).groups()
    assert worst == estimates(rules["change"]).idxmax()
    assert [after, change] == list(rules.loc[worst, ["long game, minutes", "change"]])
    chart = (folder / "house-rules-drag.svg").read_text(encoding="utf-8")
    assert f"outlasts {before} minutes. Under {worst}, one in ten outlasts {after}" in chart


def check_pairs(folder):
    pairs = table(folder, "house-rules", "turns together")
    real = pairs["verdict"].isin(["longer", "shorter"]).sum()
    assert f"{real} of {len(pairs)} pairs" in findings(folder, "house-rules")
    first, second = re.search(r"Added up, `(\S+)` and `(\S+)`", findings(folder, "house-rules")).groups()
    sizes = estimates(pairs["difference"]).abs()
    assert sizes[f"{first} + {second}"] == sizes.max()


def check_conventions(folder):
    turns = estimates(table(folder, "conventions", "change in turns")["change in turns"])
    assert set(turns.index) == {it.name for it in conventions.CONVENTIONS} - {"reseat"}
    assert turns[re.search(r"`(\S+)` adds most", findings(folder, "conventions"))[1]] == turns.max()
    assert turns[re.search(r"`(\S+)` saves most", findings(folder, "conventions"))[1]] == turns.min()


def check_fairness(folder):
    """The side-by-side page tells of the same games as the full reports."""
    for book in ("official", "tang"):
        said = re.search(rf"Under `{book}` the seats are (.*?)\.", findings(folder, "balance"))[1]
        answers = {}
        for part in said.split("; "):
            word, counts = part.split(" at ")
            answer = {"fair": "yes", "unfair": "no", "too close to call": "unclear"}[word]
            answers |= dict.fromkeys(re.findall(r"\d+", counts) or map(str, range(2, 11)), answer)
        verdicts = table(folder, book, "Finishes").iloc[:, 0].str.lower().str.extract("(yes|no|unclear)")[0]
        assert answers == verdicts.to_dict()


def check_skill(folder):
    scores = table(folder, "skill", "skill in a game")
    fair = 1 / scores.index.astype(int).to_numpy()
    for wins, score in (("games won (%)", "skill in a game"), ("matches won (%)", "skill in a match")):
        expected = (estimates(scores[wins]) - 100 * fair) / (1 - fair)
        assert list(estimates(scores[score])) == pytest.approx(list(expected), abs=0.16)
    luck = re.search(r"a game is up to (\d+)% luck", findings(folder, "skill"))[1]
    assert int(luck) + estimates(scores["skill in a game"])["4"] == pytest.approx(100, abs=0.56)


def check_editions(folder):
    said = findings(folder, "editions")
    for heading, pattern in {
        "long minutes": r"minutes in `\S+` to \S+ ± \S+ in `(\S+)`",
        "skill score": r"earns most in `(\S+)`",
        "lead changes": r"changes most in `(\S+)`",
    }.items():
        figures = estimates(table(folder, "editions", heading).iloc[:, 0])
        assert figures[re.search(pattern, said)[1]] == figures.max()
    endings = table(folder, "editions", "knockouts").iloc[:, 0]
    assert all(f"four `{name}` players, {endings[name]}%" in said for name in ("random", "casual"))
    cards = table(folder, "editions", "strongest card")
    assert set(cards.index) == set(editions.EDITIONS) == set(bundled("rules")) - {"tang"}
    best = cards.loc[estimates(cards["its worth"]).idxmax()]
    assert f"{best['strongest card']} in `{best.name}`" in said


def check_practice(folder):
    wins = table(folder, "practice", "practised (%)")
    most, least = re.search(r"most in `(\S+)`.*least in `(\S+)`", findings(folder, "practice")).groups()
    figures = estimates(wins["practised (%)"])
    assert (figures[most], figures[least]) == (figures.max(), figures.min())
    assert set(wins.index) == set(bundled("rules"))


CHECKS = (
    check_practice,
    check_links,
    check_drag,
    check_pairs,
    check_conventions,
    check_fairness,
    check_skill,
    check_editions,
)


def test_a_rebuild_holds_its_sentences_to_its_figures(built):
    """One test, so that parallel workers do not each rebuild."""
    for check in CHECKS:
        check(built)
    for name in PAGES:
        assert findings(built, name).splitlines()[0] in read(built, "README")
        assert not re.search(r"\b(nan|inf|unknown)\b", read(built, name))
    rows = unosim.simulate("official+draw-to-match", players=4, games=round(1e6 * SCALE)).summary()
    long = rows.set_index("metric").loc["minutes_p90", "estimate"]
    assert table(built, "house-rules", "change").loc["draw-to-match", "long game, minutes"] == f"{long:.1f}"


@pytest.mark.parametrize("check", CHECKS)
def test_the_committed_reports_hold_too(check):
    check(REPORTS)


def test_the_committed_reports_are_small():
    assert 0 < sum(file.stat().st_size for file in REPORTS.iterdir()) < 3e6


def test_a_rebuild_that_fails_keeps_the_old_reports(tmp_path, monkeypatch):
    (tmp_path / "old.md").touch()
    monkeypatch.setattr("analysis.balance.BOOKS", ("no-such-rules",))
    with pytest.raises(unosim.InputError):
        rebuild(tmp_path, SCALE)
    assert [file.name for file in tmp_path.iterdir()] == ["old.md"]


def test_every_convention_of_the_rulebook_is_studied_in_its_order():
    sources = {part.name: re.match(r"Tang's convention (\d+)", part.source) for part in house_rules()}
    numbers = {name: int(source[1]) for name, source in sources.items() if source}
    assert {it.name: number for number, it in enumerate(conventions.CONVENTIONS, 1)} == numbers


@pytest.mark.parametrize("program", sorted((ROOT / "analysis").glob("*.py")), ids=lambda path: path.name)
def test_studies_get_their_figures_only_from_the_public_api(program):
    allowed = {"analysis", "matplotlib", "pandas", *sys.stdlib_module_names}
    for node in ast.walk(ast.parse(program.read_text(encoding="utf-8"))):
        match node:
            case ast.Import(names):
                assert all(it.name.split(".")[0] in allowed or (it.name, it.asname) == ("unosim", None) for it in names)
            case ast.ImportFrom(module):
                assert module.split(".")[0] in allowed
            case ast.Attribute(ast.Name("unosim"), name):
                assert name in dir(unosim)
            case ast.Attribute(_, name):
                assert name.startswith("__") or not name.startswith("_")


@pytest.mark.parametrize(
    ("verdict", "change", "words"),
    [
        ("higher", 4, "raises it from 40.0 to 44.0 (+4.0 ± 0.3)"),
        ("lower", -4, "cuts it from 40.0 to 36.0 (−4.0 ± 0.3)"),
        ("same", -0.01, "hardly changes it (0.0 ± 0.3 from 40.0)"),
        ("unclear", 1, "has no clear effect on it (+1.0 ± 0.3 from 40.0)"),
    ],
)
def test_a_direction_is_named_only_where_the_verdict_names_it(verdict, change, words):
    ends = {"estimate": change, "low": change - 0.1, "high": change + 0.21}
    row = pd.Series({"baseline": 40, "after": 40 + change, "verdict": verdict, **ends})
    assert figures.moves(row, "it").replace("\N{NO-BREAK SPACE}", " ") == words


@pytest.mark.parametrize(
    ("estimate", "words"),
    [(3, "3.0 ± 2.0% more than"), (-3, "3.0 ± 2.0% less than"), (1, "about a fair share (+1.0 ± 2.0%)")],
)
def test_an_edge_needs_its_whole_interval(estimate, words):
    row = pd.Series({"estimate": estimate, "low": estimate - 2, "high": estimate + 2})
    assert figures.edge(row).replace("\N{NO-BREAK SPACE}", " ").startswith(words)


def test_games_that_nobody_won_are_owned_up_to():
    rows = unosim.simulate("official+limits.turns=30", players=4, games=1000).summary()
    lost = rows.set_index("metric").loc["unfinished_rate", "estimate"]
    said = re.search(r"at most (\S+) in 10,000", figures.not_won(rows))[1]
    assert int(said.replace(",", "")) == pytest.approx(lost * 10_000, abs=1)


def test_a_chart_has_the_same_bytes_each_time_and_greys_what_is_unclear(tmp_path):
    rows = pd.DataFrame({"estimate": [3, 1], "low": [2, -1], "high": [4, 3]}, index=["sure", "unsure"])
    page = Page(tmp_path, "study", "", "")
    for name in "ab":
        with matplotlib.style.context(STYLE):
            page.chart(name, "A finding", unosim.plot(rows, "Turns", par=0))
    first, second = ((tmp_path / f"study-{name}.svg").read_text() for name in "ab")
    assert first == second
    assert re.findall(r"fill: (#e69f00|#0072b2|#708090)", first) == ["#e69f00", "#708090"]  # orange, then grey


def test_the_worked_example_goes_from_events_to_an_answer_and_a_plot(tmp_path, capsys):
    rows = wild_for_last.main(3000, tmp_path / "wild.png")
    assert rows.loc["a Wild", "low"] > rows.loc["a coloured card", "high"]
    assert f"{rows.loc['a Wild', 'estimate']:.0f}%" in capsys.readouterr().out
    assert (tmp_path / "wild.png").read_bytes().startswith(b"\x89PNG")
