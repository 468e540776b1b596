"""What the C++ plugin's own proxy class and widgets do on the client, through events."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from paraview.modules.vtkRemotingServerManager import (
    vtkSMPropertyHelper,
    vtkSMProxyIterator,
    vtkSMProxyManager,
)


def _is_ours(proxy: Any) -> bool:
    return proxy is not None and (proxy.GetVTKClassName() or "").startswith(f"{__package__}.")


def _refresh(proxy: Any, _: str) -> None:
    """Brings Values and Report to the panel, and tells Apply in which view a table opens."""
    for name in ("Report", "Values", "PreferredView", "KeyColumn"):
        if proxy.GetProperty(name):
            proxy.UpdatePropertyInformation(proxy.GetProperty(name))
    if proxy.GetProperty("PreferredView"):
        view = vtkSMPropertyHelper(proxy, "PreferredView").GetAsString()
        proxy.GetHints().FindNestedElementByName("View").SetAttribute("type", view)


def _adopt(proxy: Any) -> None:
    if not _is_ours(proxy):
        return
    proxy.AddObserver("UpdateDataEvent", _refresh)
    # Its hints are part of the definition. Later proxies get a copy, so these are its own.
    hints = proxy.GetHints()
    if proxy.GetProperty("PreferredView") and (definition := hints.GetParent()):
        copy = hints.NewInstance()
        hints.CopyTo(copy)
        definition.RemoveNestedElement(hints)
        definition.AddNestedElement(copy)


def _plot_against_key(display: Any) -> None:
    if not all(map(display.GetProperty, ("Input", "UseIndexForXAxis", "SeriesVisibility"))):
        return
    # A chart from a state, or one that Undo brings back, keeps its own choices.
    is_loaded = display.GetSessionProxyManager().GetInLoadXMLState()
    if is_loaded or not vtkSMPropertyHelper(display, "UseIndexForXAxis").GetAsInt():
        return
    table = vtkSMPropertyHelper(display, "Input").GetAsProxy()
    if _is_ours(table) and table.GetProperty("KeyColumn"):
        if key := vtkSMPropertyHelper(table, "KeyColumn").GetAsString():
            vtkSMPropertyHelper(display, "UseIndexForXAxis").Set(0)
            vtkSMPropertyHelper(display, "XArrayName").Set(key)
            vtkSMPropertyHelper(display, "SeriesVisibility").SetStatus(key, 0)
            display.UpdateVTKObjects()


def _registered(session: Any, group: str) -> list[Any]:
    proxies, iterator = [], vtkSMProxyIterator()
    iterator.SetSessionProxyManager(session)
    iterator.Begin(group)
    while not iterator.IsAtEnd():
        proxies.append(iterator.GetProxy())
        iterator.Next()
    return proxies


class _Watcher:
    """The event does not tell Python which proxy is new, so it remembers those that are not."""

    def __init__(self, group: str, welcome: Callable[[Any], None]) -> None:
        self._group, self._welcome = group, welcome
        self._known: set[tuple[str, int]] = set()
        self._count: int | None = None

    def __call__(self, manager: Any, event: str) -> None:
        session = manager.GetActiveSessionProxyManager()
        if session is None or event == "UnRegisterEvent":
            self._count = None
        elif (count := session.GetNumberOfProxies(self._group)) != self._count:
            present = {(p.__this__, p.GetGlobalID()): p for p in _registered(session, self._group)}
            new = [proxy for identity, proxy in present.items() if identity not in self._known]
            self._known, self._count = set(present), count
            for proxy in new:
                self._welcome(proxy)


def watch_proxies() -> None:
    for watcher in (_Watcher("sources", _adopt), _Watcher("representations", _plot_against_key)):
        for event in ("RegisterEvent", "UnRegisterEvent"):
            vtkSMProxyManager.GetProxyManager().AddObserver(event, watcher)
