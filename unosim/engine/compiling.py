"""How kernels become machine code. Every JIT option, and all use of Numba's compiler, is here.

A kernel stays a plain Python function, which tests can call on a table that they set up. When compiled code calls
it, its annotations are its one signature, so a set of cards can never turn into a float. All kernels are lowered
into the library of their entry point, and LLVM optimises that once. With `njit` on each, it would optimise a kernel
again inside every caller.
"""

import functools
import typing
from collections.abc import Callable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import numba
from numba.core import compiler, types
from numba.core.types.misc import VarArg
from numba.extending import lower_builtin, type_callable

from unosim.engine.records import dtype_of

Function = TypeVar("Function", bound=Callable[..., Any])

ENTRY_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

_lowered: WeakKeyDictionary[Any, dict[Callable[..., Any], Any]] = WeakKeyDictionary()


def kernel(function: Function) -> Function:
    """Compile a function into its callers."""
    return _declare(function, functools.partial(_call, function, "alwaysinline"))


def kernel_apart(function: Function) -> Function:
    """Compile a function once, out of the way of the ordinary turn."""
    return _declare(function, functools.partial(_call, function, "noinline"))


def instruction(emit: Callable[..., Any]) -> Callable[[Function], Function]:
    """Compile calls of a function to what `emit(context, builder, *arguments)` builds. Its body is the Python twin."""
    return lambda twin: _declare(twin, lambda context, builder, _, values: emit(context, builder, *values))


@functools.cache
def signature_of(function: Callable[..., Any]) -> Any:
    hints = {name: _numba_type(hint) for name, hint in typing.get_type_hints(function).items()}
    return hints.pop("return")(*hints.values())


def _numba_type(hint: type) -> Any:
    plain = {bool: types.boolean, int: types.int64, type(None): types.none}
    return plain[hint] if hint in plain else numba.from_dtype(dtype_of(hint))


def _declare(function: Function, lower: Callable[..., Any]) -> Function:
    @functools.wraps(function)  # Numba reads the parameters' names from it
    def typer(*_: Any) -> Any:
        return signature_of(function)

    type_callable(function)(lambda _: typer)
    lower_builtin(function, VarArg(types.Any))(lambda *arguments: lower(*arguments))
    return function


def _call(function: Callable[..., Any], attribute: str, context: Any, builder: Any, signature: Any, values: Any) -> Any:
    library = context.active_code_library
    lowered = _lowered.setdefault(library, {})
    if function not in lowered:
        flags = compiler.Flags()
        flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
        flags.error_model = ENTRY_OPTIONS["error_model"]
        result = compiler.compile_extra(
            context.typing_context, context, function, signature.args, signature.return_type, flags, {}, library
        )
        lowered[function] = result.fndesc
        compiled = library.get_function(result.fndesc.llvm_func_name)
        compiled.add_function_attribute(attribute)
        compiled.linkage = "linkonce_odr"  # so that LLVM may drop it once it is inlined
    return context.call_internal(builder, lowered[function], signature, values)
