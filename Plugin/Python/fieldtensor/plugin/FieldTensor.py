"""FieldTensor for any ParaView that has Python. Pick this file in Tools > Manage Plugins.

Nothing else may lie in this folder: with it on PV_PLUGIN_PATH, ParaView loads every file here.
"""

import importlib.util
import sys
from pathlib import Path
from typing import Any

from paraview.modules.vtkRemotingCore import vtkPVPluginTracker
from vtkmodules.vtkCommonCore import vtkOutputWindow

_HERE = Path(__file__).resolve()
paraview_plugin_name = "FieldTensor"


def _warn_of_another_plugin(advice: str) -> bool:
    tracker = vtkPVPluginTracker.GetInstance()
    for i in range(tracker.GetNumberOfPlugins()):
        if tracker.GetPluginName(i) == "FieldTensor" and tracker.GetPluginLoaded(i):
            other = Path(tracker.GetPluginFileName(i)).resolve()
            if other != _HERE:
                vtkOutputWindow.GetInstance().DisplayWarningText(
                    f"Two FieldTensor plugins are loaded. {other} is used, and {_HERE} {advice}. "
                    "Load only one: see Auto Load in Tools > Manage Plugins, and PV_PLUGIN_PATH.\n"
                )
                return True
    return False


def _watch_for_another_plugin() -> None:
    def check(tracker: Any, _: str) -> None:
        if _warn_of_another_plugin("only for the filters that exist already"):
            tracker.RemoveObserver(observer)

    observer = vtkPVPluginTracker.GetInstance().AddObserver("RegisterEvent", check)


def _import_own_package() -> None:
    """The folder around it stays off the path: it may hold another Python's NumPy."""
    start = _HERE.parents[1] / "__init__.py"
    if not start.exists():
        raise ImportError(f"{_HERE} needs the rest of its package: leave it in fieldtensor/plugin")
    if imported := sys.modules.get("fieldtensor"):
        if Path(imported.__file__ or "").resolve() != start:
            raise ImportError(
                f"{_HERE} belongs to another copy of fieldtensor than {imported.__file__}, which "
                "is imported already: load the plugin first, or load that copy's"
            )
        return
    spec = importlib.util.spec_from_file_location("fieldtensor", start)
    assert spec and spec.loader
    package = sys.modules["fieldtensor"] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(package)
    except BaseException:
        for name in [name for name in sys.modules if name.split(".")[0] == "fieldtensor"]:
            del sys.modules[name]
        raise


if _warn_of_another_plugin("is not"):
    paraview_plugin_name = "FieldTensorUnused"  # or it would take the other's place in the list
else:
    _import_own_package()
    from fieldtensor import __version__ as paraview_plugin_version  # noqa: F401
    from fieldtensor._paraview import ALGORITHMS, client

    # ParaView looks among this module's values for classes that carry their XML.
    globals().update({algorithm.__name__: algorithm for algorithm in ALGORITHMS})
    client.watch_proxies()
    _watch_for_another_plugin()
