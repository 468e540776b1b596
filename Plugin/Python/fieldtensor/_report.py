"""Reading a ParaView filter's report."""

from __future__ import annotations

import json
from typing import Any

from ._errors import Error


def report(proxy: Any) -> dict[str, Any]:
    """What a FieldTensor filter did when it last ran, fresh from the server.

    It does not run the filter: call `UpdatePipeline()` or `Show()` first.
    """
    server_proxy = getattr(proxy, "SMProxy", proxy)
    is_proxy = hasattr(server_proxy, "UpdatePropertyInformation")
    report_property = server_proxy.GetProperty("Report") if is_proxy else None
    if report_property is None:
        name = server_proxy.GetXMLLabel() if is_proxy else type(proxy).__name__
        raise Error(f"{name} has no Report: pass a FieldTensor filter of a ParaView pipeline")
    server_proxy.UpdatePropertyInformation(report_property)
    fields: dict[str, Any] = json.loads(report_property.GetElement(0))
    return fields
