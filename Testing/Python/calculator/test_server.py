"""A client, and a pvserver of two ranks on this machine."""

import re
import subprocess

import fieldtensor
import numpy as np
import pytest
from launch import on_ranks
from paraview import servermanager, simple
from support import points


@pytest.fixture
def server():
    command = [*on_ranks(2), "pvserver", "--server-port=0", "--hostname=localhost"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
    try:
        ports = (re.search(r"Accepting connection.*:(\d+)", line) for line in process.stdout)
        assert simple.Connect("localhost", int(next(filter(None, ports))[1]))
        yield
        simple.Disconnect()
    finally:
        process.terminate()
        process.communicate()


def test_results_report_and_time_reach_the_client(server):
    assert servermanager.ActiveConnection.IsRemote()
    proxy = simple.TensorCalculator(Input=simple.Wavelet(), CPUEngine="compiled")
    proxy.Program = "Slope = time * ddz(coordsZ^2); Count = field_count(RTData)"
    for time in (1, 3):
        proxy.UpdatePipeline(time)
        assert proxy.PointData["Slope"].GetRange() == (-19 * time, 19 * time)
    assert proxy.FieldData["Count"].GetRange() == (21**3, 21**3)
    report = fieldtensor.report(proxy)
    assert (report["error"], report["engine"], report["stages"]) == (None, "compiled", 1)
    proxy.UpdatePropertyInformation()
    assert proxy.GetPropertyValue("GeneratedCode")

    proxy.Program = "Slope = ddz(coordsZ^2); Z = coordsZ"
    pieces = [servermanager.Fetch(proxy, rank) for rank in range(2)]
    z, slope = (np.concatenate([points(p, name) for p in pieces]) for name in ("Z", "Slope"))
    assert np.array_equal(slope, np.clip(2 * z, -19, 19)) and set(z) == set(range(-10, 11))

    proxy.Program = "ρ + 1"
    proxy.UpdatePipeline()
    assert "ρ" in fieldtensor.report(proxy)["error"]
