"""A table of the runtime as NumPy columns."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._host import Host
from ._program import RunOptions
from ._request import Calculation
from ._view import View, contiguous_strides

Columns = dict[str, NDArray[Any]]


def tabulate(
    session: object, host: Host, calculation: Calculation, options: RunOptions
) -> tuple[Columns, str, bool]:
    rows, described, _, _, (text, reduces) = _native.tabulate(session, host, calculation, options)
    columns = {}
    for name, dtype, components, _, address, owner in described:
        shape = (rows, components) if components > 1 else (rows,)
        if dtype is None:
            columns[name] = np.array(owner, str)
        else:
            view = View(address, dtype, None, shape, contiguous_strides(shape), False, owner)
            columns[name] = view.numpy()
    return columns, text, reduces
