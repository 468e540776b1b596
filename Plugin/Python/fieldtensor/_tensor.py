"""The tensor that the package hands out."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _dlpack
from ._foreign import tensor_view
from ._program import FieldType
from ._view import View, device_name, gpu_named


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
        channels = f", channels={self.channels}" if self._record else ""
        return f"Tensor(shape={self.shape}, dtype={self.dtype}, device={self.device!r}{channels})"
