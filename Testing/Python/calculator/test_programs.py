"""The filter's properties, its choice of association, its errors and its report."""

import fieldtensor
import numpy as np
import pytest
from paraview import simple
from support import (
    add,
    calculate,
    calculator,
    cells,
    error_of,
    image,
    names,
    noise,
    output,
    points,
    source,
)

pytestmark = pytest.mark.usefixtures("log")


def sample():
    return image((4, 3, 2), U=noise(24, 3), p=noise(24), cells={"phi": noise(6), "p": noise(6)})


@pytest.mark.parametrize(
    "program, parts",
    [
        ("a = p\nb = (p +* 2)", ["line 2", "column 9"]),
        ("a = p; b = mag(UU)", ["line 1", "column 16", "UU"]),
        ("cross(U, p)", ["line 1", "cross"]),
        ("U + phi", ["column 5", "is cell data"]),
        ("phi + phii", ["column 7", "phii"]),
        ("cross(phi, phi)", ["cross"]),
    ],
)
def test_a_bad_program_leaves_the_input_and_the_next_one_works(program, parts, log):
    data = sample()
    proxy = calculator(data, "Old = p")
    proxy.Program = program
    out = output(proxy)
    report = fieldtensor.report(proxy)
    assert all(part in report["error"] for part in parts), report["error"]
    assert report["error"] in log.GetOutput() and report["outputs"] == []
    assert names(out.GetPointData()) == ["U", "p"] and names(out.GetCellData()) == ["phi", "p"]
    assert out.GetPointData().GetArray("p") is data.GetPointData().GetArray("p")

    proxy.Program = "New = -p"
    assert np.array_equal(points(output(proxy), "New"), -noise(24))
    assert fieldtensor.report(proxy)["error"] is None


@pytest.mark.parametrize("program", ["", " # nothing yet\n"])
def test_no_program_passes_the_input(program):
    assert names(calculate(sample(), program)[0].GetPointData()) == ["U", "p"]


@pytest.mark.parametrize(
    "program, attribute_type, association",
    [
        ("U", "Automatic", "point"),
        ("phi", "Automatic", "cell"),
        ("p", "Automatic", "point"),
        ("p + phi", "Automatic", "cell"),
        ("coordsX", "Automatic", "point"),
        ("p", "Cell Data", "cell"),
    ],
)
def test_association(program, attribute_type, association):
    out, report = calculate(sample(), program, AttributeType=attribute_type)
    assert report["outputs"][0]["association"] == association
    assert out.GetAttributes(association == "cell").HasArray("Result")


def test_a_cell_array_wins_over_a_built_in_name_and_over_field_data():
    data = sample()
    add(data.GetCellData(), time=np.arange(6.0), k=np.arange(6.0))
    add(data.GetFieldData(), k=np.array([100.0]))
    for name in ("time", "k"):
        out, _ = calculate(data, f"p + {name}")
        assert np.array_equal(cells(out, "Result"), noise(6) + np.arange(6))
    assert "is cell data" in error_of(data, "phi", AttributeType="Point Data")


def test_properties_take_effect_on_the_same_filter():
    proxy = calculator(image((3, 1, 1), f=np.float32([1, 0, 4])), "1 / f")
    assert points(output(proxy), "Result").tolist() == [1, np.inf, 0.25]
    proxy.ReplaceInvalidResults = 1
    assert points(output(proxy), "Result").tolist() == [1, 0, 0.25]
    proxy.ReplacementValue = -7
    assert points(output(proxy), "Result").tolist() == [1, -7, 0.25]
    proxy.ResultArrayName = "Other"
    assert names(output(proxy).GetPointData()) == ["f", "Other"]
    assert points(output(proxy), "Other").dtype == np.float32
    proxy.Precision = "float64"
    assert points(output(proxy), "Other").dtype == np.float64


@pytest.mark.parametrize("axis", range(3))
def test_borders(axis):
    f = noise(3, 4, 5)
    offset = ", ".join("-1" if i == axis else "0" for i in range(3))
    proxy = calculator(image((5, 4, 3), f=f.ravel()), f"at(f, {offset})")
    modes = dict(periodic="wrap", mirror="reflect", zero="constant", edge="edge")
    for border, mode in modes.items():
        setattr(proxy, "Border" + "XYZ"[axis], border)
        padded = np.pad(f, [(i == 2 - axis, 0) for i in np.arange(3)] * np.ones(2, int), mode)
        assert np.array_equal(points(output(proxy), "Result"), padded[:3, :4, :5].ravel())


def test_report():
    proxy = simple.TensorCalculator(Input=source(sample()), CPUEngine="interpreter", Device="cpu")
    assert fieldtensor.report(proxy)["engine"] is None
    proxy.Program = "Mean = field_mean(U); Rest = p - Mean_X"
    proxy.UpdatePipeline()
    report = fieldtensor.report(proxy)
    assert report.pop("seconds") > 0 and report.pop("threads") >= 1
    assert report.pop("instruction_set")
    assert report == dict(
        error=None,
        device="cpu",
        engine="interpreter",
        precision="float64",
        fallback=None,
        stages=2,
        bytes_copied=0,
        bytes_to_device=0,
        bytes_from_device=0,
        warnings=[],
        outputs=[
            dict(name="Mean", association="field", components=3),
            dict(name="Rest", association="point", components=1),
        ],
    )


NASTY = 'ρé "*/ %s%n $(x) <b>\\'
QUOTED = '"' + NASTY.replace("\\", "\\\\").replace('"', '\\"') + '"'


def test_names_stay_text_and_engines_agree(log):
    data = image((40, 1, 1), **{NASTY: noise(40)})
    proxy = calculator(data, f"sin({QUOTED})", ResultArrayName=NASTY, CPUEngine="compiled")
    report = fieldtensor.report(proxy)
    assert (report["engine"], report["fallback"]) == ("compiled", None)
    assert report["outputs"][0]["name"] == NASTY
    proxy.UpdatePropertyInformation()
    code = proxy.GetPropertyValue("GeneratedCode")
    assert "sin" in code and "$(x)" not in code
    compiled = points(output(proxy), NASTY).copy()

    proxy.CPUEngine = "interpreter"
    assert np.array_equal(points(output(proxy), NASTY), compiled)
    proxy.UpdatePropertyInformation()
    assert not proxy.GetPropertyValue("GeneratedCode")

    assert QUOTED in error_of(data, QUOTED + " +") and QUOTED in log.GetOutput()


@pytest.mark.parametrize("device", ["cuda:99", "tpu"])
def test_a_missing_device_is_an_error(device):
    proxy = calculator(sample(), "p", Device=device)
    assert device[:3] in fieldtensor.report(proxy)["error"].lower()
    assert names(output(proxy).GetPointData()) == ["U", "p"]


def test_every_proxy_answers_for_its_read_only_properties(log):
    filters = ("TensorCalculator", "TensorTable", "StackChannels", "SplitChannels")
    proxies = [("sources", "NumPyTensorReader"), ("writers", "NumPyTensorWriter")]
    for group, name in proxies + [("filters", name) for name in filters]:
        proxy = simple.servermanager.ProxyManager().NewProxy(group, name)
        proxy.UpdateVTKObjects()
        proxy.UpdatePropertyInformation()
    assert log.GetOutput() == ""
