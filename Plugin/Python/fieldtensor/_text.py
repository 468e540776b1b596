"""What a program's text tells before the shapes of its arrays are known."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache

from . import _native

# In the order of ften_span_kind.
_COMMENT, _NUMBER, _KEYWORD, _FUNCTION, _NAME, _QUOTED_NAME, _OPERATOR = range(7)

_ELEMENTWISE_GROUPS = ("Constants", "Choices", "Elementwise", "Ranges", "Time")
_ELEMENTWISE_WORDS = (
    *("time", "sigmoid", "uint8", "int32"),
    *("sq", "safe_div", "safe_inv", "signed_sqrt", "roundn"),
)
_AXIS_OR_INDEX = re.compile("[XYZ]{1,2}|[0-9]+")


@cache
def _groups_of_other_words() -> dict[tuple[str, bool], str]:
    """By name, and whether it is a function: the words that are not elementwise."""
    return {
        (name, is_function): group
        for name, is_function, group in _native.words()
        if group not in _ELEMENTWISE_GROUPS and name not in _ELEMENTWISE_WORDS
    }


class Text:
    def __init__(self, program: str) -> None:
        self._tokens = [token for token in _native.tokens(program) if token[0] != _COMMENT]
        self.names = {
            text if kind == _NAME else re.sub(r'\\(["\\])', r"\1", text[1:-1])
            for kind, text in self._tokens
            if kind in (_NAME, _QUOTED_NAME)
        }

    def mentions(self, array: str, arrays: Collection[str]) -> bool:
        """Whether it names the array, or what may be a component of it."""
        parts = (name for name in self.names if name not in arrays)
        return array in self.names or any(name.startswith(array + "_") for name in parts)

    def calls(self, function: str) -> bool:
        return (_FUNCTION, function) in self._tokens

    def asks_for_places(self) -> bool:
        return any(name.startswith(("coords", "index")) for name in self.names)

    def _has_several_arguments(self, function: int) -> bool:
        depth = 0
        for _, text in self._tokens[function + 1 :]:
            depth += (text == "(") - (text == ")")
            if depth == 0 or (depth == 1 and text == ","):
                break
        return depth > 0 and text == ","

    def is_elementwise(self, arrays: Collection[str]) -> bool:
        """True only if each value of a result depends on just the same value of each array."""
        others = _groups_of_other_words()
        for name in self.names.difference(arrays):
            array, _, component = name.rpartition("_")
            if (name, False) in others or (array in arrays and _AXIS_OR_INDEX.fullmatch(component)):
                return False
        for index, (kind, text) in enumerate(self._tokens):
            if kind == _OPERATOR and text in ("[", "{", "@"):
                return False
            group = others.get((text, True)) if kind == _FUNCTION else None
            if group and not (group == "Per sample" and self._has_several_arguments(index)):
                return False
        return True
