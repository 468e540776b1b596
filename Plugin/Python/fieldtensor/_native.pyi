"""The extension. It trusts its callers: every list that describes the same things is as long."""

from typing import Any

from ._host import Host
from ._program import FieldType, RunOptions
from ._request import Calculation
from ._view import View

version: str

# Memory

def allocate(shape: tuple[int, ...], dtype: str, gpu: int | None, /) -> tuple[int, object]:
    """The address, and its owner."""

def copy(source: View, destination: View, /) -> None: ...
def gpu_named(device: str, /) -> int | None: ...
def advise_huge_pages(address: int, size: int, /) -> None: ...

# Datasets

def create_session() -> object: ...
def calculate(
    session: object, host: Host, calculation: Calculation, options: RunOptions, /
) -> tuple[str, bool]:
    """The report as JSON, and whether the program has reductions. The session may be None."""

def tabulate(
    session: object, host: Host, calculation: Calculation, options: RunOptions, /
) -> tuple[int, tuple[tuple[str, str | None, int, int, Any], ...], tuple[str, bool]]:
    """The count of rows, the columns, and what `calculate` gives.

    A column is a name, a type, components, an address and its owner; without a type, the last is
    the column's texts.
    """

# Channels

def channel_name(array: FieldType, component: int, /) -> str: ...
def stack_dtype(dtypes: tuple[str | None, ...], is_normalized: bool, /) -> str: ...
def measure(
    method: str,
    channel_names: tuple[str, ...],
    blocks: tuple[tuple[tuple[View, ...], int, int], ...],
    options: RunOptions,
    /,
) -> tuple[tuple[float, float, float], ...]:
    """Each channel's affine. A block is its channels, skip address and skip bits."""

def transfer(
    is_split: bool,
    channels: tuple[View, ...],
    affines: tuple[tuple[float, float, float], ...],
    tensor: View,
    channel_axis: int,
    options: RunOptions,
    /,
) -> tuple[Any, ...]:
    """Stacks or splits, and gives the members of a RunReport."""

# DLPack

def make_capsule(
    view: View,
    device: tuple[int, int],
    code_and_bits: tuple[int, int],
    is_versioned: bool,
    is_read_only: bool,
    is_copied: bool,
    /,
) -> object: ...
def take_capsule(
    capsule: object, /
) -> tuple[
    int, tuple[int, int], tuple[int, int, int], tuple[int, ...], tuple[int, ...], bool, object
]:
    """Address, device, type, shape, strides (none for row-major), read-only flag and owner."""

def wait_for_device(gpu: int | None, /) -> None: ...
