"""The C++ plugin's XML, fitted to Python algorithms and to ParaView's own widgets."""

from __future__ import annotations

import re
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

_FOLDER = Path(__file__).with_name("XML")


def _fragment(mention: re.Match[str]) -> str:
    if mention[1] == "MenuEntry":
        return "<ShowInMenu category='FieldTensor'/>"
    return (_FOLDER / "Fragments" / f"{mention[1]}.xml").read_text(encoding="utf-8")


def read(name: str) -> Element:
    text = (_FOLDER / f"{name}.xml").read_text(encoding="utf-8")
    return ElementTree.fromstring(re.sub(r"@(\w+)@", _fragment, text))


def properties(configuration: Element) -> list[Element]:
    """All but the input."""
    return [each for each in configuration[0][0] if each.tag.endswith("VectorProperty")]


def _use_stock_widgets(configuration: Element) -> None:
    for each in properties(configuration):
        each.attrib.pop("panel_widget", None)
        if visibility := {"Report": "advanced", "Values": "default"}.get(each.attrib["name"]):
            each.set("panel_visibility", visibility)
            SubElement(SubElement(each, "Hints"), "Widget", type="multi_line")
        is_list = each.tag == "StringVectorProperty" and "repeat_command" in each.attrib
        if is_list and each.get("panel_visibility") != "never":  # its widget has no label
            group = SubElement(configuration[0][0], "PropertyGroup", label=each.attrib["label"])
            SubElement(group, "Property", name=each.attrib["name"])


def _wrap_writer(configuration: Element, python_class: dict[str, str]) -> None:
    """A Python writer cannot be given a time to write, so it goes inside one of ParaView's."""
    outer = configuration[0][0]
    outer.insert(0, inner := Element("SubProxy"))  # before any group that names its properties
    algorithm = SubElement(inner, "SourceProxy", python_class, name="Writer")
    exposed = SubElement(inner, "ExposedProperties")
    for each in properties(configuration):
        outer.remove(each)
        algorithm.append(each)
        SubElement(exposed, "Property", name=each.attrib["name"])
    outer.set("class", "vtkFileSeriesWriter")
    # It wants a name, though it writes nothing.
    unused = {"name": "UnusedName", "command": "SetFileName", "default_values": "unused"}
    hidden = {"number_of_elements": "1", "is_internal": "1", "panel_visibility": "never"}
    SubElement(outer, "StringVectorProperty", {**unused, **hidden})


def for_python(name: str, qualified_class: str) -> str:
    configuration = read(name)
    _use_stock_widgets(configuration)
    proxy = configuration[0][0]
    python_class = {"class": qualified_class, "si_class": "vtkSIPythonSourceProxy"}
    if proxy.tag == "WriterProxy":
        _wrap_writer(configuration, python_class)
    else:
        proxy.tag = "SourceProxy"
        proxy.attrib.update(python_class)
    return ElementTree.tostring(configuration, encoding="unicode")
