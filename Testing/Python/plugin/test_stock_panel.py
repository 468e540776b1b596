"""The Python plugin in the real ParaView, whose own widgets make the panel."""

import numpy as np
from user import ENTER, PRESS, WINDOW, User

INPUT = """
from paraview.simple import *
Show(Wavelet(WholeExtent=[0, 3] * 3))
"""


def test_values_save_data_and_a_chart(tmp_path):
    (tmp_path / "input.py").write_text(INPUT)
    user = User()
    user.adds_filter("TensorCalculator")
    user.do("Program/Program", "set_string", "Count = field_count(RTData)")
    user.applies()
    user.sees("Values/Values", plainText='{\n "Count": [\n  64.0\n ]\n}')
    user.picks("menu_File", "actionFileSaveData")
    user.do(f"{WINDOW}/FileSaveDialog", "filesSelected", tmp_path / "saved.npy")
    user.do(f"{WINDOW}/WriterSettingsDialog", "keyEvent", f"{PRESS}:{ENTER}:0::0:1")
    user.adds_filter("TensorTable")
    user.do("Program/Program", "set_string", "Count = histogram(RTData, bins: 4)")
    user.applies()
    user.notes_chart("seen")
    user.play(tmp_path, "--script=input.py")
    assert (tmp_path / "seen").read_text() == "XYBarChartView 0 'key' ['Count']"
    assert np.load(tmp_path / "saved.npy").shape == (1, 1, 4, 4, 4)
