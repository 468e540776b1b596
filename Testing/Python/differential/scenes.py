"""Random datasets: shapes, element types, layouts, borders and special values."""

from dataclasses import dataclass

import numpy as np

FIELDS = {"a": 1, "b": 1, "U": 3, "S": 6, "G": 9}
TYPES = [
    "bool",
    "int8",
    "uint8",
    "int16",
    "uint16",
    "int32",
    "uint32",
    "int64",
    "uint64",
    "float16",
]
SPECIAL = [np.nan, np.inf, -np.inf, -0.0, 0.0, 1.0, -1.0, 0.5, -2.5, 1e-41, 1e-310, 1e30, -1e30]
LENGTHS = [1, 1, 2, 2, 3, 3, 4, 5, 7, 9]
LONG_LENGTHS = [16, 31, 32, 33, 65, 257, 700]


@dataclass
class Scene:
    shape: tuple  # z, y, x
    real: np.dtype
    borders: tuple  # x, y, z
    spacing: tuple
    arrays: dict

    def settings(self):
        return {
            "shape": self.shape,
            "precision": self.real.name,
            "border": self.borders,
            "spacing": self.spacing,
        }


def _values(random, shape, dtype):
    values = np.random.default_rng(random.getrandbits(32)).normal(0, 3, shape)
    if dtype.kind == "f" and random.random() < 0.4:
        for _ in range(1 + values.size // 12):
            values.flat[random.randrange(values.size)] = random.choice(SPECIAL)
    return (np.abs(values) if dtype.kind == "u" else values).astype(dtype)


# Each gives the same values in another place in memory.
LAYOUTS = [
    np.asarray,
    np.asarray,
    lambda values: np.moveaxis(np.moveaxis(values, -1, 0).copy(), 0, -1),
    np.asfortranarray,
    lambda values: np.flip(np.flip(values).copy()),
    lambda values: np.repeat(values, 2, axis=2)[:, :, ::2],
]


def _laid_out(random, values):
    return random.choice(LAYOUTS)(values)


def random_scene(random):
    shape = [random.choice(LENGTHS) for _ in range(3)]
    if random.random() < 0.25:
        shape[random.choice([0, 1, 2, 2])] = random.choice(LONG_LENGTHS)
    real = random.choice(["float32", "float64"])
    arrays = {}
    for name, components in FIELDS.items():
        dtype = np.dtype(random.choice([real, real, "float32", "float64", random.choice(TYPES)]))
        tail = [components] if components > 1 else []
        arrays[name] = _laid_out(random, _values(random, shape + tail, dtype))
    names = ["edge", "edge", "periodic", "mirror", "reflect", "zero"]
    borders = tuple(random.choice(names) for _ in range(3))
    spacing = tuple(random.choice([1, 0.5, 0.3, -0.7, 12.5]) for _ in range(3))
    return Scene(tuple(shape), np.dtype(real), borders, spacing, arrays)
