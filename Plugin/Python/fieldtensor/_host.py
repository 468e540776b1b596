"""What the C runtime is told of a dataset, as fieldtensor/dataset.h has it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ._controller import Communicator
from ._errors import Error, checked_text
from ._view import View

# In the order of the C enumerations.
POINT, CELL, FIELD = range(3)
NO_MESH, IMAGE, RECTILINEAR, CURVILINEAR, UNSTRUCTURED = range(5)
SINGLE, COMPOSITE, AMR = range(3)
WHOLE_DATASET = -1

# The extent, origin and spacing of an image.
Lattice = tuple[tuple[int, ...], tuple[float, ...], tuple[float, ...]]


class Loan(NamedTuple):
    components: tuple[View, ...]
    bytes_copied: int = 0
    identity: int = 0  # with the version, what a GPU's copy is known by
    version: tuple[int, int] = (0, 0)


class Array(NamedTuple):
    name: str | None
    dtype: str | None = None
    components: int = 1
    component_names: tuple[str | None, ...] | None = None
    tuples: int = 0
    roles: int = 0
    vtk_type: int = 0
    why_unusable: str | None = None  # ends the sentence '"p" ...'
    units: str | None = None
    text: str | None = None
    lend: Callable[[], Loan] = lambda: Loan(())


class Mesh(NamedTuple):
    kind: int
    extent: Sequence[int] = (0, -1) * 3
    point_count: int = 0
    cell_count: int = 0
    origin: Sequence[float] = (0,) * 3
    spacing: Sequence[float] = (1,) * 3
    direction: Sequence[float] = (0,) * 9


class Piece(NamedTuple):
    mesh: Mesh
    data: tuple[list[Array], list[Array], list[Array]]  # point, cell and field data
    group: int = 0
    block: int = 0
    block_name: str | None = None
    level: int = 0


class CellList(NamedTuple):
    family: int
    size: int
    types: View | None
    points: tuple[View | None, View | None]  # offsets and indices


class Cells(NamedTuple):
    lists: tuple[CellList, ...] = ()
    face_points: tuple[View | None, View | None] = (None, None)
    cell_faces: tuple[View | None, View | None] = (None, None)
    face_stream: tuple[View | None, View | None] = (None, None)  # and where each cell's starts


class Demand(NamedTuple):
    piece_count: int = 0
    ghost_layers: int = 0
    whole_extent: Sequence[int] | None = None
    spacing: Sequence[float] | None = None


class Host:
    """The extension reads the description once, and then calls the other methods.

    On its own it has no data: it stands for a rank that failed to describe its part.
    """

    def __init__(self) -> None:
        self.kind = SINGLE
        self.pieces: list[Piece] = []
        self.field_data: list[Array] = []
        self.other_block_type: str | None = None
        self.time = 0.0
        # The times of the steps, which this one is, their identity, and what lends the others.
        self.timeline: tuple[tuple[float, ...], int, int, Any] = ((), 0, 0, None)
        self.communicator: Communicator | None = None
        self.thread_limit = 0
        self.failure: str | None = None
        self.warnings: list[str] = []  # of what the runtime cannot see
        self.demand = Demand()

    def description(self) -> tuple[Any, ...]:
        return (
            *(self.kind, self.pieces, self.field_data, self.other_block_type, self.time),
            *(self.timeline, self.communicator, self.thread_limit, self.failure, self.demand),
        )

    def lend_array(self, piece: int, association: int, index: int) -> Loan:
        arrays = self.field_data if piece == WHOLE_DATASET else self.pieces[piece].data[association]
        return arrays[index].lend()

    def lend_positions(self, piece: int) -> Loan:
        raise NotImplementedError

    def lend_cells(self, piece: int) -> Cells:
        raise NotImplementedError

    def crop(self, piece: int, extent: tuple[int, ...]) -> None:
        raise NotImplementedError

    def replace_image(self, piece: int, lattice: Lattice) -> None:
        raise NotImplementedError

    def add_array(self, piece: int, association: int, array: Array, gpu: int | None) -> int:
        """Gives the address of the new array's values."""
        raise NotImplementedError

    def add_described(
        self, piece: int, association: int, members: tuple[Any, ...], gpu: int | None
    ) -> int:
        return self.add_array(piece, association, Array(*members), gpu)

    def set_text(self, piece: int, name: str, text: str | None) -> None:
        raise NotImplementedError

    def result(self) -> Any:
        raise NotImplementedError

    def add_field_data(self, arrays: Sequence[Array]) -> None:
        """They go before any of the same name."""
        for piece in self.pieces:
            piece.data[FIELD][:0] = arrays

    def name_components(self, names_by_array: Mapping[str, Sequence[str | None]]) -> None:
        lists = [self.field_data, *(arrays for piece in self.pieces for arrays in piece.data)]
        for name, names in names_by_array.items():
            found = [(each, i) for each in lists for i, a in enumerate(each) if a.name == name]
            if not found and not self.communicator:
                raise Error(f"component_names lists {name!r}, but there is no such array")
            usable = [(each, i) for each, i in found if not each[i].why_unusable]
            fitting = [(each, i) for each, i in usable if each[i].components == len(names)]
            if usable and not fitting:
                arrays, i = usable[0]
                raise Error(f'"{name}" has {arrays[i].components} components, not {len(names)}')
            texts = tuple(n if n is None else checked_text("a component's name", n) for n in names)
            for arrays, i in fitting:
                arrays[i] = arrays[i]._replace(component_names=texts)
