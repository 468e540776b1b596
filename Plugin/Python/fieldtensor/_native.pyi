from ._program import FieldType, Grid
from ._view import View

version: str

def allocate(count: int, dtype: str, /) -> tuple[int, object]: ...
def advise_huge_pages(address: int, size: int, /) -> None: ...
def compile(
    text: str,
    fields: tuple[FieldType, ...],
    result_name: str,
    precision: str | None,
    borders: tuple[int, ...],
    replace_invalid: bool,
    replacement: float,
    /,
) -> tuple[
    object,
    list[tuple[str, str, int, tuple[str | None, ...] | None, bool]],
    list[str],
    list[bool],
    bool,
    str,
    int,
    int,
]:
    """The program, its outputs, warnings, which fields it reads, whether it reads positions, its
    precision, and its numbers of stages and reductions."""

def run(
    program: object,
    grid: Grid | None,
    extent: tuple[int, ...],
    fields: tuple[tuple[View, ...], ...],
    positions: tuple[View, ...],
    skip_address: int,
    skip_bits: int,
    time: float,
    output_addresses: tuple[int, ...],
    output_gpu: int | None,
    device: str,
    engine: int,
    threads: int,
    /,
) -> tuple[int | None, str, str | None, int, int, int, bool, str]:
    """The GPU, engine, instruction set, threads, bytes to and from the device, whether integers
    were rounded, and the reason for a fallback."""
