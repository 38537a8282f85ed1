"""The balance report: a page that a designer can send to a publisher as it is."""

import html
import os
import re
from functools import cached_property
from typing import TYPE_CHECKING

from unosim.errors import InputError, quoted
from unosim.reporting.blocks import Page
from unosim.reporting.page.html import as_html
from unosim.reporting.page.markdown import as_markdown
from unosim.store.files import MARKUP_MARK, OutputFile, read_path, write_texts

if TYPE_CHECKING:
    from matplotlib.figure import Figure

HTML, MARKDOWN = (".html", ".htm"), (".md", ".markdown")
MAX_STEM_BYTES = 200  # which leaves room for a figure's name
FIGURE_ENDING = re.compile(
    r"-(deck(-back)?|card-(worth|\d+)|(seat|player)-wins|seat-imbalance|penalty-(cards|seats)|big-hands|skill|combinations"
    r"|(strategies|(game|match)-length)(-by-players)?|change-in-(game|match)-(length|penalties|imbalance))\.svg"
)
"""A figure's file is named for its Markdown page, and ends in one of these ways."""


def page_file(out: object, overwrite: object) -> OutputFile:
    """Check where a page is to go, and each figure that it might bring, before anything is played for it."""
    path = read_path("out", out, "an `.html` or `.md` file")
    if path.suffix.lower() not in HTML + MARKDOWN:
        raise InputError(f"A report is written to an `.html` or `.md` file, like `report.html`, not {quoted(out)}.")
    page = OutputFile(path, overwrite)
    if len(os.fsencode(path.stem)) > MAX_STEM_BYTES:
        raise InputError(f"Cannot write {quoted(path)}: its name is too long.")
    for beside in sorted(path.parent.glob("*.svg")) if path.suffix.lower() in MARKDOWN else ():
        if beside.name.startswith(path.stem) and FIGURE_ENDING.fullmatch(beside.name, len(path.stem)):
            OutputFile(beside, overwrite)
    return page


class Report:
    """A finished report. It shows as a page in a notebook."""

    def __init__(self, page: Page) -> None:
        self._page = page

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        """The figures come by name, in the order of the page. Changing one does not change the report."""
        return {picture.name: picture.draw() for picture in self._page.pictures}

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write one `.html` file, or an `.md` file with its figures beside it.

        A file that unosim did not write, or that was edited, is replaced only with `overwrite`.
        """
        page = page_file(path, overwrite)
        content = self._page.saved_as(page.path.name)
        is_html = page.path.suffix.lower() in HTML
        text, images = (as_html(content), {}) if is_html else as_markdown(content, page.path.stem)
        beside = {OutputFile(page.path.with_name(name), overwrite): svg for name, svg in images.items()}
        write_texts({page: text} | beside, MARKUP_MARK)

    def __repr__(self) -> str:
        return f"<Report on {quoted(self._page.title)}>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's style and the notebook's apart. A link would load the notebook into it.
        page = html.escape(as_html(self._page, contents=False))
        style = "width:100%;height:45rem;border:0"
        return f'<iframe title="Balance report" sandbox="allow-scripts" srcdoc="{page}" style="{style}"></iframe>'
