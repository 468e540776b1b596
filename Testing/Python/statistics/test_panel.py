"""Tensor Table in the real ParaView: its editor, and the view that Apply opens."""

from user import User

INPUT = """
from paraview.simple import *
Show(Wavelet(WholeExtent=[0, 3] * 3))
"""


def test_a_histogram_opens_as_a_bar_chart(tmp_path):
    (tmp_path / "input.py").write_text(INPUT)
    user = User()
    user.adds_filter("TensorTable")
    user.pastes("a = field_max(RTData, over: x); b = field_max(RTData, over: y)")
    message = (
        'a table\'s outputs must share one grouping, but "a" and "b" have different over:, by:, '
        "bins: or range:; make a table for each"
    )
    user.sees("Program/Message", text=message)
    user.pastes("Count = histogram(RTData, bins: 4)")
    user.sees("Program/Message", text="Makes Count.")
    user.applies()
    user.notes_chart("seen")
    user.play(tmp_path, "--script=input.py")
    assert (tmp_path / "seen").read_text() == "XYBarChartView 0 'key' ['Count']"
