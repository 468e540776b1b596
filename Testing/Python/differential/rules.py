"""Each way to make a value, with what NumPy says it is.

A reference gets the scene and the operands as float64 arrays (z, y, x, component). It returns the
expected value and the size of its rounding error in units of epsilon: None demands the very value,
special ones included.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

SYMMETRIC = [0, 3, 5, 3, 1, 4, 5, 4, 2]
STORED = [0, 4, 8, 1, 5, 2]
PADDING = {
    "edge": "edge",
    "periodic": "wrap",
    "mirror": "reflect",
    "reflect": "symmetric",
    "zero": "constant",
}


@dataclass(frozen=True)
class Rule:
    text: str
    operands: tuple  # components of each; 0 for any, the same throughout, or a scalar
    result: int
    reference: Callable
    is_portable: bool = True  # a GPU gives the same bits
    needs_samples: bool = False
    reduces: bool = False


def exact(text, count, function):
    return Rule(text, (0,) * count, 0, lambda _, *x: (function(*x), None))


def library(text, count, function, operand=0):
    def reference(_, *x):
        value = function(*x)
        return value, 4 * np.abs(value)

    return Rule(text, (operand,) * count, operand, reference, is_portable=False)


def round_away(x):
    whole = np.trunc(x)
    return whole + np.where(np.abs(x - whole) >= 0.5, np.sign(x), 0)


EXACT = [
    exact("{} + {}", 2, np.add),
    exact("{} - {}", 2, np.subtract),
    exact("{} * {}", 2, np.multiply),
    exact("{} / {}", 2, np.divide),
    exact("{} % {}", 2, np.fmod),
    exact("-{}", 1, np.negative),
    exact("abs({})", 1, np.abs),
    exact("floor({})", 1, np.floor),
    exact("ceil({})", 1, np.ceil),
    exact("trunc({})", 1, np.trunc),
    exact("round({})", 1, round_away),
    exact("sign({})", 1, np.sign),
    exact("min({}, {})", 2, np.minimum),
    exact("max({}, {})", 2, np.maximum),
    exact("{} < {}", 2, np.less),
    exact("{} >= {}", 2, np.greater_equal),
    exact("{} == {}", 2, np.equal),
    exact("{} != {}", 2, np.not_equal),
    exact("{} & {}", 2, np.logical_and),
    exact("{} or {}", 2, np.logical_or),
    exact("!{}", 1, np.logical_not),
    exact("isnan({})", 1, np.isnan),
    exact("isfinite({})", 1, np.isfinite),
    exact("where({}, {}, {})", 3, lambda c, a, b: np.where(c != 0, a, b)),
    exact("clip({}, {}, {})", 3, lambda x, low, high: np.minimum(np.maximum(x, low), high)),
    exact("safe_div({}, {})", 2, lambda a, b: np.where(b == 0, 0, a / b)),
    Rule("sqrt({})", (1,), 1, lambda _, x: (np.sqrt(x), None)),
    Rule("{}^2", (3,), 3, lambda _, x: (x * x, None)),
]

LIBRARY = [
    *(
        library(
            name + "({})", 1, getattr(np, name.replace("a", "arc", 1) if name[0] == "a" else name)
        )
        for name in [
            "sin",
            "cos",
            "tan",
            "asin",
            "acos",
            "atan",
            "sinh",
            "cosh",
            "tanh",
            "asinh",
            "acosh",
            "atanh",
            "cbrt",
            "expm1",
            "log1p",
            "log2",
            "log10",
        ]
    ),
    library("exp({})", 1, np.exp, operand=1),
    library("log({})", 1, np.log, operand=3),
    library("atan2({}, {})", 2, np.arctan2),
    library("hypot({}, {})", 2, np.hypot),
    library("{}^1.25", 1, lambda x: x**1.25, operand=1),
]


def matrix(x):
    full = x[..., SYMMETRIC] if x.shape[-1] == 6 else x
    return full.reshape(*x.shape[:-1], 3, 3)


def algebra(text, operands, result, function):
    """For sums of products, whose error scales with the product of the operands' sizes."""

    def reference(_, *x):
        value = function(*[matrix(v) if v.shape[-1] > 3 else v for v in x])
        sizes = [np.abs(v).sum(-1, keepdims=True) for v in x]
        size = sizes[0] ** 3 if text.startswith("det") else np.prod(np.broadcast_arrays(*sizes), 0)
        value = value.reshape(*size.shape[:-1], -1)
        return (value[..., STORED] if result == 6 else value), 16 * size

    return Rule(text, operands, result, reference)


def eigenvalues(s):
    return np.linalg.eigvalsh(np.where(np.isfinite(s), s, 0))[..., ::-1]


def von_mises(s):
    deviator = s - np.trace(s, axis1=-2, axis2=-1)[..., None, None] * np.eye(3) / 3
    return np.sqrt(1.5 * (deviator**2).sum((-2, -1)))


ALGEBRA = [
    algebra("dot({}, {})", (3, 3), 1, lambda u, v: (u * v).sum(-1)),
    algebra("cross({}, {})", (3, 3), 3, np.cross),
    algebra("mag({})", (3,), 1, lambda u: np.linalg.norm(u, axis=-1)),
    algebra("{} @ {}", (9, 3), 3, lambda a, v: a @ v[..., None]),
    algebra("{} @ {}", (6, 9), 9, np.matmul),
    algebra("ddot({}, {})", (6, 6), 1, lambda a, b: (a * b).sum((-2, -1))),
    algebra("sym({})", (9,), 6, lambda a: (a + np.swapaxes(a, -1, -2)) / 2),
    algebra("trace({})", (9,), 1, lambda a: np.trace(a, axis1=-2, axis2=-1)),
    algebra("det({})", (9,), 1, np.linalg.det),
    algebra("eigenvalues({})", (6,), 3, eigenvalues),
    algebra("von_mises({})", (6,), 1, von_mises),
    Rule("transpose({})", (9,), 9, lambda _, a: (a[..., [0, 3, 6, 1, 4, 7, 2, 5, 8]], None)),
    Rule("{}[1]", (3,), 1, lambda _, u: (u[..., 1:2], None)),
    Rule("{}[:, 2]", (6,), 3, lambda _, s: (s[..., [5, 4, 2]], None)),
    Rule(
        "{{{}, {}, {}}}",
        (1, 1, 1),
        3,
        lambda _, *x: (np.concatenate(np.broadcast_arrays(*x), -1), None),
    ),
]


def shifted(scene, x, axis, offset):
    widths = [(0, 0)] * 4
    widths[2 - axis] = (abs(offset),) * 2
    padded = np.pad(x, widths, PADDING[scene.borders[axis]])
    return padded.take(np.arange(x.shape[2 - axis]) + abs(offset) + offset, 2 - axis)


def at(offsets):
    def reference(scene, x):
        for axis, offset in enumerate(offsets):
            x = shifted(scene, x, axis, offset)
        return x, None

    return Rule(
        "at({}, " + ", ".join(map(str, offsets)) + ")", (0,), 0, reference, needs_samples=True
    )


def slope(scene, x, axis):
    if x.shape[2 - axis] == 1:
        return np.zeros_like(x), np.zeros_like(x)
    after, before = shifted(scene, x, axis, 1), shifted(scene, x, axis, -1)
    step = scene.spacing[axis]
    size = 4 * (np.abs(after) + np.abs(before)) / abs(step)
    if scene.borders[axis] == "edge":
        return np.gradient(x, step, axis=2 - axis), size
    return (after - before) / (2 * step), size


def curvature(scene, x, axis):
    length = x.shape[2 - axis]
    is_edge = scene.borders[axis] == "edge"
    if length < (3 if is_edge else 2):
        return np.zeros_like(x), np.zeros_like(x)
    centres = np.clip(np.arange(length), 1, length - 2) if is_edge else np.arange(length)
    a, b, c = (shifted(scene, x, axis, offset).take(centres, 2 - axis) for offset in (-1, 0, 1))
    scale = scene.spacing[axis] ** -2
    return (a - 2 * b + c) * scale, 8 * (np.abs(a) + 2 * np.abs(b) + np.abs(c)) * scale


def gradient(scene, x):
    parts = zip(*[slope(scene, x, axis) for axis in range(3)], strict=True)
    return [np.stack(part, -1).reshape(*scene.shape, -1) for part in parts]


def divergence(scene, u):
    return [part[..., ::4].sum(-1, keepdims=True) for part in gradient(scene, u)]


def laplacian(scene, x):
    return np.sum([curvature(scene, x, axis) for axis in range(3)], 0)


def read_along_y(scene, x, position):
    length = scene.shape[1]
    index = np.clip(round_away(np.nan_to_num(position)), -(2.0**62), 2.0**62).astype(np.int64)
    inside = np.clip(index, 0, length - 1)
    if scene.borders[1] == "periodic":
        inside = index % length
    elif scene.borders[1] == "mirror" and length > 1:
        inside = length - 1 - np.abs(index % (2 * length - 2) - (length - 1))
    elif scene.borders[1] == "reflect":
        inside = np.minimum(index % (2 * length), (-1 - index) % (2 * length))
    value = np.take_along_axis(x, np.broadcast_to(inside, x.shape), 1)
    if scene.borders[1] == "zero":
        value = np.where(index == inside, value, 0)
    return np.where(np.isfinite(position), value, np.nan), None


STENCILS = [
    Rule("ddx({})", (1,), 1, lambda scene, x: slope(scene, x, 0), needs_samples=True),
    Rule("ddy({})", (3,), 3, lambda scene, x: slope(scene, x, 1), needs_samples=True),
    Rule("ddz({})", (1,), 1, lambda scene, x: slope(scene, x, 2), needs_samples=True),
    Rule("grad({})", (1,), 3, gradient, needs_samples=True),
    Rule("grad({})", (3,), 9, gradient, needs_samples=True),
    Rule("div({})", (3,), 1, divergence, needs_samples=True),
    Rule("laplacian({})", (1,), 1, laplacian, needs_samples=True),
    Rule("read({}, indexX, {})", (3, 1), 3, read_along_y, needs_samples=True),
]


def reduction(name, function, empty, rounds=True):
    def reference(_, x, mask):
        kept = np.broadcast_to(np.abs(mask) > 0, x.shape) & ~np.isnan(x)
        columns = [x[..., c][kept[..., c]] for c in range(x.shape[-1])]
        value = np.array([function(column) if column.size else empty for column in columns], float)
        return value, np.array([64 * np.abs(c).sum() for c in columns]) if rounds else None

    text = f"field_{name}({{}}, {{}})"
    return Rule(
        text, (3, 1), 3, reference, is_portable=not rounds, needs_samples=True, reduces=True
    )


REDUCTIONS = [
    reduction("sum", np.sum, 0),
    reduction("mean", np.mean, np.nan),
    reduction("std", np.std, np.nan),
    reduction("min", np.min, np.nan, rounds=False),
    reduction("max", np.max, np.nan, rounds=False),
    reduction("count", len, 0, rounds=False),
]


def random_rule(random):
    kind = random.choices(
        [EXACT, LIBRARY, ALGEBRA, STENCILS, REDUCTIONS, None], [8, 2, 4, 3, 1, 2]
    )[0]
    if kind:
        return random.choice(kind)
    return at([random.choice([0, 0, 1, -1, 2, -4, 5, -13]) for _ in range(random.randint(1, 3))])
