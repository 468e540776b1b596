"""The Python plugin at 256^3: its time over the C++ plugin's, with memory used again as usual."""

import os
from functools import partial

import fieldtensor as ft
import numpy as np
from contenders import make_image
from fieldtensor import _paraview
from fieldtensor._paraview import client
from jobs import BY_NAME, make_inputs
from paraview import servermanager, simple
from suite import Figure, seconds
from vtkmodules.util.numpy_support import vtk_to_numpy

IN_PARAVIEW = True


def offer_python_proxies():
    """Under other names, so that both plugins take turns in one process."""
    client.watch_proxies()
    definitions = servermanager.ProxyManager().GetProxyDefinitionManager()
    for algorithm in (_paraview.TensorCalculator, _paraview.StackChannels):
        name = algorithm.__name__
        xml = algorithm._pvsm_proxy_xml.replace(
            f'name="{name}" label="', f'name="Py{name}" label="Py'
        )
        definitions.LoadConfigurationXMLFromString(xml)


def create(name, source, settings):
    proxy = servermanager._getPyProxy(servermanager.CreateProxy("filters", name))
    proxy.Input = source
    simple.SetProperties(proxy, **settings)
    servermanager.ProxyManager().RegisterProxy("sources", name, proxy)
    proxy.UpdatePipeline()
    assert ft.report(proxy)["error"] is None
    return proxy


def run(proxy):
    proxy.GetClientSideObject().Modified()
    proxy.UpdatePipeline(0)


def last_array(proxy):
    arrays = proxy.GetClientSideObject().GetOutputDataObject(0).GetPointData()
    return vtk_to_numpy(arrays.GetArray(arrays.GetNumberOfArrays() - 1))


def compare(name, job, shape, rounds=21, **settings):
    """The seconds of the C++ plugin's filter and of the Python plugin's."""
    source = simple.TrivialProducer()
    inputs = make_inputs(job, shape, "float32")
    source.GetClientSideObject().SetOutput(make_image(job.inputs, inputs))
    proxies = {kind: create(kind + name, source, settings) for kind in ("", "Py")}
    assert proxies["Py"].GetClientSideObject().IsA("vtkPythonAlgorithm")
    times = seconds({kind: partial(run, proxy) for kind, proxy in proxies.items()}, rounds)
    assert np.array_equal(*map(last_array, proxies.values()))
    for proxy in (*proxies.values(), source):
        simple.Delete(proxy)
    return times.values()


def measure():
    os.environ["FIELDTENSOR_REUSE_MIB"] = ""
    offer_python_proxies()
    large = (256, 256, 256)
    for job in (BY_NAME[name] for name in ("mag", "q_criterion", "lambda2", "centred")):
        settings = {"Program": job.program, "CPUEngine": "compiled"}
        compiled, python = compare("TensorCalculator", job, large, **settings)
        yield Figure(f"`{job.title}`: times the C++ plugin's", python / compiled, at_most=1.1)
    settings = {"Program": "q_criterion(U)", "CPUEngine": "compiled"}
    compiled, python = compare("TensorCalculator", BY_NAME["q_criterion"], (512,) * 3, **settings)
    yield Figure(
        "`q_criterion(U)` at 512^3: times the C++ plugin's", python / compiled, at_most=1.1
    )
    settings = {"Arrays": ["p", "U"], "Normalize": "standard"}
    compiled, python = compare("StackChannels", BY_NAME["standardised"], large, **settings)
    yield Figure("Stack Channels: times the C++ plugin's", python / compiled, at_most=1.1)
    compiled, python = compare("TensorCalculator", BY_NAME["mag"], (4, 4, 4), Program="mag(U)")
    yield Figure("An execution on 64 points: ms more", 1000 * (python - compiled))
