"""Device reaches the CUDA path. CTest runs this on the driver's stand-in, which is no GPU."""

import os

import pytest
from helpers import flow, report, split, stack, standardized, values
from numpy.testing import assert_allclose

pytestmark = pytest.mark.skipif(
    "cuda-standin" not in os.environ.get("LD_LIBRARY_PATH", ""), reason="needs the CUDA stand-in"
)


def test_stack_and_split_on_the_device(log):
    dataset, channels = flow()
    stacked = stack(dataset, ["p", "U"], Normalize="standard", Device="cuda")
    back = split(stacked, Suffix="2", Device="cuda:0")
    assert_allclose(values(stacked, "Channels"), standardized(channels), atol=1e-10)
    assert_allclose(values(back, "U2"), values(dataset, "U"), rtol=2e-7)
    for proxy, result_bytes in ((stacked, 60 * 32), (back, 60 * 20)):
        found = report(proxy)
        assert (found["device"], found["engine"]) == ("cuda:0", "cuda")
        assert found["bytes_to_device"] > 0
        assert found["bytes_from_device"] >= result_bytes
    stacked.Device = "auto"
    assert (report(stacked)["device"], report(stacked)["bytes_to_device"]) == ("cpu", 0)
