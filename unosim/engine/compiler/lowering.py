"""How kernels become machine code. Every JIT option, and all use of Numba's compiler, is here.

All kernels are lowered into the library of their entry point, so that LLVM optimises them once. Putting `njit` on each
would take five times as long. This drives Numba's compiler directly, so pyproject.toml admits only tested versions.
"""

import contextlib
import copy
import functools
import gc
import sys
import typing
from collections.abc import Callable, Iterator
from enum import IntEnum
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba.core import cgutils, types
from numba.core import ir as numba_ir
from numba.core.types.misc import VarArg, unliteral
from numba.extending import lower_builtin, type_callable

from unosim.engine.compiler import kernels
from unosim.engine.compiler.bits import larger, smaller
from unosim.engine.compiler.kernels import INSTRUCTIONS, PLACINGS, Emitter, Placing
from unosim.engine.compiler.numba_types import WIDE, type_of
from unosim.engine.compiler.records import Build, ctype_of, layout_text

DROPPABLE = "linkonce_odr"  # so that LLVM may drop a kernel once it is inlined
EXTRA_DEPTH = 1000
OBJECTS_PER_COLLECTION = 100_000
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": False}


@contextlib.contextmanager
def compiling() -> Iterator[None]:
    """The compiler goes some thirty calls deeper for each kernel that calls another, and makes objects that last."""
    limit, thresholds = sys.getrecursionlimit(), gc.get_threshold()
    sys.setrecursionlimit(limit + EXTRA_DEPTH)
    gc.set_threshold(OBJECTS_PER_COLLECTION)
    try:
        yield
    finally:
        sys.setrecursionlimit(limit)
        gc.set_threshold(*thresholds)


@functools.cache
def _hints(function: Callable[..., Any]) -> dict[str, Any]:
    return typing.get_type_hints(function, include_extras=True)


@functools.cache
def signature_of(function: Callable[..., Any], build: Build, given: tuple[Any, ...] = ()) -> Any:
    """Read a kernel's annotations. `Any` is as given, or as given first. A TypeVar is wide if any argument of it is."""
    *parameters, result = _hints(function).values()
    given = given or (types.int64,) * len(parameters)
    is_wide = any(isinstance(hint, TypeVar) and kind is WIDE for hint, kind in zip(parameters, given, strict=True))

    def resolve(hint: Any, kind: Any) -> Any:
        if isinstance(hint, TypeVar):
            return WIDE if is_wide else types.int64
        return kind if hint is Any else types.none if hint is type(None) else type_of(ctype_of(hint, build))

    return resolve(result, next(iter(given), None))(*map(resolve, parameters, given))


class Program:
    """An entry point with all the kernels that it calls, in one build."""

    def __init__(self, entry: Callable[..., Any], build: Build, name: str = "", is_plain: bool = False) -> None:
        self.build, self.name, self._suffix = build, name, "plain" if is_plain else build.value
        self._false_checks = set() if build.is_two_sided else set(kernels.FALSE_IF_ONE_SIDED)
        if is_plain:
            self._false_checks |= kernels.FALSE_IF_PLAIN
        self._copies: dict[Callable[..., Any], Callable[..., Any]] = {}
        self._lowered: dict[tuple[Any, ...], Any] = {}
        self.entry = self._copy(entry)
        self.signature, self._entry_hints = signature_of(entry, build), _hints(entry)

    def sources(self) -> Iterator[bytes]:
        """Yield all that the machine code depends on: the kernels' folders, their constants and their records."""
        folders = {Path(function.__code__.co_filename).parent for function in (*self._copies, kernels.kernel)}
        yield from (path.read_bytes() for folder in sorted(folders) for path in sorted(folder.glob("*.py")))
        for twin in self._copies.values():
            for name, value in twin.__globals__.items():
                if not name.startswith("__") and not callable(value):
                    yield repr(vars(value) if isinstance(value, ModuleType) else value).encode()
        yield from (layout_text(ctype_of(hint, self.build)).encode() for hint in self._entry_hints.values())

    def _copy(self, function: Any) -> Callable[..., Any]:
        """Copy a function for Numba: named for the build, calling its own copies, with enums as integers."""
        if function not in self._copies:
            names: dict[str, Any] = {"__name__": function.__module__, "__builtins__": function.__builtins__}
            twin = self._copies[function] = FunctionType(function.__code__, names, function.__name__)
            # Symbols are shared within a process, so one name in two builds would run the first one's code.
            twin.__qualname__ = f"{function.__qualname__}_{self._suffix}"
            if function in PLACINGS or function in INSTRUCTIONS:
                self._declare(function, twin)
            used = () if function in INSTRUCTIONS else function.__code__.co_names
            known = function.__globals__ | {"min": smaller, "max": larger}
            names |= {name: self._global(known[name]) for name in used if name in known}
        return self._copies[function]

    def _global(self, value: Any) -> Any:
        if isinstance(value, FunctionType) and (value in PLACINGS or value in INSTRUCTIONS):
            return self._copy(value)
        if isinstance(value, type) and issubclass(value, IntEnum):
            members = ModuleType(value.__name__)
            vars(members).update({member.name: int(member) for member in value})
            return members
        return int(value) if isinstance(value, IntEnum) else value

    def _declare(self, function: Callable[..., Any], twin: Callable[..., Any]) -> None:
        @functools.wraps(twin)  # Numba reads the parameters' names from it
        def typer(*given: Any) -> Any:
            return signature_of(function, self.build, tuple(map(unliteral, given)))

        type_callable(twin)(lambda _: typer)
        lower_builtin(twin, VarArg(types.Any))(lambda *call: self._call(function, *call))

    def _pruned(self, function: Callable[..., Any]) -> Any:
        """Translate a kernel into Numba's own form, without the branches that this program never takes."""
        from numba.core import analysis, compiler
        from numba.core.ir_utils import build_definitions

        code = compiler.run_frontend(self._copies[function])
        false = [self._copies[check] for check in self._false_checks if check in self._copies]
        for block in code.blocks.values():
            for line in block.find_insts(numba_ir.Assign):
                is_call = isinstance(line.value, numba_ir.Expr) and line.value.op == "call"
                if is_call and getattr(code.get_definition(line.value.func), "value", None) in false:
                    line.value = numba_ir.Const(False, line.loc)
        code._definitions = build_definitions(code.blocks)  # noqa: SLF001
        analysis.dead_branch_prune(code, [types.int64] * code.arg_count)
        return code

    def _call(self, function: Callable[..., Any], context: Any, builder: Any, signature: Any, values: Any) -> Any:
        if function in INSTRUCTIONS:
            _, cpu, features = context.codegen().magic_tuple()
            emitter = Emitter(builder, context.get_value_type(signature.return_type), cpu, features.split(","))
            result = INSTRUCTIONS[function](emitter, *_with_sizes(function, signature, values))
            return context.get_dummy_value() if result is None else result
        key = function, signature, context.active_code_library
        if key not in self._lowered:
            self._lowered[key] = _lower(self._pruned(function), PLACINGS[function], context, signature)
        if numba.config.BOUNDSCHECK:
            return context.call_internal(builder, self._lowered[key], signature, values)
        if PLACINGS[function] == Placing.INLINE:  # only a bounds check can raise
            return context.call_internal_no_propagate(builder, self._lowered[key], signature, values)[1]
        return builder.call(_bare_function(context, builder.module, self._lowered[key]), values)


def _with_sizes(function: Callable[..., Any], signature: Any, values: Any) -> list[Any]:
    """An argument that may be any record or array comes with its ctype."""
    parts = zip(_hints(function).values(), signature.args, values, strict=False)
    return [(value, kind.ctype) if hint is Any else value for hint, kind, value in parts]


@functools.cache
def _few_passes() -> type:
    """Kernels are integer code, so most of Numba's passes would only take time."""
    from numba.core import compiler, compiler_machinery, typed_passes, untyped_passes

    class FewPasses(compiler.CompilerBase):  # type: ignore[misc]
        def define_pipelines(self) -> list[Any]:
            passes = compiler_machinery.PassManager("kernel")
            for step in (
                untyped_passes.FixupArgs,
                untyped_passes.IRProcessing,
                untyped_passes.ReconstructSSA,
                typed_passes.NopythonTypeInference,
                typed_passes.PreLowerStripPhis,
                typed_passes.NativeLowering,
                typed_passes.NoPythonBackend,
            ):
                passes.add_pass(step)
            passes.finalize()
            return [passes]

    return FewPasses


@functools.cache
def _remembering(typing_context: Any) -> Any:
    """Make a copy that types each kind of call once. Numba would try every overload of `[]` or `&` again each time."""
    remembering, signatures = copy.copy(typing_context), {}

    def resolve(function: Any, arguments: Any, keywords: Any) -> Any:
        key = function, tuple(arguments), tuple(dict(keywords).items())
        if key not in signatures:
            signatures[key] = typing_context.resolve_function_type(function, arguments, keywords)
        return signatures[key]

    remembering.resolve_function_type = resolve
    return remembering


def _lower(code: Any, placing: Placing, context: Any, signature: Any) -> Any:
    """Add a kernel to the library that is being compiled. Returns Numba's description of it."""
    from numba.core.compiler import Flags

    library, flags = context.active_code_library, Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.error_model, flags.forceinline = OPTIONS["error_model"], not numba.config.BOUNDSCHECK
    pipeline = _few_passes()(
        _remembering(context.typing_context), context, library, signature.args, signature.return_type, flags, {}
    )
    described = pipeline.compile_ir(code).fndesc
    if not numba.config.BOUNDSCHECK:
        library.get_function(described.llvm_func_name).linkage = DROPPABLE
        if placing != Placing.INLINE:
            _add_bare_function(context, described, signature, placing).linkage = DROPPABLE
    return described


def _add_bare_function(context: Any, described: Any, signature: Any, placing: Placing) -> Any:
    """Add a function that calls the kernel, and is free of Numba's way of passing errors up."""
    library = context.active_code_library
    module = library.create_ir_module(described.qualname)
    bare = _bare_function(context, module, described)
    for attribute in placing.value:
        bare.attributes.add(attribute)  # once it is parsed, an older llvmlite would put it on the result
    builder = ir.IRBuilder(bare.append_basic_block())
    builder.ret(context.call_internal_no_propagate(builder, described, signature, bare.args)[1])
    library.add_ir_module(module)
    return library.get_function(bare.name)


def _bare_function(context: Any, module: Any, described: Any) -> Any:
    kind = ir.FunctionType(context.get_value_type(described.restype), map(context.get_value_type, described.argtypes))
    width = ".wide" if WIDE in described.argtypes else ""
    return cgutils.get_or_insert_function(module, kind, f"{described.modname}.{described.qualname}{width}")
