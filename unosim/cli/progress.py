"""What goes to stderr: notices, and how far a run is, as a bar on a terminal or an occasional line in a log."""

import io
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

MIN_WIDTH = 20
SECONDS_TO_FIRST_LINE = 10
SECONDS_BETWEEN_LINES = 60


def terminal_width() -> int:
    """The width is 80 where the terminal does not say, or `COLUMNS` is 0."""
    return max(MIN_WIDTH, shutil.get_terminal_size().columns)


def tell(text: str) -> None:
    try:
        print(text, file=sys.stderr, flush=True)
    except BrokenPipeError:
        raise
    except OSError:  # A log on a full disk must not cost the results.
        sys.stderr = io.StringIO()


@contextmanager
def showing_progress(things: str = "games") -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield _LogLines(things)
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    played = TextColumn(f"{{task.completed:,.0f}} {things}")
    columns = BarColumn(), TaskProgressColumn(), played, TimeRemainingColumn(), TextColumn("left")
    console = Console(stderr=True, width=terminal_width(), markup=False, emoji=False, highlight=False)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None, visible=False)
        yield lambda done, total: bar.update(task, completed=done, total=total, visible=True)


class _LogLines:
    def __init__(self, things: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.things, self.clock = things, clock
        self.last: tuple[float, int] | None = None
        self.pause = SECONDS_TO_FIRST_LINE

    def __call__(self, done: int, total: int) -> None:
        now = self.clock()
        if self.last is None or done < self.last[1]:  # after practice, the count starts again
            self.last = now, done
        then, done_then = self.last
        if now - then >= self.pause and done > done_then:
            left = timedelta(seconds=min(round((total - done) * (now - then) / (done - done_then)), 10**12))
            tell(f"{done:,} of {total:,} {self.things} ({done / total:.0%}), about {left} left")
            self.last, self.pause = (now, done), min(2 * self.pause, SECONDS_BETWEEN_LINES)
