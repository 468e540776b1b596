"""The proxies in saved state, and the examples of their page."""

import os
import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from helpers import assert_same_bits, flow, read, split, stack, values, write
from paraview import simple, smstate

pytestmark = pytest.mark.usefixtures("log")


@pytest.mark.parametrize("form", ["pvsm", "py"])
def test_state_comes_back(form):
    write(flow()[0])
    reader = read("t.npy")
    stacked = stack(reader, ["U", "p"], Normalize="affine", Scale=[1, 2, 3, 0.5], Bias=7)
    last = split(stacked, Channels="q=3; w=2,0", Suffix=" é", Denormalize=0)
    expected = {name: values(last, name) for name in ("Channels", "q é", "w é")}
    if form == "pvsm":
        simple.SaveState("state.pvsm")
    else:
        Path("state.py").write_text(smstate.get_state(), encoding="utf-8")
    for proxy in (last, stacked, reader):
        simple.Delete(proxy)

    if form == "pvsm":
        simple.servermanager.LoadState(os.path.abspath("state.pvsm"))
    else:
        runpy.run_path("state.py")
    (loaded,) = (p for p in simple.GetSources().values() if p.GetXMLName() == "SplitChannels")
    assert list(loaded.Input.Arrays) == ["U", "p"]
    for name, data in expected.items():
        assert_same_bits(values(loaded, name), data)


def test_the_documented_examples():
    page = (Path(__file__).parents[3] / "docs" / "channels.md").read_text(encoding="utf-8")
    scope = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, scope)
    for name in ("RTData", "U"):
        np.testing.assert_allclose(
            values(scope["result"], name + "_pred"), values(scope["flow"], name), atol=1e-3
        )
