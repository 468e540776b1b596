"""Apply Model: what it adds to ONNX Runtime's own time and memory, on meshnet.onnx and its scan."""

import gzip
import os
import subprocess
import sys
import tempfile
import warnings
from pathlib import Path

import fieldtensor as ft
import numpy as np
from suite import Figure, peer, seconds
from timing import peak_growth

DATA = Path(os.environ.get("FIELDTENSOR_REAL_DATA", Path(__file__).parents[4] / "shared/data"))
MESHNET = DATA / "models/meshnet.onnx"
SIDE = 96  # of a crop: the whole scan takes 19 times as long


def freed(onnx, folder):
    """The network has only convolutions, so it takes any shape."""
    model = onnx.load(MESHNET)
    for value in (*model.graph.input, *model.graph.output):
        for axis, name in zip(value.type.tensor_type.shape.dim[2:], "zyx"):
            axis.dim_param = name
    onnx.save(model, f"{folder}/freed.onnx")
    return f"{folder}/freed.onnx"


def scan():
    with gzip.open(DATA / "models/t1_crop.nii.gz") as file:
        values = np.frombuffer(file.read()[-(256**3) :], np.uint8)
    return values.reshape(256, 256, 256) / np.float32(255)


def network_figures(runtime, path, whole):
    crop = whole[80 : 80 + SIDE, 80 : 80 + SIDE, 80 : 80 + SIDE].copy()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = int(os.environ["OMP_NUM_THREADS"])
    session = runtime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def theirs():
        return session.run(None, {"input": crop[None, None]})[0][0]

    def ours():
        return ft.apply_model({"T1": crop}, path, "T1", shape=crop.shape, device="cpu")

    np.testing.assert_array_equal(np.moveaxis(ours()["Prediction"], -1, 0), theirs())
    times = seconds({"ours": ours, "theirs": theirs}, rounds=5)
    what = f"{SIDE}^3 in one tile, with loading: time against a session that is open"
    yield Figure(what, times["ours"] / times["theirs"], at_most=1.1)

    # A model that takes no time leaves only our own, which is too small to find by subtraction.
    ready = np.zeros(3 * 128**3, np.float32)
    samples = []

    def at_once(x):
        samples.append(x.size)
        return ready[: 3 * x.size].reshape(1, 3, *x.shape[2:])

    def tiled():
        samples.clear()
        return ft.apply_model({"T1": whole}, at_once, "T1", shape=whole.shape, tile=128, halo=16)

    own = seconds({"ours": tiled}, rounds=5, warm_bytes=8 * whole.nbytes)["ours"]
    model = times["theirs"] * sum(samples) / crop.size
    yield Figure("256^3 in tiles of 128^3: our share of the time, %", 100 * own / (own + model), 10)


def peak_beyond_arrays(path, who, *shape):
    """Prints it. For a fresh process, in which no freed memory waits to be used again."""
    runtime = peer("onnxruntime")

    def run(values):
        if who == "theirs":
            session = runtime.InferenceSession(path, providers=["CPUExecutionProvider"])
            return session.run(None, {"input": values[None, None]})
        warnings.simplefilter("ignore")  # of the short halo, whose check takes the most memory
        return ft.apply_model({"T1": values}, path, "T1", shape=values.shape, tile=SIDE, halo=0)

    run(np.ones((4, 4, 4), np.float32))
    values = np.random.default_rng(0).random([int(n) for n in shape], np.float32)
    print(peak_growth(lambda: run(values)) - (3 * values.nbytes if who == "ours" else 0))


def memory_figures(path):
    def peak(who, *shape):
        script = "import sys, suites.models; suites.models.peak_beyond_arrays(*sys.argv[1:])"
        command = [sys.executable, "-c", script, path, who, *map(str, shape)]
        return int(subprocess.check_output(command))

    one = peak("theirs", SIDE, SIDE, SIDE)
    for tiles in (1, 2):
        what = (
            f"{tiles**3} x {SIDE}^3: memory beyond input and output, against the runtime's for one"
        )
        yield Figure(what, peak("ours", *[tiles * SIDE] * 3) / one, at_most=1.5)


def measure():
    runtime, onnx = peer("onnxruntime"), peer("onnx")
    if not (runtime and onnx and MESHNET.exists()):
        return
    with tempfile.TemporaryDirectory() as folder:
        path, whole = freed(onnx, folder), scan()
        yield from memory_figures(path)
        yield from network_figures(runtime, path, whole)
