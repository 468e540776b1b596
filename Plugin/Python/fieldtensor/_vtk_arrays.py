"""VTK's arrays as the runtime's descriptions and views, and the way back."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import is_c_text
from ._host import Array, Loan
from ._view import View, view_of_array
from ._vtk_memory import address_of, give_memory

BIT, _CHAR, _STRING = 1, 2, 13
# VTK's type numbers. Of two for one element type, new arrays take the later.
_DTYPES = {
    BIT: "bool",
    15: "int8",
    3: "uint8",
    4: "int16",
    5: "uint16",
    6: "int32",
    7: "uint32",
    8: np.dtype("l").name,
    9: np.dtype("L").name,
    12: "int64",
    16: "int64",
    17: "uint64",
    10: "float32",
    11: "float64",
}
_TYPE_NUMBERS = {dtype: number for number, dtype in _DTYPES.items()}


def dtype_of(array: Any) -> str | None:
    """None for an array of strings or variants."""
    if array.GetDataType() == _CHAR:
        return "int8" if array.GetDataTypeMin() < 0 else "uint8"
    return _DTYPES.get(array.GetDataType())


def _text(value: object) -> str | None:
    return str(value) if value and is_c_text(value) else None


def describe(array: Any, owner_time: int, roles: int = 0) -> Array:
    components, tuples = array.GetNumberOfComponents(), array.GetNumberOfTuples()
    names = units = text = None
    if array.HasAComponentName():
        names = tuple(_text(array.GetComponentName(c)) for c in range(components))
    if array.HasInformation() and hasattr(array, "UNITS_LABEL"):
        units = _text(array.GetInformation().Get(array.UNITS_LABEL()))
    if array.GetDataType() == _STRING and array.GetNumberOfValues() == 1:
        text = _text(array.GetValue(0))
    return Array(
        name=_text(array.GetName()),
        dtype=dtype_of(array),
        components=components,
        component_names=names,
        tuples=tuples,
        roles=roles,
        vtk_type=array.GetDataType(),
        units=units,
        text=text,
        lend=partial(lend, array, owner_time),
    )


def _create(dtype: str, type_number: int = 0) -> Any:
    from vtkmodules.vtkCommonCore import vtkDataArray

    if type_number in (0, BIT):
        type_number = _TYPE_NUMBERS["uint8" if dtype == "bool" else dtype]
    return vtkDataArray.CreateDataArray(type_number)


def _interleaved_values(array: Any, dtype: str) -> NDArray[Any]:
    shape = (array.GetNumberOfTuples(), array.GetNumberOfComponents())
    if shape[0] == 0:
        return np.empty(shape, dtype)
    return np.frombuffer(array, dtype).reshape(shape)


def interleaved(array: Any) -> Any:
    """The array, or an exact copy if its values are stored in another way. Bits stay bits."""
    if array.GetDataType() == BIT or array.HasStandardMemoryLayout():
        return array
    # Asking such an array for its buffer would convert it in place.
    dtype = str(dtype_of(array))
    copy = _create(dtype, array.GetDataType())
    copy.DeepCopy(array)
    if dtype in ("int64", "uint64"):
        # DeepCopy may go through doubles.
        flat = _interleaved_values(copy, dtype).reshape(-1)
        for index in np.flatnonzero((flat >= 2**53) | (flat <= -(2**53))).tolist():
            flat[index] = int(array.GetVariantValue(index).ToString())
    return copy


def read(array: Any) -> tuple[NDArray[Any], int]:
    """The values as (tuples, components), and the bytes copied to get them."""
    if array.GetDataType() == BIT and (count := array.GetNumberOfValues()):
        bits = np.unpackbits(np.frombuffer(array, np.uint8), count=count)
        return bits.view(bool).reshape(array.GetNumberOfTuples(), -1), count
    holder = interleaved(array)
    values = _interleaved_values(holder, str(dtype_of(array)))
    return values, 0 if holder is array else values.nbytes


def _planar_views(array: Any) -> tuple[View, ...]:
    count, dtype = array.GetNumberOfComponents(), str(dtype_of(array))
    shape = (array.GetNumberOfTuples(),)
    # It may hold interleaved data for a while, and tells so only by an error.
    silencer = array.AddObserver("ErrorEvent", lambda *_: None)
    planes = [array.GetComponentArrayPointer(c) for c in range(count)]
    array.RemoveObserver(silencer)
    if all(planes):
        return tuple(View(address_of(p), dtype, None, shape, (1,), True, array) for p in planes)
    first = address_of(array.GetVoidPointer(0))
    return View(first, dtype, None, (*shape, count), (count, 1), True, array).columns()


def views(array: Any) -> tuple[tuple[View, ...], int]:
    """One for each component, and the bytes copied to get them."""
    if "vtkSOADataArrayTemplate" in array.GetClassName() and array.GetNumberOfValues():
        return _planar_views(array), 0
    values, copied = read(array)
    return view_of_array(values)[0].columns(), copied


def _constant_views(array: Any) -> tuple[tuple[View, ...], int]:
    shape = (array.GetNumberOfTuples(), array.GetNumberOfComponents())
    first = np.full(shape[1], array.GetValue(0), dtype_of(array))
    return view_of_array(np.broadcast_to(first, shape))[0].columns(), first.nbytes


def identity_of(array: Any, owner_time: int) -> tuple[int, tuple[int, int]]:
    """A device may keep what is lent until the array or its owner is modified."""
    return address_of(array.__this__), (array.GetMTime(), owner_time)


def lend(array: Any, owner_time: int) -> Loan:
    # Python gets the value of a char array as text.
    is_constant = "vtkConstant" in array.GetClassName() and array.GetDataType() != _CHAR
    repeats = is_constant and array.GetNumberOfTuples() > 1
    components, copied = _constant_views(array) if repeats else views(array)
    return Loan(components, copied, *identity_of(array, owner_time))


def new_array(description: Array) -> tuple[Any, NDArray[Any]]:
    """An unfilled array and its values. VTK owns them, so they outlive every Python object."""
    dtype = "float32" if description.dtype == "float16" else str(description.dtype)
    array = _create(dtype, description.vtk_type)
    array.SetName(description.name)
    array.SetNumberOfComponents(description.components)
    for index, name in enumerate(description.component_names or ()):
        if name is not None:
            array.SetComponentName(index, name)
    if description.units:
        array.GetInformation().Set(array.UNITS_LABEL(), description.units)
    give_memory(array, description.tuples, dtype)
    return array, _interleaved_values(array, dtype)


def packed_bits(array: Any) -> Any:
    from vtkmodules.vtkCommonCore import vtkBitArray

    bits = vtkBitArray()
    bits.DeepCopy(array)
    bits.SetName(array.GetName())
    bits.CopyComponentNames(array)
    return bits
