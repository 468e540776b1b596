"""What to_tensor and from_tensor agree on: axes and element types."""

from __future__ import annotations

import numpy as np
from numpy.typing import DTypeLike

from ._errors import Error
from ._samples import Shape
from ._view import DTYPES

LAYOUTS = ("channels_first", "channels_last")


def squeezed(spatial: Shape) -> Shape:
    return tuple(size for size in spatial if size != 1) or (1,)


def item_shape(spatial: Shape, channels: int, layout: str) -> Shape:
    """A tensor's shape without the batch axis."""
    return (channels, *spatial) if layout == "channels_first" else (*spatial, channels)


def item_channel_axis(spatial: Shape, layout: str) -> int:
    return 0 if layout == "channels_first" else len(spatial)


def real_dtype(dtype: DTypeLike) -> str:
    try:
        name = np.dtype(dtype).name
    except (TypeError, ValueError):
        name = ""
    if name not in DTYPES or name.startswith("complex"):
        raise Error(
            f'dtype must be a real NumPy type or its name, such as "float32", not {dtype!r}'
        )
    return name
