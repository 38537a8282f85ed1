"""Compiling a function of a view. To Numba, a view is a named tuple of only those fields that the function reads.

Each field has its sources: the memory where its items start, and where each of its lengths lies. The machine code is
given their addresses, so it serves any deck, table and weights.
"""

import collections
import functools
import pickle
from types import FunctionType
from typing import Any, TypeAlias

import numba
import numpy as np
from numba import types
from numba.core import errors, serialize
from numba.extending import intrinsic
from numba.np.arrayobj import np_cfarray

from unosim.engine.interviews import RAISED
from unosim.errors import InputError, quoted
from unosim.run.view import AXES, CHANGING, MEANINGS, PARTS, View

Sources: TypeAlias = tuple[tuple[str, np.dtype[Any]], ...]
"""Each has its field's name, and its type."""

FIELDS = (*PARTS, *View._fields[2:])


class CompiledFunction:
    """The engine calls its `callback` with the side in play and `addresses`. Each side has a view of live memory."""

    def __init__(self, call: Any, views: list[View]) -> None:
        self._sides = [[(name, source) for name in FIELDS for source in _sources(view, name)] for view in views]
        self.addresses = np.array([[source.ctypes.data for _, source in side] for side in self._sides], np.int64)
        sources = tuple((name, source.dtype) for name, source in self._sides[0])
        twin = FunctionType(call.__code__, call.__globals__, None, call.__defaults__, call.__closure__)  # has no home
        try:  # Numba freezes the globals that a function reads, so its code is kept under a pickle that has them
            self.callback, self.reads = _compile(serialize.dumps(twin), sources)
        except (errors.NumbaError, errors.UnsupportedBytecodeError, TypeError, pickle.PicklingError) as error:
            raise InputError(f"Numba cannot compile {quoted(call.__name__)}. It says:\n{error}".strip()) from None


def _sources(view: View, name: str) -> list[Any]:
    if name not in PARTS:
        return [getattr(view, name), *map(np.array, getattr(view, name).shape)]
    at, axes = view.at, AXES.get(PARTS[name], ())
    lengths = [view.cells[at[axis] :] if axis in CHANGING else np.array(at[axis]) for axis in axes]
    return [view.cells[at[PARTS[name]] :], *lengths]


@functools.lru_cache(maxsize=64)
def _compile(pickled: bytes, sources: Sources) -> tuple[Any, list[str]]:
    """It reads the fields that its pickle names. If a helper elsewhere reads another, Numba's error names that."""
    function = numba.njit(boundscheck=True, forceinline=True, no_cpython_wrapper=True)(pickle.loads(pickled))
    reads = [name for name in FIELDS if name.encode() in pickled or name == "options"]
    while not function.signatures:
        view_type, view_at = _view_reader(tuple(reads), sources)
        try:
            function.get_call_template((view_type,), {})  # which compiles it, with any defaults filled in
        except numba.TypingError as error:
            if not (missing := [name for name in FIELDS if f"'{name}'" in str(error) and name not in reads]):
                raise
            reads += missing
    returned, side_size = function.nopython_signatures[0].return_type, 8 * len(sources)
    if not isinstance(getattr(returned, "type", returned), types.Integer | types.NoneType):
        raise TypeError(f"It returns {returned}, and an option is a whole number.")

    def callback(side: int, addresses: int) -> Any:
        try:  # or Numba would print the exception and return 0, which is a card
            found = function(view_at(addresses + side * side_size))
        except Exception:
            return RAISED
        return RAISED if found is None else found

    return numba.cfunc("int64(int64, int64)")(callback), reads


@functools.cache
def _view_reader(reads: tuple[str, ...], sources: Sources) -> tuple[Any, Any]:
    """Return the tuple's type, and what makes one from the addresses. Slices would take far longer to compile."""
    items = [numba.from_dtype(dtype) for _, dtype in sources]
    places = {name: [place for place, (field, _) in enumerate(sources) if field == name] for name in reads}
    meanings = dict.fromkeys(reads, lambda number: number) | MEANINGS

    def type_of(name: str) -> Any:
        start, *lengths = places[name]
        return types.Array(items[start], len(lengths), "C", True) if lengths else numba.typeof(meanings[name](0))

    def read(context: Any, builder: Any, addresses: Any, name: str) -> Any:
        def pointer(place: int) -> Any:
            entry = builder.inttoptr(builder.add(addresses, addresses.type(8 * place)), addresses.type.as_pointer())
            return builder.inttoptr(builder.load(entry), context.get_data_type(items[place]).as_pointer())

        start, *lengths = places[name]
        if not lengths:
            number = builder.load(pointer(start))
            return context.compile_internal(builder, meanings[name], type_of(name)(items[start]), [number])
        shape_type = types.Tuple([items[place] for place in lengths])
        shape = context.make_tuple(builder, shape_type, [builder.load(pointer(place)) for place in lengths])
        return np_cfarray(context, builder, type_of(name)(types.voidptr, shape_type), [pointer(start), shape])

    def emit(context: Any, builder: Any, _: Any, given: Any) -> Any:
        return context.make_tuple(builder, view_type, [read(context, builder, given[0], name) for name in reads])

    view_type = types.BaseTuple.from_types(list(map(type_of, reads)), collections.namedtuple("View", reads))
    return view_type, intrinsic(lambda _, addresses: (view_type(types.int64), emit))
