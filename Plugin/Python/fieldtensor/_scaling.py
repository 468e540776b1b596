"""One scaling for many datasets."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from . import _native
from ._controller import is_one_of_several_ranks
from ._errors import Error, ProgramWarning, checked_number, checked_text, choice_index
from ._program import FieldType, RunOptions, checked_threads
from ._record import ChannelRecord, channel_names
from ._samples import ASSOCIATIONS, Samples, checked_names, each_of, is_batch
from ._tensor import Affine, Tensor, shortened

METHODS = ("none", "standard", "minmax")


def warn_caller(texts: Iterable[str]) -> None:
    """Once for each text, at the line that called the public function that calls this."""
    for text in dict.fromkeys(texts):
        warnings.warn(text, ProgramWarning, stacklevel=3)


class Fit:
    """The statistics of the datasets so far."""

    def __init__(
        self, names: tuple[str, ...], normalize: Any, mask: str | None, options: RunOptions
    ) -> None:
        by_array = normalize if isinstance(normalize, Mapping) else dict.fromkeys(names, normalize)
        if unknown := by_array.keys() - set(names):
            raise Error(f"normalize names {min(map(repr, unknown))}, which is not in arrays")
        self._methods = tuple(by_array.get(name, "standard") for name in names)
        for method in self._methods:
            choice_index("normalize", method, METHODS)
        self._names, self._options = names, options
        self._mask = None if mask is None else checked_text("mask", mask)
        self._handle = _native.start_fit()
        self.warnings: list[str] = []
        if is_one_of_several_ranks():
            self.warnings.append(
                "the statistics cover this rank only; Stack Channels spans all ranks"
            )

    def add(self, samples: Samples, association: str) -> None:
        choice = choice_index("association", association, ("auto", *ASSOCIATIONS))
        report, _ = _native.add_to_fit(
            self._handle,
            samples.host,
            self._names,
            choice,
            self._methods,
            self._mask,
            self._options,
        )
        self.warnings += json.loads(report)["warnings"]

    def finish(self) -> ChannelRecord:
        return ChannelRecord.from_native(_native.finish_fit(self._handle))


def path_bytes(path: str | os.PathLike[str]) -> bytes:
    if not isinstance(path, (str, os.PathLike)) or b"\0" in os.fsencode(path):
        raise Error(f"path must be the name of a file, not {path!r}")
    return os.fsencode(path)


class Scaling:
    """How each channel is normalised, by name. It serves as `normalize=` and `denormalize=`."""

    __module__ = "fieldtensor"
    _record: ChannelRecord

    def __init__(self) -> None:
        raise Error("make a Scaling with Scaling.fit or Scaling.load")

    @classmethod
    def _of(
        cls, arrays: Iterable[FieldType], affines: Iterable[Affine], was_constant: Iterable[bool]
    ) -> Scaling:
        scaling = cls.__new__(cls)
        scaling._record = ChannelRecord.of(arrays, affines, was_constant)
        return scaling

    @classmethod
    def fit(
        cls,
        data: Any,
        arrays: str | Sequence[str],
        normalize: str | Mapping[str, str] = "standard",
        mask: str | None = None,
        *,
        association: str = "auto",
        shape: Sequence[int] | None = None,
        threads: int = 0,
    ) -> Scaling:
        """Measures a dataset, or a list, a generator or a Series of them, one at a time.

        `normalize` is "standard", "minmax" or "none", or a dict of those by array, in which
        "standard" may be left out. `mask` is a formula that is 0 where samples do not count.
        """
        options = RunOptions(threads=checked_threads(threads))
        fit = Fit(checked_names(arrays), normalize, mask, options)
        for index, samples in enumerate(each_of(data, association, shape)):
            try:
                fit.add(samples, association)
            except Error as error:
                if is_batch(data):
                    error.args = (f"image {index}: {error}",)
                raise
        record = fit.finish()
        warn_caller(fit.warnings)
        return cls._of(*record)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Scaling:
        """Reads what `save` wrote, or the JSON file beside a tensor that ParaView saved."""
        return cls._of(*ChannelRecord.from_native(_native.load_scaling(path_bytes(path))))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a channel record, which Stack Channels also takes."""
        _native.save_scaling(path_bytes(path), self._record)

    @property
    def channels(self) -> list[str]:
        return list(channel_names(self._record.arrays))

    @property
    def affines(self) -> list[Affine]:
        return list(self._record.affines)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Scaling):
            return NotImplemented
        return (self.channels, self.affines) == (other.channels, other.affines)

    def __hash__(self) -> int:
        return hash(self._record.affines)

    # Scalings are saved with models, so their pickles must name no private module.
    def __getstate__(self) -> tuple[Any, ...]:
        arrays, affines, was_constant = self._record
        return [each[:4] for each in arrays], [*zip(map(tuple, affines), was_constant)]

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._record = ChannelRecord.from_native(state)

    def __repr__(self) -> str:
        formulas = [
            f"({name} - {a.center:.6g}) * {a.scale:.6g}{f' + {a.bias:.6g}' if a.bias else ''}"
            if a != Affine()
            else name
            for name, a in zip(self.channels, self.affines)
        ]
        return f"Scaling({shortened(formulas, len(formulas))})"


def _listed_affines(what: str, given: Any, channels: Sequence[str]) -> tuple[Affine, ...]:
    try:
        affines = tuple(
            Affine(*(checked_number("each part of an affine", part) for part in parts))
            for parts in ([given] if isinstance(given, Affine) else given)
        )
    except TypeError:
        raise Error(
            f"{what} takes a Scaling, a tensor from to_tensor or a list of (scale, bias, center), "
            f"not {type(given).__name__}"
        ) from None
    if len(affines) not in (1, len(channels)):
        raise Error(f"{what} has {len(affines)} affines for the channels {list(channels)}")
    return affines * len(channels) if len(affines) == 1 else affines


def scaling_in(what: str, given: Any) -> Scaling | None:
    """None for a list of affines, which has no names."""
    if isinstance(given, Tensor) and given.scaling is None:
        raise Error(f"{what} needs a tensor that to_tensor made")
    scaling = given.scaling if isinstance(given, Tensor) else given
    return scaling if isinstance(scaling, Scaling) else None


def scaled_by(what: str, given: Any, arrays: Sequence[FieldType]) -> ChannelRecord:
    """The arrays with a scaling's or a tensor's affines, by name, or with a list's, in order."""
    channels = channel_names(arrays)
    if scaling := scaling_in(what, given):
        matched = ChannelRecord.from_native(_native.match_scaling(scaling._record, channels))
        return matched._replace(arrays=tuple(arrays))
    return ChannelRecord.of(arrays, _listed_affines(what, given, channels))
