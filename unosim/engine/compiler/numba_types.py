"""Teaching Numba our records, their arrays and 128-bit sets, through its extension API.

Numba's own records and arrays would do, but for the wide sets. They also compile more slowly, wrap negative indexes
round, and do not tell LLVM that a store to one field leaves every other alone.
"""

import ctypes
import functools
import operator
from typing import Any

import numba
from llvmlite import ir
from numba import extending
from numba.core import cgutils, types
from numba.core.typeconv import Conversion
from numba.core.typing.templates import AttributeTemplate
from numba.extending import models, register_model

from unosim.engine.compiler.records import Access, Build, Int128, Struct, struct_of

I8, I64, I128 = ir.IntType(8), ir.IntType(64), ir.IntType(128)
POINTER = I8.as_pointer()
SIGNED = (ctypes.c_int16, ctypes.c_int32)


class WideType(types.Type):
    """An integer turns into one where they meet. It never turns back unasked, which would lose members."""

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, types.Integer) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, types.Integer) else None


class RecordType(types.Type):
    def __init__(self, layout: type, build: Build) -> None:
        self.layout, self.build = layout, build
        super().__init__(f"{layout.__module__}.{layout.__name__}.{build.value}")

    @property
    def ctype(self) -> Any:
        return struct_of(self.layout, self.build)


class ArrayType(types.Type):
    def __init__(self, ctype: Any, field: str) -> None:
        self.ctype, self.field = ctype, field
        super().__init__(f"{field}.{id(ctype)}")

    def can_convert_to(self, context: Any, other: Any) -> Any:
        """An array that is passed to a kernel is of no known field there."""
        return Conversion.safe if other == ArrayType(self.ctype, "") else None


WIDE = WideType("wide")


@functools.cache
def type_of(ctype: Any, field: str = "") -> Any:
    if issubclass(ctype, Struct):
        return RecordType(ctype.LAYOUT, ctype.BUILD)
    if issubclass(ctype, ctypes.Array):
        return ArrayType(ctype, field)
    return WIDE if ctype is Int128 else types.boolean if ctype is ctypes.c_bool else types.int64


for _kind, _llvm_type in ((WideType, I128), (RecordType, POINTER), (ArrayType, POINTER)):
    register_model(_kind)(lambda manager, kind, llvm_type=_llvm_type: models.PrimitiveModel(manager, kind, llvm_type))


@extending.unbox(RecordType)
def _from_address(_: Any, address: Any, c: Any) -> Any:
    return extending.NativeValue(c.builder.bitcast(c.pyapi.long_as_voidptr(address), POINTER))


# Reading and writing memory.


def _tag(access: Any, field: str) -> None:
    """Tell LLVM that only accesses to this field can touch this memory."""
    if field:
        module = access.module
        kind = module.add_metadata([field, module.add_metadata(["records"]), I64(0)])
        access.set_metadata("tbaa", module.add_metadata([kind, kind, I64(0)]))


def _load(builder: Any, address: Any, ctype: Any, field: str, marks: tuple[object, ...] = ()) -> Any:
    if issubclass(ctype, Struct | ctypes.Array):
        return address
    size = ctypes.sizeof(ctype)
    pointer = builder.bitcast(address, ir.IntType(8 * size).as_pointer())
    if Access.SHARED in marks:
        value = builder.load_atomic(pointer, "monotonic", size)
    else:
        value = builder.load(pointer, align=min(size, 8))
    _tag(value, field)
    if Access.UNCHANGING in marks:
        value.set_metadata("invariant.load", builder.module.add_metadata([]))
    if ctype is ctypes.c_bool:
        return builder.icmp_unsigned("!=", value, I8(0))
    return value if size >= 8 else builder.sext(value, I64) if ctype in SIGNED else builder.zext(value, I64)


def _store(builder: Any, address: Any, ctype: Any, field: str, value: Any) -> None:
    size = ctypes.sizeof(ctype)
    if issubclass(ctype, Struct | ctypes.Array):
        cgutils.raw_memcpy(builder, address, value, I64(size), 1)
        return
    stored = ir.IntType(8 * size)
    value = builder.zext(value, stored) if ctype is ctypes.c_bool else builder.trunc(value, stored)
    _tag(builder.store(value, builder.bitcast(address, stored.as_pointer()), align=min(size, 8)), field)


def _field(record: RecordType, name: str) -> tuple[Any, str]:
    """Return a field's ctype, and a name that is the same in a record and in those that extend it."""
    owner = next(
        (base for base in record.layout.__mro__ if name in getattr(base, "__annotations__", ())), record.layout
    )
    field = record.ctype.FIELDS[name]
    return field.ctype, "" if Access.OVERLAID in field.marks else f"{owner.__name__}.{name}"


def _field_address(builder: Any, record: RecordType, value: Any, name: str) -> Any:
    return builder.gep(value, [I64(record.ctype.FIELDS[name].offset)], inbounds=True)


@extending.infer_getattr
class _Fields(AttributeTemplate):  # type: ignore[misc]
    key = RecordType

    def generic_resolve(self, record: RecordType, name: str) -> Any:
        return type_of(*_field(record, name)) if name in record.ctype.FIELDS else None


@extending.lower_getattr_generic(RecordType)
def _get_field(_: Any, builder: Any, record: RecordType, value: Any, name: str) -> Any:
    address = _field_address(builder, record, value, name)
    return _load(builder, address, *_field(record, name), record.ctype.FIELDS[name].marks)


@extending.lower_setattr_generic(RecordType)
def _set_field(_: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    record = signature.args[0]
    _store(builder, _field_address(builder, record, values[0], name), *_field(record, name), values[1])


def _item_address(context: Any, builder: Any, array: ArrayType, start: Any, index: Any) -> Any:
    if numba.config.BOUNDSCHECK:
        with builder.if_then(builder.icmp_unsigned(">=", index, I64(array.ctype._length_)), likely=False):
            context.call_conv.return_user_exc(builder, IndexError, (f"An index of {array.field} is out of bounds.",))
    items = builder.bitcast(start, ir.ArrayType(I8, ctypes.sizeof(array.ctype._type_)).as_pointer())
    return builder.bitcast(builder.gep(items, [index], inbounds=True), POINTER)


def _typed(function: Any, typer: Any) -> None:
    extending.type_callable(function)(lambda _: typer)


def _item(array: Any) -> Any:
    return type_of(array.ctype._type_, array.field)


_typed(operator.getitem, lambda a, i: _item(a)(a, types.int64) if isinstance(a, ArrayType) else None)
_typed(operator.setitem, lambda a, i, v: types.none(a, types.int64, _item(a)) if isinstance(a, ArrayType) else None)
_typed(len, lambda a: types.int64 if isinstance(a, ArrayType) else None)


@extending.lower_builtin(operator.getitem, ArrayType, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    return _load(builder, _item_address(context, builder, array, *values), array.ctype._type_, array.field)


@extending.lower_builtin(operator.setitem, ArrayType, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    array = signature.args[0]
    _store(builder, _item_address(context, builder, array, *values[:2]), array.ctype._type_, array.field, values[2])
    return context.get_dummy_value()


extending.lower_cast(ArrayType, ArrayType)(lambda *arguments: arguments[-1])
extending.lower_builtin(len, ArrayType)(lambda _, __, signature, ___: I64(signature.args[0].ctype._length_))


# Wide sets.


@extending.lower_cast(types.Integer, WideType)
@extending.lower_cast(types.IntegerLiteral, WideType)
def _widen(context: Any, builder: Any, kind: Any, _: Any, value: Any) -> Any:
    return builder.sext(context.cast(builder, value, kind, types.int64), I128)


def _wide_operation(functions: list[Any], result: Any, emit: Any, operands: int = 2) -> None:
    signature = result(*[WIDE] * operands)
    one, two = (lambda a: signature if a is WIDE else None), (lambda a, b: signature if WIDE in (a, b) else None)
    for function in functions:
        _typed(function, two if operands == 2 else one)
        extending.lower_builtin(function, *[WideType] * operands)(lambda _, builder, __, values: emit(builder, *values))


_wide_operation([operator.and_, operator.iand], WIDE, ir.IRBuilder.and_)
_wide_operation([operator.or_, operator.ior], WIDE, ir.IRBuilder.or_)
_wide_operation([operator.xor, operator.ixor], WIDE, ir.IRBuilder.xor)
_wide_operation([operator.invert], WIDE, ir.IRBuilder.not_, 1)
_wide_operation([operator.eq], types.boolean, lambda builder, a, b: builder.icmp_unsigned("==", a, b))
_wide_operation([operator.ne], types.boolean, lambda builder, a, b: builder.icmp_unsigned("!=", a, b))
_wide_operation([bool, operator.truth], types.boolean, lambda builder, a: builder.icmp_unsigned("!=", a, I128(0)), 1)
_wide_operation([operator.not_], types.boolean, lambda builder, a: builder.icmp_unsigned("==", a, I128(0)), 1)
