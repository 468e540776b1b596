"""The program editor. Its scenes share one ParaView, whose start is most of the cost."""

import os

from user import CONTROL, ENTER, ESCAPE, ROOT, TAB, User

PLAIN = "PlainText" if os.environ.get("FIELDTENSOR_QT_VERSION") == "6" else 0
MARKUP = '<b>"a"&b %1 %s</b>'
QUOTED_MARKUP = '"<b>\\"a\\"&b %1 %s</b>"'
INPUT = f"""
from paraview.simple import *
program = {f'velocity = grad(RTData); "wall shear" = RTData; {QUOTED_MARKUP} = RTData'!r}
Show(TensorCalculator(Input=Wavelet(WholeExtent=[0, 3] * 3), Program=program))
"""


def completion(user):
    user.types("s = mag")
    user.sees("Program/Edit", completions="mag(v)")
    user.presses(ENTER)
    user.types("velo")
    user.presses(TAB)
    user.types(") + wal")
    user.sees("Program/Edit", completions='"wall shear"')
    user.presses(ENTER)
    user.sees("Program/Edit", program='s = mag(velocity) + "wall shear"', completions="")

    user.pastes("")
    user.types("eigenv")
    user.presses(ESCAPE)
    user.sees("Program/Edit", program="eigenv", completions="")
    user.presses(ord(" "), CONTROL)
    user.sees("Program/Edit", completions="eigenvalues(S)\neigenvectors(S)")
    user.presses(ESCAPE)

    user.pastes("")
    user.types("q_old = 1; q_new = q")
    user.sees("Program/Edit", completions="q_old\nq_criterion(U)")
    user.presses(ESCAPE)

    user.pastes("")
    user.types("# velo")
    user.sees("Program/Edit", completions="")


def error_mark(user):
    user.pastes('a = 1\n"é😀" = mag(velocty)')
    user.sees("Program/Edit", markedText="velocty")
    message = 'line 2, column 12: there is no array "velocty"; did you mean velocity?'
    user.sees("Program/Message", text=message)
    user.pastes("a = curl(velocity)\nb = field_max(RTData)")
    user.sees("Program/Edit", markedText="")
    user.sees("Program/Message", text="Makes a (3 components), b (field data).")


def recipe(user):
    text = (ROOT / "Data/programs/vortex_measures.ften").read_text().strip()
    user.do("Program/Recipes/Menu", "activate", "Vortex measures")
    user.sees("Program/Edit", program=text, markedText="U")
    user.do("Program/Arrays/Menu", "activate", "velocity")
    user.sees("Program/Edit", program=text.replace("= U", "= velocity"), markedText="")


def function_menu(user):
    user.pastes("RTData")
    user.presses(ord("A"), CONTROL)
    user.do("Program/Functions/Menu/Derivatives", "activate", "grad(x)")
    user.sees("Program/Edit", program="grad(RTData)")


def markup_stays_text(user):
    user.do("Program/Arrays/Menu", "activate", MARKUP.replace("&", "&&"))
    user.types(" = indexX; b = 2 * indexX")
    user.sees("Program/Message", text=f"Makes {QUOTED_MARKUP}, b.", textFormat=PLAIN)
    user.sees("Report/Summary", textFormat=PLAIN)


def values_in_a_narrow_dock(user):
    user.pastes(
        'a = indexX; "the mean" = field_mean({indexX, 1 / 3, 2 * indexZ}); n = field_sum(1)'
    )
    user.applies()
    user.sees("Report/Values", text='"the mean" = {1.5, 0.333333333333333, 3}\nn = 64')
    user.sees("Program/Edit", clippedWidth=0)


def test_editing(tmp_path):
    (tmp_path / "input.py").write_text(INPUT)
    user = User()
    user.adds_filter("TensorCalculator")
    for scene in (completion, error_mark, recipe, function_menu, markup_stays_text):
        user.pastes("")
        scene(user)
    values_in_a_narrow_dock(user)
    user.play(tmp_path, "--script=input.py")
