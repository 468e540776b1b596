"""From a dataset's arrays to one channel-axis tensor."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

from numpy.typing import DTypeLike

from . import _channels, _native, _vtk
from ._errors import ROUNDED_INTEGERS, Error, ProgramWarning, checked_text, choice_index
from ._program import FieldType, RunOptions, RunReport, checked_threads
from ._tensor import Affine, Metrics, Record, Tensor
from ._view import View, allocate, contiguous_strides, gpu_named, view_of_array


class _Item(NamedTuple):
    """The chosen arrays of one dataset."""

    types: tuple[FieldType, ...]
    views: tuple[View, ...]  # each (samples, components)
    bytes_copied: int

    @property
    def channels(self) -> tuple[View, ...]:
        return tuple(column for view in self.views for column in view.columns())


def to_tensor(
    image: Any,
    arrays: str | Sequence[str],
    *,
    association: str = "auto",
    layout: str = "channels_first",
    dtype: DTypeLike | None = None,
    normalize: str | Tensor | Sequence[Sequence[float]] | None = None,
    device: str = "cpu",
    squeeze: bool = False,
    copy: bool = False,
    threads: int = 0,
) -> Tensor:
    """Stacks the named arrays of an image, or of a list of images, as channels.

    The tensor is (N, C, z, y, x), or (N, z, y, x, C) for "channels_last". Unless `copy` is set it
    shares the array's memory when that is laid out so already. `normalize` is "standard",
    "minmax", an earlier tensor or its `affines`. docs/python.md describes every argument.
    """
    choice_index("layout", layout, _channels.LAYOUTS)
    gpu = gpu_named(device)
    options = RunOptions(threads=checked_threads(threads))
    datasets = [_vtk.unwrap(each) for each in _channels.as_batch(image)]
    names = _checked_names(arrays)
    association = _find_association(datasets[0], names, association)
    spatial = _channels.common_shape(datasets, association)
    if squeeze:
        spatial = _channels.squeezed(spatial)
    items = _read_batch(datasets, names, association)

    first = items[0]
    channels = tuple(_native.channel_name(t, i) for t in first.types for i in range(t.components))
    is_measured = isinstance(normalize, str) and normalize != "none"
    if is_measured:
        affines = _measure(str(normalize), channels, items, datasets, association, options)
    elif normalize is None or isinstance(normalize, str):
        affines = (Affine(),) * len(channels)
    else:
        affines = _channels.given_affines("normalize", normalize, channels)
    changed_channels = sum(affine != Affine() for affine in affines)
    element = _element_type(dtype, items, is_measured or changed_channels > 0)
    record = Record(first.types, channels, affines, association, layout)
    shape = (len(items), *_channels.item_shape(spatial, len(channels), layout))
    copied = sum(item.bytes_copied for item in items)

    is_laid_out = len(items) == len(names) == 1 and (layout == "channels_last" or shape[1] == 1)
    is_unchanged = element == first.views[0].dtype and not (is_measured or changed_channels)
    if is_laid_out and is_unchanged and gpu is None and not copy:
        view = first.views[0]._replace(shape=shape, strides=contiguous_strides(shape))
        return Tensor._of(view, Metrics(zero_copy=not copied, bytes_copied=copied), record)

    view = allocate(shape, element, gpu)
    axis = _channels.item_channel_axis(spatial, layout)
    reports = [
        RunReport(*_native.transfer(False, item.channels, affines, part, axis, options))
        for item, part in zip(items, view.rows())
    ]
    if any(report.rounded_integers for report in reports):
        warnings.warn(ROUNDED_INTEGERS, ProgramWarning, stacklevel=2)
    metrics = Metrics(
        zero_copy=False,
        bytes_copied=copied + view.nbytes,
        bytes_to_device=sum(report.bytes_to_device for report in reports),
        affine_operations=changed_channels * len(items) * math.prod(spatial),
    )
    return Tensor._of(view, metrics, record)


def _checked_names(arrays: str | Sequence[str]) -> list[str]:
    names = [arrays] if isinstance(arrays, str) else arrays
    # A set would give the channels another order in every process.
    if not isinstance(names, Sequence) or not names:
        raise Error(f"arrays must be a name or a list of names, not {arrays!r}")
    for name in names:
        if names.count(checked_text("an array's name", name)) > 1:
            raise Error(f'"{name}" is listed more than once')
    return list(names)


def _find_association(dataset: Any, names: Sequence[str], association: str) -> str:
    choice_index("association", association, ("auto", *_vtk.ASSOCIATIONS))
    if association != "auto":
        return association
    return max(
        _vtk.ASSOCIATIONS,
        key=lambda each: sum(map(_vtk.attributes(dataset, each).HasArray, names)),
    )


def _read_item(dataset: Any, names: Sequence[str], association: str) -> _Item:
    present = dict(_vtk.named_arrays(_vtk.attributes(dataset, association)))
    other = _vtk.other_association(association)
    types, views, copied = [], [], 0
    for name in names:
        if name not in present:
            if _vtk.attributes(dataset, other).HasArray(name):
                raise Error(f'"{name}" is {other} data, not {association} data')
            raise Error(f'there is no {association} array "{name}", only {list(present)}')
        array = present[name]
        why = _vtk.why_unusable(array, _vtk.sample_count(dataset, association))
        if why:
            raise Error(f'"{name}" {why}')
        values, count = _vtk.read(array)
        types.append(_vtk.field_type(name, array))
        views.append(view_of_array(values)[0])
        copied += count
    return _Item(tuple(types), tuple(views), copied)


def _read_batch(datasets: Sequence[Any], names: Sequence[str], association: str) -> list[_Item]:
    items = [_read_item(datasets[0], names, association)]
    for index, dataset in enumerate(datasets[1:], 1):
        try:
            items.append(_read_item(dataset, names, association))
        except Error as error:
            raise Error(f"image {index}: {error}") from None
        for this, first in zip(items[-1].types, items[0].types):
            if this.components != first.components:
                raise Error(
                    f'"{this.name}" has {this.components} components in image {index}, '
                    f"but {first.components} in image 0"
                )
    return items


def _measure(
    method: str,
    channels: tuple[str, ...],
    items: Sequence[_Item],
    datasets: Sequence[Any],
    association: str,
    options: RunOptions,
) -> tuple[Affine, ...]:
    choice_index("normalize", method, ("none", "standard", "minmax"))
    if _vtk.is_one_of_several_ranks():
        message = "the statistics cover this rank only; Stack Channels spans all ranks"
        warnings.warn(message, ProgramWarning, stacklevel=3)
    masks = [_vtk.skip_mask(dataset, association) for dataset in datasets]
    blocks = tuple(
        (item.channels, mask.address if mask else 0, bits)
        for item, (mask, bits) in zip(items, masks)
    )
    return tuple(Affine(*affine) for affine in _native.measure(method, channels, blocks, options))


def _element_type(dtype: DTypeLike | None, items: Sequence[_Item], is_normalized: bool) -> str:
    if dtype is None or (isinstance(dtype, str) and dtype == "auto"):
        dtypes = tuple(each.dtype for item in items for each in item.types)
        return _native.stack_dtype(dtypes, is_normalized)
    name = _channels.real_dtype(dtype)
    if is_normalized and not name.startswith("float"):
        raise Error(f"normalised values need a floating-point dtype, not {name}")
    return name
