"""A dict of arrays as the runtime's dataset."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _host
from ._errors import Error, checked_count, checked_text
from ._foreign import Unusable, as_array, as_view
from ._host import CELL, FIELD, POINT, Array, Host, Loan, Mesh, Piece
from ._tensor import Metrics, Tensor
from ._view import View, allocate, device_name, gpu_named

Shape = tuple[int, ...]


def _checked_shape(shape: Any) -> Shape:
    sizes = tuple(shape) if isinstance(shape, Iterable) else (shape,)
    if not 1 <= len(sizes) <= 3:
        raise Error(f"shape must be (nz, ny, nx), (ny, nx) or (nx,), not {shape!r}")
    checked = tuple(checked_count("each size in shape", size, 0, 2**48) for size in sizes)
    if math.prod(checked) > 2**48:
        raise Error(f"shape {checked} has too many samples")
    return checked


def _infer_shape(shapes: Mapping[str, Shape]) -> Shape:
    """The one sample shape that all arrays fit, provided that one of them shows it whole."""
    if not shapes:
        raise Error("there is no array to take the samples from: pass shape=")
    shortest = min(shapes.values(), key=len)
    listed = ", ".join(f"{name} {shape}" for name, shape in shapes.items())
    if len(shortest) > 1 and all(len(shape) == len(shortest) for shape in shapes.values()):
        readings = [f"shape={shortest[:-1]} if it is"] if len(shortest) <= 4 else []
        if len(shortest) <= 3:
            readings.append(f"shape={shortest} if it is not")
        raise Error(
            f"cannot tell whether the last axis is components in {listed}: "
            f"pass {', or '.join(readings) or 'shape='}"
        )
    if len(shortest) > 3 or any(shortest not in (s, s[:-1]) for s in shapes.values()):
        raise Error(f"the arrays do not have the same samples: {listed}")
    return shortest


def _reals(what: str, value: ArrayLike) -> Any:
    try:
        return np.asarray(value, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise Error(f"{what} must be numbers, not {value!r}") from error


def _xyz(what: str, value: ArrayLike | None, rank: int, default: float) -> tuple[float, ...]:
    reals = _reals(what, default if value is None else value)
    if reals.ndim == 0:
        reals = np.full(rank, reals)
    if reals.shape not in ((3,), (rank,)):
        raise Error(f"{what} must be one number, or one per axis in the order x, y, z: {value!r}")
    return (*reals.tolist(), default, default)[:3]


def _make_image(
    shape: Shape,
    is_cells: bool,
    spacing: ArrayLike | None,
    origin: ArrayLike | None,
    direction: ArrayLike | None,
) -> Mesh:
    matrix = _reals("direction", np.eye(3) if direction is None else direction)
    if matrix.shape not in ((3, 3), (9,)):
        raise Error(f"direction must be a 3x3 matrix, not of shape {matrix.shape}")
    if not matrix.any():
        raise Error("the direction matrix is singular: it is all zero")
    nx, ny, nz = (*(size + (is_cells and size > 0) for size in reversed(shape)), 1, 1)[:3]
    return Mesh(
        _host.IMAGE,
        extent=(0, nx - 1, 0, ny - 1, 0, nz - 1),
        origin=_xyz("origin", origin, len(shape), 0.0),
        spacing=_xyz("spacing", spacing, len(shape), 1.0),
        direction=matrix.ravel().tolist(),
    )


def _describe(name: str, array: Any, shape: Shape, rank: int) -> Array:
    """An array with samples of `shape`, to be lent as views of `rank` axes."""
    if shape not in (array.shape, array.shape[:-1]) or array.shape[len(shape) :] == (0,):
        wanted = f"{shape} or that and a last axis of components" if shape else "one tuple"
        return Array(name, why_unusable=f"has shape {array.shape}, not {wanted}")
    dtype = np.dtype(array.dtype).name
    if dtype.startswith("complex"):
        return Array(name, why_unusable="is complex: pass its .real and .imag as two arrays")

    def lend() -> Loan:
        view, copied = as_view(array)
        if not shape and view.gpu is not None:
            view, copied = view.copied_to(None), view.nbytes
        if view.shape == shape:
            view = view.with_axis(len(shape))
        while len(view.shape) <= rank:
            view = view.with_axis(0)
        return Loan(view.columns(), copied)

    components = math.prod(array.shape[len(shape) :])
    return Array(name, dtype, components, tuples=math.prod(shape), lend=lend)


def _take(values: Mapping[str, Any]) -> tuple[dict[str, Any], list[Array]]:
    """The values that are arrays, and descriptions of the others."""
    arrays = {}
    refused = []
    for name, value in values.items():
        checked_text("an array's name", name)
        try:
            arrays[name] = as_array(value)
        except Unusable as error:
            refused.append(Array(name, why_unusable=str(error)))
    return arrays, refused


def describe_field_data(field_data: Mapping[str, Any]) -> list[Array]:
    arrays, refused = _take(field_data)
    return [_describe(name, array, (), 1) for name, array in arrays.items()] + refused


class DictHost(Host):
    def __init__(
        self,
        data: Mapping[str, Any],
        is_cells: bool,
        device: str,
        shape: Sequence[int] | None,
        spacing: ArrayLike | None,
        origin: ArrayLike | None,
        direction: ArrayLike | None,
    ) -> None:
        super().__init__()
        self._device = device
        self._gpus: set[int] = set()
        self._outputs: dict[str, View] = {}
        arrays, refused = _take(data)
        if shape is not None:
            self.shape = _checked_shape(shape)
        elif refused and not any(array.shape for array in arrays.values()):
            raise Error(f'"{refused[0].name}" {refused[0].why_unusable}')
        else:
            self.shape = _infer_shape({name: a.shape for name, a in arrays.items() if a.shape})

        # A bare list of samples may be a point cloud, along which a derivative means nothing.
        count = math.prod(self.shape)
        mesh, rank = Mesh(_host.NO_MESH, point_count=count, cell_count=count), 1
        if len(self.shape) > 1 or any(v is not None for v in (shape, spacing, origin, direction)):
            mesh, rank = _make_image(self.shape, is_cells, spacing, origin, direction), 3
        self.pieces = [Piece(mesh, ([], [], []))]
        sampled = self.pieces[0].data[CELL if is_cells else POINT]
        for name, array in arrays.items():
            if array.shape:
                sampled.append(_describe(name, array, self.shape, rank))
            else:
                self.pieces[0].data[FIELD].append(_describe(name, array, (), 1))
        sampled += refused

    def add_field_data(self, arrays: Sequence[Array]) -> None:
        """They also take the place of values that are no arrays."""
        names = {array.name for array in arrays}
        for each in self.pieces[0].data:
            each[:] = [a for a in each if not (a.why_unusable and a.name in names)]
        super().add_field_data(arrays)

    def lend_array(self, piece: int, association: int, index: int) -> Loan:
        loan = super().lend_array(piece, association, index)
        gpu = loan.components[0].gpu
        if gpu is not None:
            self._gpus.add(gpu)
            where = ", ".join(sorted(map(device_name, self._gpus)))
            if len(self._gpus) > 1:
                raise Error(f"the arrays are on several GPUs: {where}")
            if self._device not in ("auto", "cuda") and gpu_named(self._device) != gpu:
                raise Error(f"device is {self._device!r}, but the arrays are on {where}")
        return loan

    def lend_positions(self, piece: int) -> Loan:
        raise Error(f"the program needs a grid: pass shape={self.shape} if the samples lie on one")

    def add_array(self, piece: int, association: int, array: Array, gpu: int | None) -> int:
        samples = () if association == FIELD else self.shape
        components = (array.components,) if array.components > 1 else ()
        view = self._outputs[str(array.name)] = allocate(
            samples + components, str(array.dtype), gpu
        )
        return view.address

    def result(self) -> dict[str, Any]:
        return {
            name: view.numpy() if view.gpu is None else Tensor._of(view, Metrics(zero_copy=False))
            for name, view in self._outputs.items()
        }
