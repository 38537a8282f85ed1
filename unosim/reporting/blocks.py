"""What all output for people is made of. Text is plain: the terminal, HTML and Markdown each escape it themselves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:  # the terminal should not wait for matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from unosim.stats.verdicts import Answer


class Heading(NamedTuple):
    text: str


class Paragraph(NamedTuple):
    text: str


class Lead(NamedTuple):
    """The one thing to read, if nothing else."""

    text: str


class Note(NamedTuple):
    """Small print."""

    text: str


class Caution(NamedTuple):
    """Something that changes how the figures around it must be read."""

    text: str


class Point(NamedTuple):
    label: str
    text: str


class Points(NamedTuple):
    points: Sequence[Point]


class Command(NamedTuple):
    """Text to copy, which is never wrapped: a command or a script."""

    caption: str
    text: str


class Listing(NamedTuple):
    """The text of a file, on a page."""

    caption: str
    text: str


class DrawnCard(NamedTuple):
    """A card as it might be printed, beside what it does."""

    name: str
    face: str
    inks: Sequence[str]
    """A black card has none."""
    copies: str
    does: str


class Judged(NamedTuple):
    """A cell with an answer, and the figure behind it."""

    answer: "Answer"
    text: str


class Tinted(NamedTuple):
    """A cell that stands out as high (up to 1) or low (down to -1)."""

    text: str
    tint: float


Cell: TypeAlias = str | Judged | list[Judged] | Tinted
"""A list has several answers, each for some player counts."""


class DataTable(NamedTuple):
    """The first `words` columns hold words, and the others numbers. `over` heads the last ones in groups."""

    caption: str
    headers: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    words: int = 1
    over: Sequence[tuple[str, int]] = ()

    def full_headers(self) -> list[str]:
        """Return each header with the name of its group, for where there is only one row of headers."""
        groups = [name for name, span in self.over for _ in range(span)]
        groups = [""] * (len(self.headers) - len(groups)) + groups
        return [
            f"{group}{' ' if header.isdigit() else ': '}{header}" if group else header
            for group, header in zip(groups, self.headers, strict=True)
        ]


@dataclass(frozen=True)
class Picture:
    name: str
    title: str
    """The title is the finding that it shows."""
    caption: str
    """The caption says how to read it."""
    description: str
    """The description has its figures in words, for those who cannot see it."""
    chart: Callable[..., "Axes"]
    """It draws on its argument `ax`."""
    on_page: bool = True
    """One that would tell a reader nothing is only in `Report.figures`."""

    def draw(self) -> "Figure":
        from unosim.charts.house_style import drawn

        return drawn(self.chart, self.title)

    @cached_property
    def svg(self) -> str:
        from unosim.charts.house_style import as_svg

        return as_svg(self.draw(), self.name, self.title, self.description)


class Interactive(ABC):
    """A block that a script brings to life in a browser. Elsewhere it is a table."""

    @abstractmethod
    def as_table(self) -> DataTable: ...


class Fold(NamedTuple):
    """What few readers need. A screen shows only its summary until it is opened."""

    summary: str
    blocks: Sequence["Block"]


Prose: TypeAlias = Heading | Paragraph | Lead | Note | Caution
Block: TypeAlias = Prose | Points | Command | Listing | DrawnCard | DataTable | Picture | Fold | Interactive
Blocks: TypeAlias = Iterator[Block]


def is_shown(block: Block) -> bool:
    return not isinstance(block, Picture) or block.on_page


def unfolded(blocks: Iterable[Block]) -> Blocks:
    """Yield the blocks, with each fold as a heading and what it holds."""
    for block in blocks:
        yield from [Heading(block.summary), *block.blocks] if isinstance(block, Fold) else [block]


def folded(summary: str, blocks: Iterable[Block]) -> Blocks:
    """Yield one fold with none inside it, unless it would show nothing."""
    inside = list(unfolded(blocks))
    yield from [Fold(summary, inside)] if any(map(is_shown, inside)) else inside


class PageSection(NamedTuple):
    title: str
    blocks: Sequence[Block]


class Page(NamedTuple):
    title: str
    subtitle: str
    sections: Sequence[PageSection]
    again: Callable[[str], Block]
    """This makes its last block, which tells how to make the page again in a file of the given name."""

    def saved_as(self, name: str) -> "Page":
        *others, (title, blocks) = self.sections
        return self._replace(sections=[*others, PageSection(title, [*blocks[:-1], self.again(name)])])

    @property
    def blocks(self) -> Blocks:
        return unfolded(block for section in self.sections for block in section.blocks)

    @property
    def pictures(self) -> Iterable[Picture]:
        return (block for block in self.blocks if isinstance(block, Picture))
