"""Deciding which of the caller's arrays a program's names stand for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike

from . import _native
from ._dict_samples import DictSamples, uniform_fields
from ._errors import Error, checked_text
from ._program import CompileOptions, Field, FieldType, Program, Samples


def complete_fields(
    fields: list[Field],
    field_data: Mapping[str, ArrayLike] | None,
    component_names: Mapping[str, Sequence[str | None]] | None,
) -> list[Field]:
    """Adds the caller's uniform values and component names, and keeps one field of each name."""
    for what, value in (("field_data", field_data), ("component_names", component_names)):
        if value is not None and not isinstance(value, Mapping):
            raise Error(f"{what} must be a dict, not {type(value).__name__}")
    by_name: dict[str, Field] = {}
    for field in sorted(
        uniform_fields(field_data or {}) + fields,
        key=lambda field: (field.type.why_unusable is not None, field.type.is_uniform),
    ):
        by_name.setdefault(field.type.name, field)
    for name, names in (component_names or {}).items():
        if name not in by_name:
            raise Error(f"component_names lists {name!r}, but there is no such array")
        field = by_name[name]
        if field.type.why_unusable:
            continue
        if len(names) != field.type.components:
            raise Error(f'"{name}" has {field.type.components} components, not {len(names)}')
        texts = tuple(n if n is None else checked_text("a component's name", n) for n in names)
        by_name[name] = field._replace(type=field.type._replace(component_names=texts))
    return list(by_name.values())


def choose_and_compile(
    text: str, candidates: Sequence[Samples], options: CompileOptions
) -> tuple[Samples, Program]:
    """Takes the first candidate, unless the program reads arrays that only a later one has."""
    errors = []
    chosen = None
    for samples in candidates:
        own = _sampled_names(samples) - (_sampled_names(chosen[0]) if chosen else set())
        if chosen and not own:
            continue
        try:
            program = Program(text, samples.fields, options)
        except Error as error:
            errors.append(error)
            continue
        if not chosen or own & program.names_read:
            chosen = samples, program
    if not chosen:
        # The attempt that found its names, or else the most of them, had the right arrays.
        of_other_causes = [error for error in errors if not error._is_unknown_name]
        raise max(of_other_causes[:1] or errors, key=lambda error: (error.line, error.column))
    samples, program = chosen
    if isinstance(samples, DictSamples):
        _check_nothing_stands_in(text, samples.fields, options)
        if not samples.grid and _native.needs_grid(program.handle):
            raise samples.missing_grid()
    return chosen


def _sampled_names(samples: Samples) -> set[str]:
    types = (field.type for field in samples.fields)
    return {each.name for each in types if not (each.is_uniform or each.why_unusable)}


def _check_nothing_stands_in(text: str, fields: Sequence[Field], options: CompileOptions) -> None:
    """An unusable array called `time` must give its error, and not the built-in's value."""
    refused = {
        field.type.name: field.type.why_unusable for field in fields if field.type.why_unusable
    }
    if not refused:
        return
    as_if_usable = [
        Field(FieldType(f.type.name, "float64")) if f.type.why_unusable else f for f in fields
    ]
    for name in sorted(Program(text, as_if_usable, options).names_read & refused.keys()):
        raise Error(f'"{name}" {refused[name]}')
