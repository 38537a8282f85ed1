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
from llvmlite import ir
from numba.core import cgutils, compiler, types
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


def emit_zeros(context: Any, builder: Any, record: Any) -> Any:
    cgutils.memset(builder, record, ir.IntType(64)(record.type.pointee.count), 0)
    return context.get_dummy_value()


@functools.cache
def signature_of(function: Callable[..., Any]) -> Any:
    hints = {name: _numba_type(hint) for name, hint in typing.get_type_hints(function).items()}
    return hints.pop("return")(*hints.values())


@functools.cache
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
    lowered = _lowered.setdefault(context.active_code_library, {})
    if function not in lowered:
        lowered[function] = _lower(function, attribute, context, signature)
    if numba.config.BOUNDSCHECK:
        return context.call_internal(builder, lowered[function], signature, values)
    return builder.call(_bare_function(context, builder.module, lowered[function]), values)


def _lower(function: Callable[..., Any], attribute: str, context: Any, signature: Any) -> Any:
    library, flags = context.active_code_library, compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.no_rewrites = True
    flags.error_model = ENTRY_OPTIONS["error_model"]
    typing_context, arguments, result = context.typing_context, signature.args, signature.return_type
    described = compiler.compile_extra(typing_context, context, function, arguments, result, flags, {}, library).fndesc
    if numba.config.BOUNDSCHECK:
        return described

    # Only a bounds check can raise, so callers get a bare function, free of Numba's way of passing errors up.
    module = library.create_ir_module(function.__name__)
    bare = _bare_function(context, module, described)
    builder = ir.IRBuilder(bare.append_basic_block())
    builder.ret(context.call_internal_no_propagate(builder, described, signature, bare.args)[1])
    library.add_ir_module(module)
    for name, inlining in ((described.llvm_func_name, "alwaysinline"), (bare.name, attribute)):
        library.get_function(name).add_function_attribute(inlining)
        library.get_function(name).linkage = "linkonce_odr"  # so that LLVM may drop it once it is inlined
    return described


def _bare_function(context: Any, module: Any, described: Any) -> Any:
    kind = ir.FunctionType(context.get_value_type(described.restype), map(context.get_value_type, described.argtypes))
    return cgutils.get_or_insert_function(module, kind, f"{described.modname}.{described.qualname}")
