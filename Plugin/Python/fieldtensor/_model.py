"""Running a trained model on a dataset."""

from __future__ import annotations

import importlib.util
import os
import re
from collections.abc import Callable, Iterable, Mapping, MutableMapping, Sequence
from importlib.machinery import PathFinder
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _channels, _native
from ._controller import is_one_of_several_ranks
from ._errors import Error, checked_count, checked_text
from ._evaluate import run
from ._foreign import Unusable, as_array, as_view
from ._from_tensor import named_types
from ._host import Host
from ._program import RunOptions
from ._record import ChannelRecord
from ._request import Calculation, Request
from ._samples import checked_names
from ._scaling import Scaling, path_bytes, scaling_in, warn_caller
from ._tensor import Tensor
from ._view import View
from ._vtk_host import is_vtk

Model = Callable[[NDArray[Any]], Any]
TileFunction = Callable[[memoryview, str, tuple[int, ...]], View]


class Application(NamedTuple):
    """As ften_model_options of fieldtensor/model.h."""

    model: bytes | TileFunction
    arrays: tuple[str, ...]
    association: int = 0
    scaling: ChannelRecord | bytes | None = None
    axes: str = ""
    outputs: str = ""
    suffix: str = "_pred"
    tile_sizes: tuple[int, ...] = ()
    halos: tuple[int, ...] = ()
    runtime_folder: bytes | None = None
    answer_channels: int = 0
    dtype: str | None = None  # that a function takes


def runtime_folder() -> bytes | None:
    """Of the package onnxruntime, whose library is loaded without importing it."""
    # The plugin's package may lie off the path, with that one unpacked beside it.
    beside = [os.path.dirname(os.path.dirname(__file__))]
    package = importlib.util.find_spec("onnxruntime") or PathFinder.find_spec("onnxruntime", beside)
    return os.fsencode(os.path.dirname(package.origin)) if package and package.origin else None


def _tile_function(model: Model) -> TileFunction:
    def answer(memory: memoryview, dtype: str, shape: tuple[int, ...]) -> View:
        # A copy, since the model may keep its input.
        result = model(np.frombuffer(memory, dtype).reshape(shape).copy())
        try:
            return as_view(as_array(result))[0]
        except Unusable as error:
            raise Error(f"the model's answer {error}") from error

    return answer


def _one_or_three(what: str, value: int | Iterable[int] | None, least: int) -> tuple[int, ...]:
    if value is None:
        return ()
    values = tuple(value) if isinstance(value, Iterable) else (value,)
    if len(values) not in (1, 3):
        raise Error(f"{what} must be one number, or three for x, y and z, not {value!r}")
    return tuple(checked_count(what, each, least, 2**31 - 1) for each in values)


def _channel_list(outputs: Mapping[str, int] | str | None) -> tuple[str, int]:
    """The text, and how many channels it must be given; 0 for any."""
    if outputs is None or isinstance(outputs, str):
        return checked_text("outputs", outputs or ""), 0
    entries, first = [], 0
    for each in named_types("outputs", outputs, "float32"):
        name = re.sub(r'["\\]', r"\\\g<0>", each.name)
        entries.append(f'"{name}"={first}:{first + each.components}')
        first += each.components
    return "; ".join(entries), first


def _scaling(given: Any) -> ChannelRecord | bytes | None:
    if isinstance(given, (str, os.PathLike)):
        return path_bytes(given)
    scaling = scaling_in("scaling", given)
    if scaling is None and given is not None:
        raise Error(f"scaling must be a Scaling or the path of one, not {type(given).__name__}")
    return None if scaling is None else scaling._record


def apply_model(
    image: Any,
    model: str | os.PathLike[str] | Model,
    arrays: str | Sequence[str],
    outputs: Mapping[str, int] | str | None = None,
    scaling: Scaling | Tensor | str | os.PathLike[str] | None = None,
    tile: int | Sequence[int] | None = None,
    halo: int | Sequence[int] | None = None,
    suffix: str = "_pred",
    *,
    axes: str | None = None,
    dtype: DTypeLike | None = None,
    association: str = "auto",
    shape: Sequence[int] | None = None,
    device: str = "auto",
    threads: int = 0,
    controller: Any = None,
    report: MutableMapping[str, Any] | None = None,
) -> Any:
    """A shallow copy of `image` with a model's answer as arrays, worked out tile by tile.

    `model` is an .onnx file, or a function of an (N, C, z, y, x) NumPy array. `outputs` gives each
    new array its number of channels. `tile` includes `halo`, and each is one number or three for
    x, y and z. docs/models.md describes every argument.
    """
    is_dict_with_shape = isinstance(image, Mapping) and shape is not None
    if not (is_vtk(image) or is_dict_with_shape):
        raise Error(
            "image must be a VTK or PyVista dataset, or a dict of arrays with shape=, not this "
            + type(image).__name__
        )
    is_file = isinstance(model, (str, os.PathLike))
    if not (is_file or callable(model)):
        raise Error(f"model must be an .onnx file or a function, not {type(model).__name__}")
    if is_file and dtype is not None:
        raise Error("dtype is for a function: an .onnx file has its own")
    listed, channels = _channel_list(outputs)
    application = Application(
        path_bytes(model) if isinstance(model, (str, os.PathLike)) else _tile_function(model),
        checked_names(arrays),
        scaling=_scaling(scaling),
        axes=checked_text("axes", axes or ""),
        outputs=listed,
        suffix=checked_text("suffix", suffix),
        tile_sizes=_one_or_three("tile", tile, 0),
        halos=_one_or_three("halo", halo, 0),
        runtime_folder=runtime_folder() if is_file else None,
        answer_channels=channels,
        dtype=None if dtype is None else _channels.real_dtype(dtype),
    )

    def call(
        session: object, host: Host, calculation: Calculation, options: RunOptions
    ) -> tuple[Any, str, bool]:
        located = application._replace(association=calculation.association)
        text, _ = _native.apply_model(host, located, options)
        return host.result(), text, False

    request = Request(
        device=device,
        association=association,
        shape=shape,
        threads=threads,
        controller=controller,
        report=report,
    )
    if controller is None and is_vtk(image) and is_one_of_several_ranks():
        warn_caller(["the model sees this rank's piece only; pass controller= to span all ranks"])
    return run(call, None, image, "", request)
