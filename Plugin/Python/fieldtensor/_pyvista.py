"""PyVista's notes on the arrays whose bytes it reads as bool or complex."""

from __future__ import annotations

from typing import Any

_ASSOCIATIONS = ("POINT", "CELL", "NONE")


def marked_names(holder: Any, kind: str, association: int) -> set[str]:
    """The names marked "bitarray" or "complex". On a PyVista dataset, changes to the set count."""
    notes: dict[str, set[str]] = getattr(holder, f"_association_{kind}_names", {})
    return notes.setdefault(_ASSOCIATIONS[association], set())
