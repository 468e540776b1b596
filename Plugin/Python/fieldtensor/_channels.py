"""What to_tensor and from_tensor agree on: axes, element types and affines."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _vtk
from ._errors import Error, checked_number
from ._tensor import Affine, Tensor
from ._view import DTYPES

Shape = tuple[int, ...]
LAYOUTS = ("channels_first", "channels_last")


def is_batch(images: Any) -> bool:
    return isinstance(images, (list, tuple))


def as_batch(images: Any) -> list[Any]:
    if is_batch(images) and not images:
        raise Error("the list of images is empty")
    return list(images) if is_batch(images) else [images]


def common_shape(datasets: Sequence[Any], association: str) -> Shape:
    shapes = [_vtk.sample_shape(dataset, association) for dataset in datasets]
    for index, shape in enumerate(shapes):
        if shape != shapes[0]:
            raise Error(f"image {index} has {shape} {association}s, but image 0 has {shapes[0]}")
    return shapes[0]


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


def given_affines(what: str, given: Any, channels: Sequence[str]) -> tuple[Affine, ...]:
    """The affines of an earlier tensor, matched by name, or those of a list, in order."""
    if isinstance(given, Tensor):
        if given._record is None:
            raise Error(f"{what} needs a tensor that to_tensor made")
        if tuple(channels) == given._record.channels:
            return given._record.affines
        known = dict(zip(given._record.channels, given._record.affines))
        for name in channels:
            if name not in known:
                raise Error(
                    f'the tensor given as {what} has no channel "{name}", only {given.channels}: '
                    "pass its .affines to match them by position"
                )
        return tuple(known[name] for name in channels)
    try:
        affines = tuple(
            Affine(*(checked_number("each part of an affine", part) for part in parts))
            for parts in ([given] if isinstance(given, Affine) else given)
        )
    except TypeError:
        raise Error(
            f"{what} takes a tensor from to_tensor or a list of (scale, bias, center), "
            f"not {type(given).__name__}"
        ) from None
    if len(affines) not in (1, len(channels)):
        raise Error(f"{what} has {len(affines)} affines for the channels {list(channels)}")
    return affines * len(channels) if len(affines) == 1 else affines
