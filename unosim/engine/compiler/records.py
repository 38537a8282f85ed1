"""Records: classes whose annotations lay out a block of memory.

Python reads and writes a record as a ctypes structure, and compiled code as a bare pointer. Either way, a field of any
width reads as a full integer.
"""

import ctypes
import functools
import mmap
import threading
import typing
from collections.abc import MutableSequence
from enum import Enum, auto
from typing import Annotated, Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

CACHE_LINE = 64

Item = TypeVar("Item")


class Build(Enum):
    """One source is compiled for sets of one word or two, and for one side or two."""

    SMALL = "small"
    TWO_SIDED = "two_sided"
    LARGE = "large"
    LARGE_TWO_SIDED = "large_two_sided"

    def __init__(self, name: str) -> None:
        self.is_large, self.is_two_sided = "large" in name, "two_sided" in name


class BySize(NamedTuple):
    """A length or a type that depends on the build."""

    small: Any
    large: Any


class BySides(NamedTuple):
    one: Any
    two: Any


def _in_build(part: Any, build: Build) -> Any:
    if isinstance(part, BySides):
        part = part[build.is_two_sided]
    return part[build.is_large] if isinstance(part, BySize) else part


class Int128(ctypes.Structure):
    _fields_ = (("low", ctypes.c_uint64), ("high", ctypes.c_int64))


class Access(Enum):
    """What compiled code must know of a field, as the last part of its annotation."""

    UNCHANGING = auto()  # no kernel writes it, so once its value is found, every later check of it vanishes
    OVERLAID = auto()  # it lies over other fields, so a store to either may change the other
    SHARED = auto()  # another thread may write it, so it is read afresh each time


Byte: TypeAlias = Annotated[int, ctypes.c_uint8]
Short: TypeAlias = Annotated[int, ctypes.c_uint16]
Mask: TypeAlias = Annotated[int, BySize(ctypes.c_int64, Int128)]  # up to 63 members, or 127
Array = MutableSequence  # a field is written `Annotated[Array[item], length]`


class Record:
    """A record is only a layout: `blank` makes the memory. A subclass's fields follow those of its base."""


class Packed(Record):
    """A record of 64-bit integers with no gaps, which can also be read as one array."""


class Field(NamedTuple):
    ctype: Any
    offset: int
    marks: tuple[object, ...]


class Struct(ctypes.Structure):
    """A layout in one build."""

    __slots__ = ("kept",)
    kept: dict[Any, Any]
    LAYOUT: type
    BUILD: Build
    FIELDS: dict[str, Field]


_making_structs = threading.RLock()


def struct_of(layout: Any, build: Build) -> type[Struct]:
    """Lay out the memory of a Record, or of the plain fields of a pydantic model."""
    with _making_structs:  # or two threads could each make a class of their own
        return _struct(layout, build)


@functools.cache
def _struct(layout: Any, build: Build) -> type[Struct]:
    fields, members, size, widest = {}, list[tuple[str, Any]](), 0, 1
    namespace: dict[str, Any] = {"__slots__": ()}
    for name, hint in _hints(layout).items():
        ctype = ctype_of(hint, build)
        width = ctypes.sizeof(ctype)
        alignment = min(width & -width, 8 if issubclass(layout, Packed) else CACHE_LINE)
        gap = -size % alignment
        members += [(f"_before_{name}", ctypes.c_uint8 * gap), (f"_{name}" if ctype is Int128 else name, ctype)]
        if ctype is Int128:
            namespace[name] = _wide_property(f"_{name}")
        fields[name] = Field(ctype, size + gap, typing.get_args(hint)[1:])
        size, widest = size + gap + width, max(widest, alignment)
    members.append(("_after", ctypes.c_uint8 * (-size % widest)))
    namespace |= {"_fields_": members, "LAYOUT": layout, "BUILD": build, "FIELDS": fields}
    return type(layout.__name__, (Struct,), namespace)


def _hints(layout: Any) -> dict[str, Any]:
    if issubclass(layout, Record):
        return typing.get_type_hints(layout, include_extras=True)
    kinds = {name: field.annotation for name, field in layout.model_fields.items()}
    return {name: bool if kind is bool else int for name, kind in kinds.items() if issubclass(kind, int)}


def ctype_of(hint: Any, build: Build) -> Any:
    if typing.get_origin(hint) is not Annotated:
        return ctypes.c_int64 if hint is int else ctypes.c_bool if hint is bool else struct_of(hint, build)
    base, *details = (_in_build(part, build) for part in typing.get_args(hint))
    if base is int:
        return details[0] if isinstance(details[0], type) and hasattr(details[0], "from_buffer") else ctypes.c_int64
    item = ctype_of(typing.get_args(base)[0], build)
    return _wide_array(details[0]) if item is Int128 else item * details[0]


def _joined(words: Int128) -> int:
    return int(words.high << 64 | words.low)


def _wide_property(member: str) -> property:
    return property(
        lambda record: _joined(getattr(record, member)),
        lambda record, number: setattr(record, member, Int128(number, number >> 64)),
    )


@functools.cache
def _wide_array(length: int) -> Any:
    class WideArray(ctypes.Array):  # type: ignore[type-arg]
        _type_, _length_ = Int128, length

        def __getitem__(self, index: Any) -> Any:
            found = super().__getitem__(index)
            return list(map(_joined, found)) if isinstance(index, slice) else _joined(found)

        def __setitem__(self, index: Any, value: Any) -> None:
            if isinstance(index, slice):
                super().__setitem__(index, [Int128(number, number >> 64) for number in value])
            else:
                super().__setitem__(index, Int128(value, value >> 64))

    return WideArray


def blank(layout: type[Item], build: Build = Build.SMALL) -> Item:
    """Make a record of zeros. Its pages cost nothing until touched, so a layout can be sized for the limits."""
    struct = struct_of(typing.cast(type, layout), build)
    size = ctypes.sizeof(struct)
    memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY) if size > 4 * mmap.PAGESIZE else bytearray(size)
    return typing.cast(Item, struct.from_buffer(memory))


def kept_with(record: Record) -> dict[Any, Any]:
    """What is put in here lasts as long as the record, so the record may hold its address."""
    struct = typing.cast(Struct, record)
    struct.kept = getattr(struct, "kept", {})
    return struct.kept


def build_of(record: Record) -> Build:
    return typing.cast(Struct, record).BUILD


@functools.cache
def layout_text(ctype: Any) -> str:
    """Spell out a record's fields to the last level, so that any change to its layout changes the text."""
    if issubclass(ctype, Struct):
        fields = (f"{name} {layout_text(field.ctype)}" for name, field in ctype.FIELDS.items())
        return f"({', '.join(fields)})"
    return f"{layout_text(ctype._type_)}[{ctype._length_}]" if issubclass(ctype, ctypes.Array) else ctype.__name__


def columns_of(layout: type) -> dict[str, slice]:
    """Say where each field lies when the record is read as one array."""
    return {
        name: slice(field.offset // 8, (field.offset + ctypes.sizeof(field.ctype)) // 8)
        for name, field in struct_of(layout, Build.SMALL).FIELDS.items()
    }


def as_numpy(memory: Any, dtype: type = np.int64) -> NDArray[Any]:
    """View a record or an array as one flat NumPy array, in the same memory."""
    as_bytes = (ctypes.c_uint8 * ctypes.sizeof(memory)).from_buffer(memory)
    return np.frombuffer(memoryview(as_bytes), dtype)
