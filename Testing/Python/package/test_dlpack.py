import importlib.util
import os
import subprocess
import sys
import weakref
from pathlib import Path

import fieldtensor as ft
import numpy as np
import pytest
from fieldtensor import _dlpack
from numpy.testing import assert_array_equal
from producers import Legacy, Producer, Versioned, capsule_name, inside

HERE = Path(__file__).parent
READ_ONLY, IS_COPIED = 1, 2


@pytest.mark.parametrize("dtype", [*"bBhHiIlLefdFD"])
def test_numpy_takes_and_gives_every_type_without_a_copy(dtype):
    array = np.arange(24).astype(dtype).reshape(2, 3, 4).transpose(2, 0, 1)[::2]

    class OnlyDLPack:
        __dlpack__ = array.__dlpack__
        __dlpack_device__ = array.__dlpack_device__

    back = np.from_dlpack(ft.Tensor(OnlyDLPack()))
    assert back.dtype == dtype and np.shares_memory(back, array)
    assert_array_equal(back, array)


@pytest.mark.parametrize("kind", [Legacy, Versioned])
def test_a_capsule_is_renamed_and_deleted_once_after_its_last_user(kind):
    data = np.arange(8.0)
    producer = Producer(kind, data.ctypes.data, (2, 3))
    producer.managed.tensor.byte_offset = 16
    array = np.asarray(ft.Tensor(producer))
    assert array.tolist() == [[2, 3, 4], [5, 6, 7]]
    assert capsule_name(producer.capsule).startswith(b"used_dltensor")
    assert producer.stream is None and producer.deletions == 0
    del array
    assert producer.deletions == 1
    with pytest.raises(ft.Error, match="no fresh DLPack capsule"):
        ft.Tensor(producer)
    assert producer.deletions == 1


@pytest.mark.parametrize(
    ("member", "value", "message"),
    [("code", 4, "bfloat16"), ("lanes", 4, "not supported"), ("data", None, "no memory")],
)
def test_a_refused_tensor_is_still_deleted(member, value, message):
    data = np.zeros(4)
    producer = Producer(Versioned, data.ctypes.data, (1,))
    setattr(producer.managed.tensor, member, value)
    with pytest.raises(ft.Error, match=message):
        ft.Tensor(producer)
    assert producer.deletions == 1


def test_other_versions_and_devices_are_left_to_their_producer():
    newer, metal = Producer(Versioned, 0, (0,)), Producer(Versioned, 0, (0,), device=(8, 0))
    newer.managed.version[0] = 2
    for producer, message in ((newer, "major version"), (metal, "neither the CPU nor CUDA")):
        with pytest.raises(ft.Error, match=message):
            ft.Tensor(producer)
        assert capsule_name(producer.capsule) == b"dltensor_versioned"


def test_read_only_stays_read_only():
    data = np.zeros(2)
    producer = Producer(Versioned, data.ctypes.data, (2,))
    producer.managed.flags = READ_ONLY
    tensor = ft.Tensor(producer)
    assert not np.asarray(tensor).flags.writeable
    versioned, legacy = tensor.__dlpack__(max_version=(1, 3)), tensor.__dlpack__()
    assert inside(versioned).flags == READ_ONLY
    assert inside(versioned).tensor.data == data.ctypes.data != inside(legacy).tensor.data
    with pytest.raises(BufferError, match="read-only"):
        tensor.__dlpack__(copy=False)
    del tensor, versioned


def test_exported_strides_are_explicit_and_not_negative():
    tensor = ft.Tensor(np.arange(6).reshape(2, 3)[:, ::-1] > 1)
    capsule = tensor.__dlpack__(max_version=(1, 0), copy=True)
    managed = inside(capsule)
    assert (managed.version[0], managed.flags, managed.tensor.byte_offset) == (1, IS_COPIED, 0)
    assert (managed.tensor.code, managed.tensor.bits, managed.tensor.strides[:2]) == (6, 8, [3, 1])
    backwards = np.from_dlpack(ft.Tensor(np.arange(3)[::-1]))
    assert backwards.tolist() == [2, 1, 0] and backwards.strides[0] > 0


@pytest.mark.parametrize(
    "export", [np.from_dlpack, np.asarray, ft.Tensor, lambda x: x.__dlpack__(max_version=(1, 0))]
)
def test_an_export_holds_the_memory_exactly_as_long_as_it_lives(export):
    array = np.zeros(3)
    source = weakref.ref(array)
    holder = export(ft.Tensor(array))
    del array
    assert source() is not None
    del holder
    assert source() is None


@pytest.mark.parametrize("device", [(2, 99), (2, -1), (2, 2**40), (8, 0), (3, 0), (13, 0), (1, 1)])
def test_a_device_that_cannot_be_served_is_a_buffer_error(device):
    with pytest.raises(BufferError):
        ft.Tensor(np.ones(2)).__dlpack__(dl_device=device)


@pytest.mark.parametrize("stream", [-1, 0, 1, 7])
def test_the_cpu_has_no_streams(stream):
    with pytest.raises(ValueError, match="stream must be None"):
        ft.Tensor(np.ones(2)).__dlpack__(stream=stream)


def test_numpy_conversion_copies_only_when_asked():
    array = np.arange(3.0)
    tensor = ft.Tensor(array)
    assert tensor.to("cpu") is tensor and tensor.channels is None
    assert not np.shares_memory(np.array(tensor), array)
    assert np.asarray(tensor, np.int8).tolist() == [0, 1, 2]


def packaged_header():
    folders = [Path(sys.prefix, "include/dlpack"), Path("/usr/include/dlpack")]
    if torch := importlib.util.find_spec("torch"):
        folders.append(Path(torch.origin).parent / "include/ATen")
    for header in (folder / "dlpack.h" for folder in folders):
        if header.exists() and "#define DLPACK_MAJOR_VERSION 1" in header.read_text():
            return header
    pytest.skip("no DLPack 1.x header is installed")


def test_our_declarations_match_the_real_header():
    constants = {
        "kDLCPU": _dlpack.CPU,
        "kDLCUDA": _dlpack.CUDA,
        "kDLCUDAHost": _dlpack.CUDA_HOST,
        "kDLCUDAManaged": _dlpack.CUDA_MANAGED,
        "kDLBfloat": _dlpack.BFLOAT,
        **{
            f"kDL{name}": _dlpack.TYPE_CODES[name[0].lower()]
            for name in ("Int", "UInt", "Float", "Complex", "Bool")
        },
    }
    ours = HERE.parents[2] / "Plugin/Python/native/dlpack_abi.h"
    source = [f'#include "{header}"' for header in (packaged_header(), ours)]
    source += ["#include <stddef.h>", "#define SIZE(type, member) sizeof ((type *)0)->member"]
    checks = [f"{name} == {value}" for name, value in constants.items()]
    checks += [
        "DLPACK_READ_ONLY == DLPACK_FLAG_BITMASK_READ_ONLY",
        "DLPACK_IS_COPIED == DLPACK_FLAG_BITMASK_IS_COPIED",
    ]
    managed = {"context": "manager_ctx", "deleter": "deleter", "tensor": "dl_tensor"}
    structs = {
        ("dlpack_legacy", "DLManagedTensor"): managed,
        ("dlpack_versioned", "DLManagedTensorVersioned"): {
            **managed,
            "major": "version.major",
            "minor": "version.minor",
            "flags": "flags",
        },
        ("dlpack_tensor", "DLTensor"): {
            "data": "data",
            "device_type": "device.device_type",
            "device_index": "device.device_id",
            "rank": "ndim",
            "type_code": "dtype.code",
            "type_bits": "dtype.bits",
            "type_lanes": "dtype.lanes",
            "extents": "shape",
            "strides": "strides",
            "byte_offset": "byte_offset",
        },
    }
    for (own, real), members in structs.items():
        checks.append(f"sizeof({own}) == sizeof({real})")
        for own_member, real_member in members.items():
            checks += [
                f"{f}({own}, {own_member}) == {f}({real}, {real_member})"
                for f in ("offsetof", "SIZE")
            ]
    source += [f'_Static_assert({check}, "{check}");' for check in checks]
    command = [os.environ.get("CC", "cc"), "-fsyntax-only", "-xc", "-"]
    subprocess.run(command, input="\n".join(source), text=True, check=True, timeout=60)
