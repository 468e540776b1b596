"""The tensor that the package hands out."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _dlpack
from ._foreign import tensor_view
from ._program import FieldType
from ._view import View, device_name, gpu_named

if TYPE_CHECKING:
    from ._scaling import Scaling

_MOST_SHOWN = 8


class Affine(NamedTuple):
    """A channel holds (x - center) * scale + bias for the field's value x."""

    scale: float = 1.0
    bias: float = 0.0
    center: float = 0.0


# Affines are saved with models, so their pickles must name no private module.
Affine.__module__ = "fieldtensor"


@dataclass(frozen=True)
class Metrics:
    """What it cost to make a tensor."""

    zero_copy: bool
    bytes_copied: int = 0
    bytes_to_device: int = 0
    bytes_from_device: int = 0
    affine_operations: int = 0


@dataclass(frozen=True)
class Record:
    """Which fields a tensor's channels are."""

    arrays: tuple[FieldType, ...]
    channels: tuple[str, ...]
    affines: tuple[Affine, ...]
    association: str
    layout: str
    was_constant: tuple[bool, ...] = ()
    complex_arrays: frozenset[str] = frozenset()  # whose two channels were one PyVista array
    has_batch_axis: bool = True


def shortened(items: Any, count: int) -> str:
    """A list of `count` items, without the middle of a long one."""
    ends = _MOST_SHOWN // 2
    places = range(count) if count <= _MOST_SHOWN else [*range(ends), -1, *range(count)[-ends:]]
    return f"[{', '.join('...' if i < 0 else str(items[i]) for i in places)}]"


def _is_basic_index(key: tuple[Any, ...]) -> bool:
    """Whether NumPy answers it with a view, without reading a value."""
    kinds = (int, np.integer, slice, type(None), type(...))
    return all(isinstance(each, kinds) and not isinstance(each, bool) for each in key)


class Tensor:
    """Numbers on the CPU or a GPU, for `numpy.asarray` or any library's `from_dlpack`.

    `Tensor(array)` shares the memory of a NumPy array or a DLPack tensor. Tensors from `to_tensor`
    also know which fields their channels are.
    """

    __module__ = "fieldtensor"
    _record: Record | None = None

    def __init__(self, array: Any) -> None:
        self._view, copied = tensor_view(array)
        self._metrics = Metrics(zero_copy=not copied, bytes_copied=copied)

    @classmethod
    def _of(cls, view: View, metrics: Metrics, record: Record | None = None) -> Tensor:
        tensor = cls.__new__(cls)
        tensor._view, tensor._metrics, tensor._record = view, metrics, record
        return tensor

    @property
    def shape(self) -> tuple[int, ...]:
        return self._view.shape

    @property
    def ndim(self) -> int:
        return len(self.shape)

    @property
    def dtype(self) -> np.dtype[Any]:
        return np.dtype(self._view.dtype)

    @property
    def device(self) -> str:
        """Either "cpu" or "cuda:N"."""
        return device_name(self._view.gpu)

    @property
    def metrics(self) -> Metrics:
        return self._metrics

    @property
    def channels(self) -> list[str] | None:
        return list(self._record.channels) if self._record else None

    @property
    def affines(self) -> list[Affine] | None:
        """How each channel was normalised."""
        return list(self._record.affines) if self._record else None

    @property
    def scaling(self) -> Scaling | None:
        """The same with the channels' names, to save with a model."""
        from ._scaling import Scaling

        record = self._record
        return Scaling._of(record.arrays, record.affines, record.was_constant) if record else None

    @property
    def layout(self) -> str | None:
        return self._record.layout if self._record else None

    @property
    def association(self) -> str | None:
        return self._record.association if self._record else None

    def to(self, device: str) -> Tensor:
        """A copy on "cpu", "cuda" or "cuda:N", or the tensor itself if it is there already."""
        source = self._view
        gpu = gpu_named(device)
        if gpu == source.gpu:
            return self
        metrics = Metrics(
            zero_copy=False,
            bytes_copied=source.nbytes,
            bytes_to_device=0 if gpu is None else source.nbytes,
            bytes_from_device=0 if source.gpu is None else source.nbytes,
        )
        return self._of(source.copied_to(gpu), metrics, self._record)

    def numpy(self) -> NDArray[Any]:
        """An array over the same memory, which must be on the CPU."""
        return self._view.numpy()

    def __len__(self) -> int:
        if not self.shape:
            raise TypeError("a tensor without axes has no len()")
        return self.shape[0]

    def __bool__(self) -> bool:
        return True  # whatever its length, so that `tensor or default` asks for None alone

    def __getitem__(self, key: Any) -> Any:
        """Indexes as NumPy does. It gives a tensor, or a number for one element."""
        key = key if isinstance(key, tuple) else (key,)
        if not _is_basic_index(key):
            return Tensor(self.numpy()[key])
        source = self._view
        has_ellipsis = any(each is ... for each in key)
        # NumPy only works out addresses here, so they may be a GPU's.
        part = source._replace(gpu=None).numpy()[key if has_ellipsis else (*key, ...)]
        view = source._replace(
            address=source.address and part.__array_interface__["data"][0],
            shape=part.shape,
            strides=tuple(stride // source.itemsize for stride in part.strides),
        )
        if not part.shape and not has_ellipsis:
            return view.copied_to(None).numpy()[()]
        return self._of(view, Metrics(zero_copy=True), self._record_of_part(key))

    def _record_of_part(self, key: tuple[Any, ...]) -> Record | None:
        """Only a choice among the batch leaves the fields whole."""
        record = self._record
        if not (record and record.has_batch_axis and len(key) == 1 and key[0] not in (None, ...)):
            return None
        return replace(record, has_batch_axis=isinstance(key[0], slice))

    # A view holds an address, which means nothing to a copy or to another process.
    def __getstate__(self) -> tuple[Any, ...]:
        return np.asarray(self.to("cpu")), self.device, self._record

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        values, device, self._record = state
        self._view = Tensor(values.copy()).to(device)._view
        self._metrics = Metrics(zero_copy=False, bytes_copied=values.nbytes)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        array = self._view.numpy()
        if dtype is None or np.dtype(dtype) == array.dtype:
            return array.copy() if copy else array
        if copy is False:
            raise ValueError(f"a copy is needed to turn {array.dtype} into {np.dtype(dtype)}")
        return array.astype(dtype)

    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        return _dlpack.give(self._view, max_version, dl_device, copy, stream)

    def __dlpack_device__(self) -> tuple[int, int]:
        return _dlpack.device_of(self._view.gpu)

    def __repr__(self) -> str:
        parts = [f"shape={self.shape}", f"dtype={self.dtype}", f"device={self.device!r}"]
        if record := self._record:
            names = shortened([repr(name) for name in record.channels], len(record.channels))
            is_normalized = any(affine != Affine() for affine in record.affines)
            parts += [f"channels={names}", f"layout={record.layout!r}"]
            parts += [f"association={record.association!r}", f"normalized={is_normalized}"]
        elif self._view.gpu is None:
            parts.append(f"values={shortened(self.numpy().flat, math.prod(self.shape))}")
        return f"Tensor({', '.join(parts)})"
