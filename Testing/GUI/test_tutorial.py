"""The programs, the script and the figures of docs/tutorial.md."""

import re

import fieldtensor
import numpy as np
from paraview import simple
from user import KNOT, ROOT

PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


def test_the_programs_give_the_figures():
    fields = simple.TensorCalculator(
        Input=simple.OpenDataFile(str(KNOT)), Program="".join(blocks("fieldtensor"))
    )
    fields.UpdatePipeline()
    assert fieldtensor.report(fields)["error"] is None
    share, speed = (fields.FieldData[name].GetRange()[0] for name in ("CoreShare", "CoreSpeed"))
    assert f"{share:.1%} of the points, and their mean speed is {speed:.2f}." in PAGE


def test_the_script_makes_a_standardised_tensor(tmp_path, monkeypatch):
    (tmp_path / "Data").symlink_to(KNOT.parent)
    monkeypatch.chdir(tmp_path)
    (script,) = blocks("python")
    names = {}
    exec(script, names)
    assert str(names["x"].shape) in PAGE
    np.testing.assert_allclose(names["x"].std(axis=(0, 2, 3, 4)), 1, 1e-4)
