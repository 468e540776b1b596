import os
import shutil

import numpy as np
import pytest


@pytest.fixture(params=["float32", "float64"])
def precision(request):
    return request.param


@pytest.fixture(params=["interpreter", "compiled"])
def engine(request):
    if request.param == "compiled" and not shutil.which(os.environ.get("FIELDTENSOR_CC") or "cc"):
        pytest.skip("there is no C compiler")
    return request.param


@pytest.fixture
def rng():
    return np.random.default_rng(7)


@pytest.fixture(autouse=True)
def _references_may_overflow():
    with np.errstate(all="ignore"):
        yield
