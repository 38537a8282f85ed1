"""What all output for people is made of. Text is plain: the terminal, HTML and Markdown each escape it themselves."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:  # the terminal should not wait for matplotlib
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from unosim.stats.verdicts import Answer


def run_on(*sentences: str) -> str:
    """Join the sentences that are not empty."""
    return " ".join(filter(None, sentences))


@dataclass(init=False)
class Prose:
    """Text that may be wrapped, made of any number of sentences."""

    text: str

    def __init__(self, *sentences: str) -> None:
        self.text = run_on(*sentences)


class Heading(Prose):
    """It divides a section."""


class Paragraph(Prose):
    """Ordinary text."""


class Lead(Prose):
    """The one thing to read, if nothing else."""


class Note(Prose):
    """Small print."""


class Caution(Prose):
    """Something that changes how the figures around it must be read."""


@dataclass(init=False)
class Points:
    """A list of labels, each with its text. One with no text is left out."""

    points: Sequence[tuple[str, str]]

    def __init__(self, points: Iterable[tuple[str, str]]) -> None:
        self.points = [(label, text) for label, text in points if text]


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
    """A `chart`, which draws on its argument `ax`.

    The `title` is the finding that it shows, the `caption` says how to read it, and the `description` has its figures
    in words, for those who cannot see it. One that would tell a reader nothing is not `on_page`, but only in Python.
    """

    name: str
    title: str
    caption: str
    description: str
    chart: Callable[..., "Axes"]
    on_page: bool = True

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


Block: TypeAlias = Prose | Points | Command | Listing | DrawnCard | DataTable | Picture | Fold | Interactive
Blocks: TypeAlias = Iterator[Block]


def has_content(block: Block) -> bool:
    """Empty text, lists and tables are left out of all output, so whoever makes one need not look first."""
    if isinstance(block, DataTable):
        return bool(block.rows and block.headers[1:])
    return bool(block.text if isinstance(block, Prose) else block.points if isinstance(block, Points) else block)


def is_shown(block: Block) -> bool:
    return not isinstance(block, Picture) or block.on_page


def unfolded(blocks: Iterable[Block]) -> Blocks:
    """Yield the blocks, with each fold as a heading and what it holds."""
    for block in filter(has_content, blocks):
        yield from [Heading(block.summary), *block.blocks] if isinstance(block, Fold) else [block]


def folded(summary: str, blocks: Iterable[Block]) -> Blocks:
    """Yield one fold with none inside it, unless it would show nothing."""
    inside = list(unfolded(blocks))
    yield from [Fold(summary, inside)] if any(map(is_shown, inside)) else inside


class Page(NamedTuple):
    title: str
    subtitle: str
    sections: Mapping[str, Sequence[Block]]
    """They go by their titles."""
    again: Callable[[str], Block]
    """This makes its last block, which tells how to make the page again in a file of the given name."""

    def saved_as(self, name: str) -> "Page":
        *_, (title, blocks) = self.sections.items()
        return self._replace(sections={**self.sections, title: [*blocks[:-1], self.again(name)]})

    @property
    def blocks(self) -> Blocks:
        return unfolded(block for blocks in self.sections.values() for block in blocks)

    @property
    def pictures(self) -> Iterable[Picture]:
        return (block for block in self.blocks if isinstance(block, Picture))
