"""A page as one HTML file, which needs nothing else."""

import base64
import functools
import hashlib
import re
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup, escape
from rich.cells import cell_len

from unosim.reporting.blocks import Cell, DataTable, DrawnCard, Interactive, Judged, Page, Tinted
from unosim.rules.values import spelt
from unosim.wording.phrases import one_line

PHONE, PADDING, ANSWER, LONG_NAME = 54, 1.5, 9, 12  # widths, in characters
WORDS = re.compile(r"""(?:--[\w-]+ (?!--))?(?:"[^"]*"|'[^']*'|\S)+""")
"""The words of a command, with an option and its value as one."""


def as_html(page: Page, contents: bool = True) -> str:
    """The page allows no script but its own, and has that only for an explorer."""
    script = digest = ""
    if any(isinstance(block, Interactive) for block in page.blocks):
        script = files(__package__).joinpath("templates/explorer.js").read_text("utf-8")
        digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return _template("report.html").render(page=page, contents=contents, script=Markup(script), digest=digest) + "\n"


def card_svg(card: DrawnCard) -> str:
    return _template("card.svg").render(block=card) + "\n"


@functools.cache
def _template(name: str) -> Template:
    environment = Environment(
        loader=PackageLoader("unosim.reporting.page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {"kind": lambda block: type(block).__name__, "slug": _slug, "verbatim": escape}
    environment.filters |= {"breakable": _breakable, "whole_words": _whole_words, "longest_line": _longest_line}
    environment.filters |= {"on_a_phone": _on_a_phone, "labels": DataTable.full_headers, "spelt": spelt}
    return environment.get_template(name)


def _shown(value: object) -> object:
    return value if isinstance(value, Markup) or not isinstance(value, str) else one_line(value)


def _slug(title: str) -> str:
    return "-".join(re.findall(r"\w+", title.lower()))


def _longest_line(commands: str) -> int:
    return max(map(cell_len, commands.split("\n")))


def _whole_words(commands: str) -> Markup:
    """Keep a browser from wrapping between an option's dashes and its name, or before its value."""
    word = Markup("<span>{}</span>").format
    return Markup("\n").join(Markup(" ").join(map(word, WORDS.findall(line))) for line in commands.split("\n"))


def _breakable(text: str) -> Markup:
    """Long rules expressions wrap before a `+`."""
    return Markup("<wbr>").join(map(escape, re.split(r"(?<=\w)(?=\+)", one_line(text))))


def _width(cell: Cell) -> int:
    """Words can go onto further lines, and a figure with its margin cannot."""
    if isinstance(cell, Judged | list):
        return ANSWER
    text = cell.text if isinstance(cell, Tinted) else cell
    return cell_len(text) if re.search(r"\d", text) else _longest_word(text)


def _longest_word(text: str) -> int:
    return max(map(cell_len, text.split()), default=0)


def _on_a_phone(table: DataTable) -> str:
    """Choose `plain` if the table fits, `named` if it does with each name on a line of its own, or else `stacked`."""
    names, *columns = zip(*table.rows, strict=True)
    first, *widths = (
        PADDING + max(_longest_word(header), *map(_width, column))
        for header, column in zip(table.headers, [names, *columns], strict=True)
    )
    has_long_names = max(cell_len(str(name)) for name in names) > LONG_NAME
    if min(first, 2 * LONG_NAME) + sum(widths) <= PHONE and not (has_long_names and len(widths) > 2):
        return "plain"
    return "named" if has_long_names and len(widths) * max(widths) <= PHONE else "stacked"
