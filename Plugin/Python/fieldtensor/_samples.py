"""The datasets that to_tensor, from_tensor and Scaling are given, and the arrays chosen in them."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from . import _host
from ._dict_host import DictHost
from ._errors import Error, checked_text
from ._host import Array, Host, Loan
from ._program import FieldType
from ._pyvista import marked_names
from ._record import channel_names
from ._request import Request
from ._view import View
from ._vtk_host import is_vtk

Shape = tuple[int, ...]
ASSOCIATIONS = ("point", "cell")


def is_batch(data: Any) -> bool:
    is_one = (
        is_vtk(data) or hasattr(data, "SMProxy") or isinstance(data, (Mapping, str, np.ndarray))
    )
    return isinstance(data, Iterable) and not is_one


def checked_names(arrays: str | Sequence[str]) -> tuple[str, ...]:
    names = [arrays] if isinstance(arrays, str) else arrays
    # A set would give the channels another order in every process.
    if not isinstance(names, Sequence) or not names:
        raise Error(f"arrays must be a name or a list of names, not {arrays!r}")
    seen = set()
    for name in names:
        if checked_text("an array's name", name) in seen:
            raise Error(f'"{name}" is listed more than once')
        seen.add(name)
    return tuple(names)


def _as_bool(array: Array) -> Loan:
    loan = array.lend()
    return loan._replace(components=tuple(each._replace(dtype="bool") for each in loan.components))


class Chosen(NamedTuple):
    """Arrays of one dataset, without the dataset."""

    types: tuple[FieldType, ...]
    channels: tuple[View, ...]
    bytes_copied: int


class Samples:
    """One dataset or dict, as the runtime's host."""

    def __init__(self, data: Any, association: str, shape: Sequence[int] | None) -> None:
        self.host: Host = Request(association=association, shape=shape).host(data, None)
        self.complex_arrays: set[tuple[int, str | None]] = set()  # by association and name
        for association_index in range(len(ASSOCIATIONS) if self.host.kind == _host.SINGLE else 0):
            self._keep_pyvista_types(getattr(data, "VTKObject", data), association_index)

    def _keep_pyvista_types(self, dataset: Any, association: int) -> None:
        arrays = self.host.pieces[0].data[association]
        bools = marked_names(dataset, "bitarray", association)
        pairs = marked_names(dataset, "complex", association)
        for index, array in enumerate(arrays):
            if array.name in bools and array.dtype == "uint8":
                lend = partial(_as_bool, array)
                arrays[index] = array._replace(dtype="bool", vtk_type=0, lend=lend)
            elif array.name in pairs and array.components == 2:
                arrays[index] = array._replace(component_names=("real", "imag"), why_unusable=None)
                self.complex_arrays.add((association, array.name))

    def _piece(self) -> _host.Piece:
        if self.host.kind != _host.SINGLE:
            raise Error(
                "composite data is no one tensor: pass one of its blocks, or a list of them, or "
                "use the Stack Channels filter"
            )
        return self.host.pieces[0]

    def shape(self, association: int) -> Shape:
        """Samples along z, y and x, or just their number if the dataset is not structured."""
        if isinstance(self.host, DictHost):
            return self.host.shape
        mesh = self._piece().mesh
        if mesh.kind in (_host.NO_MESH, _host.UNSTRUCTURED):
            return ((mesh.point_count, mesh.cell_count)[association],)
        points = [max(mesh.extent[i + 1] - mesh.extent[i] + 1, 0) for i in (4, 2, 0)]
        return tuple(n - (association == _host.CELL and n > 1) for n in points)

    def _locate(self, association: int, names: Sequence[str]) -> dict[str, tuple[Array, slice]]:
        """Those of the names that are arrays or components here, each with its channels."""
        present = {each.name: each for each in reversed(self._piece().data[association])}
        found = {}
        for name in names:
            if name in present:
                found[name] = present[name], slice(None)
            for prefix in (name[:i] for i, letter in enumerate(name) if letter == "_"):
                if name not in found and prefix in present:
                    components = channel_names([_type_of(present[prefix])])
                    if name in components:
                        index = components.index(name)
                        found[name] = present[prefix], slice(index, index + 1)
        return found

    def association_of(self, names: Sequence[str]) -> int:
        return max((_host.POINT, _host.CELL), key=lambda each: len(self._locate(each, names)))

    def choose(self, association: int, names: Sequence[str]) -> Chosen:
        found = self._locate(association, names)
        here, there = ASSOCIATIONS[association], ASSOCIATIONS[1 - association]
        count = math.prod(self.shape(association))
        types, loans = [], {}
        channels: list[View] = []
        for name in names:
            if name not in found:
                if self._locate(1 - association, [name]):
                    raise Error(f'"{name}" is {there} data, not {here} data')
                present = [each.name for each in self._piece().data[association] if each.name]
                raise Error(f'there is no {here} array "{name}", only {present}')
            array, part = found[name]
            if array.why_unusable or not array.dtype:
                raise Error(f'"{array.name}" {array.why_unusable or "does not hold numbers"}')
            if array.tuples != count:
                raise Error(f'"{array.name}" has {array.tuples} tuples for {count} {here}s')
            if array.name not in loans:
                loans[array.name] = array.lend()
            channels += loans[array.name].components[part]
            types.append(_type_of(array) if name == array.name else FieldType(name, array.dtype))
        copied = sum(loan.bytes_copied for loan in loans.values())
        return Chosen(tuple(types), tuple(channels), copied)


def _type_of(array: Array) -> FieldType:
    return FieldType(str(array.name), array.dtype, array.components, array.component_names)


def each_of(data: Any, association: str, shape: Sequence[int] | None) -> Iterator[Samples]:
    """A batch is gone through once, so that a generator or a Series loads one step at a time."""
    times = getattr(data, "times", None) if is_batch(data) else None
    count = 0
    for count, each in enumerate(data if is_batch(data) else [data], 1):
        samples = Samples(each, association, shape)
        samples.host.time = 0.0 if times is None else float(times[count - 1])
        yield samples
    if not count:
        raise Error("the list of images is empty")


def check_same_shape(shape: Shape, first: Shape, index: int, association: int) -> None:
    if shape != first:
        noun = ASSOCIATIONS[association]
        raise Error(f"image {index} has {shape} {noun}s, but image 0 has {first}")
