"""Device tensors, on the driver stand-in with two devices. It faults if the host touches them."""

import contextlib
import ctypes
import gc
import os
import pickle
import sys
from types import SimpleNamespace

import fieldtensor as ft
import numpy as np
import pytest
from datasets import numbered_image, values
from numpy.testing import assert_allclose, assert_array_equal
from producers import Producer, Versioned, inside

if os.environ.get("FTEN_STANDIN_DEVICES") != "2":
    pytest.skip("CTest runs this on the driver stand-in", allow_module_level=True)

U = np.random.default_rng(4).normal(size=(3, 4, 5, 3))
ALLOCATIONS, QUEUED = 0, 8  # of standin.h's counters


def counted(counter):
    count = ctypes.CDLL("libcuda.so.1").standin_count
    count.restype = ctypes.c_int64
    return count(counter)


def on_host(tensor):
    return np.asarray(tensor.to("cpu"))


def foreign(tensor, shape, strides):
    """Another library's strided view of the tensor's memory."""
    capsule = tensor.__dlpack__()
    producer = Producer(Versioned, inside(capsule).tensor.data, shape, tensor.__dlpack_device__())
    producer.managed.tensor.strides = (ctypes.c_int64 * len(shape))(*strides)
    producer.memory = capsule
    return producer


def test_moves_between_devices():
    second = ft.Tensor(U[::-1]).to("cuda").to("cuda:1")
    assert (second.device, second.__dlpack_device__()) == ("cuda:1", (2, 1))
    assert second.to("cuda:1") is second
    twin = pickle.loads(pickle.dumps(second))
    assert twin.device == "cuda:1"
    assert_array_equal(on_host(twin), U[::-1])
    assert second.to("cpu").metrics.bytes_from_device == U.nbytes
    assert_array_equal(on_host(second), U[::-1])
    with pytest.raises(ft.Error, match=r'on cuda:1.*\.to\("cpu"\)'):
        np.asarray(second)
    with pytest.raises(ft.Error, match="no CUDA device 2"):
        second.to("cuda:2")


def test_dlpack_shares_device_memory_and_copies_on_request():
    tensor = ft.Tensor(np.arange(3.0)).to("cuda:1")
    own, again = tensor.__dlpack__(stream=7), ft.Tensor(tensor).__dlpack__(stream=-1)
    assert inside(own).tensor.data == inside(again).tensor.data
    assert inside(own).tensor.device[:] == [2, 1]
    fetched = tensor.__dlpack__(dl_device=(1, 0))
    assert (ctypes.c_double * 3).from_address(inside(fetched).tensor.data)[:] == [0, 1, 2]
    with pytest.raises(BufferError, match="another device"):
        tensor.__dlpack__(dl_device=(1, 0), copy=False)


def queue_a_copy(source, destination):
    """As another library would: on the legacy default stream, without waiting."""
    driver, context = ctypes.CDLL("libcuda.so.1"), ctypes.c_void_p()
    capsules = [tensor.__dlpack__() for tensor in (destination, source)]
    addresses = [ctypes.c_uint64(inside(capsule).tensor.data) for capsule in capsules]
    driver.cuDevicePrimaryCtxRetain(ctypes.byref(context), 0)
    driver.cuCtxPushCurrent_v2(context)
    assert driver.cuMemcpyDtoDAsync_v2(*addresses, ctypes.c_size_t(U.nbytes), None) == 0
    driver.cuCtxPopCurrent_v2(ctypes.byref(context))


@pytest.mark.parametrize(("stream", "left"), [(None, 1), (1, 1), (-1, 1), (2, 0), (0x5A00, 0)])
def test_only_a_side_stream_waits_for_the_producers_work(stream, left):
    source, tensor = ft.Tensor(U).to("cuda"), ft.Tensor(0 * U).to("cuda")
    queue_a_copy(source, tensor)
    tensor.__dlpack__(stream=stream)
    assert counted(QUEUED) == left
    assert_array_equal(on_host(tensor), U)


@pytest.mark.parametrize("library", ["torch", "cupy"])
def test_a_producers_gpu_is_current_while_it_exports(library, monkeypatch):
    current, seen = [0], []

    @contextlib.contextmanager
    def device(index):
        current.append(index)
        yield
        current.pop()

    class Array:
        tensor = ft.Tensor(U).to("cuda:1")
        __dlpack_device__ = tensor.__dlpack_device__

        def __dlpack__(self, **options):
            seen.append(current[-1])
            return self.tensor.__dlpack__(**options)

    cuda = SimpleNamespace(device=device, Device=device)
    monkeypatch.setitem(
        sys.modules, library, SimpleNamespace(Tensor=Array, ndarray=Array, cuda=cuda)
    )
    assert_array_equal(on_host(ft.Tensor(Array())), U)
    assert (seen, current) == ([1], [0])


def test_evaluate_computes_and_answers_on_the_device():
    channels_first = ft.Tensor(np.moveaxis(U, -1, 0)).to("cuda:1")
    producer, report = foreign(channels_first, U.shape, (20, 5, 1, 60)), {}
    out = ft.evaluate({"U": producer}, "d = ddy(U)", shape=U.shape[:3], report=report)
    assert (producer.stream, producer.deletions) == (1, 1)
    assert (out["d"].device, report["device"], report["engine"]) == ("cuda:1", "cuda:1", "cuda")
    assert report["bytes_to_device"] == report["bytes_from_device"] == 0
    assert_allclose(on_host(out["d"]), np.gradient(U, axis=1))


def test_host_arrays_and_device_scalars_mix_with_device_arrays():
    a = np.arange(4.0)
    data = {"a": ft.Tensor(a).to("cuda"), "b": a[::-1], "k": ft.Tensor(np.float32(2)).to("cuda")}
    out = ft.evaluate(data, "c = k * a + b; total = field_sum(c)")
    assert_array_equal(on_host(out["c"]), [3, 4, 5, 6])
    assert isinstance(out["total"], np.ndarray) and out["total"] == 18


def test_host_data_comes_back_to_the_host():
    report = {}
    out = ft.evaluate(numbered_image(), "g = -f", device="cuda", report=report)
    assert values(out, "g")[23] == -123
    assert report["bytes_to_device"] == report["bytes_from_device"] == 96


def test_arrays_on_the_wrong_device_are_refused():
    a, b = (ft.Tensor(np.ones(2)).to(device) for device in ("cuda:0", "cuda:1"))
    with pytest.raises(ft.Error, match="cuda:0, cuda:1"):
        ft.evaluate({"a": a, "b": b}, "a + b")
    for device in ("cpu", "cuda:1"):
        with pytest.raises(ft.Error, match="arrays are on cuda:0"):
            ft.evaluate({"a": a}, "a", device=device)


@pytest.mark.parametrize("layout", ["channels_first", "channels_last"])
def test_fields_go_to_the_device_and_back(layout):
    image = numbered_image()
    arguments = {"arrays": ["f", "U"], "layout": layout, "normalize": "standard"}
    x = ft.to_tensor(image, device="cuda:1", **arguments)
    assert (x.device, x.metrics.zero_copy, x.metrics.bytes_to_device) == ("cuda:1", False, 384)
    assert_array_equal(on_host(x), ft.to_tensor(image, **arguments))
    assert x.to("cpu").channels == x.channels
    out = ft.from_tensor(image, ft.Tensor(x), like=x, suffix="2")
    assert_allclose(values(out, "U2"), values(image, "U"), rtol=1e-6)


def test_a_strided_device_tensor_becomes_a_field():
    transposed = np.arange(24.0).reshape(4, 3, 2)
    producer = foreign(ft.Tensor(transposed).to("cuda"), (2, 3, 4), (1, 2, 6))
    out = ft.from_tensor(numbered_image(), producer, arrays={"a": 1}, layout="channels_first")
    assert_array_equal(values(out, "a"), transposed.T.ravel())


def test_device_memory_lives_as_long_as_its_last_user():
    gc.collect()
    before = counted(ALLOCATIONS)
    capsule = ft.Tensor(U).to("cuda").__dlpack__()
    assert counted(ALLOCATIONS) == before + 1
    del capsule
    assert counted(ALLOCATIONS) == before


def test_a_failed_launch_is_an_error(monkeypatch):
    a = ft.Tensor(np.ones(2)).to("cuda")
    monkeypatch.setenv("FTEN_STANDIN_FAIL", "cuLaunchKernel:1")
    with pytest.raises(ft.Error, match="cuLaunchKernel"):
        ft.evaluate({"a": a}, "a")
