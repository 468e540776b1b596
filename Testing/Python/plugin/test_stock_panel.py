"""The Python plugin in the real ParaView, whose own widgets make the panel."""

from user import User

INPUT = """
from paraview.simple import *
Show(Wavelet(WholeExtent=[0, 3] * 3))
"""
NOTE = (
    "from paraview.simple import *; shown = GetDisplayProperties(); "
    "open('seen', 'w').write(f'{GetActiveView().GetXMLName()} {shown.UseIndexForXAxis} '"
    "f'{shown.XArrayName} {list(shown.SeriesVisibility)}')"
)


def test_errors_values_and_a_chart(tmp_path):
    (tmp_path / "input.py").write_text(INPUT)
    user = User()
    user.adds_filter("TensorCalculator")
    user.do("Program/Program", "set_string", "Count = field_count(RTData)")
    user.applies()
    user.sees("Values/Values", plainText='{"Count":[64.0]}')
    user.adds_filter("TensorTable")
    user.do("Program/Program", "set_string", "Count = histogram(RTData, bins: 4)")
    user.applies()
    user.runs(NOTE)
    user.play(tmp_path, "--script=input.py")
    assert (tmp_path / "seen").read_text() == "XYBarChartView 0 'key' ['Count']"
