"""The extension. It trusts its callers: every list that describes the same things is as long."""

from collections.abc import Sequence
from typing import Any

from ._host import Demand, Host, Lattice, Mesh
from ._model import Application
from ._program import FieldType, RunOptions
from ._record import ChannelRecord
from ._request import Calculation
from ._view import View

version: str

# Memory

def allocate(shape: tuple[int, ...], dtype: str, gpu: int | None, /) -> tuple[int, object]:
    """The address, and its owner."""

def allocate_to_hand_over(count: int, size: int, /) -> tuple[int, int]:
    """The address of host memory, and that of the C function that frees it."""

def expect_result(address: int, /) -> None: ...
def keep_result(address: int, identity: int, version: tuple[int, int], /) -> None: ...
def copy(source: View, destination: View, /) -> None: ...
def gpu_named(device: str, /) -> int | None: ...
def advise_huge_pages(address: int, size: int, /) -> None: ...

# Program text

def tokens(text: str, /) -> list[tuple[int, str]]:
    """Each with its ften_span_kind."""

def words() -> tuple[tuple[str, bool, str], ...]:
    """The catalogue: each name, whether it is a function, and its group."""

# Datasets

def create_session() -> object: ...
def calculate(
    session: object, host: Host, calculation: Calculation, options: RunOptions, /
) -> tuple[str, bool]:
    """The report as JSON, and whether the program has reductions. The session may be None."""

def calculation_needs(
    calculation: Calculation, demand: Demand, rank_count: int, /
) -> tuple[int, int, int, int]:
    """The members of ften_needs."""

def empty_report() -> tuple[str, bool]:
    """As `calculate`."""

def tabulate(
    session: object, host: Host, calculation: Calculation, options: RunOptions, /
) -> tuple[int, tuple[tuple[str, str | None, int, Any, int, Any], ...], int, int, tuple[str, bool]]:
    """Rows, columns, how many are keys, whether it is a histogram, and what `calculate` gives.

    A column is a name, a type, components, their names, an address and its owner; without a type,
    the last is the column's texts.
    """

# Channels

def channel_name(array: FieldType, component: int, /) -> str: ...
def stack_dtype(dtypes: tuple[str | None, ...], is_normalized: bool, /) -> str: ...
def stack(
    channels: tuple[View, ...],
    names: tuple[str, ...],
    record: ChannelRecord,
    tensor: View,
    channel_axis: int,
    options: RunOptions,
    /,
) -> tuple[tuple[Any, ...], str | None]:
    """The members of a RunReport, and a warning of noise in a channel that was constant."""

def unstack(
    host: Host,
    association: int,
    record: ChannelRecord,
    tensor: View,
    channel_axis: int,
    rounding_remedy: str | None,
    options: RunOptions,
    /,
) -> tuple[str, bool]:
    """As `calculate`."""

def stack_dataset(
    host: Host, stacking: tuple[Any, ...], fit: object, options: RunOptions, /
) -> tuple[str, bool]:
    """As `calculate`. The fit is for statistics of all steps, or else None."""

def step_to_measure(stacking: tuple[Any, ...], fit: object, step_count: int, /) -> int: ...
def split_dataset(
    host: Host, splitting: tuple[str, int, str, str, bool], options: RunOptions, /
) -> tuple[str, bool]:
    """As `calculate`."""

# Series of .npy files. The tuples hold the members of the library's options.

def open_series(opening: tuple[Any, ...], options: RunOptions, /) -> tuple[object, Sequence[float]]:
    """The series and its times."""

def series_step_at(series: object, time: float, /) -> int: ...
def series_image(
    series: object, step: int, wanted: Sequence[int] | None, /
) -> tuple[Sequence[int], Sequence[float], Sequence[float], Sequence[float]]:
    """Extent, origin, spacing and direction."""

def read_series(series: object, step: int, host: Host, options: RunOptions, /) -> object: ...
def start_saving() -> object:
    """Releasing it discards what was not put in place."""

def save_step(
    saving: object, host: Host, saved: tuple[Any, ...], options: RunOptions, /
) -> tuple[str, bool]:
    """As `calculate`."""

# Scalings. A record comes back as what ChannelRecord.from_native takes.

def start_fit() -> object: ...
def add_to_fit(
    fit: object,
    host: Host,
    arrays: tuple[str, ...],
    association: int,
    normalizations: tuple[str, ...],
    mask: str | None,
    options: RunOptions,
    /,
) -> tuple[str, bool]:
    """As `calculate`."""

def finish_fit(fit: object, /) -> tuple[Any, ...]: ...
def load_scaling(path: bytes, /) -> tuple[Any, ...]: ...
def save_scaling(path: bytes, record: ChannelRecord, /) -> None: ...
def match_scaling(record: ChannelRecord, channels: tuple[str, ...], /) -> tuple[Any, ...]:
    """A record without arrays."""

# Models. All but the last are collective.

def apply_model(host: Host, application: Application, options: RunOptions, /) -> tuple[str, bool]:
    """As `calculate`."""

def model_keeps_grid(host: Host, application: Application, /) -> bool:
    """Whether it surely does. Of the host it uses the communicator."""

def answer_image(host: Host, application: Application, whole: Mesh, /) -> Lattice: ...
def find_onnx_runtime(folder: bytes | None, /) -> str:
    """Its version and file."""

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
