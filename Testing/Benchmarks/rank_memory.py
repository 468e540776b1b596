"""Under `pvbatch --symmetric`: each rank prints the bytes that a source and a stencil add to it."""

import os

from paraview import simple
from timing import peak_growth


def growth(size):
    source = simple.Wavelet(WholeExtent=[0, size - 1] * 3)
    calculator = simple.TensorCalculator(
        Input=source, Program="laplacian(RTData)", CPUEngine="interpreter"
    )
    return peak_growth(calculator.UpdatePipeline)


growth(16)  # pages in the code
os.write(1, f"{growth(256)}\n".encode())
