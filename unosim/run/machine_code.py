"""Loading the engine's entry points as machine code, each once in a process."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from unosim.engine.compiler.kernels import FALSE_IF_PLAIN
from unosim.engine.compiler.records import Build, build_of
from unosim.engine.table.layout import Table

if TYPE_CHECKING:
    from unosim.engine.compiler.cache import Compiled

_loaded: dict[tuple[Build, Callable[..., int], bool], "Compiled"] = {}
_loading = threading.Lock()


def engine_for(table: Table) -> "Compiled":
    """Return the machine code that plays this table's games. Plain ones have their own, which compiles sooner."""
    from unosim.engine.series import play_series

    is_plain = build_of(table) == Build.SMALL and not any(check(table) for check in FALSE_IF_PLAIN)
    return engine(build_of(table), play_series, "the engine" if is_plain else "the full engine", is_plain)


def engine(build: Build, entry: Callable[..., int], name: str = "the engine", is_plain: bool = False) -> "Compiled":
    """The user is told the `name` of an entry point that must be compiled."""
    from unosim.engine.compiler.cache import compiled  # and so Numba, which help and refusals do not wait for

    with _loading:
        if (build, entry, is_plain) not in _loaded:
            _loaded[build, entry, is_plain] = compiled(entry, build, name, is_plain)
        return _loaded[build, entry, is_plain]
