"""Where the samples of a dict's arrays lie."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _host
from ._dict_axes import Axes
from ._errors import Error
from ._host import Mesh

Reals = NDArray[np.float64]


class Geometry(NamedTuple):
    spacing: ArrayLike | None = None
    origin: ArrayLike | None = None
    direction: ArrayLike | None = None
    coordinates: Sequence[ArrayLike] | None = None

    @property
    def is_given(self) -> bool:
        return any(value is not None for value in self)


def _reals(what: str, value: Any) -> Reals:
    try:
        if np.asarray(value).dtype.kind in "cmM" or np.ma.is_masked(value):
            raise TypeError
        return np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise Error(f"{what} must be real numbers, not {value!r}") from error


def _xyz(what: str, value: ArrayLike | None, grid: str, default: float) -> tuple[float, ...]:
    reals = _reals(what, default if value is None else value)
    if reals.ndim == 0:
        reals = np.full(len(grid), reals)
    if reals.shape not in ((3,), (len(grid),)):
        raise Error(f"{what} must be one number, or one per axis in the order x, y, z: {value!r}")
    by_letter = dict(zip("XYZ" if len(reals) == 3 else grid, reals.tolist()))
    return tuple(by_letter.get(letter, default) for letter in "XYZ")


def checked_coordinates(what: str, value: Any, count: int, noun: str = "points") -> Reals:
    reals = np.atleast_1d(_reals(what, value))
    if reals.shape != (count,):
        raise Error(f"{what} have shape {reals.shape}, but that axis has {count} {noun}")
    steps = np.diff(reals)
    if not np.isfinite(reals).all() or not ((steps > 0).all() or (steps < 0).all()):
        raise Error(f"{what} must be finite, and either rise or fall all the way")
    return np.array(reals)


def _positions(given: Any, grid: str, points: Sequence[int], is_cells: bool) -> list[Reals]:
    if not isinstance(given, (Sequence, np.ndarray)) or len(given) not in (3, len(grid)):
        raise Error(
            f"coordinates must be ({', '.join(grid.lower())}{',' * (len(grid) == 1)}): "
            "one array for each axis"
        )
    by_letter = dict(zip("XYZ" if len(given) == 3 else grid, given))
    noun = "cell edges" if is_cells else "points"
    return [
        checked_coordinates(f"the {letter.lower()} coordinates", by_letter.get(letter, 0), n, noun)
        for letter, n in zip("XYZ", points)
    ]


def make_mesh(axes: Axes, geometry: Geometry, is_cells: bool) -> tuple[Mesh, list[Reals]]:
    """The mesh, and the coordinates along x, y and z if it is rectilinear."""
    if not axes.grid:
        count = math.prod(axes.sizes)
        return Mesh(_host.NO_MESH, point_count=count, cell_count=count), []
    sizes = dict(zip(axes.grid, axes.sizes_of("XYZ")))
    points = [sizes[a] + (is_cells and sizes[a] > 0) if a in sizes else 1 for a in "XYZ"]
    extent = tuple(bound for count in points for bound in (0, count - 1))
    if geometry.coordinates is not None:
        if geometry._replace(coordinates=None).is_given:
            raise Error("coordinates place the samples: leave out spacing, origin and direction")
        positions = _positions(geometry.coordinates, axes.grid, points, is_cells)
        return Mesh(_host.RECTILINEAR, extent), positions
    direction = _reals("direction", np.eye(3) if geometry.direction is None else geometry.direction)
    if direction.shape not in ((3, 3), (9,)):
        raise Error(f"direction must be a 3x3 matrix, not of shape {direction.shape}")
    if not direction.any():
        raise Error("the direction matrix is singular: it is all zero")
    image = Mesh(
        _host.IMAGE,
        extent,
        origin=_xyz("origin", geometry.origin, axes.grid, 0.0),
        spacing=_xyz("spacing", geometry.spacing, axes.grid, 1.0),
        direction=direction.ravel().tolist(),
    )
    return image, []
