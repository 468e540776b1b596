"""Which axes of a dict's arrays are samples, components and a batch."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ._errors import Error, checked_count
from ._view import View, contiguous_strides

Shape = tuple[int, ...]
MATRIX = (3, 3)


def _picked(view: View, axes: Sequence[int]) -> View:
    return view._replace(
        shape=tuple(view.shape[axis] for axis in axes),
        strides=tuple(view.strides[axis] for axis in axes),
    )


@dataclass(frozen=True)
class Axes:
    # Slowest first: B, X, Y, Z, and N for samples that lie on no grid. One C stands where the
    # components are, in the arrays that have any.
    letters: str
    sizes: Shape  # of all but C
    takes_components: bool = True
    doubt: str | None = None  # the message, if the last axis might be components after all

    def _places(self, letters: str) -> list[int]:
        samples = self.letters.replace("C", "")
        return [i for letter in letters for i, each in enumerate(samples) if each == letter]

    def sizes_of(self, letters: str) -> Shape:
        return tuple(self.sizes[i] for i in self._places(letters))

    @property
    def grid(self) -> str:
        """The axes of the grid, in the order x, y, z."""
        return "".join(letter for letter in "XYZ" if letter in self.letters)

    def components_of(self, shape: Shape) -> Shape | None:
        """The component axes of an array of that shape, or None if it does not fit."""
        first = self.letters.index("C")
        end = first + len(shape) - len(self.sizes)
        components = shape[first:end]
        if end < first or shape[:first] + shape[end:] != self.sizes or 0 in components:
            return None
        fits = self.takes_components and (len(components) == 1 or components == MATRIX)
        return components if fits or not components else None

    def wanted(self) -> str:
        if not self.takes_components:
            return f"{self.sizes}"
        where = "a last axis" if self.letters.endswith("C") else f"axis {self.letters.index('C')}"
        return f"{self.sizes} or that and {where} of components"

    def channels(self, view: View, item: Shape) -> tuple[tuple[View, ...], int]:
        """One field of the batch as a view of each component, and the bytes copied for it."""
        first, count = self.letters.index("C"), len(view.shape) - len(self.sizes)
        samples = [i + count * (i >= first) for i in self._places("BZYXN")]
        view = _picked(view, [*samples, *range(first, first + count)])
        offset = sum(index * stride for index, stride in zip(item, view.strides))
        view = _picked(view, range(len(item), len(view.shape)))
        view = view._replace(address=view.address + offset * view.itemsize)
        copied = 0
        if (rank := self.letters.count("N")) > 1:
            if view.strides != contiguous_strides(view.shape):
                view, copied = view.copied_to(view.gpu), view.nbytes
            shape = (math.prod(view.shape[:rank]), *view.shape[rank:])
            view = view._replace(shape=shape, strides=contiguous_strides(shape))
        for axis, letter in enumerate("" if rank else "ZYX"):
            if letter not in self.letters:
                view = view.with_axis(axis)
        if count == 2:
            rows = _picked(view, [*range(len(view.shape) - 2), -1, -2]).columns()
            return tuple(entry for row in rows for entry in row.columns()), copied
        return view.columns() if count else (view,), copied

    def result_letters(self, is_uniform: bool) -> str:
        return re.sub("[^BC]", "", self.letters) if is_uniform else self.letters

    def in_given_order(self, view: View, is_uniform: bool) -> View:
        """A result that is stored as batch, z, y, x, components."""
        letters = self.result_letters(is_uniform)
        letters = letters.replace("C", "C" * (len(view.shape) - len(letters) + 1))
        stored = sorted(range(len(letters)), key=lambda axis: "BZYXNC".index(letters[axis]))
        return _picked(view, [stored.index(axis) for axis in range(len(letters))])


def _listed(shapes: Mapping[str, Shape]) -> str:
    return ", ".join(f"{name} {shape}" for name, shape in shapes.items())


def of_shape(shape: Any) -> Axes:
    sizes = tuple(shape) if isinstance(shape, Iterable) else (shape,)
    if not 1 <= len(sizes) <= 3:
        raise Error(f"shape must be (nz, ny, nx), (ny, nx) or (nx,), not {shape!r}")
    checked = tuple(checked_count("each size in shape", size, 0, 2**48) for size in sizes)
    if math.prod(checked) > 2**48:
        raise Error(f"shape {checked} has too many samples")
    return Axes("ZYXC"[3 - len(checked) :], checked)


def of_letters(axes: Any, shapes: Mapping[str, Shape]) -> Axes:
    """The array with the most axes gives the sizes."""
    letters = axes.upper().replace("CC", "C") if isinstance(axes, str) else ""
    single = letters.replace("B", "")
    if set(single) - set("CXYZ") or len(set(single)) < len(single) or not single.strip("C"):
        raise Error(
            'axes must have a letter for each axis, slowest first, as in "BCXY": one or more of '
            f"X, Y and Z, C for components, and B for each axis of a batch; not {axes!r}"
        )
    if not shapes:
        raise Error("there is no array to take the samples from: pass shape= in place of axes=")
    name = max(shapes, key=lambda each: len(shapes[each]))
    shape, has_components = shapes[name], "C" in letters
    first, rank = (letters + "C").index("C"), len(letters) - has_components
    sizes = shape[:first] + shape[first + len(shape) - rank :]
    found = Axes(letters if has_components else letters + "C", sizes, has_components)
    if len(shape) < rank or found.components_of(shape) is None:
        raise Error(f'axes is {axes!r}, but "{name}" has shape {shape}')
    return found


def inferred(shapes: Mapping[str, Shape], is_grid: bool, is_elementwise: bool) -> Axes:
    """The one sample shape that all arrays fit, provided that one of them shows it whole."""
    if not shapes:
        raise Error("there is no array to take the samples from: pass shape=")
    shortest = min(shapes.values(), key=len)
    rank, doubt = len(shortest), None
    if rank > 1 and all(len(shape) == rank for shape in shapes.values()):
        readings = [f"shape={shortest[:-1]} if it is"] if rank <= 4 else []
        if rank <= 3:
            readings.append(f"shape={shortest} if it is not")
        doubt = (
            f"cannot tell whether the last axis is components in {_listed(shapes)}: "
            f"pass {', or '.join(readings) or 'axes='}"
        )
        if not is_elementwise or len(set(shapes.values())) > 1:
            raise Error(doubt)
    elif rank > 3 or any(shortest not in (s, s[:-1]) for s in shapes.values()):
        raise Error(f"the arrays do not have the same samples: {_listed(shapes)}")
    # A bare list of samples may be a point cloud, along which a derivative means nothing.
    is_list = rank > 3 or (rank == 1 and not is_grid)
    return Axes("N" * rank + "C" if is_list else "ZYXC"[3 - rank :], shortest, doubt=doubt)
