"""Under `pvbatch --symmetric`: each rank prints the bytes that a mean by label adds to it."""

import os

import fieldtensor as ft
import numpy as np
from timing import peak_growth
from vtkmodules.vtkParallelCore import vtkMultiProcessController

controller = vtkMultiProcessController.GetGlobalController()
rng = np.random.default_rng(controller.GetLocalProcessId())
SAMPLES = 2**21


def growth(labels):
    arrays = {"p": rng.random(SAMPLES), "label": rng.integers(0, labels, SAMPLES)}
    program = "field_mean(p, by: label)"
    return peak_growth(lambda: ft.table(arrays, program, controller=controller, threads=1))


growth(10)  # pages in the code
os.write(1, f"{growth(1_000_000)}\n".encode())
