"""A study as Markdown: its findings first, and its charts beside it."""

import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib import pyplot
from matplotlib.axes import Axes

from analysis.figures import listed, number

READING = (
    "Each ± and whisker is a 95% interval. It covers the luck of the cards, and not how people differ from "
    "scripts. A grey bar is unclear, or too small to matter. Minutes rest on an [assumed pace](../docs/rules.md#keys). "
    "[Methods](../docs/methods.md) has the rest."
)
STYLE: dict[Any, Any] = {
    "figure.figsize": (5.6, 4.2),
    "axes.prop_cycle": "cycler(color=['#0072b2', '#e69f00', '#009e73', '#cc79a7'])",
    **{f"axes.spines.{side}": False for side in ("right", "top")},
    "svg.fonttype": "none",
    "svg.hashsalt": "studies",  # for the same bytes each time
}


def in_words(ax: Axes) -> str:
    """Give a chart's figures to readers who cannot see it."""
    if not (legend := ax.get_legend()):
        texts = [text.get_text() for text in ax.texts]  # each bar's name, and then its figure
        return f"{ax.get_xlabel()}: {'; '.join(map(' '.join, zip(texts[::2], texts[1::2], strict=True)))}"
    lines = [drawn[0].get_xydata() for drawn in ax.containers]
    told = (
        f"{name.get_text()}: {listed(map(number, line[:, 1]))}" for name, line in zip(legend.texts, lines, strict=True)
    )
    return f"{ax.get_ylabel()}, with {listed(lines[0][:, 0], '{:.0f}')} players. {'; '.join(told)}"


def bullets(sentences: Iterable[str]) -> str:
    return "\n".join(f"- {sentence}" for sentence in sentences)


@dataclass
class Page:
    folder: Path
    name: str
    title: str
    scope: str
    findings: list[str] = field(default_factory=list)
    images: list[str] = field(default_factory=list)
    body: list[str] = field(default_factory=list)

    def section(self, heading: str, text: str) -> None:
        self.body += [f"## {heading}", text]

    def table(self, columns: dict[str, pd.Series], index: str) -> None:
        cells = pd.DataFrame(columns, index=next(iter(columns.values())).index).fillna("")
        sides = ["--:" if cells[name].str.fullmatch(r"[^a-z]*").all() else "---" for name in cells]
        rows = [[index, *columns], ["---", *sides], *cells.itertuples()]
        self.body.append("\n".join(f"| {' | '.join(map(str, row))} |" for row in rows))

    def chart(self, name: str, title: str, ax: Axes) -> None:
        file, figure = f"{self.name}-{name}.svg", pyplot.gcf()
        ax.set_title("")
        figure.suptitle(textwrap.fill(title, 56), x=0.01, ha="left", size=11, weight="bold")
        figure.savefig(self.folder / file, metadata={"Title": title, "Date": None, "Creator": None})
        pyplot.close(figure)
        self.images.append(f"![{title}. {' '.join(in_words(ax).split())}.]({file})")
        self.body.append(self.images[-1])

    def save(self) -> None:
        program = f"analysis/{self.name.replace('-', '_')}.py"
        footer = f"{READING} Made by [{program}](../{program}), one of the [studies](README.md)."
        parts = [f"# {self.title}", bullets(self.findings), self.scope, *self.body, "---", footer]
        (self.folder / f"{self.name}.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8", newline="\n")
