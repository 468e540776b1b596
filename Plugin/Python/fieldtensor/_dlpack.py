"""The DLPack protocol, in both directions."""

from __future__ import annotations

from typing import Any

import numpy as np

from . import _native
from ._view import DTYPES, View, contiguous_strides

CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
BFLOAT = 4
_VERSION = (1, 0)
# The library's work is ordered after this stream.
_LEGACY_DEFAULT_STREAM = 1


def _code_and_bits(dtype: str) -> tuple[int, int]:
    return TYPE_CODES[np.dtype(dtype).kind], 8 * np.dtype(dtype).itemsize


_DTYPES = {(*_code_and_bits(dtype), 1): dtype for dtype in DTYPES}


def device_of(gpu: int | None) -> tuple[int, int]:
    return (CPU, 0) if gpu is None else (CUDA, gpu)


def gpu_of(device: tuple[int, int]) -> int | None:
    kind, index = device
    if kind not in (CPU, CUDA_HOST, CUDA, CUDA_MANAGED):
        raise BufferError(f"DLPack device type {int(kind)} is neither the CPU nor CUDA")
    return index if kind in (CUDA, CUDA_MANAGED) else None


def take(producer: Any) -> View:
    """A view that keeps the producer's memory alive."""
    if getattr(producer, "requires_grad", False):
        producer = producer.detach()
    if hasattr(producer, "resolve_neg"):
        # PyTorch may keep a negation as a flag, which DLPack would drop.
        producer = producer.resolve_conj().resolve_neg()
    is_on_host = gpu_of(producer.__dlpack_device__()) is None
    stream = {} if is_on_host else {"stream": _LEGACY_DEFAULT_STREAM}
    try:
        capsule = producer.__dlpack__(max_version=_VERSION, **stream)
    except TypeError:
        capsule = producer.__dlpack__(**stream)
    address, device, element, shape, strides, is_read_only, owner = _native.take_capsule(capsule)
    if element[0] == BFLOAT:
        raise BufferError("bfloat16 is not supported, so convert it first, as with .float()")
    if element not in _DTYPES:
        raise BufferError(f"the DLPack type (code, bits, lanes) = {element} is not supported")
    if not address and all(shape):
        raise BufferError("it has no memory")
    strides = strides or contiguous_strides(shape)
    return View(address, _DTYPES[element], gpu_of(device), shape, strides, is_read_only, owner)


def give(
    view: View,
    max_version: tuple[int, int] | None,
    device: tuple[int, int] | None,
    copy: bool | None,
) -> object:
    """A capsule. Work on the view is complete, so the consumer's stream need not wait."""
    is_versioned = max_version is not None and max_version[0] >= _VERSION[0]
    gpu = view.gpu if device is None else gpu_of(device)
    obstacle = None
    if gpu != view.gpu:
        obstacle = "is on another device"
    elif any(stride < 0 for stride in view.strides):
        obstacle = "has negative strides"
    elif view.is_read_only and not is_versioned:
        obstacle = "is read-only, which DLPack before 1.0 cannot say"
    if obstacle and copy is False:
        raise BufferError(f"a copy is needed: the tensor {obstacle}")
    is_copied = bool(copy or obstacle)
    if is_copied:
        view = view.copied_to(gpu)
    return _native.make_capsule(
        view, device_of(gpu), _code_and_bits(view.dtype), is_versioned, view.is_read_only, is_copied
    )
