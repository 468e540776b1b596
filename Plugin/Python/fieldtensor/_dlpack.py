"""The DLPack protocol, in both directions."""

from __future__ import annotations

import contextlib
import sys
from typing import Any

import numpy as np

from . import _native
from ._errors import Error
from ._view import DTYPES, View, contiguous_strides, device_name

CPU, CUDA, CUDA_HOST, CUDA_MANAGED = 1, 2, 3, 13
TYPE_CODES = {"i": 0, "u": 1, "f": 2, "c": 5, "b": 6}
BFLOAT = 4
_VERSION = (1, 0)
# The library's work is ordered after this stream.
_LEGACY_DEFAULT_STREAM = 1
_UNSYNCHRONISED = -1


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


def _on_its_gpu(producer: Any, gpu: int) -> contextlib.AbstractContextManager[Any]:
    """From a GPU that is not current, PyTorch refuses to export and CuPy picks a wrong stream."""
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    context: contextlib.AbstractContextManager[Any] = contextlib.nullcontext()
    if torch and isinstance(producer, torch.Tensor):
        context = torch.cuda.device(gpu)
    elif cupy and isinstance(producer, cupy.ndarray):
        context = cupy.cuda.Device(gpu)
    return context


def _capsule_of(producer: Any, **stream: int) -> object:
    try:
        return producer.__dlpack__(max_version=_VERSION, **stream)
    except TypeError:
        return producer.__dlpack__(**stream)


def take(producer: Any) -> View:
    """A view that keeps the producer's memory alive."""
    if getattr(producer, "requires_grad", False):
        producer = producer.detach()
    if hasattr(producer, "resolve_neg"):
        # PyTorch may keep a negation as a flag, which DLPack would drop.
        producer = producer.resolve_conj().resolve_neg()
    gpu = gpu_of(producer.__dlpack_device__())
    if gpu is None:
        capsule = _capsule_of(producer)
    else:
        with _on_its_gpu(producer, gpu):
            capsule = _capsule_of(producer, stream=_LEGACY_DEFAULT_STREAM)
    address, device, element, shape, strides, is_read_only, owner = _native.take_capsule(capsule)
    if element[0] == BFLOAT:
        raise BufferError("bfloat16 is not supported, so convert it first, as with .float()")
    if element not in _DTYPES:
        raise BufferError(f"the DLPack type (code, bits, lanes) = {element} is not supported")
    if not address and all(shape):
        raise BufferError("it has no memory")
    strides = strides or contiguous_strides(shape)
    return View(address, _DTYPES[element], gpu_of(device), shape, strides, is_read_only, owner)


def _gpu_wanted(device: tuple[int, int]) -> int | None:
    gpu = gpu_of(device)
    if tuple(device) != device_of(gpu):
        raise BufferError(f"cannot export to the DLPack device {tuple(map(int, device))}")
    return gpu


def _copied_to(view: View, gpu: int | None) -> View:
    try:
        return view.copied_to(gpu)
    except (Error, OverflowError) as error:
        raise BufferError(f"cannot export to {device_name(gpu)}: {error}") from error


def give(
    view: View,
    max_version: tuple[int, int] | None,
    device: tuple[int, int] | None,
    copy: bool | None,
    stream: int | None,
) -> object:
    """A capsule whose memory is ready for the consumer's stream."""
    is_versioned = max_version is not None and max_version[0] >= _VERSION[0]
    gpu = view.gpu if device is None else _gpu_wanted(device)
    if stream is not None and gpu is None and view.gpu is None:
        raise ValueError(
            f"a tensor on the CPU has no streams, so stream must be None, not {stream}"
        )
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
        view = _copied_to(view, gpu)
    elif stream not in (None, _LEGACY_DEFAULT_STREAM, _UNSYNCHRONISED):
        # The library's own work is complete, but that of a wrapped tensor's producer may not be.
        _native.wait_for_device(gpu)
    return _native.make_capsule(
        view, device_of(gpu), _code_and_bits(view.dtype), is_versioned, view.is_read_only, is_copied
    )
