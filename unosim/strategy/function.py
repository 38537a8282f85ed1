"""A decision as a Python function of a view."""

import hashlib
import inspect
import math
import runpy
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from unosim.errors import InputError, blame_users_code, quoted
from unosim.reading import read_file

PASS = -1
"""A function returns this to draw, to keep a drawn card, or to decline in any other way."""
FUNCTION_MARK = "function "


@dataclass(frozen=True)
class Function:
    call: Callable[[Any], int]
    weights: bytes | None = field(default=None, repr=False)
    """Only one that is to be compiled has these, as 64-bit floats."""
    shape: tuple[int, ...] = (0,)
    file_text: bytes = field(default=b"", repr=False)
    """This is all of the file that the user named, if it came from one."""

    def __call__(self, view: Any) -> int:
        return self.call(view._replace(weights=self.array))

    def __eq__(self, other: object) -> bool:
        """A callable object may have no hash, and may equal another that it is not."""
        if not isinstance(other, Function) or (self.weights, self.shape) != (other.weights, other.shape):
            return False
        return self.call == other.call if inspect.isroutine(self.call) else self.call is other.call

    def __hash__(self) -> int:
        return hash(self.mark)

    @property
    def is_compiled(self) -> bool:
        return self.weights is not None

    @cached_property
    def array(self) -> Any:
        import numpy as np  # late, so that help and refusals come at once

        return np.frombuffer(self.weights or b"").reshape(self.shape)

    @cached_property
    def mark(self) -> str:
        """It sums up the source and the weights. What else the function reads can show only in its choices."""
        content = repr((self.file_text, _source(self.call), self.shape)).encode() + (self.weights or b"")
        return FUNCTION_MARK + hashlib.sha256(content).hexdigest()[:16]


def _source(call: Any) -> str:
    call = getattr(call, "func", call)  # of a `partial`
    try:
        return inspect.getsource(call if inspect.isroutine(call) else type(call))
    except (OSError, TypeError):  # it was typed at a prompt
        code = getattr(call, "__code__", None)
        constants = code and [constant for constant in code.co_consts if isinstance(constant, int | float | str)]
        return repr(code and (code.co_code, code.co_names, constants))


@dataclass(frozen=True)
class StoredFunction:
    """A results folder keeps no code, only this."""

    mark: str


@dataclass(frozen=True)
class Caller:
    """Whoever steps an environment decides."""

    mark: str = "you"


def compiled(function: Callable[[Any], int], weights: Any = ()) -> Function:
    """Have Numba compile a decision's function. It finds a copy of `weights`, as floats, in `view.weights`."""
    import numpy as np

    plain = function.call if isinstance(function, Function) else getattr(function, "py_func", function)
    if not inspect.isfunction(plain):
        raise InputError(f"`compiled` takes a plain function of a view, not {quoted(repr(function))}.")
    try:
        array = np.array(weights, ndmin=1).astype(float, casting="same_kind")
    except (TypeError, ValueError):
        raise InputError(f"`weights` must be an array of numbers, not {quoted(repr(weights))}.") from None
    return Function(plain, array.tobytes(), array.shape)


def run_file(path: Path) -> dict[str, Any]:
    """Run a Python file, and return its top-level names. An unchanged file runs once, and so gives one strategy."""
    text = read_file(path, max_bytes=math.inf)
    return _run(path.resolve(), text)


@lru_cache(maxsize=64)
def _run(path: Path, text: bytes) -> dict[str, Any]:
    folder, loaded = path.parent, set(sys.modules)
    sys.path.insert(0, str(folder))  # as `python` does, so that it can import its neighbours
    try:
        names = runpy.run_path(str(path))
    except (Exception, SystemExit) as error:
        raise blame_users_code(error, f"while {quoted(path.name)} was being read")  # noqa: B904
    finally:
        sys.path.remove(str(folder))
        for module in set(sys.modules) - loaded:  # another player's neighbours may have the same names
            top = module.partition(".")[0]
            if top not in loaded and ((folder / f"{top}.py").is_file() or any((folder / top).glob("*.py"))):
                del sys.modules[module]
    return names | {name: replace(as_function(it), file_text=text) for name, it in names.items() if callable(it)}


def as_function(call: Callable[[Any], int]) -> Function:
    """One that is marked with `numba.njit` is compiled too."""
    return call if isinstance(call, Function) else compiled(call) if hasattr(call, "py_func") else Function(call)
