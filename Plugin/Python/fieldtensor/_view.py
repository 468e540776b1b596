"""Strided memory on any device, in the form that the extension takes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import Error, checked_text

_INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
DTYPES = ("bool", *_INTEGERS, "float16", "float32", "float64", "complex64", "complex128")


class View(NamedTuple):
    address: int
    dtype: str
    gpu: int | None  # CUDA's device number; None on the CPU
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in elements
    is_read_only: bool
    owner: object  # keeps the memory alive

    @property
    def itemsize(self) -> int:
        return np.dtype(self.dtype).itemsize

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.itemsize

    def _along(self, axis: int) -> tuple[View, ...]:
        first = self._replace(
            shape=self.shape[:axis] + self.shape[axis + 1 :],
            strides=self.strides[:axis] + self.strides[axis + 1 :],
        )
        step = self.strides[axis] * self.itemsize
        return tuple(
            first._replace(address=self.address + i * step) for i in range(self.shape[axis])
        )

    def rows(self) -> tuple[View, ...]:
        """One view for each index of the first axis."""
        return self._along(0)

    def columns(self) -> tuple[View, ...]:
        """One view for each index of the last axis."""
        return self._along(len(self.shape) - 1)

    def copied_to(self, gpu: int | None) -> View:
        copy = allocate(self.shape, self.dtype, gpu)
        # To the library, rank 0 is empty.
        _native.copy(*(view if view.shape else view.with_axis(0) for view in (self, copy)))
        return copy

    def with_axis(self, axis: int) -> View:
        """The same elements with a new axis of length 1 at index `axis`."""
        stride = self.shape[axis] * self.strides[axis] if axis < len(self.shape) else 1
        return self._replace(
            shape=(*self.shape[:axis], 1, *self.shape[axis:]),
            strides=(*self.strides[:axis], stride, *self.strides[axis:]),
        )

    def numpy(self) -> NDArray[Any]:
        """An array over the same host memory."""
        if self.gpu is not None:
            raise Error(f'the tensor is on {device_name(self.gpu)}: move it with .to("cpu") first')
        if not self.address:
            return np.empty(self.shape, self.dtype)
        return np.asarray(_ArrayInterface(self))


class _ArrayInterface:
    def __init__(self, view: View) -> None:
        self.owner = view.owner
        self.__array_interface__ = {
            "version": 3,
            "data": (view.address, view.is_read_only),
            "typestr": np.dtype(view.dtype).str,
            "shape": view.shape,
            "strides": tuple(stride * view.itemsize for stride in view.strides),
        }


def device_name(gpu: int | None) -> str:
    return "cpu" if gpu is None else f"cuda:{gpu}"


def gpu_named(device: object) -> int | None:
    # PyTorch's and JAX's device objects print as their names.
    return _native.gpu_named(checked_text("device", str(device)))


def contiguous_strides(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple(math.prod(shape[axis + 1 :]) for axis in range(len(shape)))


def view_of_array(array: NDArray[Any]) -> tuple[View, int]:
    """A view, and the bytes copied because the library could not read the array in place."""
    size = array.itemsize
    copied = 0
    if not (array.dtype.isnative and array.flags.aligned) or any(s % size for s in array.strides):
        array = array.astype(array.dtype.newbyteorder("="), order="C")
        copied = array.nbytes
    address, is_read_only = array.__array_interface__["data"]
    strides = tuple(stride // size for stride in array.strides)
    return View(address, array.dtype.name, None, array.shape, strides, is_read_only, array), copied


def allocate(shape: tuple[int, ...], dtype: str, gpu: int | None = None) -> View:
    """Row-major memory that nothing has touched."""
    address, owner = _native.allocate(shape or (1,), dtype, gpu)
    return View(address, dtype, gpu, shape, contiguous_strides(shape), False, owner)
