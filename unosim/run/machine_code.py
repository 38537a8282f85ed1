"""Loading the engine's entry points as machine code, each once in a process."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from unosim.engine.compiler.records import Build

if TYPE_CHECKING:
    from unosim.engine.compiler.cache import Compiled

_loading = threading.Lock()
_loaded: dict[object, "Compiled"] = {}


def engine(build: Build = Build.SMALL, entry: Callable[..., int] | None = None, name: str = "the engine") -> "Compiled":
    """The usual entry point plays games. The user is told the `name` of one that must be compiled."""
    with _loading:
        if (build, entry) not in _loaded:
            from unosim.engine.compiler.cache import compiled  # late, so that help and refusals come at once
            from unosim.engine.series import play_series

            _loaded[build, entry] = compiled(entry or play_series, build, name)
        return _loaded[build, entry]
