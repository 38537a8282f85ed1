"""Marking functions for the compiler. This imports no Numba, so any module may hold kernels.

A kernel stays a plain Python function, which tests can call on a table that they set up. When compiled code calls it,
its annotations are its signature, so a set of cards can never turn into a float.
"""

from collections.abc import Callable
from enum import Enum
from typing import Any, NamedTuple, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


class Placing(Enum):
    """Where a kernel's machine code goes, as LLVM's attributes say it."""

    INLINE = ("alwaysinline",)
    HOT = ("noinline",)
    COLD = ("noinline", "optsize")


class Emitter(NamedTuple):
    """What an instruction has to build its LLVM code with."""

    builder: Any
    result_type: Any
    cpu: str
    cpu_features: list[str]


PLACINGS: dict[Callable[..., Any], Placing] = {}
INSTRUCTIONS: dict[Callable[..., Any], Callable[..., Any]] = {}
FALSE_IF_ONE_SIDED: set[Callable[..., Any]] = set()
FALSE_IF_PLAIN: set[Callable[..., Any]] = set()


def kernel(function: Function) -> Function:
    """Compile a function into each of its callers."""
    PLACINGS[function] = Placing.INLINE
    return function


def hot_kernel(function: Function) -> Function:
    """Compile a function once, for speed."""
    PLACINGS[function] = Placing.HOT
    return function


def cold_kernel(function: Function) -> Function:
    """Compile a function once and small, out of the way of the ordinary turn."""
    PLACINGS[function] = Placing.COLD
    return function


def false_if_one_sided(check: Function) -> Function:
    """The one-sided builds leave out all that an `if` on this check guards."""
    FALSE_IF_ONE_SIDED.add(check)
    return kernel(check)


def false_if_plain(check: Function) -> Function:
    """A table is plain if it fails every such check. Its engine leaves out all that an `if` on one of them guards."""
    FALSE_IF_PLAIN.add(check)
    return kernel(check)


def instruction(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Compile calls of a function to what `emit(emitter, *arguments)` builds. Its body does the same in Python."""

    def mark(function: Function) -> Function:
        INSTRUCTIONS[function] = emit
        return function

    return mark
