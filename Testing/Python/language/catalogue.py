"""The library's own list of functions and built-in names, which only its C API offers."""

import ctypes
from collections import namedtuple

from fieldtensor import _native

Word = namedtuple("Word", "name group signature summary")


class _Entry(ctypes.Structure):
    _fields_ = [
        ("name", ctypes.c_char_p),
        ("kind", ctypes.c_int),
        ("group", ctypes.c_char_p),
        ("signature", ctypes.c_char_p),
        ("summary", ctypes.c_char_p),
    ]


def words():
    entries, count = ctypes.POINTER(_Entry)(), ctypes.c_int()
    library = ctypes.CDLL(_native.__file__)
    assert library.ften_language_words(ctypes.byref(entries), ctypes.byref(count), None) == 0
    return [
        Word(*(getattr(entry, field).decode() for field in Word._fields))
        for entry in entries[: count.value]
    ]
