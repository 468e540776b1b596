"""The channel record, as fieldtensor/record.h has it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, NamedTuple

from . import _native
from ._program import FieldType
from ._tensor import Affine


def channel_names(arrays: Iterable[FieldType]) -> tuple[str, ...]:
    return tuple(_native.channel_name(each, i) for each in arrays for i in range(each.components))


class ChannelRecord(NamedTuple):
    arrays: tuple[FieldType, ...]
    affines: tuple[Affine, ...]
    was_constant: tuple[bool, ...]  # as many

    @classmethod
    def of(
        cls,
        arrays: Iterable[FieldType],
        affines: Iterable[Affine] = (),
        was_constant: Iterable[bool] = (),
    ) -> ChannelRecord:
        """With no affines nothing is scaled, and with no flags nothing was constant."""
        arrays = tuple(arrays)
        count = sum(each.components for each in arrays)
        return cls(
            arrays, tuple(affines) or (Affine(),) * count, tuple(was_constant) or (False,) * count
        )

    @classmethod
    def from_native(cls, members: tuple[Any, ...]) -> ChannelRecord:
        arrays, channels = members
        return cls(
            tuple(FieldType(*each) for each in arrays),
            tuple(Affine(*affine) for affine, _ in channels),
            tuple(was_constant for _, was_constant in channels),
        )

    @property
    def scaled_count(self) -> int:
        return sum(affine != Affine() for affine in self.affines)
