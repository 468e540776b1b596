"""The examples of docs/models.md and docs/pytorch.md."""

import inspect
import re
import runpy
from pathlib import Path

import fieldtensor as ft
import numpy as np
from images import field
from networks import free, own_answer
from numpy.testing import assert_allclose
from paraview import simple
from pipelines import output

MANUAL = runpy.run_path(str(Path(__file__).parents[1] / "package/doc_examples.py"))


def run_in_paraview(page, **namespace):
    (code,) = MANUAL["examples"](page, "ParaView")
    namespace.update(vars(simple))
    exec(code, namespace)
    return namespace


def test_the_first_example(log):
    flow = output(simple.TensorCalculator(simple.Wavelet(), Program="p = RTData; U = grad(p)"))
    ft.Scaling.fit(flow, ["U", "p"]).save("scaling.json")
    free(4).add("Neg").save()
    error = field(output(run_in_paraview("models.md")["error"]), "Error")
    u = np.float64(field(flow, "U"))
    mirrored = 2 * np.linalg.norm(u - u.mean(axis=(1, 2, 3), keepdims=True), axis=0)
    assert_allclose(error[0], mirrored, atol=1e-4)
    assert log.GetOutput() == ""


def test_the_error_of_a_forecast(log):
    steps = np.random.default_rng(0).normal(300, 5, (3, 1, 6, 8))
    np.save("T.npy", steps)
    ft.Scaling.fit({"T": steps.ravel()}, "T").save("scaling.json")
    path = free(1, 2).conv(1, 1).save()
    run = simple.NumPyTensorReader(FileName="T.npy", Axes="TCYX")
    error = field(output(run_in_paraview("pytorch.md", run=run)["error"], 2), "Error")
    scaled = np.float32((steps - steps.mean()) / steps.std())
    expected = own_answer(path, scaled)[1] * steps.std() + steps.mean() - steps[2]
    assert_allclose(error[0], expected, atol=1e-4)
    assert log.GetOutput() == ""


def test_the_function_example(capsys):
    (code,) = MANUAL["examples"]("models.md")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print.*  # (.*)$", code, re.M)


def test_every_argument_and_property_is_documented(log):
    text = (MANUAL["DOCS"] / "models.md").read_text(encoding="utf-8")
    properties = set(simple.ApplyModel(simple.Wavelet()).ListProperties())
    names = {*inspect.signature(ft.apply_model).parameters, *properties}
    assert {name for name in names if f"`{name}`" not in text} <= {"Input", "Report", "Values"}
