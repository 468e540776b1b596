"""Run by test_ranks.py on every rank of `pvbatch --symmetric`: saves what this rank computes.

usage: ranks_cases.py FOLDER
"""

import pickle
import sys
from pathlib import Path

import fieldtensor
import numpy as np
from fixtures import REAL_DATA
from paraview import servermanager, simple
from support import ghost_cells, image, leaves, names, noise, part_of, source, to_point_set
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import vtk_to_numpy

FOLDER = Path(sys.argv[1])
RANK = servermanager.vtkProcessModule.GetProcessModule().GetPartitionId()
RANKS = servermanager.vtkProcessModule.GetProcessModule().GetNumberOfLocalPartitions()
EXTENT = [-3, 14, 0, 12, 2, 17]
results = {}


def arrays(attributes):
    return {name: vtk_to_numpy(attributes.GetArray(name)).copy() for name in names(attributes)}


def save(case, proxy, ghosts=0):
    algorithm = proxy.GetClientSideObject()
    algorithm.UpdatePiece(RANK, RANKS, ghosts)
    out = algorithm.GetOutputDataObject(0)
    pieces = [
        dict(
            extent=leaf.GetExtent() if leaf.IsA("vtkImageData") else None,
            point=arrays(leaf.GetPointData()),
            cell=arrays(leaf.GetCellData()),
        )
        for leaf in leaves(out)
        if leaf.GetNumberOfPoints()
    ]
    report = fieldtensor.report(proxy) if proxy.GetProperty("Report") else None
    results[case] = dict(pieces=pieces, field=arrays(out.GetFieldData()), report=report)


def whole():
    return image(EXTENT, spacing=(0.5, 1, 2), f=noise(3744), cells={"c": noise(3060, seed=1)})


def slab(index, count):
    cuts = np.linspace(EXTENT[0], EXTENT[1], count + 1).astype(int)
    return part_of(whole(), [cuts[index], cuts[index + 1], *EXTENT[2:]])


def thin_slab():
    """All but the last are one cell thick."""
    last = EXTENT[0] + RANK + 1 if RANK < RANKS - 1 else EXTENT[1]
    return part_of(whole(), [EXTENT[0] + RANK, last, *EXTENT[2:]])


def partitions():
    data = model.vtkPartitionedDataSet()
    for i, index in enumerate(range(RANK, 5, RANKS)):
        data.SetPartition(i, slab(index, 5))
    return source(data)


def on_even_ranks():
    return source(model.vtkImageData() if RANK % 2 else slab(RANK // 2, (RANKS + 1) // 2))


def wavelet():
    return simple.Wavelet(WholeExtent=EXTENT)


def resampled():
    # Inside the source's bounds, at its own points, so that no value depends on the partition.
    proxy = simple.ResampleToImage(Input=wavelet(), UseInputBounds=0)
    proxy.SamplingBounds, proxy.SamplingDimensions = EXTENT, [18, 13, 16]
    return proxy


def opened(path):
    return simple.OpenDataFile(str(path))


SOURCES = {
    "wavelet": (wavelet, "RTData", None),
    "vti": (lambda: opened(FOLDER / "whole.vti"), "f", "c"),
    "resampled": (resampled, "RTData", None),
    "split by hand": (lambda: source(slab(RANK, RANKS)), "f", "c"),
    "whole on every rank": (lambda: source(whole()), "f", "c"),
    "partitions": (partitions, "f", "c"),
    "empty ranks": (on_even_ranks, "f", "c"),
    "generated ghosts": (lambda: ghost_cells(Input=source(thin_slab())), "f", "c"),
}
if (TENSORS := FOLDER / "tensors.pvti").exists():
    SOURCES["pvti"] = (lambda: opened(TENSORS), '"grad-ue"[1]', None)

STENCILS = """
let v = {}
V = v; D = div(grad(v)); L = laplacian(v); A = at(v, 1, -2, 1); X = {{coordsX, indexY, indexZ}}
Count = field_count(v); Mean = field_mean(v); Spread = field_std(D); Top = field_max(L)
Integral = integrate(v)
"""
FAR = "let v = {}; D = ddx(v) + ddz(v); R = read(v, 20 - indexX, 3); Count = field_count(v)"

for name, (make, point_value, cell_value) in SOURCES.items():
    # One filter for all programs, so that each change must renew the request upstream.
    proxy = simple.TensorCalculator(Input=make(), Precision="float64", CPUEngine="interpreter")
    proxy.Program = f"V = {point_value}; Count = field_count(V)"
    save(f"{name}/pointwise", proxy)
    for association, value in (
        ("point", point_value),
        ("cell", cell_value or "coordsX^2 * coordsZ"),
    ):
        proxy.AttributeType = f"{association.title()} Data"
        proxy.Program = STENCILS.format(value)
        save(f"{name}/{association}", proxy)
    proxy.AttributeType = "Automatic"
    proxy.Program = f"D = ddx({point_value}) + ddz({point_value})"
    save(f"{name}/edge", proxy)
    proxy.BorderX = proxy.BorderZ = "periodic"
    save(f"{name}/periodic", proxy)
    proxy.Program = FAR.format(point_value)
    save(f"{name}/read", proxy)

for name in ("wavelet", "resampled"):
    first = simple.TensorCalculator(Input=SOURCES[name][0](), Program="G = grad(RTData)")
    second = simple.TensorCalculator(Input=first, Program="D = div(G); Count = field_count(D)")
    save(f"{name}/chained", second)
    save(f"{name}/with ghosts", second, ghosts=1)

periodic = dict(BorderX="periodic", BorderZ="periodic", Program="D = ddx(RTData) + ddz(RTData)")
save("only periodic", simple.TensorCalculator(Input=wavelet(), **periodic))

first = simple.TensorCalculator(Input=wavelet(), Program="L = laplacian(RTData)")
save("contour", simple.Contour(Input=first, ContourBy=["POINTS", "L"], Isosurfaces=[1.0]))

program = "Rest = RTData - field_mean(RTData) + laplacian(RTData)"
subset = simple.ExtractSubset(Input=simple.TensorCalculator(Input=wavelet(), Program=program))
subset.VOI = [0, 9, 3, 8, 4, 12]
save("subset", subset)

curved = to_point_set(Input=wavelet())
save("curvilinear", simple.TensorCalculator(Input=curved, Program="Count = field_count(RTData)"))

if (ENZO := REAL_DATA / "other/enzo/moving7_0010.hierarchy").exists():
    reader = simple.EnzoReader(FileNames=[str(ENZO)], Level=10, CellArrayStatus=["Density"])
    program = "Volume = integrate(1); Mass = integrate(Density)"
    save("amr", simple.TensorCalculator(Input=reader, Program=program))

LAST = RANK == RANKS - 1
piece = slab(RANK, RANKS)
if RANK == 0 and RANKS > 1:
    piece.GetPointData().RemoveArray("f")
proxy = simple.TensorCalculator(Input=source(piece), Program="Count = field_count(f); g = -f")
save("missing array", proxy)
proxy.Program = "g = ddx(f)"
save("missing neighbour", proxy)

piece = slab(RANK, RANKS)
piece.SetSpacing(0 if LAST else 1, 1, 1)
proxy = simple.TensorCalculator(Input=source(piece), Program="g = ddx(f) - field_mean(f)")
save("failure", proxy)
proxy.Program = "g = -f"
save("after failure", proxy)

proxy = simple.TensorCalculator(Input=source(slab(RANK, RANKS)), Program="g = f - field_mean(f)")
if LAST:
    proxy.Device = "cuda:99"
save("failure in a stage", proxy)

(FOLDER / f"{RANKS}-{RANK}.pickle").write_bytes(pickle.dumps(results))
