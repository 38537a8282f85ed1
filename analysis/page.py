"""A study as Markdown: its findings first, and its charts beside it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from analysis.charts import Chart

READING = (
    "Each ± and whisker is a 95% interval. It covers the luck of the cards, and not how people differ from "
    "scripts. A grey bar is unclear, or too small to matter. Minutes rest on an [assumed pace](../docs/rules.md#keys). "
    "[Methods](../docs/methods.md) has the rest."
)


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

    def chart(self, name: str, chart: Chart) -> None:
        file = f"{self.name}-{name}.svg"
        (self.folder / file).write_text(chart.svg, encoding="utf-8", newline="\n")
        self.images.append(f"![{chart.alternative}]({file})")
        self.body.append(self.images[-1])

    def save(self) -> None:
        program = f"analysis/{self.name.replace('-', '_')}.py"
        footer = f"{READING} Made by [{program}](../{program}), one of the [studies](README.md)."
        parts = [f"# {self.title}", bullets(self.findings), self.scope, *self.body, "---", footer]
        (self.folder / f"{self.name}.md").write_text("\n\n".join(parts) + "\n", encoding="utf-8", newline="\n")
