"""Sharing GPU memory with PyTorch and CuPy. Only a real driver can run these."""

import ctypes
import gc
from types import SimpleNamespace

import fieldtensor as ft
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

if hasattr(ctypes.CDLL("libcuda.so.1"), "standin_count"):
    pytest.skip("PyTorch and CuPy do not run on the stand-in", allow_module_level=True)

U = np.random.default_rng(5).normal(size=(9, 20, 70, 3))
SPIN_CYCLES = 500_000_000  # far longer than the calls that must wait for it


def torch_library():
    torch = pytest.importorskip("torch")
    if not torch.cuda.is_available():
        pytest.skip("this PyTorch sees no GPU")
    return SimpleNamespace(
        upload=lambda array, gpu=0: torch.tensor(array, device=f"cuda:{gpu}"),
        download=lambda tensor: tensor.cpu().numpy(),
        take=torch.from_dlpack,
        address=lambda tensor: tensor.data_ptr(),
        side_stream=lambda: torch.cuda.stream(torch.cuda.Stream()),
        spin=lambda: torch.cuda._sleep(SPIN_CYCLES),
        synchronize=torch.cuda.synchronize,
        gpu_count=torch.cuda.device_count(),
        current_gpu=torch.cuda.current_device,
    )


def cupy_library():
    cupy = pytest.importorskip("cupy")
    spin = cupy.RawKernel(
        'extern "C" __global__ void spin() {'
        f"for (long long start = clock64(); clock64() - start < {SPIN_CYCLES};); }}",
        "spin",
    )

    def upload(array, gpu=0):
        with cupy.cuda.Device(gpu):
            return cupy.asarray(array)

    return SimpleNamespace(
        upload=upload,
        download=cupy.asnumpy,
        take=cupy.from_dlpack,
        address=lambda array: array.data.ptr,
        side_stream=lambda: cupy.cuda.Stream(non_blocking=True),
        spin=lambda: spin((1,), (1,), ()),
        synchronize=cupy.cuda.runtime.deviceSynchronize,
        gpu_count=cupy.cuda.runtime.getDeviceCount(),
        current_gpu=cupy.cuda.runtime.getDevice,
    )


@pytest.fixture(params=[torch_library, cupy_library], ids=["torch", "cupy"], scope="module")
def library(request):
    return request.param()


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int64", "float16", "float32", "complex128"])
def test_memory_crosses_both_ways_without_a_copy(library, dtype):
    host = (np.arange(24) % 5).reshape(2, 3, 4).astype(dtype)
    array = library.upload(host).swapaxes(0, 2)[1:]
    tensor = ft.Tensor(array)
    assert (tensor.device, tensor.dtype) == ("cuda:0", dtype)
    assert library.address(library.take(tensor)) == library.address(array)
    assert_array_equal(np.asarray(tensor.to("cpu")), host.swapaxes(0, 2)[1:])


def test_a_result_stays_on_the_gpu_and_outlives_its_tensor(library):
    planar = library.upload(U.swapaxes(0, 3).copy()).swapaxes(0, 3)
    report = {}
    out = ft.evaluate({"U": planar}, "d = ddy(U)", shape=U.shape[:3], report=report)
    assert report["engine"] == "cuda"
    assert report["bytes_to_device"] == report["bytes_from_device"] == 0
    result = library.take(out["d"])
    del out
    gc.collect()
    ft.evaluate({"U": planar}, "d = 0 * U", shape=U.shape[:3])
    assert_allclose(library.download(result), np.gradient(U, axis=1), atol=1e-14)


def late_write(library):
    """An array of zeros, and a function that queues a write of U to it behind a long kernel."""
    array, values = library.upload(0 * U), library.upload(U)

    def write():
        library.spin()
        array[...] = values

    # Building or loading a kernel would take as long as the spin, or wait for it.
    write()
    array *= 0
    ft.evaluate({"U": array}, "V = 2 * U", shape=U.shape[:3])
    library.synchronize()
    return array, write


def test_work_on_the_producers_side_stream_is_waited_for(library):
    array, write = late_write(library)
    with library.side_stream():
        write()
        out = ft.evaluate({"U": array}, "V = 2 * U", shape=U.shape[:3])
    assert_array_equal(np.asarray(out["V"].to("cpu")), 2 * U)


def test_a_wrapped_tensor_is_finished_for_a_consumers_side_stream(library):
    array, write = late_write(library)
    stream = library.side_stream()
    write()
    tensor = ft.Tensor(array)
    with stream:
        assert_array_equal(library.download(library.take(tensor)), U)


def test_a_gpu_that_is_not_current(library):
    if library.gpu_count < 2:
        pytest.skip("there is one GPU")
    out = ft.evaluate({"U": library.upload(U, 1)}, "V = 2 * U", shape=U.shape[:3])
    assert (out["V"].device, library.current_gpu()) == ("cuda:1", 0)
    assert_array_equal(np.asarray(out["V"].to("cpu")), 2 * U)


def test_a_cube_of_more_than_4_gib():
    torch_library()
    import torch

    if torch.cuda.mem_get_info()[0] < 24 << 30:
        pytest.skip("it needs 24 GiB")
    p = torch.rand(1040, 1024, 1024, device="cuda")
    out = ft.evaluate({"p": p}, "d = ddz(p); most = field_max(p)", shape=tuple(p.shape))
    d = torch.from_dlpack(out["d"])
    assert torch.equal(d[1:-1], (p[2:] - p[:-2]).mul_(0.5))
    assert torch.equal(d[-1], p[-1] - p[-2])
    assert out["most"] == p.max().item()
    del p, d, out
    torch.cuda.empty_cache()
