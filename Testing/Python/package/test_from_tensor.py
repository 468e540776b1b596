import fieldtensor as ft
import numpy as np
import pytest
from datasets import DTYPES, adapter, make_image, names, numbered_image, values
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

LAYOUTS = ["channels_first", "channels_last"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", DTYPES)
@given(
    shape=st.tuples(*[st.sampled_from([1, 1, 2, 3, 17])] * 3),
    widths=st.lists(st.integers(1, 9), min_size=1, max_size=3),
    association=st.sampled_from(["point", "cell"]),
    squeeze=st.booleans(),
    seed=st.integers(0, 2**32),
)
def test_the_round_trip_keeps_every_bit(dtype, layout, shape, widths, association, squeeze, seed):
    random = np.random.default_rng(seed)
    size = np.dtype(dtype).itemsize
    fields = {
        f"a{i}": random.integers(0, 256, (*shape, width * size), np.uint8).view(dtype)
        for i, width in enumerate(widths)
    }
    image = make_image(shape, association, **fields)
    x = ft.to_tensor(image, list(fields), layout=layout, squeeze=squeeze)

    spatial = ([n for n in shape if n > 1] or [1]) if squeeze else shape
    expected = np.concatenate(list(fields.values()), axis=-1).reshape(1, *spatial, -1)
    if layout == "channels_first":
        expected = np.moveaxis(expected, -1, 1)
    assert (x.shape, x.dtype) == (expected.shape, dtype)
    assert np.asarray(x).tobytes() == expected.tobytes()

    # The same values with reversed axes and negative strides in memory.
    strided = np.flip(np.asfortranarray(np.flip(expected)))
    out = ft.from_tensor(make_image(shape, association), strided, like=x)
    assert names(out, association) == list(fields)
    for name, field in fields.items():
        assert values(out, name, association).dtype == dtype
        assert values(out, name, association).tobytes() == field.tobytes()


def test_like_restores_names_types_and_units():
    labels, speeds = np.uint8([3, 200, 7]), np.float64([[1e8, 2], [1e8 + 1, 4], [1e8 + 5, 9]])
    image = make_image((1, 1, 3), label=labels, V=speeds)
    image.GetPointData().GetArray("V").SetComponentName(0, "r")
    x = ft.to_tensor(image, ["label", "V"], dtype="float32", normalize="standard")
    out = ft.from_tensor(image, np.array(x), like=x, suffix="_pred")
    assert names(image) == ["label", "V"]
    assert np.shares_memory(values(out, "V"), values(image, "V"))
    assert values(out, "label_pred").dtype == np.uint8
    assert_array_equal(values(out, "label_pred"), labels)
    assert_allclose(values(out, "V_pred"), speeds, rtol=0, atol=1e-6)
    assert out.GetPointData().GetArray("V_pred").GetComponentName(0) == "r"

    raw = ft.from_tensor(image, x, denormalize=False)
    assert_array_equal(values(raw, "label"), np.asarray(x)[0, 0].ravel())
    fine = ft.from_tensor(image, np.asarray(x) + 0.001, like=x, dtype="float64")
    assert_allclose(values(fine, "label"), labels + 0.001 * labels.std(), atol=1e-4)


def test_named_arrays_take_the_channels_in_order():
    y = np.arange(96, dtype=np.float32).reshape(1, 4, 2, 3, 4)
    out = ft.from_tensor(numbered_image(), y, arrays={"a": 1, "B": 3}, layout="channels_first")
    assert_array_equal(values(out, "a"), np.arange(24))
    assert_array_equal(values(out, "B")[5], [29, 53, 77])
    assert not np.shares_memory(values(out, "a"), y)


@pytest.mark.parametrize(
    ("y", "arguments", "expected"),
    [
        (np.bool_([True, False]), {}, np.uint8([1, 0])),
        (np.float16([0.5, 3]), {}, np.float32([0.5, 3])),
        (np.array([1, 258], ">i2"), {}, np.int16([1, 258])),
        (np.uint8([1, 2]), {"denormalize": [(4, 0, 10)]}, np.float32([10.25, 10.5])),
        (np.float32([-5, 2.6]), {"dtype": "uint8"}, np.uint8([0, 3])),
    ],
)
def test_element_types(y, arguments, expected):
    out = ft.from_tensor(make_image((1, 1, 2)), y, arrays={"a": 1}, layout=LAYOUTS[0], **arguments)
    assert values(out, "a").dtype == expected.dtype
    assert_array_equal(values(out, "a"), expected)


def test_a_batch_gives_a_list_of_the_same_classes():
    images = [
        make_image((1, 1, 2), a=[1.0, 2]),
        adapter.WrapDataObject(make_image((1, 1, 2), a=[3.0, 4])),
    ]
    x = ft.to_tensor(images, "a")
    plain, wrapped = ft.from_tensor(images, -np.asarray(x), like=x)
    assert_array_equal(values(plain, "a"), [-1, -2])
    assert_array_equal(wrapped.PointData["a"], [-3, -4])


IMAGE = numbered_image()
X = ft.to_tensor(IMAGE, ["f", "U"])
Y = np.asarray(X)


@pytest.mark.parametrize(
    "shape",
    [(1, 4, 4, 3, 2), (1, 2, 3, 4, 4), (1, 4, 24), (96,), (2, 4, 2, 3, 4), (4, 1, 2, 3, 4), ()],
)
def test_a_wrong_shape_is_refused_with_both_shapes(shape):
    with pytest.raises(ft.Error) as caught:
        ft.from_tensor(IMAGE, np.zeros(shape), like=X)
    assert f"shape {shape}" in str(caught.value) and "(1, 4, 2, 3, 4)" in str(caught.value)


@pytest.mark.parametrize(
    ("tensor", "arguments", "message"),
    [
        (Y, {}, "pass like=, or arrays= and layout="),
        (Y, {"arrays": {"a": 4}}, "layout must be"),
        (Y, {"arrays": ["a"], "layout": LAYOUTS[0]}, "each name its channels"),
        (Y, {"arrays": {"a": 0}, "layout": LAYOUTS[0]}, "from 1"),
        (Y, {"arrays": {"a": 4}, "like": X}, "not both"),
        (Y, {"like": Y}, "to_tensor made"),
        (Y, {"like": X, "denormalize": [(0, 0)]}, "scale"),
        (X, {"layout": LAYOUTS[1]}, "the tensor is 'channels_first'"),
        (X, {"like": ft.to_tensor(IMAGE, ["U", "f"])}, "but like has"),
        (Y, {"arrays": {"vtkGhostType": 4}, "layout": LAYOUTS[0]}, "ghost flags"),
        (Y * 1j, {"like": X}, "complex"),
        (np.ma.masked_equal(Y, 123), {"like": X}, "masked"),
    ],
)
def test_bad_input_names_its_cause(tensor, arguments, message):
    with pytest.raises(ft.Error, match=message):
        ft.from_tensor(IMAGE, tensor, **arguments)
