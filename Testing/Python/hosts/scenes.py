"""Random datasets: a grid's arrays as any kind of mesh, whole or cut into pieces."""

import itertools

import numpy as np
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import get_numpy_array_type, numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints, vtkSOADataArrayTemplate

POINT, CELL, FIELD = range(3)
GRIDS = ("image", "rectilinear", "curvilinear")
KINDS = (*GRIDS, "unstructured", "surface")
GHOSTS = "vtkGhostType"
DUPLICATE, HIDDEN = 1, {POINT: 2, CELL: 32}


def pick(rng, choices):
    return choices[rng.integers(len(choices))]


def vtk_array(name, values, is_planar=False):
    if is_planar:
        array = vtkSOADataArrayTemplate[values.dtype.name]()
        array.SetNumberOfComponents(values.shape[1])
        array.planes = [plane.copy() for plane in values.T]
        for index, plane in enumerate(array.planes):
            array.SetArray(index, plane, len(plane), True, True)
    else:
        array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    return array


def partitioned(pieces):
    data = model.vtkPartitionedDataSet()
    for index, piece in enumerate(pieces):
        data.SetPartition(index, piece)
    return data


def multiblock(blocks):
    data = model.vtkMultiBlockDataSet()
    for index, block in enumerate(blocks):
        data.SetBlock(index, block)
        data.GetMetaData(index).Set(data.NAME(), f"block {index}")
    return data


def collection(blocks):
    data = model.vtkPartitionedDataSetCollection()
    for index, pieces in enumerate(blocks):
        data.SetPartitionedDataSet(index, partitioned(pieces))
    return data


def leaves(data):
    if data.IsA("vtkDataSet"):
        return [data]
    iterator, found = data.NewIterator(), []
    while not iterator.IsDoneWithTraversal():
        found.append(iterator.GetCurrentDataObject())
        iterator.GoToNextItem()
    return [leaf for leaf in found if leaf.IsA("vtkDataSet")]


def _values(array):
    if array.HasStandardMemoryLayout():
        return vtk_to_numpy(array)
    # Asking for its buffer would make a planar array interleaved.
    values = [array.GetValue(i) for i in range(array.GetNumberOfValues())]
    dtype = get_numpy_array_type(array.GetDataType())
    return np.array(values, dtype).reshape(-1, array.GetNumberOfComponents())


def arrays_of(holder, association):
    arrays = holder.GetAttributesAsFieldData(association)
    each = map(arrays.GetArray, range(arrays.GetNumberOfArrays()))
    return {array.GetName(): _values(array) for array in each}


def _corners(shape):
    """Of each cell among points of this (nz, ny, nx), in VTK's order."""
    axes = [axis for axis in (2, 1, 0) if shape[axis] > 1]
    numbers = np.arange(np.prod(shape)).reshape(shape)
    order = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
    columns = []
    for corner in order[: 2 ** len(axes)]:
        window = [slice(None)] * 3
        for axis, step in zip(axes, corner):
            window[axis] = slice(step, shape[axis] - 1 + step)
        columns.append(numbers[tuple(window)].ravel())
    return np.stack(columns, axis=1).tolist()


class Scene:
    """Its arrays are (z, y, x[, component]), and `id` numbers the points and the cells."""

    def __init__(self, rng, kind=None):
        self.rng, self.kind = rng, kind or pick(rng, KINDS)
        self.sizes = rng.integers(3, 8, 3)
        self.sizes[
            rng.permutation(3)[: pick(rng, [1, 2] if kind == "surface" else [0, 0, 1, 2])]
        ] = 1
        if self.kind == "surface" and self.sizes.min() > 1:
            self.sizes[rng.integers(3)] = 1
        self.first = rng.integers(-3, 4, 3)
        self.origin, self.spacing = rng.integers(-8, 8, 3) / 4, rng.integers(1, 8, 3) / 4
        self.direction = np.eye(3)[rng.permutation(3)] if rng.random() < 0.3 else np.eye(3)
        self.axes = [np.cumsum(rng.uniform(0.5, 1.5, size)) for size in self.sizes]
        self.positions = np.stack(np.meshgrid(*self.axes[::-1], indexing="ij")[::-1], axis=-1)
        self.positions += rng.uniform(-0.1, 0.1, self.positions.shape) * (self.sizes > 1)
        self.is_planar = rng.random() < 0.3
        real = pick(rng, [np.float32, np.float64])
        self.arrays = {on: self._make_arrays(on, real) for on in (POINT, CELL)}

    def _make_arrays(self, on, real):
        rng = self.rng
        shape = tuple(np.maximum(self.sizes - on, 1)[::-1])
        scalar, vector, label = ("p", "U", "k") if on == POINT else ("c", "W", "m")
        arrays = {
            "id": np.arange(np.prod(shape), dtype=np.int32).reshape(shape),
            "both": rng.uniform(-1, 1, shape).astype(real),
            scalar: rng.uniform(-1, 1, shape).astype(real),
            vector: rng.uniform(-1, 1, (*shape, 3)).astype(real),
            label: rng.integers(0, 3, shape).astype(pick(rng, [np.uint8, np.int16, np.int64])),
        }
        blanking = rng.random()
        if blanking < 0.2:
            arrays[GHOSTS] = np.uint8(HIDDEN[on]) * (rng.random(shape) < 0.08)
        elif blanking < 0.3 and on == POINT:
            arrays["vtkValidPointMask"] = (rng.random(shape) > 0.08).astype(np.int8)
        return arrays

    def _mesh(self, low, high, has_own_origin):
        window = tuple(slice(a, b + 1) for a, b in zip(low, high))
        start = 0 * low if has_own_origin else self.first + low
        extent = np.stack([start, start + high - low], axis=1).ravel().tolist()
        if self.kind == "image":
            mesh = model.vtkImageData()
            mesh.SetExtent(extent)
            mesh.SetSpacing(self.spacing)
            mesh.SetDirectionMatrix(self.direction.ravel().tolist())
            shift = self.direction @ ((self.first + low - start) * self.spacing)
            mesh.SetOrigin(self.origin + shift)
            return mesh
        if self.kind == "rectilinear":
            mesh = model.vtkRectilinearGrid()
            mesh.SetExtent(extent)
            for name, axis, part in zip("XYZ", self.axes, window):
                getattr(mesh, f"Set{name}Coordinates")(vtk_array(name, axis[part]))
            return mesh
        if self.kind == "curvilinear":
            mesh = model.vtkStructuredGrid()
            mesh.SetExtent(extent)
        else:
            mesh = model.vtkPolyData() if self.kind == "surface" else model.vtkUnstructuredGrid()
            mesh.Allocate()
            types = {2: model.VTK_LINE, 4: model.VTK_QUAD, 8: model.VTK_HEXAHEDRON}
            for cell in _corners((high - low + 1)[::-1]):
                mesh.InsertNextCell(types[len(cell)], len(cell), cell)
        mesh.SetPoints(vtkPoints())
        mesh.GetPoints().SetData(vtk_array("x", self.positions[window[::-1]].reshape(-1, 3)))
        return mesh

    def piece(self, first, last, layers=0, flagged=(), has_own_origin=False):
        """The points from `first` to `last`, with ghost layers that are flagged on `flagged`."""
        low, high = np.maximum(first - layers, 0), np.minimum(last + layers, self.sizes - 1)
        mesh = self._mesh(low, high, has_own_origin)
        for on, arrays in self.arrays.items():

            def window(a, b, on=on):
                return tuple(slice(i, max(j + 1 - on, i + 1)) for i, j in zip(a[::-1], b[::-1]))

            if on in flagged:
                flags = np.full(arrays["id"].shape, DUPLICATE, np.uint8)
                flags[window(first, last)] = 0
                arrays = {**arrays, GHOSTS: flags | arrays.get(GHOSTS, 0)}  # noqa: PLW2901
            for name, values in arrays.items():
                tuples = values[window(low, high)].reshape(-1, *values.shape[3:])
                is_planar = self.is_planar and tuples.ndim > 1
                mesh.GetAttributes(on).AddArray(vtk_array(name, tuples, is_planar))
        mesh.GetPointData().SetActiveNormals("U")
        mesh.GetCellData().SetActiveScalars("c")
        mesh.GetFieldData().AddArray(vtk_array("gain", np.array([1.5])))
        return mesh

    def whole(self):
        return self.piece(0 * self.sizes, self.sizes - 1)

    def pieces(self):
        """All of the scene, in any order, as a solver or a reader might cut it."""
        rng, spans = self.rng, []
        for size in self.sizes:
            cuts = sorted(rng.permutation(np.arange(1, size - 1))[: rng.integers(3)])
            spans.append(list(zip([0, *cuts], [*cuts, size - 1])))
        layers = pick(rng, [0, 0, 1, 2])
        flagged = pick(rng, [(CELL,), (POINT, CELL)]) if layers else ()
        self.has_own_origins = rng.random() < 0.3
        boxes = rng.permutation(list(itertools.product(*spans)))
        return [self.piece(*box.T, layers, flagged, self.has_own_origins) for box in boxes]


def amr(rng):
    """A coarse block of 4 x 4 x 4 cells, of which two fine blocks cover a part."""
    data = model.vtkOverlappingAMR()
    data.Initialize(2, [1, 2])
    data.SetOrigin([0, 0, 0])
    data.SetGridDescription(8)  # x, y and z; its name differs between versions of VTK
    for level, index, first in ((0, 0, (0, 0, 0)), (1, 0, (0, 2, 2)), (1, 1, (4, 2, 2))):
        scene = Scene(rng, "image")
        scene.sizes, scene.first, scene.direction = np.full(3, 5), np.zeros(3, int), np.eye(3)
        scene.spacing = np.full(3, 0.5**level)
        scene.origin = scene.spacing * first
        scene.arrays = {on: scene._make_arrays(on, np.float64) for on in (POINT, CELL)}
        block = model.vtkUniformGrid()
        block.ShallowCopy(scene.whole())
        data.SetSpacing(level, scene.spacing)
        data.SetAMRBox(level, index, model.vtkAMRBox(first, [at + 3 for at in first]))
        data.SetDataSet(level, index, block)
    return data


def dataset(rng):
    """Any shape of data, with the blocks that no program can use."""
    scene = Scene(rng)
    lacking = scene.whole()
    lacking.GetAttributes(rng.integers(2)).Initialize()
    odd = [None, model.vtkPolyData(), model.vtkTable(), lacking, Scene(rng).whole()]
    makers = [
        scene.whole,
        lambda: scene.pieces()[0],
        lambda: partitioned(scene.pieces()),
        lambda: collection([scene.pieces(), Scene(rng).pieces()]),
        lambda: multiblock([pick(rng, odd), multiblock(scene.pieces()[:3]), scene.whole()]),
        lambda: amr(rng),
    ]
    return pick(rng, makers)()
