"""Taking other libraries' arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _dlpack, _vtk_arrays
from ._errors import Error
from ._view import DTYPES, View, view_of_array


class Unusable(Exception):
    """Its message ends a sentence that starts with the value's name."""


def _as_numpy(value: Any) -> Any:
    if isinstance(value, (list, tuple)):
        return np.ma.asarray(value)  # keeps the masks of its items
    if hasattr(value, "GetNumberOfTuples") and not isinstance(value, np.ndarray):
        if _vtk_arrays.dtype_of(value) is None:
            raise Unusable("does not hold numbers")
        values = _vtk_arrays.read(value)[0]
        return values[:, 0] if values.shape[1] == 1 else values
    return np.asanyarray(value)


def as_array(value: Any) -> NDArray[Any] | View:
    """The value's numbers where they lie: an array on the host, or a view on a GPU."""
    try:
        if hasattr(value, "__dlpack__") and not isinstance(value, np.ndarray):
            view = _dlpack.take(value)
            return view.numpy() if view.gpu is None else view
        array = _as_numpy(value)
    except (BufferError, RuntimeError, TypeError, ValueError) as error:
        raise Unusable(f"cannot be read as an array: {error}") from error
    if array.dtype.name not in DTYPES:
        raise Unusable(f"holds {array.dtype}, which is not a supported type of number")
    if np.ma.is_masked(array):
        raise Unusable("has masked values: say what they stand for, as in .filled(numpy.nan)")
    return np.asarray(array)


def as_view(array: NDArray[Any] | View) -> tuple[View, int]:
    """A view, and the bytes copied to get it."""
    return (array, 0) if isinstance(array, View) else view_of_array(array)


def tensor_view(value: Any) -> tuple[View, int]:
    try:
        return as_view(as_array(value))
    except Unusable as error:
        raise Error(f"the tensor {error}") from error
