"""An xarray Dataset as the runtime's dataset. xarray is never imported here."""

from __future__ import annotations

import sys
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from ._batch import Batch
from ._dict_axes import Axes
from ._dict_grid import Geometry, checked_coordinates
from ._dict_host import DictHost, Values
from ._errors import Error
from ._host import Array
from ._text import Text

_ADVICE = 'name its dimensions x, y and z, or pass axes={"x": "lon", "y": "lat"} or the like'


def is_xarray(data: object) -> bool:
    return "xarray" in sys.modules and isinstance(data, sys.modules["xarray"].Dataset)


def _dimensions_by_letter(data: Any, axes: Any) -> dict[str, Hashable]:
    """For the grid they may also be scalar coordinates, as a selection leaves behind."""
    present = [*data.sizes, *(name for name, each in data.coords.items() if not each.ndim)]
    named = {} if axes is None else axes
    if not isinstance(named, Mapping) or any(str(key).upper() not in [*"XYZC"] for key in named):
        raise Error(f'axes must map "x", "y", "z" or "c" to dimensions of the Dataset: {axes!r}')
    found = {key.upper(): dimension for key, dimension in named.items()}
    for dimension in found.values():
        if dimension not in present:
            raise Error(f"axes names {dimension!r}, but the dimensions are {list(data.sizes)}")
        if list(found.values()).count(dimension) > 1:
            raise Error(f"axes names {dimension!r} more than once")
    for letter in sorted(set("XYZ") - set(found)):
        alike = [d for d in present if str(d).upper() == letter and d not in found.values()]
        if len(alike) > 1:
            raise Error(f'{alike} could each be the axis: pass axes={{"{letter.lower()}": ...}}')
        found.update(zip(letter, alike))
    return found


def _geometry(data: Any, dimensions: Mapping[str, Hashable]) -> Geometry:
    """An image if the coordinates are evenly spaced but for rounding, since more works on one."""
    coordinates, spacing, is_even = [], [], True
    for letter in "XYZ":
        name = dimensions.get(letter)
        given = data[name].values if name is not None else np.zeros(1)
        axis = checked_coordinates(f"the coordinates of {name!r}", given, given.size)
        first, last = axis[[0, -1]] if axis.size else (0, 0)
        rounding = np.finfo(given.dtype if given.dtype.kind == "f" else np.float64).eps
        step = (last - first) / (axis.size - 1) if axis.size > 1 else 1.0
        tolerance = min(2 * float(rounding) * max(abs(first), abs(last)), 1e-3 * abs(step))
        is_even &= bool((np.abs(axis - np.linspace(first, last, axis.size)) <= tolerance).all())
        coordinates.append(axis)
        spacing.append(step)
    if not is_even:
        return Geometry(coordinates=coordinates)
    return Geometry(spacing, [axis[0] if axis.size else 0 for axis in coordinates])


class XarrayHost(DictHost):
    """Only the variables that the program names are loaded, and only they give dimensions."""

    def __init__(self, data: Any, axes: Any, text: Text | None, device: str, batch: Batch) -> None:
        self._data = data
        named = _dimensions_by_letter(data, axes)
        self._component_dimension = named.pop("C", None)
        variables = {str(name): variable for name, variable in data.variables.items()}
        used = {dimension for each in data.data_vars.values() for dimension in each.dims}
        read = {
            name: variable
            for name, variable in variables.items()
            if (text.mentions(name, variables) if text else used.issuperset(variable.dims))
        }
        dimensions = self._sample_dimensions(read)
        asks_for_places = text and text.asks_for_places()
        if not dimensions or asks_for_places:
            dimensions += [d for d in named.values() if d in data.sizes and d not in dimensions]
        if not dimensions:
            raise Error(f"the program reads no array, and the Dataset has no grid: {_ADVICE}")
        batch.dimensions = batch.dimensions or dimensions
        if set(dimensions) != set(batch.dimensions):
            raise Error(f"one step has the dimensions {dimensions}, and another {batch.dimensions}")
        self._dimensions = dimensions = batch.dimensions
        grid = {letter: d for letter, d in named.items() if d in dimensions or asks_for_places}
        letter_of = {dimension: letter for letter, dimension in grid.items()}
        other = "B" if any(d in letter_of for d in dimensions) else "N"
        letters = "".join(letter_of.get(d, other) for d in dimensions)
        found = Axes(letters + "C", tuple(data.sizes[d] for d in dimensions))

        values = Values({name: self._aligned(variable) for name, variable in read.items()})
        values.refused += [
            Array(n, why_unusable="is not loaded") for n in variables if n not in read
        ]
        if other == "N":
            batch.why_no_reductions = f"the Dataset has no grid to reduce over: {_ADVICE}"
        super().__init__(values, found, _geometry(data, grid), False, device, batch)
        if text and "B" in letters:
            others = [d for d in dimensions if d not in letter_of]
            self.warnings += [
                f"dd{axis} is 0, since no dimension of the arrays is {axis}; if it is one of "
                f'{others}, pass axes={{"{axis}": ...}}'
                for axis in "xyz"
                if text.calls(f"dd{axis}") and axis.upper() not in letters
            ]
        labels = {name: self._labels(variable) for name, variable in read.items()}
        self.name_components({name: names for name, names in labels.items() if names})

    def _is_components(self, dimension: Hashable) -> bool:
        return dimension == self._component_dimension or f"_{dimension}".endswith("_component")

    def _sample_dimensions(self, variables: Mapping[str, Any]) -> list[Hashable]:
        ordered = sorted(variables.values(), key=lambda variable: -variable.ndim)
        found = dict.fromkeys(d for variable in ordered for d in variable.dims)
        return [dimension for dimension in found if not self._is_components(dimension)]

    def _aligned(self, variable: Any) -> Any:
        """A view with every dimension, in the common order."""
        if not variable.dims:
            return variable.values
        order = self._dimensions + [d for d in variable.dims if self._is_components(d)]
        return variable.set_dims({d: self._data.sizes[d] for d in order}).values

    def _labels(self, variable: Any) -> list[str]:
        components = [d for d in variable.dims if self._is_components(d)]
        labels = self._data[components[0]].values.tolist() if len(components) == 1 else []
        return labels if all(isinstance(label, str) for label in labels) else []

    def _advice_for_grid(self) -> str:
        return _ADVICE

    def result(self) -> Any:
        variables, coordinates = {}, {}
        for name, values in super().result().items():
            array, is_uniform, _ = self._outputs[name]
            pairs = zip(self._dimensions, self.axes.letters)
            dimensions = [d for d, letter in pairs if letter == "B" or not is_uniform]
            components = values.shape[len(dimensions) :]
            if len(components) == 2:
                dimensions += [f"{name}_row_component", f"{name}_column_component"]
            elif components == (self._data.sizes.get(self._component_dimension),):
                dimensions.append(self._component_dimension)
            elif components:
                dimensions.append(f"{name}_component")
                if array.component_names and all(array.component_names):
                    coordinates[dimensions[-1]] = list(array.component_names)
            variables[name] = (dimensions, values)
        used = {dimension for dimensions, _ in variables.values() for dimension in dimensions}
        kept = {
            name: each.variable
            for name, each in self._data.coords.items()
            if used.issuperset(each.dims) and name not in variables
            if name == self._component_dimension or not self._is_components(name)
        }
        return type(self._data)(variables, kept | coordinates)
