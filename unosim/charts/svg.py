"""A figure as SVG: the same bytes each time, and safe to put beside others in one page."""

import io
import re
import warnings
from xml.etree import ElementTree

from matplotlib.figure import Figure

from unosim.charts.style import house_style
from unosim.errors import printable

SVG, LINK = "http://www.w3.org/2000/svg", "{http://www.w3.org/1999/xlink}href"
FONTS = "-apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, 'Helvetica Neue', Arial, sans-serif"


def as_svg(figure: Figure, name: str, title: str, description: str) -> str:
    """Every id starts with `name`. The title and description are for readers who cannot see it."""
    drawn = io.StringIO()
    with house_style(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")  # the browser has its own fonts
        figure.savefig(drawn, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    root = ElementTree.fromstring(drawn.getvalue())
    ids = {node.attrib["id"]: f"{name}-{number}" for number, node in enumerate(root.iterfind(".//{*}defs/*[@id]"))}
    for parent in root.iterfind(".//{*}style/.."):  # inside a page, it would style the whole page
        parent.clear()
    for element in root.iter():
        _tidy(element, ids)
    for place, (tag, text) in enumerate({"title": title, "desc": description}.items()):
        label = ElementTree.Element(tag, id=f"{name}-{tag}")
        label.text = printable(text)
        root.insert(place, label)
    width, height = (round(1.45 * float(side)) for side in root.attrib["viewBox"].split()[2:])
    root.attrib |= {"xmlns": SVG, "width": str(width), "height": str(height), "role": "img"}
    root.attrib |= {"aria-labelledby": f"{name}-title {name}-desc", "font-family": FONTS, "stroke-linejoin": "round"}
    return ElementTree.tostring(root, encoding="unicode")


def _tidy(element: ElementTree.Element, ids: dict[str, str]) -> None:
    attributes = element.attrib
    element.tag, element.tail = element.tag.removeprefix(f"{{{SVG}}}"), None
    if element.tag != "text":
        element.text = None
    if (old_id := attributes.pop("id", None)) in ids:
        attributes["id"] = ids[old_id]
    if LINK in attributes:
        attributes["href"] = f"#{ids[attributes.pop(LINK)[1:]]}"
    if "clip-path" in attributes:
        attributes["clip-path"] = f"url(#{ids[attributes['clip-path'][5:-1]]})"
    if "style" in attributes:
        attributes["style"] = re.sub(r"font-family: [^;]*;? ?", "", attributes["style"])
    if "d" in attributes:
        attributes["d"] = " ".join(re.sub(r"(\.\d\d)\d+", r"\1", attributes["d"]).split())
