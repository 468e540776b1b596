"""Writes down what a user does and expects to see, and plays it in the real ParaView."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parents[2]
KNOT = ROOT / "Data/knot.vti"

WINDOW = "pqClientMainWindow"
PROPERTIES = f"{WINDOW}/propertiesDock/propertiesPanel"
PANEL = (
    f"{PROPERTIES}/scrollArea/qt_scrollarea_viewport/scrollAreaWidgetContents"
    "/PropertiesFrame/ProxyPanel"
)

# Qt's numbers for a key press, and for keys that have no letter.
PRESS = 6
CONTROL = 0x04000000
ESCAPE, TAB, ENTER = 0x01000000, 0x01000001, 0x01000004


class User:
    """Widgets are named from the active filter's panel, or else from the main window."""

    def __init__(self):
        self.events = ElementTree.Element("pqevents")
        self.has_shell = False

    def _add(self, tag, widget, arguments, **more):
        path = widget if widget.startswith(WINDOW) else f"{PANEL}/{widget}"
        ElementTree.SubElement(self.events, tag, object=path, arguments=str(arguments), **more)

    def do(self, widget, command, arguments=""):
        self._add("pqevent", widget, arguments, command=command)

    def sees(self, widget, **properties):
        for name, value in properties.items():
            self._add("pqcheck", widget, value, property=name)

    def picks(self, menu, item):
        self.do(f"{WINDOW}/menubar", "activate", menu.split("/")[0])
        self.do(f"{WINDOW}/menubar/{menu}", "activate", item)

    def adds_filter(self, name):
        self.picks("menuFilters/FieldTensor", name)

    def presses(self, key, modifiers=0, text=""):
        self.do("Program/Edit", "keyEvent", f"{PRESS}:{key}:{modifiers}:{text}:0:1")

    def types(self, text):
        for letter in text:
            self.presses(ord(letter.upper()), text=letter)

    def pastes(self, program):
        self.do("Program/Edit", "set_string", program)

    def applies(self):
        self.do(f"{PROPERTIES}/Accept", "activate")

    def runs(self, statement):
        if not self.has_shell:
            self.picks("menu_View", "Python Shell")
            self.has_shell = True
        self.do(f"{WINDOW}/pythonShellDock/pythonShell/consoleWidget", "executeCommand", statement)

    def notes_chart(self, file):
        """Writes the active view's kind, its x axis and its series."""
        self.runs(
            "from paraview.simple import *; shown = GetDisplayProperties(); "
            f"open({file!r}, 'w').write("
            "f'{GetActiveView().GetXMLName()} {shown.UseIndexForXAxis} '"
            "f'{shown.XArrayName} {list(shown.SeriesVisibility)}')"
        )

    def play(self, folder, *arguments):
        """A check that fails, or a widget that is missing, ends ParaView with an error."""
        script = folder / "events.xml"
        ElementTree.ElementTree(self.events).write(script, encoding="utf-8")
        done = subprocess.run(
            ["paraview", "--disable-registry", *arguments, f"--test-script={script}", "--exit"],
            cwd=folder,
            capture_output=True,
            text=True,
            timeout=300,
        )
        output = done.stdout + done.stderr
        assert done.returncode == 0, output[-3000:]
        return output
