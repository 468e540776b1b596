"""Python functions as models, against the same function on the whole array."""

import re

import fieldtensor as ft
import numpy as np
import pytest
from images import field, image_of, names, noise, outer_bounds
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet
from vtkmodules.vtkFiltersCore import vtkAppendFilter
from vtkmodules.vtkFiltersGeneral import vtkImageDataToPointSet

pytestmark = pytest.mark.filterwarnings("error")

P, U = noise(1, 9, 21, 45), noise(3, 9, 21, 45)


def widest(x, reach=2):
    """Exact, so that any wrong sample shows. Its padding is not the data's."""
    sizes = (1, 1, *[2 * reach + 1] * (x.ndim - 2))
    return ndimage.maximum_filter(x, sizes, mode="constant", cval=0.5) - x


def finer(x, factor=2):
    x = widest(x, 1)
    for axis in range(2, x.ndim):
        x = np.repeat(x, factor, axis)
    return widest(x, 1)


def coarser(x, factor=2):
    pooled = ndimage.maximum_filter(x, (1, 1, factor, factor, factor), origin=0)
    first = factor // 2
    return widest(pooled[..., first::factor, first::factor, first::factor], 1)


@pytest.mark.parametrize("cells", [False, True])
@pytest.mark.parametrize(("tile", "halo"), [(None, None), (8, 2), (13, 3), ((20, 7, 0), (2, 2, 9))])
def test_tiles_give_the_whole_answer(cells, tile, halo):
    shapes = []
    image = image_of(cells, (-3, 5, 1), p=P, U=U)
    model = lambda x: shapes.append(x.shape) or widest(x)  # noqa: E731
    out = ft.apply_model(image, model, ["U", "p"], tile=tile, halo=halo)
    expected = widest(np.concatenate([U, P])[None])[0]
    assert_array_equal(field(out, "U_pred", cells), expected[:3])
    assert_array_equal(field(out, "p_pred", cells), expected[3:])
    assert out.GetExtent() == image.GetExtent()
    largest = [n or whole for n, whole in zip(np.broadcast_to(tile or 0, 3)[::-1], P.shape[1:])]
    assert np.max(shapes, axis=0).tolist() == [1, 4, *np.minimum(largest, P.shape[1:])]
    assert (len(shapes) == 1) == (tile is None)


def test_tiles_that_are_chosen_are_small_and_start_at_multiples_of_16():
    x = np.broadcast_to(np.arange(3000, dtype=np.float32), (1, 1, 1500, 3000))
    seen = []
    out = ft.apply_model(image_of(x=x), lambda t: seen.append((t.min(), t.size)) or t, "x")
    starts, sizes = np.array(seen).T
    assert_array_equal(field(out, "x_pred"), x)
    assert starts.any() and not (starts % 16).any()
    assert sizes.max() <= 2**21


@pytest.mark.parametrize("axis", [0, 1, 2])
@pytest.mark.parametrize("sign", [1, -1])
def test_a_short_halo_is_told_with_the_difference_and_the_halo_that_mends_it(axis, sign):
    values = noise(1, 40, 40, 40)
    shifted = lambda x: ndimage.shift(x, np.eye(5)[4 - axis] * 5 * sign, order=0)  # noqa: E731
    image = image_of(a=values)
    with pytest.warns(ft.ProgramWarning, match='"a_pred".*halo of 4 is too short') as caught:
        out = ft.apply_model(image, shifted, "a", tile=24, halo=4)
    difference, reach = re.search(r"by (\S+) in.*at least (\d+)", str(caught[0].message)).groups()
    expected = shifted(values[None])[0]
    assert 1 < float(difference) <= 1.01 * np.abs(field(out, "a_pred") - expected).max()
    assert int(reach) == 5
    assert_array_equal(
        field(ft.apply_model(image, shifted, "a", tile=24, halo=5), "a_pred"), expected
    )


@pytest.mark.filterwarnings("error")
def test_a_short_halo_is_caught_where_the_checked_seam_is_flat():
    values = np.zeros((1, 1, 1, 400), np.float32)
    values[..., :60] = noise(1, 1, 1, 60)
    shifted = lambda x: ndimage.shift(x, (0, 0, 0, 0, 5), order=0)  # noqa: E731
    with pytest.warns(ft.ProgramWarning, match="halo of 4 is too short.* at least 5 samples"):
        ft.apply_model(image_of(a=values), shifted, "a", tile=32, halo=4)
    out = ft.apply_model(image_of(a=values), shifted, "a", tile=32, halo=5)
    assert_array_equal(field(out, "a_pred"), shifted(values[None])[0])


def test_a_model_that_depends_on_the_whole_tile_is_caught():
    with pytest.warns(ft.ProgramWarning, match="too short"):
        ft.apply_model(image_of(p=P), lambda x: x - x.mean(), "p", tile=32, halo=8)


def test_nan_is_no_difference_at_a_seam():
    values = np.where(P > 1, np.nan, P)
    out = ft.apply_model(image_of(p=values), lambda x: 2 * x, "p", tile=8, halo=1)
    assert_array_equal(field(out, "p_pred"), 2 * values)


@pytest.mark.parametrize("flat", [1, 2, 3])
def test_a_2d_model_takes_a_flat_image_in_any_plane(flat):
    values = np.expand_dims(P[:, 0], flat)
    out = ft.apply_model(image_of(p=values), widest, "p", axes="NCYX", tile=12, halo=2)
    assert_array_equal(field(out, "p_pred").squeeze(flat), widest(P[None, :, 0])[0])


@pytest.mark.parametrize(("axes", "across"), [("NCYX", 1), ("NCZX", 2), ("NCZY", 3)])
def test_a_2d_model_takes_a_volume_slice_by_slice(axes, across):
    out = ft.apply_model(image_of(U=U), widest, "U", axes=axes, tile=16, halo=2)
    expected = np.moveaxis(widest(np.moveaxis(U, across, 0)), 0, across)
    assert_array_equal(field(out, "U_pred"), expected)


def test_axes_may_have_any_order():
    def model(x):
        assert x.shape == (45, 9, 21, 3) and x.flags.c_contiguous
        return x.cumsum(axis=0)[..., ::-1]

    out = ft.apply_model(image_of(U=U), model, "U", axes="XZYC")
    assert_array_equal(field(out, "U_pred"), U.cumsum(axis=3)[::-1])


@pytest.mark.parametrize("cells", [False, True])
@pytest.mark.parametrize("tile", [None, 20])
@pytest.mark.parametrize(
    ("change", "factor"), [(finer, 2), (finer, 3), (coarser, 2), (coarser, 3), (coarser, 6)]
)
def test_another_resolution_has_the_same_outer_bounds(cells, tile, change, factor):
    values = noise(2, 12, 18, 42)
    image = image_of(cells, (-5, 4, 7), V=values)
    image.SetOrigin(1, 2, 3)
    image.SetSpacing(0.5, 2, 3)
    halo = factor if change is coarser else 2
    out = ft.apply_model(image, lambda x: change(x, factor), "V", tile=tile, halo=halo)
    assert_array_equal(field(out, "V_pred", cells), change(values[None], factor)[0])
    assert_allclose(outer_bounds(out, cells), outer_bounds(image, cells), atol=1e-12)
    assert names(out) == ([] if cells else ["V_pred"])
    assert_array_equal(field(image, "V", cells), values)


def test_a_finer_answer_lies_where_it_should_on_a_turned_image():
    image = image_of(p=P[:, :1])
    image.SetDirectionMatrix(0, -1, 0, 1, 0, 0, 0, 0, 1)
    image = ft.evaluate(image, "r = coords", precision="float64")
    zoom = lambda x: ndimage.zoom(x, (1, 1, 2, 2), order=1, grid_mode=True, mode="nearest")  # noqa: E731
    out = ft.evaluate(ft.apply_model(image, zoom, "r", axes="NCYX"), "e = r_pred - coords")
    assert out.GetDimensions() == (90, 42, 1)
    assert_allclose(field(out, "e")[..., 1:-1, 1:-1], 0, atol=1e-12)


def test_names():
    image = image_of(p=P, U=U)
    image.GetPointData().GetArray("U").SetComponentName(0, "r")
    out = ft.apply_model(image, lambda x: -x, ["p", "U"], suffix=" next")
    assert names(out) == ["p", "U", "p next", "U next"]
    assert out.GetPointData().GetArray("U next").GetComponentName(0) == "r"
    out = ft.apply_model(image, lambda x: x[:, 1:], ["p", "U_Y", "U_Z"])
    assert_array_equal(field(out, "Prediction"), U[1:])
    out = ft.apply_model(image, lambda x: x, "U", outputs={'a "b";\\': 2, "c": 1})
    assert_array_equal(field(out, 'a "b";\\_pred'), U[:2])
    out = ft.apply_model(image, lambda x: x, "U", outputs="V=2,0", suffix="")
    assert_array_equal(field(out, "V"), U[[2, 0]])


def test_types():
    image = image_of(a=np.uint8(P > 0), d=np.float64(P))
    seen = []
    model = lambda x: seen.append(x.dtype.name) or x / 4  # noqa: E731
    assert_array_equal(field(ft.apply_model(image, model, "a"), "a_pred"), (P > 0) / 4)
    ft.apply_model(image, model, "d")
    ft.apply_model(image, model, "d", dtype="float32")
    assert seen == ["float32", "float64", "float32"]
    labels = field(ft.apply_model(image, lambda x: x.argmax(axis=1), ["a", "d"]), "Prediction")
    assert labels.dtype == np.int64
    assert_array_equal(labels, P > 1)


class TestScaling:
    p, u = 101325 + 2 * np.float64(P), 5 * U
    image = image_of(p=p, U=u)
    scaling = ft.Scaling.fit(image, ["p", "U"])

    def test_is_matched_by_name_both_ways(self):
        self.scaling.save("scaling.json")
        for scaling in (self.scaling, "scaling.json"):
            out = ft.apply_model(
                self.image, lambda x: x + 1, ["U_Z", "p"], scaling=scaling, tile=8, dtype="float32"
            )
            assert_allclose(field(out, "p_pred"), self.p + self.p.std(), rtol=0, atol=1e-5)
            assert_allclose(field(out, "U_Z_pred")[0], self.u[2] + self.u[2].std(), atol=1e-5)

    def test_an_output_takes_the_units_of_its_name(self):
        report = {}
        outputs = {"p": 1, "other": 2}
        out = ft.apply_model(self.image, lambda x: x, "U", outputs, self.scaling, report=report)
        standard = [(each - each.mean()) / each.std() for each in np.float64(self.u)]
        expected = self.p.mean() + self.p.std() * standard[0]
        assert_allclose(field(out, "p_pred")[0], expected, rtol=0, atol=1e-5)
        assert_allclose(field(out, "other_pred"), standard[1:], atol=1e-5)
        assert report["notes"] == [
            '"other" is left in the model\'s units, because the scaling has no such array'
        ]

    def test_labels_have_no_units(self):
        out = ft.apply_model(self.image, lambda x: x > 0, "p", scaling=self.scaling)
        assert_array_equal(field(out, "p_pred"), self.p > self.p.mean())

    def test_what_does_not_fit_is_refused(self):
        with pytest.raises(ft.Error, match='no channel "q"'):
            ft.apply_model(image_of(q=P), widest, "q", scaling=self.scaling)
        with pytest.raises(ft.Error, match='"p" of 3 channels'):
            ft.apply_model(self.image, widest, "U", {"p": 3}, self.scaling)

    def test_noise_in_a_constant_channel_is_told(self):
        image = image_of(U=U * np.float32([1, 1, 0]).reshape(3, 1, 1, 1))
        scaling = ft.Scaling.fit(image, "U")
        ft.apply_model(image, lambda x: 2 * x, "U", scaling=scaling)
        with pytest.warns(ft.ProgramWarning, match='"U_Z" was constant'):
            ft.apply_model(image, lambda x: x + 0.1, "U", scaling=scaling)


def test_blocks_curvilinear_grids_and_dicts():
    grid = vtkImageDataToPointSet()
    grid.SetInputData(image_of(p=U[:1]))
    grid.Update()
    blocks = vtkMultiBlockDataSet()
    blocks.SetBlock(0, image_of(p=P))
    blocks.SetBlock(1, grid.GetOutput())
    out = ft.apply_model(blocks, widest, "p", tile=16, halo=2)
    assert_array_equal(field(out.GetBlock(0), "p_pred"), widest(P[None])[0])
    on_grid = out.GetBlock(1).GetPointData().GetArray("p_pred")
    assert_array_equal(on_grid, widest(U[None, :1]).ravel())
    with pytest.raises(ft.Error, match="needs an image, not a rectilinear or curvilinear"):
        ft.apply_model(blocks, finer, "p")
    out = ft.apply_model({"p": P[0].T}, finer, "p", shape=P[0].T.shape, tile=16, halo=2)
    assert_array_equal(out["p_pred"], finer(P[0].T[None, None])[0, 0])


@pytest.mark.parametrize(
    ("model", "arguments", "words"),
    [
        (lambda x: x[..., 1:-1], {}, "(1, 1, 9, 21, 45) with (1, 1, 9, 21, 43)"),
        (lambda x: x.sum(axis=(2, 3, 4)), {}, "with (1, 1), which does not have the axes NCZYX"),
        (lambda x: x[..., ::2], {}, "does not divide the image's 45 samples along x"),
        (lambda x: x * 1j, {}, "answers with complex64"),
        (lambda x: None, {}, "answer holds object"),
        (lambda x: x if x[..., 0, 0, 0] == P.flat[0] else x > 0, {"tile": 16}, "unlike its answer"),
        (widest, {"tile": 8, "halo": 4}, "halo of 4 leaves nothing of 8 samples"),
        (widest, {"tile": (8, 8)}, "one number, or three"),
        (widest, {"halo": -2}, "halo must be a whole number"),
        (widest, {"outputs": {"a": 2}}, "outputs have 2 channels, but the model answers with 1"),
        (widest, {"axes": "NCQ"}, "Axes has"),
        (widest, {"dtype": "uint8"}, "takes uint8, which would round or clip float32"),
        (widest, {"scaling": 3}, "scaling must be"),
        (3, {}, "model must be an .onnx file or a function"),
    ],
)
def test_faults_name_their_cause(model, arguments, words):
    with pytest.raises(ft.Error, match=re.escape(words)):
        ft.apply_model(image_of(p=P), model, "p", **arguments)


def test_an_unstructured_mesh_is_refused():
    mesh = vtkAppendFilter()
    mesh.AddInputData(image_of(p=P[..., :2, :2]))
    mesh.Update()
    with pytest.raises(ft.Error, match="Resample To Image"):
        ft.apply_model(mesh.GetOutput(), widest, "p")


def test_the_function_s_own_exception_comes_through_and_it_may_keep_its_input():
    kept = []

    def model(x):
        kept.append(x)
        return x if len(kept) < 3 else {}["third"]

    with pytest.raises(KeyError, match="third"):
        ft.apply_model(image_of(p=P), model, "p", tile=8, halo=0)
    assert_array_equal(kept[0][0], P[:, :8, :8, :8])
