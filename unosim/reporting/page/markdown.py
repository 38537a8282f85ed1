"""A page as Markdown that a code host renders, with its figures in files beside it."""

import re
from collections.abc import Iterator
from urllib.parse import quote

from unosim.reporting import blocks
from unosim.reporting.blocks import Block, Cell, DataTable, Page, Picture, unfolded
from unosim.reporting.page.html import card_svg
from unosim.wording.phrases import one_line

# Markup anywhere; what starts a list; and what a code host would turn into a link or an emoji.
SPECIAL = re.compile(r"[\\`*_\[\]<>|$&~#@]|^[-+=]|:(?=\S)|(?<=www)\.")
NUMBERED = re.compile(r"^(\d+)(?=[.)] )")


def escaped(text: str) -> str:
    r"""
    >>> print(escaped("<b>5$ | *all*"))
    \<b\>5\$ \| \*all\*
    """
    return NUMBERED.sub(r"\1\\", SPECIAL.sub(r"\\\g<0>", one_line(text).strip()))


def as_markdown(page: Page, stem: str) -> tuple[str, dict[str, str]]:
    """Return the text, and its SVG images by the names of their files."""
    parts, images = [f"# Balance report: {escaped(page.title)}", f"{escaped(page.subtitle)}."], dict[str, str]()
    for title, inside in page.sections.items():
        parts += [f"## {title}", *(part for block in unfolded(inside) for part in _parts(block, stem, images))]
    return "\n\n".join(filter(None, parts)) + "\n", images


def _parts(block: Block, stem: str, images: dict[str, str]) -> Iterator[str]:
    def image(name: str, svg: str, description: str) -> str:
        file = f"{stem}-{name.replace('_', '-')}.svg"
        images[file] = svg
        return f"![{escaped(description)}]({quote(file, errors='surrogateescape')})"

    match block:
        case blocks.Heading(text):
            yield f"### {escaped(text)}"
        case blocks.Lead(text):
            yield f"**{escaped(text)}**"
        case blocks.Paragraph(text) | blocks.Note(text):
            yield escaped(text)
        case blocks.Caution(text):
            yield f"> **Take care.** {escaped(text)}"
        case blocks.Points(points):
            labelled = ((escaped(label), "" if label.endswith("?") else ":", escaped(text)) for label, text in points)
            yield "\n".join(f"- **{label}**{colon} {text}" for label, colon, text in labelled)
        case blocks.DrawnCard(name, _, _, copies, does):
            yield image(f"card-{len(images) + 1}", card_svg(block), f"The card {name}")
            yield f"> **{escaped(name)}**. {escaped(copies)}.\n>\n> {escaped(does)}"
        case blocks.Command(caption, text) | blocks.Listing(caption, text):
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            yield from (escaped(caption), f"{fence}text\n{text}\n{fence}")
        case Picture(on_page=True):
            yield image(block.name, block.svg, f"{block.title}. {block.description}")
            yield escaped(block.caption)
        case DataTable():
            yield from (block.caption and f"*{escaped(block.caption)}*", _table(block))
        case blocks.Interactive():
            yield from _parts(block.as_table(), stem, images)


def _table(table: DataTable) -> str:
    headers = table.full_headers()
    rule = [":--" if column < table.words else "--:" for column in range(len(headers))]
    rows = [list(map(escaped, headers)), rule, *(list(map(_cell, row)) for row in table.rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cell(cell: Cell) -> str:
    match cell:
        case blocks.Judged(answer, text):
            return f"**{answer.capitalize()}**" + (f" ({escaped(text)})" if text else "")
        case list(answers):
            return ", ".join(map(_cell, answers))
        case blocks.Tinted(text, tint):
            return f"{escaped(text)}{' ▲' if tint > 0 else ' ▼' if tint < 0 else ''}"
    return escaped(cell)
