"""From a channel-axis tensor to a dataset's arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from numpy.typing import DTypeLike

from . import _channels, _native, _vtk
from ._channels import Shape
from ._errors import Error, checked_count, checked_text, choice_index
from ._foreign import tensor_view
from ._program import FieldType, RunOptions, checked_threads
from ._tensor import Affine, Record, Tensor
from ._view import View, view_of_array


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
    denormalize: bool | Tensor | Sequence[Sequence[float]] = True,
    threads: int = 0,
) -> Any:
    """A shallow copy of an image, or of each of a list, with the tensor's channels as arrays.

    `like`, a tensor from `to_tensor`, gives the arrays' names, types and units, and the layout.
    Without it, give `arrays`, each name with its number of channels, and `layout`. docs/python.md
    describes every argument.
    """
    options = RunOptions(threads=checked_threads(threads))
    images = _channels.as_batch(image)
    view = tensor_view(tensor)[0]
    if view.dtype.startswith("complex"):
        raise Error("the tensor is complex: make channels of its real and imaginary parts")
    record = _record(tensor, view, like, arrays, layout, association)
    if isinstance(denormalize, bool):
        affines = record.affines if denormalize else (Affine(),) * len(record.channels)
    else:
        affines = _channels.given_affines("denormalize", denormalize, record.channels)

    suffix = checked_text("suffix", suffix)
    types = [each._replace(name=each.name + suffix) for each in record.arrays]
    if dtype is not None:
        types = [each._replace(dtype=_channels.real_dtype(dtype)) for each in types]
    elif (arrays is None and denormalize is False) or (
        arrays is not None and denormalize is not True
    ):
        # The values are not in the units that the recorded, or the tensor's, type was chosen for.
        is_changed = any(affine != Affine() for affine in affines)
        element = _native.stack_dtype((view.dtype,), is_changed)
        types = [each._replace(dtype=element) for each in types]

    spatial = _channels.common_shape([_vtk.unwrap(each) for each in images], record.association)
    view = _fit(view, len(images), spatial, record)
    axis = _channels.item_channel_axis(spatial, record.layout)
    results = []
    for each, part in zip(images, view.rows()):
        count = _vtk.sample_count(_vtk.unwrap(each), record.association)
        new = [_vtk.new_array(field_type, count) for field_type in types]
        channels = tuple(c for _, values in new for c in view_of_array(values)[0].columns())
        _native.transfer(True, channels, affines, part, axis, options)
        results.append(_vtk.shallow_copy(each))
        for array, _ in new:
            _vtk.attach(results[-1], record.association, array)
    return results if _channels.is_batch(image) else results[0]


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
    choice_index("association", association, _vtk.ASSOCIATIONS)

    if arrays is not None:
        types = _named_types(arrays, view.dtype)
        channels = tuple(_native.channel_name(t, i) for t in types for i in range(t.components))
        affines = (Affine(),) * len(channels)
    elif model:
        types, channels, affines = model.arrays, model.channels, model.affines
        if own and own.channels != channels and sorted(own.channels) == sorted(channels):
            raise Error(f"the tensor has the channels {own.channels}, but like has {channels}")
    else:
        raise Error("say what the channels are: pass like=, or arrays= and layout=")
    choice_index("layout", layout, _channels.LAYOUTS)
    return Record(types, channels, affines, association, str(layout))


def _named_types(arrays: Mapping[str, int], dtype: str) -> tuple[FieldType, ...]:
    if not isinstance(arrays, Mapping) or not arrays:
        raise Error(
            f'arrays must give each name its channels, as in {{"p": 1, "U": 3}}: {arrays!r}'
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
