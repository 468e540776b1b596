import fieldtensor as ft
import numpy as np
import pytest


@pytest.fixture(params=["float32", "float64"])
def precision(request):
    return request.param


@pytest.fixture(params=["interpreter", "compiled"])
def engine(request):
    if request.param == "compiled":
        report = {}
        ft.evaluate({"a": np.ones(3)}, "a + 1", device="cpu", cpu_engine="compiled", report=report)
        if report["engine"] != "compiled":
            pytest.skip(report["fallback"])
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(autouse=True)
def _references_may_overflow():
    with np.errstate(all="ignore"):
        yield
