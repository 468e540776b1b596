"""NumPy, which uses one thread."""

import formulas
import numpy as np
from jobs import BY_NAME

VERSION = np.__version__
JOBS = set(BY_NAME)


def prepare(name, inputs):
    return lambda: getattr(formulas, name)(np, *inputs)
