"""Loading the engine's entry points as machine code, each once in a process."""

import functools
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from unosim.engine.compiler.records import Build

if TYPE_CHECKING:
    from unosim.engine.compiler.cache import Compiled

_loading = threading.Lock()


def engine(build: Build = Build.SMALL, entry: Callable[..., int] | None = None, name: str = "the engine") -> "Compiled":
    """The usual entry point plays games. The user is told the `name` of one that must be compiled."""
    with _loading:
        return _load(build, entry, name)


@functools.cache
def _load(build: Build, entry: Callable[..., int] | None, name: str) -> "Compiled":
    # Numba is imported only now, so that help and refusals come at once.
    from unosim.engine.compiler.cache import compiled
    from unosim.engine.series import play_series

    return compiled(entry or play_series, build, name)
