"""JSON text for the C library, which gives it its meaning. The extension calls these."""

from __future__ import annotations

import json
from typing import Any


def _members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f'it is not valid JSON: "{key}" is there twice')
        members[key] = value
    return members


def _refuse_constant(word: str) -> None:
    raise ValueError(f"it is not valid JSON: it holds {word}")


def parse(text: bytes) -> Any:
    try:
        return json.loads(
            text.decode("utf-8-sig", "surrogateescape"),
            parse_int=float,
            parse_constant=_refuse_constant,
            object_pairs_hook=_members,
        )
    except json.JSONDecodeError as error:
        place = f"Line {error.lineno}, Column {error.colno}"
        raise ValueError(f"it is not valid JSON in UTF-8: {place}: {error.msg}") from None
    except RecursionError:
        raise ValueError("its JSON is nested too deeply") from None


def print_value(value: Any, is_indented: bool) -> str:
    if is_indented:
        return json.dumps(value, ensure_ascii=False, sort_keys=True, indent=2)
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
