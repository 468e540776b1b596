import pickle

import fieldtensor as ft
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

SHAPE = (3, 4, 5)
U = np.random.default_rng(1).normal(size=(*SHAPE, 3))
P = U[..., 0] * U[..., 1]


def unaligned(array):
    copy = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


def packed_record(array):
    records = np.zeros(array.shape, [("value", array.dtype), ("tag", "i4")])
    records["value"] = array
    return records["value"]


@pytest.mark.parametrize(
    ("store", "is_copied"),
    [
        (np.array, False),
        (np.asfortranarray, False),
        (lambda a: np.flip(np.flip(a).copy()), False),
        (lambda a: np.repeat(a, 2, axis=1)[:, ::2], False),
        (lambda a: np.moveaxis(np.moveaxis(a, -1, 0).copy(), 0, -1), False),
        (lambda a: np.frombuffer(a.tobytes()).reshape(a.shape), False),
        (lambda a: np.ma.masked_greater(a, 100), False),
        (ft.Tensor, False),
        (lambda a: a.astype(a.dtype.newbyteorder()), True),
        (unaligned, True),
        (packed_record, True),
    ],
)
def test_every_way_to_store_an_array_gives_the_same_values(store, is_copied):
    report = {}
    stored = store(U)
    out = ft.evaluate({"U": stored}, "V = U; d = ddy(U_Z)", shape=SHAPE, report=report)
    assert_array_equal(out["V"], U)
    assert_allclose(out["d"], np.gradient(U[..., 2], axis=1))
    assert report["bytes_copied"] == (U.nbytes if is_copied else 0)
    assert_array_equal(stored, U)


@pytest.mark.parametrize("dtype", [*"?bBhHiIlLqQefd"])
def test_every_real_type_is_read(dtype):
    a = np.arange(5).astype(dtype)
    assert_array_equal(ft.evaluate({"a": a}, "a - 1")["Result"], a.astype(float) - 1)


def test_a_broadcast_array_is_read():
    a = np.broadcast_to(np.arange(4.0)[:, None], SHAPE)
    assert_array_equal(ft.evaluate({"a": a}, "a", shape=SHAPE)["Result"], a)


def test_geometry_is_in_the_order_x_y_z():
    out = ft.evaluate(
        {"p": P}, "g = grad(p); c = coords", shape=SHAPE, spacing=(1, 2, 4), origin=(10, 20, 30)
    )
    assert_allclose(out["g"], np.stack(np.gradient(P, 4, 2, 1)[::-1], axis=-1))
    assert_array_equal(out["c"][2, 3, 4], [14, 26, 38])


def test_direction_and_cell_centres():
    turn = [[0, -1, 0], [1, 0, 0], [0, 0, 1]]
    out = ft.evaluate(
        {},
        "c = coords; area = integrate(1)",
        shape=(2, 3),
        spacing=(2, 4),
        direction=turn,
        association="cell",
    )
    assert_array_equal(out["c"][1, 2], [-6, 5, 0])
    assert out["area"] == 48


def test_borders_are_per_axis():
    program = "x = at(p, -1); y = at(p, 0, -1); z = at(p, 0, 0, -1)"
    out = ft.evaluate({"p": P}, program, shape=SHAPE, border=("periodic", "mirror", "zero"))
    assert_array_equal(out["x"][:, :, 0], P[:, :, -1])
    assert_array_equal(out["y"][:, 0], P[:, 1])
    assert not out["z"][0].any()


def test_uniform_values_go_in_and_out():
    out = ft.evaluate(
        {"V": [[1.0, 2], [3, 6]], "k": 2},
        "a = k * V_r + g[2] + time; top = field_max(V); n = field_count(V_r)",
        shape=(2,),
        field_data={"g": (0, 0, 100)},
        component_names={"V": ["r", None]},
        time=0.5,
    )
    assert list(out) == ["a", "top", "n"]
    assert_array_equal(out["a"], [102.5, 106.5])
    assert out["top"].tolist() == [3, 6]
    assert out["n"].shape == () and out["n"] == 2


def test_result_name_precision_and_replacement():
    out = ft.evaluate(
        {"a": [0, 2]}, "1 / a", result_name="é", precision="float32", replace_invalid=0
    )
    assert out["é"].dtype == np.float32
    assert_array_equal(out["é"], [0, 0.5])


@pytest.mark.parametrize("shape", [(0,), (2, 0, 3)])
def test_no_samples(shape):
    out = ft.evaluate({"a": np.zeros(shape)}, "b = {a, a}; n = field_count(a)", shape=shape)
    assert out["b"].shape == (*shape, 2) and out["n"] == 0


@pytest.mark.parametrize("index", [np.s_[0, 0], np.s_[0], np.s_[:]])
def test_a_scalar_array_settles_the_shape(index):
    out = ft.evaluate({"U": U[index], "p": P[index]}, "p * U")
    assert_array_equal(out["Result"], P[index][..., None] * U[index])


def test_unread_values_may_be_anything():
    data = {"a": [1.0, 2], "title": "run 7", "other": np.zeros(9), "nothing": None}
    assert_array_equal(ft.evaluate(data, "a", shape=(2,))["Result"], [1, 2])


@pytest.mark.parametrize("shape", [(5, 3), SHAPE, (2, 3, 4, 5, 300)])
@pytest.mark.parametrize("order", "CF")
def test_an_elementwise_program_needs_no_shape(shape, order):
    a, b = (np.asarray(x, order=order) for x in np.random.default_rng(2).random((2, *shape)))
    program = "def twice(v) = 2 * v\na_sum = twice(a) + k * b; c = max(sin(a), (b), pi / 8)"
    out = ft.evaluate({"a": a, "b": b, "k": 3}, program)
    assert_allclose(out["a_sum"], 2 * a + 3 * b)
    assert_allclose(out["c"], np.maximum(np.maximum(np.sin(a), b), np.pi / 8))


@pytest.mark.parametrize(
    "program",
    [
        *("mag(a)", "a / norm(a)", "a - max(hypot(a, a))", "softmax(a)", "a - field_mean(a)"),
        *("ddx(a)", "a[0]", "a_X", '"a_0"', "{a, a}", "a @ a", "a * iHat", "a * g", "a + indexX"),
    ],
)
def test_any_other_program_must_be_told_the_shape(program):
    with pytest.raises(ft.Error, match=r"shape=\(5,\) if it is, or shape=\(5, 3\) if it is not"):
        ft.evaluate({"a": U[0, 0]}, program, field_data={"g": (1, 2, 3)})


def test_coordinates_make_the_grid_rectilinear():
    x, y, z = [0, 1, 3, 4, 8], [9.0, 7, 2, 1], np.float32([0, 0.5, 2])
    out = ft.evaluate({"p": P}, "g = grad(p); c = coords", shape=SHAPE, coordinates=(x, y, z))
    assert_allclose(out["g"], np.stack(np.gradient(P, np.float64(z), y, x)[::-1], axis=-1))
    assert_array_equal(out["c"][1, 2, 3], [4, 2, 0.5])


def test_the_coordinates_of_cells_are_their_edges():
    arguments = {"coordinates": ([0, 1, 4],), "association": "cell"}
    out = ft.evaluate({"a": [1, 10]}, "x = coordsX; total = integrate(a)", **arguments)
    assert out["x"].tolist() == [0.5, 2.5] and out["total"] == 31


@pytest.mark.parametrize("axes", ["BCXY", "BYXC", "XCBY", "CYXB"])
def test_axes_name_the_order_and_nothing_crosses_a_batch(axes):
    def arranged(array, letters):
        return np.einsum(f"{letters}->{''.join(a for a in axes if a in letters)}", array)

    out = ft.evaluate(
        {"U": arranged(U, "BYXC"), "p": arranged(P, "BYX")},
        "d = ddx(U); e = ddy(p) + ddz(p) - field_mean(p); top = field_max(U); low = field_min(p)",
        axes=axes,
        spacing=(2, 4),
    )
    assert_allclose(out["d"], arranged(np.gradient(U, 2, axis=2), "BYXC"))
    e = np.gradient(P, 4, axis=1) - P.mean(axis=(1, 2), keepdims=True)
    assert_allclose(out["e"], arranged(e, "BYX"))
    assert_array_equal(out["top"], arranged(U.max(axis=(1, 2)), "BC"))
    assert_array_equal(out["low"], P.min(axis=(1, 2)))


def test_a_grid_may_lack_any_axis_and_a_batch_may_have_several():
    out = ft.evaluate({"a": U}, "ddz(a) + coordsX", axes="BZBX", spacing=(2, 4))
    assert_allclose(out["Result"], np.gradient(U, 4, axis=1) + [0, 2, 4])


def test_each_field_of_a_batch_has_its_own_time_average():
    series = ft.Series([0, 1, 2], lambda step: {"a": U[..., step]})
    out = ft.Session().evaluate(series, "time_mean(a)", axes="BYX")
    assert_allclose(out["Result"], U.mean(axis=-1))


def test_a_table_takes_no_batch():
    with pytest.raises(ft.Error, match="pass one of its 3 fields"):
        ft.table({"p": P}, "field_mean(p)", axes="BYX")


@pytest.mark.parametrize("arguments", [{"shape": (4,)}, {"axes": "XC"}, {"axes": "XCC"}])
def test_two_axes_of_three_are_a_matrix(arguments):
    a = np.random.default_rng(3).random((4, 3, 3))
    out = ft.evaluate(
        {"A": a, "v": a[:, 0]}, "B = A @ R; w = A @ v", field_data={"R": a[0]}, **arguments
    )
    assert_allclose(out["B"], a @ a[0])
    assert_allclose(out["w"], np.einsum("nij,nj->ni", a, a[:, 0]))


MASKED = np.ma.masked_equal([1, 2], 2)


@pytest.mark.parametrize(
    ("data", "arguments", "message"),
    [
        ({"a": U[0, 0], "b": P[0]}, {}, "last axis is components"),
        ({"a": [1, 2], "b": [1]}, {}, r"same samples: a \(2,\), b \(1,\)"),
        ({"a": P}, {"shape": (5, 4, 3)}, r"has shape \(3, 4, 5\), not \(5, 4, 3\)"),
        ({"a": np.moveaxis(U, -1, 0)}, {"shape": SHAPE}, r"has shape \(3, 3, 4, 5\)"),
        ({"a": MASKED}, {}, "masked values"),
        ({"a": [MASKED, MASKED]}, {"shape": (2, 2)}, "masked values"),
        ({"a": [1j]}, {}, "complex"),
        ({"a": ["one"]}, {}, "not a supported type"),
        ({}, {}, "pass shape"),
        ({1: [1]}, {}, "name must be a str"),
        ({"a\0b": [1]}, {}, r"U\+0000"),
        (P, {}, "an xarray Dataset or a VTK dataset, not ndarray"),
        ({"a": [1]}, {"shape": (1, 1, 1, 1)}, "shape must be"),
        ({"a": [1]}, {"shape": (-1,)}, "whole number"),
        ({"a": [1]}, {"spacing": (1, 1)}, "order x, y, z"),
        ({"a": [1]}, {"direction": np.zeros((3, 3))}, "singular"),
        ({"a": P}, {"axes": "BXY", "shape": (4, 5)}, "leave out shape"),
        ({"a": P}, {"axes": "TXY"}, "B for each axis of a batch"),
        ({"a": P}, {"axes": "XXY"}, "a letter for each axis"),
        ({"a": P}, {"axes": "XY"}, r"'XY', but .a. has shape \(3, 4, 5\)"),
        ({"a": P}, {"axes": "BXYZ"}, r"has shape \(3, 4, 5\)"),
        ({"a": P[:0]}, {"axes": "BXY"}, "the batch is empty"),
        ({"a": np.zeros((4, 2, 2))}, {"shape": (4,)}, r"has shape \(4, 2, 2\)"),
        ({"a": [1, 2]}, {"coordinates": ([0, 1, 2],)}, r"shape \(3,\), but that axis has 2 points"),
        ({"a": [1, 2]}, {"coordinates": ([0, 1],), "association": "cell"}, "3 cell edges"),
        ({"a": [1, 2]}, {"coordinates": [0, 1]}, r"must be \(x,\)"),
        ({"a": [1, 2, 3]}, {"coordinates": ([0, 2, 1],)}, "rise or fall"),
        ({"a": [1, 2]}, {"coordinates": ([0, 1],), "spacing": 1}, "leave out spacing"),
        ({"a": [1]}, {"border": "wrap"}, "'periodic'"),
        ({"a": [1]}, {"border": ("edge", "zero")}, "three for x, y and z"),
        ({"a": [1]}, {"device": "gpu"}, "gpu"),
        ({"a": [1]}, {"device": "cuda:99"}, "(?i)cuda"),
        ({"a": [1]}, {"cpu_engine": "cuda"}, "cpu_engine must be"),
        ({"a": [1]}, {"replace_invalid": True}, "must be a number"),
        ({"a": [1]}, {"threads": -1}, "threads must be"),
        ({"a": [1]}, {"component_names": {"a": "xy"}}, "1 components, not 2"),
        ({"a": [1]}, {"component_names": {"b": "x"}}, "no such array"),
    ],
)
def test_bad_input_names_its_cause(data, arguments, message):
    with pytest.raises(ft.Error, match=message):
        ft.evaluate(data, "a + 1", **arguments)


@pytest.mark.parametrize("program", ["ddx(a)", "a * coordsX"])
def test_a_bare_list_of_samples_is_not_a_grid(program):
    with pytest.raises(ft.Error, match=r"shape=\(3,\)"):
        ft.evaluate({"a": [1, 2, 4]}, program)


def test_a_built_in_does_not_stand_in_for_an_unusable_array():
    with pytest.raises(ft.Error, match='"time" has masked values'):
        ft.evaluate({"a": [1, 2], "time": MASKED}, "a * time")


def test_a_program_error_has_its_place_and_reaches_the_report():
    report = {}
    with pytest.raises(ft.Error, match="pressur") as caught:
        ft.evaluate({"pressure": [1]}, "a = 1\nb = pressur", report=report)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.line, error.column, error.length) == (2, 5, 7)
    assert report["error"] == str(error)


@pytest.mark.parametrize(
    ("a", "program", "message"), [([1], "a = 5", "=="), ([2**53 + 1], "a + 0", "rounded")]
)
def test_warnings_point_at_the_caller(a, program, message):
    with pytest.warns(ft.ProgramWarning, match=message) as caught:
        ft.evaluate({"a": a}, program)
    assert caught[0].filename == __file__


def test_report():
    report = {}
    ft.evaluate(
        {"a": [1.0]}, "a - field_mean(a)", cpu_engine="interpreter", threads=1, report=report
    )
    assert report.pop("seconds") > 0 and report.pop("instruction_set")
    assert report == {
        "error": None,
        "device": "cpu",
        "engine": "interpreter",
        "precision": "float64",
        "threads": 1,
        "fallback": None,
        "stages": 2,
        "bytes_copied": 0,
        "bytes_to_device": 0,
        "bytes_from_device": 0,
        "outputs": [{"name": "Result", "association": "point", "components": 1}],
        "warnings": [],
    }
