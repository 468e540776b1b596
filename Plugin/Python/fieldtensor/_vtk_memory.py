"""Memory for new VTK arrays.

The library's own is used again from one time step to the next, which halves a simple job's time.
VTK must then free it, since arrays share buffers unseen. Its wrappers leave out the method for
that, so it is called by its C++ name. Where that is spelled otherwise, VTK allocates.
"""

from __future__ import annotations

import ctypes
import functools
from typing import Any

from . import _native

# By VTK's type number, how GCC and Clang spell the type within a name.
_TYPE_CODES = dict(zip((2, 15, 3, 4, 5, 6, 7, 8, 9, 16, 17, 10, 11), "cahstijlmxyfd"))


def address_of(pointer: str) -> int:
    """VTK's wrappers give a pointer as text, such as "_0000000014f49570_p_void"."""
    return int(pointer.split("_")[1], 16)


@functools.cache
def _free_function_setter(type_number: int) -> Any:
    """vtkAOSDataArrayTemplate<T>::SetArrayFreeFunction, or None."""
    from vtkmodules import vtkCommonCore

    path, code = getattr(vtkCommonCore, "__file__", None), _TYPE_CODES.get(type_number)
    name = f"_ZN23vtkAOSDataArrayTemplateI{code}E20SetArrayFreeFunctionEPFvPvE"
    setter = getattr(ctypes.CDLL(path), name, None) if path and code else None
    if setter:
        setter.argtypes, setter.restype = (ctypes.c_void_p, ctypes.c_void_p), None
    return setter


def give_memory(array: Any, tuples: int, dtype: str) -> None:
    """Gives an interleaved array its tuples, untouched."""
    components, size = array.GetNumberOfComponents(), array.GetDataTypeSize()
    set_free_function = _free_function_setter(array.GetDataType())
    if set_free_function and tuples:
        address, free = _native.allocate_to_hand_over(tuples, components * size)
        memory = (ctypes.c_char * (tuples * components * size)).from_address(address)
        array.SetVoidArray(memory, tuples * components, 1)
        set_free_function(address_of(array.__this__), free)
        return
    # Try the size first: where VTK runs out of memory, it ends the process.
    _native.allocate((tuples, components), dtype, None)
    array.SetNumberOfTuples(tuples)
    if tuples:
        _native.advise_huge_pages(address_of(array.GetVoidPointer(0)), tuples * components * size)
