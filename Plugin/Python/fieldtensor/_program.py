"""What the extension takes and gives for a run."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from ._errors import checked_count


class FieldType(NamedTuple):
    name: str
    dtype: str | None = None
    components: int = 1
    component_names: tuple[str | None, ...] | None = None
    is_uniform: bool = False
    why_unusable: str | None = None  # ends the sentence '"p" ...'


class Observer(Protocol):
    """Follows a call on a dataset."""

    def progress(self, fraction: float, /) -> bool:
        """Whether to go on."""

    def show_source(self, source: str, /) -> None:
        """Of each compiled kernel that runs."""

    def finish(self, report: str, values: str, is_aborted: bool, wanted_step: int, /) -> None:
        """Comes before the call returns, or raises the runtime's error. The step may be -1."""


class RunOptions(NamedTuple):
    device: str = "auto"
    cpu_engine: int = 0
    threads: int = 0
    observer: Observer | None = None
    keeps_on_device: bool | None = None  # in the process's own cache; None for the session's


def checked_threads(threads: int) -> int:
    return checked_count("threads", threads, 0, 1024)


class RunReport(NamedTuple):
    gpu: int | None
    engine: str
    instruction_set: str | None
    threads: int
    bytes_to_device: int
    bytes_from_device: int
    rounded_integers: bool
    fallback: str
