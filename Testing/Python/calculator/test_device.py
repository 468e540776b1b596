"""The filter's use of the CUDA engine, on the test-only stand-in for the driver. No GPU runs."""

import fieldtensor
import numpy as np
import pytest
from support import calculator, image, noise, output, points

pytestmark = pytest.mark.usefixtures("log")


def test_inputs_stay_on_the_device_until_modified():
    data = image((10, 10, 10), f=noise(1000), unread=noise(1000))
    f = points(data, "f")
    proxy = calculator(data, "", Device="cuda")

    def upload_for(factor):
        proxy.Program = f"{factor} * f"
        assert np.array_equal(points(output(proxy), "Result"), factor * f)
        report = fieldtensor.report(proxy)
        assert (report["device"], report["engine"]) == ("cuda:0", "cuda")
        assert report["bytes_from_device"] >= f.nbytes
        return report["bytes_to_device"]

    assert [upload_for(2), upload_for(3)] == [f.nbytes, 0]
    for changed in (data.GetPointData().GetArray("f"), data):
        f += 1
        changed.Modified()
        assert [upload_for(2), upload_for(3)] == [f.nbytes, 0]
    proxy.UpdatePropertyInformation()
    assert "__global__" in proxy.GetPropertyValue("GeneratedCode")

    proxy.KeepOnDevice = 0
    assert [upload_for(2), upload_for(3)] == [f.nbytes, f.nbytes]


def test_the_next_filter_finds_a_result_on_the_device():
    data = image((10, 10, 10), f=noise(1000))
    first = calculator(data, "g = 2 * f", Device="cuda")
    second = calculator(first, "g + 1", Device="cuda")
    for factor in (2, 3):
        first.Program = f"g = {factor} * f"
        assert np.array_equal(points(output(second), "Result"), factor * noise(1000) + 1)
        assert fieldtensor.report(second)["bytes_to_device"] == 0
