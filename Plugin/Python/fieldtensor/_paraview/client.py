"""What the C++ plugin's own proxy class and widgets do on the client, through events."""

from __future__ import annotations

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
    proxy.AddObserver("UpdateDataEvent", _refresh)
    # Its hints are part of the definition. Later proxies get a copy, so these are its own.
    hints = proxy.GetHints()
    if proxy.GetProperty("PreferredView") and (definition := hints.GetParent()):
        copy = hints.NewInstance()
        hints.CopyTo(copy)
        definition.RemoveNestedElement(hints)
        definition.AddNestedElement(copy)


def _plot_against_key(display: Any) -> None:
    if not all(map(display.GetProperty, ("Input", "XArrayName", "SeriesVisibility"))):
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

    def __init__(self) -> None:
        self._known: set[tuple[str, int]] = set()

    def __call__(self, manager: Any, _: str) -> None:
        if (session := manager.GetActiveSessionProxyManager()) is None:
            return
        earlier, self._known = self._known, set()
        for group in ("sources", "representations"):
            for proxy in _registered(session, group):
                self._known.add(identity := (proxy.__this__, proxy.GetGlobalID()))
                if identity in earlier:
                    continue
                if _is_ours(proxy):
                    _adopt(proxy)
                elif not session.GetInLoadXMLState():
                    _plot_against_key(proxy)


def watch_proxies() -> None:
    vtkSMProxyManager.GetProxyManager().AddObserver("RegisterEvent", _Watcher())
