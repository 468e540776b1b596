"""torch.compile on the CPU. The spectra are left out: it calls LAPACK for them, as NumPy does."""

import formulas
import torch
from jobs import BY_NAME

VERSION = torch.__version__
JOBS = set(BY_NAME) - {"eigenvalues", "lambda2"}


def prepare(name, inputs):
    tensors = [torch.from_numpy(array) for array in inputs]
    formula = getattr(formulas, name)
    torch.compiler.reset()
    compiled = torch.compile(lambda *arguments: formula(torch, *arguments), dynamic=False)
    return lambda: compiled(*tensors)
