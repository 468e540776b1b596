"""Blocks, partitions, AMR and blanking, in one process."""

import itertools

import numpy as np
import pytest
from paraview import simple
from support import (
    add,
    calculate,
    calculator,
    cells,
    error_of,
    ghost_cells,
    image,
    leaves,
    names,
    noise,
    output,
    part_of,
    points,
    source,
    to_point_set,
    uniform,
)
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.vtkCommonCore import vtkBitArray

pytestmark = pytest.mark.usefixtures("log")


def multiblock(*blocks):
    data = model.vtkMultiBlockDataSet()
    for i, block in enumerate(blocks):
        data.SetBlock(i, block)
    return data


def partitioned(*parts):
    data = model.vtkPartitionedDataSet()
    for i, part in enumerate(parts):
        data.SetPartition(i, part)
    return data


def line(*values, name="f"):
    return image((len(values), 1, 1), **{name: np.array(values)})


def test_blocks_without_the_array_pass_through_with_one_warning(log):
    data = multiblock(
        line(1.0, 2), None, multiblock(line(9.0, name="g"), line(6)), line(1, name="h")
    )
    data.SetBlock(4, model.vtkPolyData())
    data.GetMetaData(0).Set(data.NAME(), "first")
    add(data.GetFieldData(), gain=np.array([2.0]))
    out, report = calculate(data, "Mean = field_mean(f); Rest = gain * (f - Mean)")
    assert len(report["warnings"]) == 1 and report["warnings"][0].startswith("2 of 4 blocks")
    assert log.GetOutput().count("2 of 4 blocks") == 1
    first, other, last = leaves(out)[:3]
    assert points(first, "Rest").tolist() == [-4, -2] and points(last, "Rest").tolist() == [6]
    assert names(other.GetPointData()) == ["g"]
    assert uniform(out, "Mean") == uniform(last, "Mean") == 3
    assert out.GetMetaData(0).Get(data.NAME()) == "first"
    assert [names(block.GetPointData()) for block in leaves(data)[:3]] == [["f"], ["g"], ["f"]]
    assert names(data.GetFieldData()) == ["gain"]


def test_a_name_that_no_block_has_is_an_error():
    assert "nowhere" in error_of(multiblock(line(1.0), model.vtkPolyData()), "nowhere")
    assert "column" in error_of(multiblock(), "1 +")


def test_a_failure_in_one_block_leaves_no_result_in_another():
    broken = image((2, 1, 1), spacing=(0, 1, 1), f=noise(2))
    out = output(calculator(multiblock(line(1.0, 2), broken), "ddx(f)"))
    assert [names(block.GetPointData()) for block in leaves(out)] == [["f"], ["f"]]


def test_blocks_must_agree_on_a_reduction():
    data = multiblock(line(1.0), line([1.0, 2]))
    assert "components" in error_of(data, "field_sum(f)")
    assert [points(b, "Result").size for b in leaves(calculate(data, "-f")[0])] == [1, 2]


def test_all_blocks_use_one_association():
    on_cells = image((2, 1, 1), cells={"f": noise(1)})
    out, report = calculate(multiblock(on_cells, line(1.0)), "f")
    assert names(leaves(out)[0].GetCellData()) == ["f"] and "1 of 2" in report["warnings"][0]


def test_blocks_are_separate_domains():
    out, report = calculate(multiblock(line(0.0, 1, 4), line(4.0, 9, 16)), "ddx(f)")
    assert [points(block, "Result").tolist() for block in leaves(out)] == [[1, 2, 3], [5, 6, 7]]
    assert len(report["warnings"]) == 1 and "separate domains" in report["warnings"][0]


def test_blocks_with_ghosts_lose_the_layer_that_has_no_true_result():
    whole = line(*np.arange(9.0) ** 2)
    parts = [part_of(whole, (0, 6, 0, 0, 0, 0)), part_of(whole, (2, 8, 0, 0, 0, 0))]
    add(parts[0].GetCellData(), vtkGhostType=np.uint8([0, 0, 0, 0, 1, 1]))
    add(parts[1].GetCellData(), vtkGhostType=np.uint8([1, 1, 0, 0, 0, 0]))
    out, report = calculate(multiblock(*parts), "ddx(f)")
    expected = [[1, 2, 4, 6, 8, 10], [6, 8, 10, 12, 14, 15]]
    assert [points(block, "Result").tolist() for block in leaves(out)] == expected
    assert report["warnings"] == []


def test_ghosts_between_the_pieces_of_a_block_do_not_hide_its_seams():
    whole = line(*np.arange(5.0))
    collection = model.vtkPartitionedDataSetCollection()
    for block in range(2):
        for i, (extent, flags) in enumerate([((0, 3), [0, 0, 1]), ((1, 4), [1, 0, 0])]):
            part = part_of(whole, (*extent, 0, 0, 0, 0))
            add(part.GetCellData(), vtkGhostType=np.uint8(flags))
            collection.SetPartition(block, i, part)
    assert "separate domains" in calculate(collection, "ddx(f)")[1]["warnings"][0]


def volume():
    bits = vtkBitArray()
    for value in noise(990, seed=4) > 0:
        bits.InsertNextValue(int(value))
    return image(
        (-2, 8, 0, 9, 3, 11),
        spacing=(0.5, -2, 1),
        f=noise(990),
        b=bits,
        cells={"c": noise(720, 3, dtype=np.float32)},
    )


OCTANTS = [
    x + y + z
    for x, y, z in itertools.product([(-2, 3), (3, 8)], [(0, 4), (4, 9)], [(3, 7), (7, 11)])
]
# The middle piece meets two others along one face, so what it owns is not a box.
BRICKS = [(-2, 3, 0, 4, 3, 11), (3, 8, 0, 9, 3, 11), (-2, 3, 4, 9, 3, 11)]


def assert_parts_match(parts, extents, whole, read, name):
    for part, extent in zip(parts, extents):
        assert np.array_equal(read(part, name), read(part_of(whole, extent), name))


@pytest.mark.parametrize("extents", [OCTANTS, BRICKS], ids=["octants", "bricks"])
@pytest.mark.parametrize("value, read", [("(f + b)", points), ("c", cells)], ids=["point", "cell"])
@pytest.mark.parametrize("given", ["plain", "ghosts", "own origins"])
def test_partitions_give_the_answer_of_the_whole(extents, value, read, given):
    program = f"L = div(grad({value})); N = field_count({value}); I = integrate({value} + L)"
    whole, _ = calculate(volume(), program, Precision="float64")
    parts = [part_of(volume(), extent) for extent in extents]
    for part in parts if given == "own origins" else []:
        part.SetOrigin(part.GetPoint(0))
        part.SetDimensions(part.GetDimensions())
    data = source(partitioned(*parts))
    if given == "ghosts":
        for part in parts:
            add(
                part.GetPointData(),
                b=np.uint8(
                    [
                        part.GetPointData().GetArray("b").GetValue(i)
                        for i in range(part.GetNumberOfPoints())
                    ]
                ),
            )
        data = ghost_cells(Input=data, BuildIfRequired=0)
    out, report = calculate(data, program, Precision="float64")
    assert report["warnings"] == []
    assert [part.GetExtent() for part in leaves(out)] == [
        p.GetExtent() for p in leaves(output(data))
    ]
    if given == "ghosts":
        extents = [part.GetExtent() for part in leaves(out)]
    assert_parts_match(leaves(out), extents, whole, read, "L")
    assert np.array_equal(uniform(out, "N"), uniform(whole, "N"))
    np.testing.assert_allclose(uniform(out, "I"), uniform(whole, "I"), rtol=1e-12)


def test_each_dataset_of_a_collection_is_a_domain():
    data = model.vtkPartitionedDataSetCollection()
    halves = [(0, 2, 0, 0, 0, 0), (2, 4, 0, 0, 0, 0)]
    for i in range(2):
        whole = line(*(i + 1) * np.arange(5.0) ** 2)
        data.SetPartitionedDataSet(i, partitioned(*(part_of(whole, half) for half in halves)))
    out, _ = calculate(data, "N = field_count(f); ddx(f)")
    expected = [[1, 2, 4], [4, 6, 7], [2, 4, 8], [8, 12, 14]]
    assert [points(part, "Result").tolist() for part in leaves(out)] == expected
    assert uniform(out, "N") == 10


def test_a_halo_that_no_piece_holds_is_an_error(log):
    data = partitioned(*(part_of(volume(), extent) for extent in OCTANTS[1:]))
    assert "cannot get the neighbouring samples" in error_of(data, "at(f, 1, 1, 1)")
    assert log.GetOutput().count("ERROR") == 1


THIN_SLABS = [(x, y, 0, 9, 3, 11) for x, y in [(-2, -1), (-1, 3), (3, 4), (4, 8)]]


@pytest.mark.parametrize("extents", [THIN_SLABS, OCTANTS], ids=["thin slabs", "octants"])
@pytest.mark.parametrize("border", ["edge", "periodic", "mirror", "zero"])
@pytest.mark.parametrize("value, read", [("f", points), ("c", cells)], ids=["point", "cell"])
def test_a_halo_may_reach_through_pieces(extents, border, value, read):
    borders = {f"Border{axis}": border for axis in "XYZ"}
    data = partitioned(*(part_of(volume(), extent) for extent in extents))
    for program in ("at({}, -2)", "at({}, 4, -5, 6)", "read({}, 5 - indexX, 1)", "laplacian({})"):
        whole, _ = calculate(volume(), program.format(value), **borders)
        out, _ = calculate(data, program.format(value), **borders)
        assert_parts_match(leaves(out), extents, whole, read, "Result")


def test_partitions_of_different_types_cannot_exchange():
    parts = line(1.0, 2), image((1, 2, 0, 0, 0, 0), f=np.float32([2, 3]))
    assert "1 x float" in error_of(partitioned(*parts), "ddx(f)")


def test_blanked_and_ghost_samples_do_not_count():
    data = image((5, 1, 1), f=2.0 ** np.arange(5), cells={"c": 2.0 ** np.arange(4)})
    add(data.GetPointData(), vtkGhostType=np.uint8([0, 2, 0, 1, 0]))
    assert uniform(calculate(data, "field_sum(f)")[0], "Result") == 1 + 4 + 16
    assert uniform(calculate(data, "field_sum(c)")[0], "Result") == 4 + 8
    add(data.GetCellData(), vtkGhostType=np.uint8([0, 0, 32, 0]))
    assert uniform(calculate(data, "field_sum(c)")[0], "Result") == 8
    add(data.GetCellData(), vtkGhostType=np.uint8([0]))
    assert "1 values for 4" in error_of(data, "field_sum(c)")


def test_pieces_of_a_mesh_without_ghosts_count_each_point_once():
    sphere = output(simple.Sphere())
    out, report = calculate(partitioned(sphere, sphere), "field_count(coordsX)")
    assert uniform(out, "Result") == sphere.GetNumberOfPoints() and report["warnings"] == []


@pytest.mark.parametrize("marks_shared", [False, True])
def test_the_points_that_pieces_share_count_once_whether_marked_or_not(marks_shared):
    """Five points in a row; both pieces have the middle one, and a ghost cell beyond it."""
    whole = line(*np.arange(5.0))
    parts = [part_of(whole, (0, 3, 0, 0, 0, 0)), part_of(whole, (1, 4, 0, 0, 0, 0))]
    for part, point_flags, cell_flags in zip(
        parts, ([0, 0, 0, 1], [1, marks_shared, 0, 0]), ([0, 0, 1], [1, 0, 0])
    ):
        add(part.GetPointData(), vtkGhostType=np.uint8(point_flags))
        add(part.GetCellData(), vtkGhostType=np.uint8(cell_flags))
    meshes = [output(to_point_set(Input=source(part))) for part in parts]
    out, report = calculate(partitioned(*meshes), "field_count(f)")
    assert uniform(out, "Result") == 5 and report["warnings"] == []


def test_derivatives_leave_out_blanked_samples():
    ball = simple.Clip(Input=simple.Wavelet(), ClipType="Sphere")
    ramp = calculator(ball, "f = 100 + coordsX")
    resampled = simple.ResampleToImage(Input=ramp, SamplingDimensions=[8, 8, 8])
    assert calculate(resampled, "2 * f")[1]["warnings"] == []
    out, report = calculate(resampled, "Slope = ddx(f); Mean = field_mean(f)")
    valid = points(out, "vtkValidPointMask").reshape(8, 8, 8) != 0
    padded = np.pad(valid, ((0, 0), (0, 0), (1, 1)))
    has_neighbour = padded[..., :-2] | padded[..., 2:]
    assert report["warnings"] == [] and 0 < valid.mean() < 1
    slopes = points(out, "Slope").reshape(valid.shape)
    np.testing.assert_allclose(slopes[valid], has_neighbour[valid], 1e-5)
    np.testing.assert_allclose(uniform(out, "Mean"), points(out, "f")[valid.ravel()].mean())


def test_blocks_that_are_not_datasets_pass_through_with_a_warning():
    out, report = calculate(multiblock(model.vtkTable(), line(1.0, 2)), "field_sum(f)")
    assert uniform(out, "Result") == 3 and out.GetBlock(0).IsA("vtkTable")
    assert "vtkTable" in report["warnings"][0]


def test_amr_without_blanking():
    amr = model.vtkOverlappingAMR()
    amr.Initialize(2, [1, 1])
    amr.SetOrigin([0, 0, 0])
    amr.SetGridDescription(model.VTK_XYZ_GRID)
    for level, (origin, step) in enumerate([(0, 1), (1, 0.5)]):
        block = model.vtkUniformGrid()
        values = np.full(64, level + 1.0)
        block.ShallowCopy(image((5, 5, 5), {"c": values}, (step,) * 3, (origin,) * 3))
        amr.SetSpacing(level, [step] * 3)
        amr.SetAMRBox(level, 0, model.vtkAMRBox([2 * level] * 3, [3 + 2 * level] * 3))
        amr.SetDataSet(level, 0, block)
    out, report = calculate(amr, "Total = integrate(c); G = ddx(c)")
    assert uniform(out, "Total") == 56 * 1 + 8 * 2
    on_points, warned = calculate(amr, "N = field_count(1); V = integrate(1)")
    assert uniform(on_points, "N") == 2 * 5**3 - 3**3 and "cell data" in warned["warnings"][0]
    assert len(report["warnings"]) == 1 and "separate domains" in report["warnings"][0]
