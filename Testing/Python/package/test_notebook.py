"""What to_tensor takes besides a dataset, and how a Tensor is looked into."""

import fieldtensor as ft
import numpy as np
import pytest
from datasets import make_image, numbered_image, values
from numpy.testing import assert_allclose, assert_array_equal

IMAGE = numbered_image()
X = ft.to_tensor([IMAGE, IMAGE], ["f", "U"], normalize=[ft.Affine(2)])


def test_components_by_name():
    x = ft.to_tensor(IMAGE, ["U_Z", "f", "U_X"])
    assert (x.channels, x[0, :, 1, 2, 3].numpy().tolist()) == (
        ["U_Z", "f", "U_X"],
        [3123, 123, 1123],
    )
    assert_array_equal(values(ft.from_tensor(IMAGE, x), "U_Z"), values(IMAGE, "U")[:, 2])
    assert ft.to_tensor(make_image((1, 1, 1), U=[1.0, 2], U_X=[5.0]), "U_X").numpy().item() == 5
    with pytest.raises(ft.Error, match='no point array "U_W"'):
        ft.to_tensor(IMAGE, "U_W")


@pytest.mark.parametrize("layout", ["channels_first", "channels_last"])
def test_a_dict_keeps_its_own_axes(layout):
    p, u = np.arange(12.0).reshape(3, 4), np.arange(24.0).reshape(2, 4, 3).T
    x = ft.to_tensor({"p": p, "U": u}, ["p", "U"], layout=layout, normalize="minmax")
    expected = np.dstack([p, u])
    expected = (expected - expected.min((0, 1))) / np.ptp(expected, (0, 1))
    assert_allclose(x[0], expected if layout == "channels_last" else np.moveaxis(expected, -1, 0))
    assert_allclose(ft.from_tensor({"p": p, "U": u}, x)["U"], u)


@pytest.mark.parametrize("axis", [0, 2])
@pytest.mark.parametrize("layout", ["channels_first", "channels_last"])
def test_a_dict_is_shared_only_where_it_is_laid_out(layout, axis):
    u = np.moveaxis(np.arange(27.0).reshape(3, 3, 3), axis, -1)
    x = ft.to_tensor({"U": u}, "U", layout=layout, shape=(3, 3))
    assert_array_equal(x[0], u if layout == "channels_last" else np.moveaxis(u, -1, 0))
    is_laid_out = (axis == 2) == (layout == "channels_last")
    assert x.metrics.zero_copy == np.shares_memory(x, u) == is_laid_out


def test_a_generator_may_reuse_its_memory():
    def steps():
        field = np.zeros(4)
        for step in range(3):
            field[:] = step
            yield {"a": field}

    x = ft.to_tensor(steps(), "a", normalize="minmax")
    assert_array_equal(x, np.broadcast_to([[[0]], [[0.5]], [[1]]], (3, 1, 4)))


@pytest.mark.parametrize(
    "key",
    [1, -1, np.s_[:1], np.s_[0, 1:, ::-1, 1], np.s_[..., 2], np.s_[None, 0], np.s_[0, [2, 0]], ...],
    ids=str,
)
def test_indexing_follows_numpy(key):
    assert_array_equal(X[key].numpy(), np.asarray(X)[key], strict=True)


def test_parts_share_memory_and_whole_fields_keep_their_names():
    assert (len(X), [each.shape for each in X]) == (2, [(4, 2, 3, 4)] * 2)
    assert np.shares_memory(X[1].numpy(), X.numpy())
    assert isinstance(X[0, 0, 1, 2, 3], np.float32) and X[0, 0, 1, 2, 3] == 246
    assert_array_equal(values(ft.from_tensor(IMAGE, X[1:][0]), "U"), values(IMAGE, "U"))
    assert X[0][0].channels is X[0][1:].channels is X[:, :1].channels is None
    with pytest.raises(IndexError):
        X[2]


def test_the_repr():
    assert repr(X) == (
        "Tensor(shape=(2, 4, 2, 3, 4), dtype=float32, device='cpu', "
        "channels=['f', 'U_X', 'U_Y', 'U_Z'], layout='channels_first', association='point', "
        "normalized=True)"
    )
    assert repr(ft.Tensor(np.arange(100))).endswith("values=[0, 1, 2, 3, ..., 96, 97, 98, 99])")
