"""Run by test_loading.py in pvpython: writes NAME.json of what a plugin offers and computes.

usage: visit.py NAME PLUGIN [STATES_OF [SECOND_PLUGIN]]
It saves a pipeline as NAME.pvsm and NAME.py, and loads those of STATES_OF.
"""

import json
import runpy
import sys
from pathlib import Path

from paraview import servermanager, simple, smstate
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow

XML = Path(__file__).parents[3] / "Plugin/XML"


def offered(name):
    manager = servermanager.ProxyManager()
    group = {"NumPyTensorReader": "sources", "NumPyTensorWriter": "writers"}.get(name, "filters")
    proxy = manager.GetPrototypeProxy(group, name)
    properties = {}
    for each in servermanager.PropertyIterator(proxy):
        if not each.GetIsInternal():
            count = each.GetNumberOfElements() if hasattr(each, "GetElement") else 0
            domains = each.NewDomainIterator()
            domains.Begin()
            properties[each.GetXMLName()] = [
                *(each.GetClassName(), each.GetXMLLabel(), each.GetInformationOnly()),
                [each.GetElement(i) for i in range(count)],
                None if domains.IsAtEnd() else domains.GetDomain().GetClassName(),
            ]
    return [proxy.GetXMLLabel(), properties]


def build_pipeline():
    reader = simple.NumPyTensorReader(FileName=[str(Path("u.npy").resolve())], Axes="NZYX")
    reader.Spacing = [0.5, 1, 1]
    slope = simple.TensorCalculator(Input=reader, Program="ρ = ddx(u)\nm = time_mean(u)")
    slope.BorderX = "periodic"
    stacked = simple.StackChannels(Input=slope, Arrays=["ρ", "m"], Normalize="affine", Scale=[2, 3])
    split = simple.SplitChannels(Input=stacked, Array="Channels", Suffix="2", Denormalize=0)
    simple.TensorTable(
        Input=split, Program="a = field_max(ρ2, over: yz); b = field_max(m2, over: yz)"
    )


def take_table():
    (proxy,) = (each for each in simple.GetSources().values() if each.GetXMLName() == "TensorTable")
    proxy.UpdatePipeline(1)
    table = proxy.GetClientSideObject().GetOutputDataObject(0)
    columns = [vtk_to_numpy(table.GetColumnByName(name)).tolist() for name in "ab"]
    for _, source in sorted(simple.GetSources().items(), key=lambda item: -int(item[0][1])):
        simple.Delete(source)
    return columns


def host():
    return simple.TensorCalculator(Input=simple.Sphere()).GetClientSideObject().GetClassName()


name, plugin, states_of, second_plugin = (*sys.argv[1:], None, None)[:4]
log = vtkStringOutputWindow()
vtkOutputWindow.SetInstance(log)
simple.LoadPlugin(plugin, ns=vars(simple))
seen = {"proxies": {path.stem: offered(path.stem) for path in XML.glob("*.xml")}}
build_pipeline()
simple.SaveState(f"{name}.pvsm")
Path(f"{name}.py").write_text(smstate.get_state(), encoding="utf-8")
seen["tables"] = [take_table()]
if states_of:
    servermanager.LoadState(f"{states_of}.pvsm")
    seen["tables"].append(take_table())
    runpy.run_path(f"{states_of}.py")
    seen["tables"].append(take_table())
seen["alone"] = [host(), log.GetOutput()]
seen["package"] = getattr(sys.modules.get("fieldtensor"), "__file__", None)
if second_plugin:
    simple.LoadPlugin(second_plugin, ns=vars(simple))
    seen["with both"] = [host(), log.GetOutput()]
Path(f"{name}.json").write_text(json.dumps(seen))
