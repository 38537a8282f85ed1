"""The HTML and Markdown files, and the figures in Python."""

import re
import subprocess
import sys
from dataclasses import replace
from urllib.parse import unquote
from xml.etree import ElementTree

import matplotlib
import pytest
from markdown_it import MarkdownIt
from matplotlib.figure import Figure

import unosim
from tests.report.pages import (
    HOSTILE,
    MAKERS,
    SHARES_REPORTS,
    Parsed,
    html_of,
    made,
    shown,
    text_of,
    titles,
    without_drawing,
)
from unosim.charts import width, wrapped
from unosim.experiments.report import FIGURE_ENDING
from unosim.reporting.page.markdown import escaped

pytestmark = SHARES_REPORTS

NO_SPACES = dict.fromkeys(b" \n")
MARKDOWN = MarkdownIt().enable(["table", "strikethrough"])


def test_the_sections_come_in_order():
    assert list(made("ordinary")._page.sections) == [
        *("The verdict", "What it changes", "Length", "Fairness", "Is it exciting?", "The cards", "Penalty cards"),
        *("Luck and skill", "Bad evenings", "What was tested", "Appendix"),
    ]


@pytest.mark.parametrize("name", MAKERS)
def test_a_page_stands_alone_and_shows_no_broken_number(name):
    html = html_of(made(name))
    page = Parsed(html)
    ids = [value for attribute, value in page.attributes if attribute == "id"]
    assert len(ids) == len(set(ids))
    links = [value for attribute, value in page.attributes if attribute.endswith(("href", "src")) and value != "data:,"]
    assert {*links, *re.findall(r"url\((.*?)\)", html)} <= {f"#{name}" for name in ids}
    assert page.tags.count("svg") == page.tags.count("desc") == len(shown(made(name)))
    assert not re.search(r"\b(nan|inf|None)\b", page.text)


def test_figures_are_matplotlibs_with_a_title_and_a_labelled_axis():
    report = made("ordinary")
    assert len(report.figures) >= 6
    for figure_name, figure in report.figures.items():
        assert isinstance(figure, Figure)
        assert figure.get_suptitle().translate(NO_SPACES) == titles(report)[figure_name].translate(NO_SPACES)
        assert figure.axes[0].get_xlabel()


def test_the_users_matplotlib_neither_matters_nor_changes():
    [picture] = [picture for picture in made("ordinary")._page.pictures if picture.name == "seat_wins"]
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "red", "text.usetex": True}):
        before = matplotlib.rcParams.copy()
        assert replace(picture).svg == picture.svg
        assert matplotlib.rcParams.copy() == before


def test_every_chart_draws_on_the_axes_it_is_given_in_the_users_style():
    with matplotlib.rc_context({"font.size": 8, "axes.prop_cycle": "cycler(color=['red', 'lime'])"}):
        for picture in made("names")._page.pictures:
            ax = Figure().add_subplot()
            assert picture.chart(ax=ax) is ax
            assert ax.xaxis.label.get_fontsize() == 8
            assert not any(text.get_parse_math() for text in ax.texts)
            if picture.name == "seat_wins":
                assert {bar.get_facecolor()[:3] for bar in ax.patches} == {(1, 0, 0)}


def test_the_same_bytes_in_another_process_on_other_threads(tmp_path):
    script = "import sys, unosim; unosim.report('tang+partners', players='4,6', games=2000, threads=3, out='a.html')"
    subprocess.run(
        [sys.executable, "-c", f"{script}; assert 'matplotlib.pyplot' not in sys.modules"], cwd=tmp_path, check=True
    )
    made("teams").save(tmp_path / "b" / "a.html")
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b" / "a.html").read_bytes()


@pytest.mark.parametrize("name", ["names", "tournament"])
def test_users_text_stays_text(name, tmp_path):
    report = made(name)
    report.save(tmp_path / "page.md")
    for html in (html_of(report), MARKDOWN.render((tmp_path / "page.md").read_text("utf-8"))):
        page = Parsed(html)
        assert HOSTILE in page.text
        assert "script" not in page.tags
        assert ("href", "e") not in page.attributes
    drawn = "".join(
        text.text for image in tmp_path.glob("*.svg") for text in ElementTree.parse(image).iterfind(".//{*}text")
    )
    assert "$\\frac$" in drawn
    assert "周五" in drawn


def test_a_rule_files_description_is_shown_as_written(tmp_path):
    (tmp_path / "我们.toml").write_text(f"description = '''{HOSTILE}\n# two'''\n[deal]\ncards = 5", "utf-8")
    report = unosim.report(unosim.simulate(tmp_path / "我们.toml", players=2, games=100))
    assert f"{HOSTILE} # two" in text_of(report)


@pytest.mark.parametrize(
    "text", [HOSTILE, "1. one", "123) two", "- a", "+stacking", "# h", "&amp; ~~s~~ `c` \\", "a\n\n> b"]
)
def test_markdown_renders_text_as_it_was(text):
    page = Parsed(MARKDOWN.render(escaped(text)))
    assert (page.tags, page.text.strip()) == (["p"], " ".join(text.split()))


def test_markdown_finds_its_images_and_keeps_its_tables(tmp_path):
    report, folder = made("names"), tmp_path / "new folder"
    report.save(folder / "our (报告) #1.md")
    page = Parsed(MARKDOWN.render((folder / "our (报告) #1.md").read_text("utf-8")))
    images = [folder / unquote(value) for attribute, value in page.attributes if attribute == "src"]
    assert sorted(images) == sorted(folder.glob("*.svg"))
    assert len(images) == len(shown(report))
    assert page.tags.count("table") == Parsed(html_of(report)).tags.count("table")


def test_markdown_draws_a_new_card_as_the_page_does(tmp_path):
    card = {"name": "<&", "does": ["others draw 1"]}
    report = unosim.report(unosim.simulate({"cards": {"mine": card}, "deck": {"mine": 1}}, players=2, games=2))
    with without_drawing():
        report.save(tmp_path / "ours.md")
    assert "](ours-card-1.svg)" in (tmp_path / "ours.md").read_text("utf-8")
    drawn = (tmp_path / "ours-card-1.svg").read_text("utf-8")
    assert drawn.splitlines()[0] in html_of(report)
    assert [shape.text for shape in ElementTree.fromstring(drawn)] == [None] * 5 + ["<&"]
    assert FIGURE_ENDING.fullmatch("-card-1.svg")


def test_a_notebook_gets_the_page_in_a_frame():
    frame = Parsed(made("teams")._repr_html_())
    assert frame.tags == ["iframe"]
    assert "The verdict" in dict(frame.attributes)["srcdoc"]


@pytest.mark.parametrize("text", ["W" * 200, "周五" * 90, "a+b" * 70, "word " * 80])
def test_long_text_is_cut_to_fit_and_keeps_its_end(text):
    lines = wrapped(f"{text}end", 150, 11, max_lines=2)
    assert len(lines) == 2
    assert max(width(line, 11) for line in lines) <= 150
    assert lines[-1].endswith("end")
