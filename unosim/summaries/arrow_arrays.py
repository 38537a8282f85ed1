"""Arrow arrays straight from memory. `pyarrow.array` would import pandas, which takes longer than a small run."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import ArrayLike, NDArray

from unosim.run.tally import Integers


def numbers(values: ArrayLike, known: NDArray[np.bool_] | None = None) -> Any:
    """Null where not `known`."""
    array = np.ascontiguousarray(values)
    mask = None if known is None else pa.py_buffer(np.packbits(known, bitorder="little"))
    return pa.Array.from_buffers(pa.from_numpy_dtype(array.dtype), len(array), [mask, pa.py_buffer(array)])


def texts(values: Sequence[str]) -> Any:
    encoded = [value.encode(errors="backslashreplace") for value in values]  # a file's name need not be Unicode
    ends = np.cumsum([0, *map(len, encoded)], dtype=np.int32)
    return pa.StringArray.from_buffers(len(encoded), pa.py_buffer(ends), pa.py_buffer(b"".join(encoded)))


def choices(words: Sequence[str], chosen: ArrayLike, known: NDArray[np.bool_] | None = None) -> Any:
    return pa.DictionaryArray.from_arrays(numbers(np.asarray(chosen, np.int32), known), texts(words))


def lists(values: Sequence[Integers]) -> Any:
    ends = np.cumsum([0, *map(len, values)], dtype=np.int32)
    return pa.ListArray.from_arrays(numbers(ends), numbers(np.concatenate(values)))


def as_integers(array: Any) -> Integers:
    if array.null_count or not pa.types.is_integer(array.type):
        raise TypeError("Not all are integers.")
    return np.from_dlpack(array).astype(np.int64, copy=False) if len(array) else np.zeros(0, np.int64)


def as_lists(array: Any) -> list[Integers]:
    values, ends = as_integers(array.values), array.offsets.to_pylist()
    return [values[start:end] for start, end in pairwise(ends)]
