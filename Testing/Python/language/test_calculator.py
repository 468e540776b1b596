"""A formula that works in ParaView's Calculator gives the same values here, or says what to write.

docs/from-the-calculator.md lists the exceptions, which are pinned at the end.
"""

import fieldtensor as ft
import numpy as np
import paraview
import pytest
from harness import assert_close
from paraview.modules.vtkPVVTKExtensionsFiltersGeneral import vtkPVArrayCalculator
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData

SAME = """
a + b ; a - b * p ; a / b / p ; a / b * p ; a - b - p ; (a + b) * (a - b) ; -a ; --a ; +a ; a--b
a+-b ; a*-b ; a++b ; a^2 ; a^3 ; a^-2 ; p^a ; p^0.5 ; -a^2 ; 2^3^2 + a ; 2^-a*3 ; p^-b^2 ; -p^b
a^0 ; a % b ; -a % 0.3 ; a % -0.3 ; 2 * a % b ; {a + b} * 2 ; a /* note */ + 1
1e3 * a ; 1E-3 * a ; 1.e2 + a ; .5 * a ; 5. * a ; 2.5e+1 - a ; 42
a < b ; a <= b ; a > b ; a >= b ; n == 2 ; n != 2 ; n <> 2 ; (n = 2) ; 2 = n ; a < b < p
n == 2 < p ; a + 1 > b * 2 ; n & a ; n | (a > 0) ; n | a > 0 & b > 0 ; a > 0 & b > 0 | n ; not(n)
(a)and(n) ; (n)or(a > 0) ; true + a ; false * a
if(a > b, a, b) ; if(n, 1 / p, 2) ; if(a > 0, U, V) ; a > b ? 1 : 2
a > 0 ? b : n ? 2 : 3 ; n - 1 ? a : b ; a > b ? U : V
abs(a) ; sign(a) ; sgn(n - 2) ; ceil(a) ; floor(a) ; round(a) ; round(n / 2) ; round(-n / 2)
roundn(a, 2) ; roundn(a, 2.7) ; roundn(100 * a, -1) ; roundn(a, n) ; roundn(a, 20) ; trunc(a)
frac(a) ; mod(a, b) ; sqrt(p) ; sqrt(a) ; root(p, 3) ; root(p, 2.5) ; root(a, 3) ; root(p, n)
root(p, -2) ; hypot(a, b) ; pow(p, a) ; pow(a, 2) ; exp(a) ; expm1(a) ; ln(p) ; log(p) ; log(a)
log2(p) ; log10(p) ; logn(p, 3) ; logn(p, 2.5) ; log1p(p) ; sin(a) ; cos(a) ; tan(a) ; cot(a)
sec(a) ; csc(a) ; asin(p) ; acos(p) ; acos(a) ; atan(a) ; atan2(a, b) ; sinh(a) ; cosh(a) ; tanh(a)
asinh(a) ; acosh(1 + p) ; atanh(p) ; sinc(a) ; sinc(n) ; erf(a) ; erfc(a) ; ncdf(a) ; deg2rad(a)
rad2deg(a) ; clamp(-1, a, 1) ; clamp(b, a, p) ; inrange(-1, a, 1) ; inrange(1, n, 3)
min(a, b) ; max(a, b, p) ; sum(a, b, p) ; avg(a, b, p) ; mul(a, b, p) ; min(U) ; max(U) ; sum(U)
avg(U) ; mul(U) ; U ; -U ; U + V ; U - V ; 2 * U ; U * a ; U / p ; U * V ; U / V ; U + 1 ; 1 / U
U^2 ; pow(U, 2) ; abs(U) ; sin(U) ; exp(U) ; floor(U) ; frac(U) ; sgn(U) ; U > V ; not(U)
dot(U, V) ; cross(U, V) ; mag(U) ; norm(U) ; mag(U - V) ; dot(cross(U, V), norm(U + V))
a * iHat + b * jHat + p * kHat ; cross(iHat, U) ; U_X + U_Y * U_Z ; U_0 - U_2 ; U[1] ; U[1.7]
U[2 * p] ; S_XY + S_YZ - S_XZ ; S_XX * S_5 ; G_4 + G_8 ; W_X - W_Y ; P_r * P_theta
coords ; coordsX + 2 * coordsY - coordsZ ; mag(coords - U) ; "a-b" * 2 ; a-b ; "my vec" + U
"my vec_X" ; mag("my vec") ; 0.5 * p * mag(U)^2 ; sqrt(U_X^2 + U_Y^2) / (1 + exp(-a))
"""

# What the message must offer.
REFUSED = {
    "2a": "write *",
    "2(a + b)": "write *",
    "(a)(b)": "write *",
    "(a)2": "write *",
    "a(b)": "write *",
    "sin(a)b": "write *",
    "2U": "write *",
    "a[2]": "write *",
    "a{2}": "write *",
    "[a + b] * 2": "write ( )",
    "U[]": "write an index",
    "avg(a)": "field_mean",
    "max(a)": "field_max",
    "min(a)": "field_min",
    "sum(a)": "field_sum",
    "mul(a)": "field_sum",
    "if(U, 1, 2)": "where(",
    "U ? 1 : 2": "where(",
    "equal(a, b)": "a == b",
    "not_equal(a, b)": "a != b",
    "mand(a, b)": "a & b",
    "mor(a, b)": "a | b",
    "(a)xor(n)": "!a != !b",
    "(a)nand(n)": "!(a & b)",
    "(a)xnor(n)": "!a == !b",
    "(a)nor(n)": "!(a | b)",
    "a < = b": "<=",
    "shl(a, 1)": "x * 2^n",
    "shr(a, 1)": "x / 2^n",
    "iclamp(-1, a, 1)": "inrange(",
    "deg2grad(a)": "10 / 9",
    "grad2deg(a)": "9 / 10",
    "a := 3": "name = value",
    "a += 3": "a = a + b",
    "null": "write nan",
}

# A formula, and how to get the Calculator's values for it here.
DIFFERENT = {
    "cross(U, V)[2]": "cross(U, V) * 2",
    "(U + V)[2]": "(U + V) * 2",
    "max(U, 0)": "max(U_X, 0)",
    "sum(U, V)": "sum(U_X, V_X)",
    "U % 2": "U_X % 2",
    "atan2(U, V)": "atan2(U_X, V_X)",
    "hypot(U, V)": "hypot(U_X, V_X)",
    "clamp(0, U, 1)": "clamp(0, U_X, 1)",
    "roundn(U, 1)": "roundn(U_X, 1)",
    "ln(U)": "ln(U_X)",
    "U & V": "U_X & V_X",
    "logn(U, 2)": "logn(U_X, 2)",
    "root(U, 2)": "root(U_X, 2)",
    "inrange(0, U, 1)": "inrange(0, U_X, 1)",
    "a / 0 > 1": "nan > 1",
    "trunc(1e30 * p)": "-2^63",
    "sign(U)": "sign(U_X)",
    "sgn(sqrt(a))": "a > 0",
    "min(b, sqrt(a))": "a < 0 ? b : min(b, sqrt(a))",
    "inrange(0, sqrt(a), 1)": "a <= 1",
}

INVALID = -777.0


@pytest.fixture(scope="module")
def image():
    rng = np.random.default_rng(3)
    image = vtkImageData()
    image.SetDimensions(5, 4, 3)
    image.SetOrigin(1, -2, 0.5)
    image.SetSpacing(0.5, 0.25, 2)
    widths = {"a": 1, "b": 1, "a-b": 1, "U": 3, "V": 3, "my vec": 3, "W": 2, "P": 2, "S": 6, "G": 9}
    arrays = {name: rng.uniform(-2, 2, (60, width)) for name, width in widths.items()}
    arrays.update(p=rng.uniform(0.1, 0.9, 60), n=np.arange(60, dtype=np.int32) % 5)
    for name, values in arrays.items():
        array = numpy_to_vtk(values, deep=True)
        array.SetName(name)
        image.GetPointData().AddArray(array)
    image.GetPointData().GetArray("P").SetComponentName(0, "r")
    image.GetPointData().GetArray("P").SetComponentName(1, "theta")
    return image


def result_of(dataset):
    array = dataset.GetPointData().GetArray("Result")
    assert array, "there is no result"
    return vtk_to_numpy(array).copy()


def stock(image, formula):
    calculator = vtkPVArrayCalculator()
    calculator.SetInputData(image)
    calculator.SetFunction(formula)
    calculator.SetResultArrayName("Result")
    calculator.SetReplaceInvalidValues(True)
    calculator.SetReplacementValue(INVALID)
    calculator.Update()
    return result_of(calculator.GetOutput())


def ours(image, formula):
    options = dict(precision="float64", cpu_engine="interpreter", replace_invalid=INVALID)
    return result_of(ft.evaluate(image, formula, **options))


def assert_same(got, expected, formula):
    assert_close(got, expected, 1e-13, formula, np.maximum(1, np.abs(expected)))


@pytest.mark.parametrize("formula", SAME.strip().replace("\n", " ; ").split(" ; "))
def test_same_values(image, formula):
    assert_same(ours(image, formula), stock(image, formula), formula)


@pytest.mark.parametrize(("formula", "mend"), REFUSED.items())
def test_refusal_says_what_to_write(image, formula, mend):
    stock(image, formula)
    with pytest.raises(ft.Error) as refusal:
        ours(image, formula)
    assert mend in str(refusal.value)


@pytest.mark.parametrize(("formula", "equivalent"), DIFFERENT.items())
def test_documented_differences(image, formula, equivalent):
    expected = stock(image, formula)
    if formula.endswith("[2]") and paraview.__version__ >= "6":
        assert_same(ours(image, formula), expected, formula)
        return
    assert_same(ours(image, equivalent), expected, equivalent)
    assert not np.array_equal(ours(image, formula), expected)


def test_a_whole_formula_that_assigns_warns(image):
    with pytest.warns(ft.ProgramWarning, match="write == to compare"):
        ft.evaluate(image, "n = 2")
