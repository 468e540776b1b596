"""A dict of arrays as the samples of a program."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._errors import Error, checked_count, checked_text
from ._foreign import Unusable, as_array, as_view
from ._program import Field, FieldType, Grid, unusable
from ._tensor import Metrics, Tensor
from ._view import View, allocate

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


def _make_grid(
    shape: Shape, spacing: ArrayLike | None, origin: ArrayLike | None, direction: ArrayLike | None
) -> Grid:
    matrix = _reals("direction", np.eye(3) if direction is None else direction)
    if matrix.shape not in ((3, 3), (9,)):
        raise Error(f"direction must be a 3x3 matrix, not of shape {matrix.shape}")
    if not matrix.any():
        raise Error("the direction matrix is singular: it is all zero")
    nx, ny, nz = (*reversed(shape), 1, 1)[:3]
    return Grid(
        extent=(0, nx - 1, 0, ny - 1, 0, nz - 1),
        origin=_xyz("origin", origin, len(shape), 0.0),
        spacing=_xyz("spacing", spacing, len(shape), 1.0),
        direction=tuple(matrix.ravel().tolist()),
        cell_centred=(False,) * 3,
    )


def _field(name: str, array: Any, shape: Shape, rank: int) -> Field:
    """The field of an array with samples of `shape`, as views of `rank` axes."""
    if shape not in (array.shape, array.shape[:-1]) or array.shape[len(shape) :] == (0,):
        wanted = f"{shape} or that and a last axis of components" if shape else "one tuple"
        return unusable(name, f"has shape {array.shape}, not {wanted}")
    dtype = np.dtype(array.dtype).name
    if dtype.startswith("complex"):
        return unusable(name, "is complex: pass its .real and .imag as two arrays")

    def load() -> tuple[tuple[View, ...], int]:
        view, copied = as_view(array)
        if not shape and view.gpu is not None:
            view, copied = view.copied_to(None), view.nbytes
        if view.shape == shape:
            view = view.with_axis(len(shape))
        while len(view.shape) <= rank:
            view = view.with_axis(0)
        return view.columns(), copied

    components = math.prod(array.shape[len(shape) :])
    return Field(FieldType(name, dtype, components, is_uniform=not shape), load)


def _take(values: Mapping[str, Any]) -> tuple[dict[str, Any], list[Field]]:
    """The values that are arrays, and the others as unusable fields."""
    arrays = {}
    refused = []
    for name, value in values.items():
        checked_text("an array's name", name)
        try:
            arrays[name] = as_array(value)
        except Unusable as error:
            refused.append(unusable(name, str(error)))
    return arrays, refused


def uniform_fields(field_data: Mapping[str, Any]) -> list[Field]:
    arrays, refused = _take(field_data)
    return [_field(name, array, (), 1) for name, array in arrays.items()] + refused


class DictSamples:
    def __init__(
        self,
        data: Mapping[str, Any],
        association: str,
        shape: Sequence[int] | None,
        spacing: ArrayLike | None,
        origin: ArrayLike | None,
        direction: ArrayLike | None,
    ) -> None:
        self.association = "cell" if association == "cell" else "point"
        arrays, refused = _take(data)
        if shape is not None:
            self.shape = _checked_shape(shape)
        elif refused and not any(array.shape for array in arrays.values()):
            raise Error(f'"{refused[0].type.name}" {refused[0].type.why_unusable}')
        else:
            self.shape = _infer_shape({name: a.shape for name, a in arrays.items() if a.shape})
        self.count = math.prod(self.shape)

        # A bare list of samples may be a point cloud, along which a derivative means nothing.
        self.grid = None
        if len(self.shape) > 1 or any(v is not None for v in (shape, spacing, origin, direction)):
            self.grid = _make_grid(self.shape, spacing, origin, direction)
            if association == "cell":
                self.grid = self.grid.at_cell_centres([i < len(self.shape) for i in range(3)])
        rank = 3 if self.grid else 1
        self.fields = [
            _field(name, array, self.shape, rank) if array.shape else _field(name, array, (), 1)
            for name, array in arrays.items()
        ] + refused

    def missing_grid(self) -> Error:
        return Error(f"the program needs a grid: pass shape={self.shape} if the samples lie on one")

    def positions(self) -> tuple[tuple[View, ...], int]:
        raise self.missing_grid()

    def skip(self) -> tuple[View | None, int]:
        return None, 0

    def allocate(self, output: FieldType, gpu: int | None) -> View:
        component_axis = (output.components,) if output.components > 1 else ()
        if output.is_uniform:
            return allocate(component_axis, str(output.dtype))
        return allocate(self.shape + component_axis, str(output.dtype), gpu)

    def result(self, outputs: Sequence[FieldType], buffers: Sequence[View]) -> dict[str, Any]:
        return {
            output.name: buffer.numpy()
            if buffer.gpu is None
            else Tensor._of(buffer, Metrics(zero_copy=False))
            for output, buffer in zip(outputs, buffers)
        }
