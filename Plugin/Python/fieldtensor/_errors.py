"""The package's exception and warning, and checks of plain arguments."""

from __future__ import annotations

import numbers
from collections.abc import Sequence


class Error(Exception):
    """Any failure of fieldtensor.

    For a fault in a program, `line` and `column` count from 1 and `length` characters are at
    fault. Otherwise all three are 0.
    """

    __module__ = "fieldtensor"

    def __init__(self, message: str, line: int = 0, column: int = 0, length: int = 0) -> None:
        super().__init__(message)
        self.line = line
        self.column = column
        self.length = length


class ProgramWarning(UserWarning):
    """The work was done, but perhaps not as it was meant."""

    __module__ = "fieldtensor"


ROUNDED_INTEGERS = "64-bit integers beyond 2^53 were rounded"


def choice_index(what: str, value: object, choices: Sequence[str]) -> int:
    if not isinstance(value, str) or value not in choices:
        raise Error(f"{what} must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return choices.index(value)


def is_c_text(value: object) -> bool:
    """Whether C can take the value as UTF-8 text without cutting it short."""
    return (
        isinstance(value, str)
        and "\0" not in value
        and value.encode(errors="ignore").decode() == value
    )


def checked_text(what: str, value: object) -> str:
    if not isinstance(value, str):
        raise Error(f"{what} must be a str, not {type(value).__name__}")
    if not is_c_text(value):
        code = next(ord(character) for character in value if not is_c_text(character))
        raise Error(f"{what} holds the character U+{code:04X}, which is not text")
    return value


def checked_number(what: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise Error(f"{what} must be a number, not {value!r}")
    return float(value)


def checked_count(what: str, value: object, least: int, most: int) -> int:
    if not isinstance(value, numbers.Integral) or not least <= int(value) <= most:
        raise Error(f"{what} must be a whole number from {least} to {most}, not {value!r}")
    return int(value)
