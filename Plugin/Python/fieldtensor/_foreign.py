"""Taking other libraries' arrays."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import Error
from ._view import DTYPES, View, view_of_array


class Unusable(Error):
    """Its message ends a sentence that starts with the value's name."""


def as_array(value: Any) -> NDArray[Any] | View:
    """The value's numbers where they lie, without a copy if it is an array of any kind."""
    if np.ma.is_masked(value):
        raise Unusable("has masked values: say what they stand for, as in .filled(numpy.nan)")
    try:
        array = np.asarray(value)
    except (TypeError, ValueError) as error:
        raise Unusable(f"is not an array: {error}") from error
    if array.dtype.name not in DTYPES:
        raise Unusable(f"holds {array.dtype}, which is not a supported type of number")
    return array


def as_view(array: NDArray[Any] | View) -> tuple[View, int]:
    """A view, and the bytes copied to get it."""
    return (array, 0) if isinstance(array, View) else view_of_array(array)
