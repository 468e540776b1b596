"""From a channel-axis tensor to a dataset's arrays."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from numpy.typing import DTypeLike

from . import _channels, _native
from ._errors import Error, checked_count, checked_text, choice_index
from ._foreign import tensor_view
from ._program import FieldType, RunOptions, checked_threads
from ._pyvista import marked_names
from ._record import ChannelRecord, channel_names
from ._samples import ASSOCIATIONS, Shape, check_same_shape, each_of, is_batch
from ._scaling import Scaling, scaled_by, scaling_in, warn_caller
from ._tensor import Affine, Record, Tensor
from ._view import View


def from_tensor(
    image: Any,
    tensor: Any,
    *,
    like: Tensor | None = None,
    arrays: Mapping[str, int] | None = None,
    layout: str | None = None,
    association: str | None = None,
    suffix: str = "",
    dtype: DTypeLike | None = None,
    denormalize: bool | Scaling | Tensor | Sequence[Sequence[float]] = True,
    shape: Sequence[int] | None = None,
    threads: int = 0,
) -> Any:
    """A shallow copy of an image, or of each of a list, with the tensor's channels as arrays.

    `like`, a tensor from `to_tensor`, gives the arrays' names, types and units, and the layout.
    Without it, give `arrays`, each name with its number of channels, and `layout`. docs/python.md
    describes every argument.
    """
    options = RunOptions(threads=checked_threads(threads))
    view = tensor_view(tensor)[0]
    if view.dtype.startswith("complex"):
        raise Error("the tensor is complex: make channels of its real and imaginary parts")
    record = _record(tensor, view, like, arrays, layout, association)
    scaling = _scaling(record, denormalize, is_named=arrays is not None)

    element = None if dtype is None else _channels.real_dtype(dtype)
    if dtype is None and (denormalize is False if arrays is None else denormalize is not True):
        # The values are not in the units that the recorded, or the tensor's, type was chosen for.
        element = _native.stack_dtype((view.dtype,), scaling.scaled_count > 0)
    suffix = checked_text("suffix", suffix)
    types = [t._replace(name=t.name + suffix, dtype=element or t.dtype) for t in scaling.arrays]
    scaling = scaling._replace(arrays=tuple(types))
    pairs = {name + suffix for name in record.complex_arrays}
    remedy = 'to keep the fractions, pass dtype="float32"' if dtype is None else None

    where = ASSOCIATIONS.index(record.association)
    datasets = list(each_of(image, record.association, shape))
    spatial = datasets[0].shape(where)
    for index, each in enumerate(datasets):
        check_same_shape(each.shape(where), spatial, index, where)
    axis = _channels.item_channel_axis(spatial, record.layout)
    results, warnings = [], []
    for each, part in zip(datasets, _fit(view, len(datasets), spatial, record).rows()):
        report, _ = _native.unstack(each.host, where, scaling, part, axis, remedy, options)
        warnings += json.loads(report)["warnings"]
        results.append(each.host.result())
        _mark_for_pyvista(results[-1], where, types, pairs)
    warn_caller(warnings)
    return results if is_batch(image) else results[0]


def _scaling(record: Record, denormalize: Any, is_named: bool) -> ChannelRecord:
    if denormalize is True:
        return ChannelRecord.of(record.arrays, record.affines, record.was_constant)
    if denormalize is False:
        return ChannelRecord.of(record.arrays)
    types = record.arrays
    if is_named and (scaling := scaling_in("denormalize", denormalize)):
        # An array that is named after one of the scaling has that one's components.
        known = {(t.name, t.components): t.component_names for t in scaling._record.arrays}
        types = tuple(t._replace(component_names=known.get((t.name, t.components))) for t in types)
    return scaled_by("denormalize", denormalize, types)


def _mark_for_pyvista(
    result: Any, association: int, types: Sequence[FieldType], pairs: set[str]
) -> None:
    dataset = getattr(result, "VTKObject", result)
    for each in types:
        if each.dtype == "bool":
            marked_names(dataset, "bitarray", association).add(each.name)
        elif each.name in pairs and str(each.dtype).startswith("float"):
            marked_names(dataset, "complex", association).add(each.name)


def _record(
    tensor: Any,
    view: View,
    like: Tensor | None,
    arrays: Mapping[str, int] | None,
    layout: str | None,
    association: str | None,
) -> Record:
    """What the tensor's channels are to become."""
    own = tensor._record if isinstance(tensor, Tensor) else None
    if like is not None and (not isinstance(like, Tensor) or like._record is None):
        raise Error(f"like must be a tensor that to_tensor made, not this {type(like).__name__}")
    if like is not None and arrays is not None:
        raise Error("pass like= or arrays=, not both")
    model = own if like is None else like._record

    if own and layout not in (None, own.layout):
        raise Error(f"layout is {layout!r}, but the tensor is {own.layout!r}")
    known = own or model
    layout = layout or (known.layout if known else None)
    association = association or (model.association if model else "point")
    choice_index("association", association, ASSOCIATIONS)

    if arrays is None and not model:
        raise Error("say what the channels are: pass like=, or arrays= and layout=")
    choice_index("layout", layout, _channels.LAYOUTS)
    if arrays is not None or not model:
        types = named_types("arrays", arrays, view.dtype)
        channels = channel_names(types)
        return Record(types, channels, (Affine(),) * len(channels), association, str(layout))
    if own and own.channels != model.channels and sorted(own.channels) == sorted(model.channels):
        raise Error(f"the tensor has the channels {own.channels}, but like has {model.channels}")
    return replace(model, association=association, layout=str(layout))


def named_types(what: str, arrays: Mapping[str, int] | None, dtype: str) -> tuple[FieldType, ...]:
    if not isinstance(arrays, Mapping) or not arrays:
        raise Error(
            f'{what} must give each name its channels, as in {{"p": 1, "U": 3}}: {arrays!r}'
        )
    for name, count in arrays.items():
        if not checked_text("an array's name", name):
            raise Error("an array's name is empty")
        checked_count(f'the number of channels of "{name}"', count, 1, 2**20)
    return tuple(FieldType(name, dtype, int(count)) for name, count in arrays.items())


def _fit(view: View, batch: int, spatial: Shape, record: Record) -> View:
    """The view with all its axes. Only axes of length 1 may have been left out of it."""
    channels = len(record.channels)
    shape = (batch, *_channels.item_shape(spatial, channels, record.layout))
    items = []
    for axes in (spatial, _channels.squeezed(spatial)):
        items.append(_channels.item_shape(axes, channels, record.layout))
        if channels == 1:
            items.append(axes)
    if view.shape not in [(batch, *item) for item in items] + (items if batch == 1 else []):
        axis_names = ("z", "y", "x") if len(spatial) == 3 else (f"{record.association}s",)
        order = ("C", *axis_names) if record.layout == "channels_first" else (*axis_names, "C")
        raise Error(
            f"the tensor has shape {view.shape}, but the {record.association} data and the "
            f"channels {list(record.channels)} need {shape}, which is (N, {', '.join(order)})"
        )
    strides = (stride for size, stride in zip(view.shape, view.strides) if size != 1)
    return view._replace(shape=shape, strides=tuple(0 if n == 1 else next(strides) for n in shape))
