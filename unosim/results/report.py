"""The balance report: a page that a designer can send to a publisher as it is."""

import html
import os
from functools import cached_property
from typing import TYPE_CHECKING

from unosim.errors import quoted
from unosim.reporting.blocks import Page
from unosim.reporting.page.files import HTML, check_path, write_whole
from unosim.reporting.page.html import as_html
from unosim.reporting.page.markdown import as_markdown, image_name

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Report:
    """A finished report. It shows as a page in a notebook."""

    def __init__(self, page: Page) -> None:
        self._page = page

    @cached_property
    def figures(self) -> dict[str, "Figure"]:
        """Each figure by name, in the order of the page. Changing one does not change the report."""
        return {picture.name: picture.draw() for picture in self._page.pictures}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write one `.html` file, or an `.md` file with its figures beside it."""
        file = check_path(path)
        if file.suffix.lower() in HTML:
            write_whole({file: as_html(self._page)})
        else:
            shown = (picture for picture in self._page.pictures if picture.on_page)
            images = {file.with_name(image_name(file.stem, picture)): picture.svg for picture in shown}
            write_whole(images | {file: as_markdown(self._page, file.stem)})

    def __repr__(self) -> str:
        return f"<Report on {quoted(self._page.title)}>"

    def _repr_html_(self) -> str:
        # A frame keeps the page's style and the notebook's apart. A link would load the notebook into it.
        page = html.escape(as_html(self._page, contents=False))
        style = "width:100%;height:45rem;border:0"
        return f'<iframe title="Balance report" sandbox="allow-scripts" srcdoc="{page}" style="{style}"></iframe>'
