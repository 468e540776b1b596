"""A dict of arrays as the runtime's dataset."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from . import _dict_axes
from ._batch import Batch
from ._dict_axes import MATRIX, Axes
from ._dict_grid import Geometry, make_mesh
from ._errors import Error, checked_text
from ._foreign import Unusable, as_array, as_view
from ._host import CELL, FIELD, POINT, Array, Host, Lattice, Loan, Piece
from ._tensor import Metrics, Tensor
from ._text import Text
from ._view import View, allocate, contiguous_strides, device_name, gpu_named, view_of_array

_COMPLEX = "is complex: pass its .real and .imag as two arrays"


def _describe_uniform(name: str, array: Any) -> Array:
    if array.shape == (0,) or (len(array.shape) > 1 and array.shape != MATRIX):
        return Array(name, why_unusable=f"has shape {array.shape}, not one tuple")
    dtype = np.dtype(array.dtype).name
    if dtype.startswith("complex"):
        return Array(name, why_unusable=_COMPLEX)

    def lend() -> Loan:
        view, copied = as_view(array)
        if view.gpu is not None:
            view, copied = view.copied_to(None), view.nbytes
        return Loan(Axes("NC", (1,)).channels(view.with_axis(0), ())[0], copied)

    return Array(name, dtype, math.prod(array.shape), tuples=1, lend=lend)


class Values:
    """Those of a dict's values that are arrays, and descriptions of the others."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.arrays: dict[str, Any] = {}
        self.refused: list[Array] = []
        for name, value in values.items():
            checked_text("an array's name", name)
            try:
                self.arrays[name] = as_array(value)
            except Unusable as error:
                self.refused.append(Array(name, why_unusable=str(error)))

    def axes(self, shape: Any, letters: Any, is_grid: bool, text: Text | None) -> Axes:
        if shape is not None and letters is not None:
            raise Error("with axes the arrays give the shape: leave out shape")
        if shape is not None:
            return _dict_axes.of_shape(shape)
        shapes = {name: array.shape for name, array in self.arrays.items() if array.shape}
        if self.refused and not shapes:
            raise Error(f'"{self.refused[0].name}" {self.refused[0].why_unusable}')
        if letters is not None:
            read = {n: s for n, s in shapes.items() if text and text.mentions(n, self.arrays)}
            return _dict_axes.of_letters(letters, read or shapes)
        return _dict_axes.inferred(shapes, is_grid, bool(text and text.is_elementwise(self.arrays)))


def describe_field_data(field_data: Mapping[str, Any]) -> list[Array]:
    values = Values(field_data)
    return [_describe_uniform(*item) for item in values.arrays.items()] + values.refused


class DictHost(Host):
    def __init__(
        self,
        values: Values,
        axes: Axes,
        geometry: Geometry,
        is_cells: bool,
        device: str,
        batch: Batch,
    ) -> None:
        super().__init__()
        self.axes = axes
        self.shape = axes.sizes_of("ZYXN")
        self.batch = batch
        batch.set_shape(axes.sizes_of("B"))
        self._is_cells = is_cells
        self._device = device
        self._gpus: set[int] = set()
        self._views: dict[str, View] = {}  # of the arrays that have been read
        self._outputs: dict[str, tuple[Array, bool, View]] = {}  # and whether each is uniform
        mesh, self._positions = make_mesh(axes, geometry, is_cells)
        self.pieces = [Piece(mesh, ([], [], []))]
        sampled = self.pieces[0].data[CELL if is_cells else POINT]
        for name, array in values.arrays.items():
            if array.shape:
                sampled.append(self._describe(name, array))
            else:
                self.pieces[0].data[FIELD].append(_describe_uniform(name, array))
        sampled += values.refused

    def _describe(self, name: str, array: Any) -> Array:
        components = self.axes.components_of(array.shape)
        if components is None:
            return Array(name, why_unusable=f"has shape {array.shape}, not {self.axes.wanted()}")
        dtype = np.dtype(array.dtype).name
        if dtype.startswith("complex"):
            return Array(name, why_unusable=_COMPLEX)
        # Not `self`: a cycle would keep a step's arrays until the next collection of garbage.
        axes, batch, views = self.axes, self.batch, self._views

        def lend() -> Loan:
            views[name], converted = (views[name], 0) if name in views else as_view(array)
            channels, copied = axes.channels(views[name], batch.item())
            return Loan(channels, converted + copied)

        return Array(name, dtype, math.prod(components), tuples=math.prod(self.shape), lend=lend)

    def description(self) -> tuple[Any, ...]:
        self.batch.item()
        return super().description()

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
        if not self._positions:
            raise Error(f"the program needs a grid: {self._advice_for_grid()}")
        return Loan(tuple(view_of_array(axis)[0] for axis in self._positions))

    def _advice_for_grid(self) -> str:
        return f"pass shape={self.shape} if the samples lie on one"

    def replace_image(self, piece: int, lattice: Lattice) -> None:
        steps = {axis: lattice[0][2 * i + 1] - lattice[0][2 * i] for i, axis in enumerate("XYZ")}
        sizes = {axis: max(count + (not self._is_cells), 1) for axis, count in steps.items()}
        if any(size > 1 for axis, size in sizes.items() if axis not in self.axes.grid):
            raise Error(f"the answer is finer along an axis that the shape {self.shape} lacks")
        self.shape = tuple(sizes[axis] for axis in reversed(self.axes.grid))

    def add_array(self, piece: int, association: int, array: Array, gpu: int | None) -> int:
        if self.axes.doubt and array.components > 1:
            raise Error(self.axes.doubt)
        name, item, is_uniform = str(array.name), self.batch.item(), association == FIELD
        if not any(item):
            samples = () if is_uniform else self.shape
            components = (array.components,) if array.components > 1 else ()
            shape = self.axes.sizes_of("B") + samples + components
            self._outputs[name] = array, is_uniform, allocate(shape, str(array.dtype), gpu)
        view = self._outputs[name][2]
        return view.address + view.itemsize * sum(i * s for i, s in zip(item, view.strides))

    def _result_of(self, name: str) -> Any:
        array, is_uniform, view = self._outputs[name]
        rank = len(self.axes.sizes)
        if array.components == 9 and any(len(v.shape) == rank + 2 for v in self._views.values()):
            shape = view.shape[:-1] + MATRIX
            view = view._replace(shape=shape, strides=contiguous_strides(shape))
        view = self.axes.in_given_order(view, is_uniform)
        return view.numpy() if view.gpu is None else Tensor._of(view, Metrics(zero_copy=False))

    def result(self) -> Any:
        return {name: self._result_of(name) for name in self._outputs}
