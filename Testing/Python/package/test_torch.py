import fieldtensor as ft
import numpy as np
import pytest
from datasets import numbered_image, values
from numpy.testing import assert_array_equal

torch = pytest.importorskip("torch")


def test_torch_writes_through_to_the_image():
    image = numbered_image()
    x = torch.from_dlpack(ft.to_tensor(image, "U", layout="channels_last"))
    assert x.data_ptr() == values(image, "U").ctypes.data
    x[0, 1, 2, 3, 1] = -7
    assert values(image, "U")[23].tolist() == [1123, -7, 3123]
    del image
    assert x[0, 1, 2, 3].tolist() == [1123, -7, 3123]


@pytest.mark.parametrize(
    "dtype",
    [
        "bool",
        "uint8",
        "int8",
        "int16",
        "int32",
        "int64",
        "float16",
        "float32",
        "float64",
        "complex64",
        "complex128",
    ],
)
def test_every_type_crosses_both_ways_without_a_copy(dtype):
    source = torch.arange(24).to(getattr(torch, dtype)).reshape(2, 3, 4).permute(2, 0, 1)[1:]
    tensor = ft.Tensor(source)
    back = torch.from_dlpack(tensor)
    assert tensor.dtype == dtype and tensor.metrics.zero_copy
    assert (back.data_ptr(), back.stride(), back.dtype) == (
        source.data_ptr(),
        source.stride(),
        source.dtype,
    )
    assert_array_equal(tensor, source.numpy())


def test_evaluate_reads_torch_in_place_and_torch_takes_the_result():
    u, report = torch.rand(3, 2, 4, 5, requires_grad=True), {}
    out = ft.evaluate({"U": u.movedim(0, -1)}, "V = 2 * U", shape=u.shape[1:], report=report)["V"]
    assert report["bytes_copied"] == 0
    assert torch.from_dlpack(out).data_ptr() == out.ctypes.data
    assert torch.equal(torch.from_dlpack(out).movedim(-1, 0), 2 * u)


def test_a_convolution_sees_x_as_its_last_axis():
    image = numbered_image()
    x = ft.to_tensor(image, ["f", "U"])
    shift = torch.nn.Conv3d(4, 4, (1, 1, 3), padding=(0, 0, 1), groups=4, bias=False)
    shift.weight.data[...] = torch.tensor([0.0, 0, 1])
    y = shift(torch.from_dlpack(x)).contiguous(memory_format=torch.channels_last_3d)
    out = ft.from_tensor(image, y, like=x, suffix="_next")
    assert values(out, "f_next")[20:].tolist() == [121, 122, 123, 0]
    assert values(out, "U_next")[0].tolist() == [1001, 2001, 3001]


def test_a_lazy_negation_is_not_lost():
    negated = torch.tensor([1 + 2j]).conj().imag
    assert negated.is_neg()
    assert ft.evaluate({"a": negated}, "a")["Result"] == -2


def test_tensors_that_cannot_be_read_say_why():
    with pytest.raises(ft.Error, match=r"bfloat16.*\.float\(\)"):
        ft.Tensor(torch.zeros(2, dtype=torch.bfloat16))
    with pytest.raises(ft.Error, match="strided"):
        ft.Tensor(torch.eye(2).to_sparse())


class Doubled(torch.utils.data.Dataset):
    def __len__(self):
        return 2

    def __getitem__(self, index):
        out = ft.evaluate({"a": np.full(2**20, index)}, "2 * a", threads=2)
        return torch.from_dlpack(out["Result"])


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_data_loader_forks_after_both_libraries_used_threads():
    assert Doubled()[1].sum() == 2**21
    loader = torch.utils.data.DataLoader(
        Doubled(), num_workers=1, multiprocessing_context="fork", timeout=120
    )
    assert [batch.sum() for batch in loader] == [0, 2**21]
