"""A whole job in the GUI: apply, undo, stack, save and reload. The tests read what it left."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from user import KNOT, ROOT, WINDOW, User
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader

PROGRAM = "Spin = mag(curl(U))"
LONGER = PROGRAM + '\n# it\'s a "comment" with <&> and é\n"wall shear" = "U_X"'
CALCULATED = {"program": PROGRAM, "colour": "Spin", "style": "Slice"}
FINISHED = {
    "program": LONGER + "\n",
    "colour": "wall shear",
    "style": "Slice",
    "channels": ["U_X", "U_Y", "U_Z", "Spin"],
}


def calculate(user):
    user.applies()
    user.adds_filter("TensorCalculator")
    user.sees("Report/Summary", text="")
    user.types(PROGRAM)
    user.applies()
    user.sees("Report/Summary", visible="true")
    user.runs("probe.note('applied')")
    user.runs("probe.picture('spin.png')")


def err_and_rename(user):
    user.pastes('"<b>%s %1"')
    user.applies()
    cause = 'there is no array "<b>%s %1"; the arrays are U'
    user.sees("Report/Summary", text=f"Last run failed: line 1, column 1: {cause}")
    for program in ("Other = U_X", PROGRAM):
        user.pastes(program)
        user.applies()
    user.runs("probe.note('renamed')")


def undo_and_redo(user):
    user.pastes(LONGER)
    user.applies()
    for action, program in (("Undo", PROGRAM), ("Redo", FINISHED["program"]), ("Undo", PROGRAM)):
        user.picks("menu_Edit", f"actionEdit{action}")
        user.sees("Program/Edit", stored=program)
    user.runs("probe.note('undone')")  # the shell empties the undo stack
    user.pastes(LONGER)
    user.applies()


def stack(user):
    user.adds_filter("StackChannels")
    user.do("Arrays/List", "setCheckState", "0.0,2")
    user.do("Arrays/List", "setCheckState", "1.0,2")
    user.sees("Arrays/Summary", text="Channels: Spin=0; U=1:4")
    user.do("Arrays/List", "setCurrent", "1.0")
    user.do("Arrays/Up", "activate")
    user.sees("Arrays/Summary", text="Channels: U=0:3; Spin=3")
    user.applies()
    user.runs("probe.note('finished')")


def save_and_reload(user, folder):
    user.runs("probe.save_scripts()")
    user.picks("menu_File", "actionFileSaveServerState")
    user.do(f"{WINDOW}/FileSaveServerStateDialog", "filesSelected", folder / "state.pvsm")
    user.runs("ResetSession(); LoadState('state.pvsm'); probe.note('reloaded')")
    user.do(f"{WINDOW}/pipelineBrowserDock/pipelineBrowser", "currentChanged", "/0/0/0|0")
    user.sees("Program/Edit", stored=FINISHED["program"], markedText="")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("session")
    shutil.copy(Path(__file__).with_name("probe.py"), folder)
    user = User()
    user.runs("import sys; sys.path.append('.'); import probe; probe.smtrace.start_trace()")
    user.picks("menu_File", "actionFileOpen")
    user.do(f"{WINDOW}/FileOpenDialog", "filesSelected", KNOT)
    calculate(user)
    err_and_rename(user)
    undo_and_redo(user)
    stack(user)
    save_and_reload(user, folder)
    user.runs("probe.replay('state'); probe.replay('traced')")
    (folder / "log").write_text(user.play(folder))
    return folder


def noted(folder, name):
    return json.loads((folder / f"{name}.json").read_text())


def pixels(path):
    reader = vtkPNGReader()
    reader.SetFileName(str(path))
    reader.Update()
    return vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars()).astype(int)


def test_apply_shows_the_result(folder):
    assert noted(folder, "applied") == CALCULATED
    deviation = np.abs(pixels(folder / "spin.png") - pixels(ROOT / "Testing/Baselines/gui.png"))
    assert np.mean(deviation.max(axis=1) > 4) < 0.005


def test_a_mistake_logs_one_error_and_a_renamed_result_none(folder):
    assert noted(folder, "renamed") == CALCULATED
    log = (folder / "log").read_text()
    # Replaying the trace makes the mistake again.
    assert re.findall(r"(?:ERR|WARN)\| (\S+)", log) == ["vtkTensorCalculator"] * 2, log


def test_one_undo_restores_the_program_and_the_colouring(folder):
    assert noted(folder, "undone") == CALCULATED


def test_arrays_are_stacked_in_the_order_of_the_list(folder):
    assert noted(folder, "finished") == FINISHED


def test_a_saved_state_reloads(folder):
    assert noted(folder, "reloaded") == FINISHED


@pytest.mark.parametrize("script", ["state", "traced"])
def test_the_python_of_the_session_repeats_it(folder, script):
    assert noted(folder, script) == FINISHED
