"""Calling machine code that was compiled apart from the caller, by its address."""

import ctypes
from typing import Any

from llvmlite import ir

from unosim.engine.compiler.bits import I64
from unosim.engine.compiler.kernels import Emitter
from unosim.engine.compiler.records import Struct


def as_words(arguments: tuple[Any, ...]) -> list[int]:
    """Compiled code takes a record by its address."""
    return [ctypes.addressof(given) if isinstance(given, Struct) else given for given in arguments]


def emit_call(e: Emitter, address: Any, *arguments: Any) -> Any:
    """An instruction with this emitter calls the C function at its first argument, and gives it the others."""
    kind = ir.FunctionType(I64, [argument.type for argument in arguments])
    return e.builder.call(e.builder.inttoptr(address, kind.as_pointer()), arguments)


def call(address: int, *arguments: Any) -> int:
    """This is the body of such an instruction."""
    function = ctypes.CFUNCTYPE(*[ctypes.c_int64] * (1 + len(arguments)))(address)
    return int(function(*as_words(arguments)))
