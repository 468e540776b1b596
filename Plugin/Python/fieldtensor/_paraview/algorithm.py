"""An algorithm whose properties, and the methods that set them, come from its XML."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any, ClassVar
from xml.etree.ElementTree import Element

from vtkmodules.util.vtkAlgorithm import VTKPythonAlgorithmBase

from .. import _native
from . import proxy_xml

EMPTY_REPORT: dict[str, Any] = json.loads(_native.empty_report()[0])

_HANDLERS = {
    "REQUEST_DATA_OBJECT": "RequestDataObject",
    "REQUEST_INFORMATION": "RequestInformation",
    "REQUEST_UPDATE_EXTENT": "RequestUpdateExtent",
    "REQUEST_DATA": "RequestData",
}
_TYPES = {"IntVectorProperty": int, "DoubleVectorProperty": float, "StringVectorProperty": str}


class _Property:
    """Its value is a number or a text, or a tuple of them."""

    def __init__(self, element: Element) -> None:
        self.name = element.attrib["name"]
        self._element = element
        self._type: Callable[[Any], Any] = _TYPES[element.tag]
        self._is_list = "repeat_command" in element.attrib
        self._choices = [int(entry.attrib["value"]) for entry in element.iter("Entry")]

    def _item(self, given: Any) -> Any:
        item = self._type("" if given is None else given)  # ParaView passes "" as None
        return min(max(item, min(self._choices)), max(self._choices)) if self._choices else item

    def _value(self, given: Any) -> Any:
        items = tuple(map(self._item, given))
        return items if self._is_list or len(items) > 1 else items[0]

    def default(self) -> Any:
        text = self._element.get("default_values", "")
        return self._value([text] if self._type is str and not self._is_list else text.split())

    def methods(self) -> dict[str, Callable[..., None]]:
        def assign(algorithm: Algorithm, *given: Any) -> None:
            algorithm.change(self.name, self._value(given))

        def append(algorithm: Algorithm, given: Any) -> None:
            algorithm.change(self.name, (*algorithm.properties[self.name], self._item(given)))

        commands = self._element.attrib
        if self._is_list:
            return {commands["command"]: append, commands["clean_command"]: assign}
        return {commands["command"]: assign}


class Algorithm(VTKPythonAlgorithmBase):  # type: ignore[misc]
    _defaults: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls, is_proxy: bool = True) -> None:
        if not is_proxy:
            return
        cls._defaults = dict(cls._defaults)
        for element in proxy_xml.properties(proxy_xml.read(cls.__name__)):
            if "information_only" not in element.attrib:
                settable = _Property(element)
                cls._defaults[settable.name] = settable.default()
                for command, method in settable.methods().items():
                    setattr(cls, command, method)
        qualified = f"{cls.__module__}.{cls.__name__}"
        cls._pvsm_proxy_xml = proxy_xml.for_python(cls.__name__, qualified)

    def __init__(self, inputs: int, output_type: str | None) -> None:
        super().__init__(inputs, "vtkDataObject", int(output_type is not None), output_type)
        self.properties = dict(self._defaults)
        self.report = EMPTY_REPORT
        self.values = ""

    def change(self, name: str, value: Any) -> None:
        if repr(value) != repr(self.properties[name]):  # 0.0 is not -0.0
            self.properties[name] = value
            self.Modified()

    @property
    def association(self) -> int:
        """AttributeType, as the runtime's choice."""
        return int(self.properties["AttributeType"]) + 1

    def ProcessRequest(self, request: Any, inputs: Any, outputs: Any) -> int:
        """As the base class's, whose many questions take a tenth of a fast job's time."""
        handler = _HANDLERS.get(request.GetRequest().GetName())
        return int(getattr(self, handler)(request, inputs, outputs)) if handler else 1

    # Indented, since the panel's box does not wrap lines.
    def GetReport(self) -> str:
        return json.dumps(self.report, ensure_ascii=False, indent=1)

    def GetValues(self) -> str:
        return self.values and json.dumps(json.loads(self.values), ensure_ascii=False, indent=1)
