"""From a dataset's arrays to one channel-axis tensor."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import Any

from numpy.typing import DTypeLike

from . import _channels, _native
from ._errors import ROUNDED_INTEGERS, Error, choice_index
from ._program import RunOptions, RunReport, checked_threads
from ._record import ChannelRecord, channel_names
from ._samples import (
    ASSOCIATIONS,
    Chosen,
    Samples,
    Shape,
    check_same_shape,
    checked_names,
    each_of,
    is_batch,
)
from ._scaling import Fit, Scaling, scaled_by, warn_caller
from ._tensor import Metrics, Record, Tensor
from ._view import View, allocate, contiguous_strides, gpu_named


def to_tensor(
    image: Any,
    arrays: str | Sequence[str],
    *,
    association: str = "auto",
    layout: str = "channels_first",
    dtype: DTypeLike | None = None,
    normalize: str | Scaling | Tensor | Sequence[Sequence[float]] | None = None,
    device: str = "cpu",
    squeeze: bool = False,
    copy: bool = False,
    shape: Sequence[int] | None = None,
    threads: int = 0,
) -> Tensor:
    """Stacks the named arrays, or components such as "U_X", as channels.

    `image` is a dataset or a dict of arrays; a list, a generator or a Series of them is a batch.
    The tensor is (N, C, z, y, x), or (N, z, y, x, C) for "channels_last". Unless `copy` is set it
    shares the array's memory when that is laid out so already. `normalize` is "standard",
    "minmax", a Scaling or an earlier tensor. docs/python.md describes every argument.
    """
    choice_index("layout", layout, _channels.LAYOUTS)
    choice_index("association", association, ("auto", *ASSOCIATIONS))
    gpu = gpu_named(device)
    options = RunOptions(threads=checked_threads(threads))
    names = checked_names(arrays)
    is_measured = isinstance(normalize, str) and normalize != "none"
    fit = Fit(names, normalize, None, options) if is_measured else None
    # A generator may fill the same memory again for its next dataset.
    is_fleeting = is_batch(image) and not isinstance(image, (list, tuple))
    batch = _Batch(each_of(image, association, shape), names, association, fit, is_fleeting)

    types = batch.items[0].types
    if fit:
        scaling = fit.finish()._replace(arrays=types)
    elif normalize is None or isinstance(normalize, str):
        scaling = ChannelRecord.of(types)
    else:
        scaling = scaled_by("normalize", normalize, types)
    channels = channel_names(types)
    record = Record(
        *(types, channels, scaling.affines, ASSOCIATIONS[batch.association], layout),
        *(scaling.was_constant, batch.complex_arrays),
    )
    is_normalized = is_measured or scaling.scaled_count > 0
    element = _element_type(dtype, batch.items, is_normalized)
    spatial = _channels.squeezed(batch.shape) if squeeze else batch.shape
    extents = (len(batch.items), *_channels.item_shape(spatial, len(channels), layout))
    copied = sum(item.bytes_copied for item in batch.items)

    own = batch.items[0].channels[0]
    is_unchanged = (element, gpu) == (own.dtype, own.gpu) and not (is_normalized or copy)
    if is_unchanged and len(batch.items) == 1 and _is_laid_out(batch.items[0].channels, layout):
        view = own._replace(shape=extents, strides=contiguous_strides(extents))
        return Tensor._of(view, Metrics(zero_copy=not copied, bytes_copied=copied), record)

    view = allocate(extents, element, gpu)
    if fit:
        scaling = ChannelRecord.of(types, scaling.affines)  # its own data holds no surprise
    reports, noise = zip(
        *(
            _stack(item.channels, record, scaling, part, options)
            for item, part in zip(batch.items, view.rows())
        )
    )
    rounding = [ROUNDED_INTEGERS for report in reports if report.rounded_integers]
    warn_caller([*(fit.warnings if fit else ()), *rounding, *filter(None, noise)])
    metrics = Metrics(
        zero_copy=False,
        bytes_copied=copied + view.nbytes,
        bytes_to_device=sum(report.bytes_to_device for report in reports),
        bytes_from_device=sum(report.bytes_from_device for report in reports),
        affine_operations=scaling.scaled_count * len(batch.items) * math.prod(spatial),
    )
    return Tensor._of(view, metrics, record)


class _Batch:
    """The chosen arrays of each dataset. The first settles the association and the shape."""

    def __init__(
        self,
        datasets: Iterator[Samples],
        names: Sequence[str],
        association: str,
        fit: Fit | None,
        is_fleeting: bool,
    ) -> None:
        self.items: list[Chosen] = []
        for index, samples in enumerate(datasets):
            if index == 0:
                self._start(samples, names, association)
            check_same_shape(samples.shape(self.association), self.shape, index, self.association)
            try:
                item = samples.choose(self.association, names)
            except Error as error:
                raise Error(f"image {index}: {error}" if index else str(error)) from None
            self.items.append(_copied(item) if is_fleeting else item)
            self._check_components(index)
            if fit:
                fit.add(samples, ASSOCIATIONS[self.association])

    def _start(self, samples: Samples, names: Sequence[str], association: str) -> None:
        is_given = association != "auto"
        where = ASSOCIATIONS.index(association) if is_given else samples.association_of(names)
        self.association: int = where
        self.shape: Shape = samples.shape(where)
        self.complex_arrays = frozenset(n for n in names if (where, n) in samples.complex_arrays)

    def _check_components(self, index: int) -> None:
        for this, first in zip(self.items[index].types, self.items[0].types):
            if this.components != first.components:
                raise Error(
                    f'"{this.name}" has {this.components} components in image {index}, '
                    f"but {first.components} in image 0"
                )


def _copied(item: Chosen) -> Chosen:
    channels = tuple(each.copied_to(each.gpu) for each in item.channels)
    return Chosen(item.types, channels, item.bytes_copied + sum(each.nbytes for each in channels))


def _is_laid_out(channels: Sequence[View], layout: str) -> bool:
    """Whether the channels lie in one array just as they would in the tensor."""
    first = channels[0]
    is_last = layout == "channels_last"
    strides = [
        stride * (len(channels) if is_last else 1) for stride in contiguous_strides(first.shape)
    ]
    step = first.itemsize if is_last else first.nbytes
    return not first.is_read_only and all(
        each.owner is first.owner
        and each.address == first.address + index * step
        and all(size == 1 or a == b for size, a, b in zip(each.shape, each.strides, strides))
        for index, each in enumerate(channels)
    )


def _stack(
    channels: tuple[View, ...],
    record: Record,
    scaling: ChannelRecord,
    tensor: View,
    options: RunOptions,
) -> tuple[RunReport, str | None]:
    """Fills the contiguous tensor of one dataset, seen with the axes that its arrays have."""
    samples = channels[0].shape
    shape = _channels.item_shape(samples, len(channels), record.layout)
    tensor = tensor._replace(shape=shape, strides=contiguous_strides(shape))
    axis = _channels.item_channel_axis(samples, record.layout)
    report, noise = _native.stack(channels, record.channels, scaling, tensor, axis, options)
    return RunReport(*report), noise


def _element_type(dtype: DTypeLike | None, items: Sequence[Chosen], is_normalized: bool) -> str:
    if dtype is None or (isinstance(dtype, str) and dtype == "auto"):
        dtypes = tuple(each.dtype for item in items for each in item.types)
        return _native.stack_dtype(dtypes, is_normalized)
    name = _channels.real_dtype(dtype)
    if is_normalized and not name.startswith("float"):
        raise Error(f"normalised values need a floating-point dtype, not {name}")
    return name
