"""Well-typed random programs, and their check against NumPy.

Each statement is checked on the operands that the engine itself produced. That keeps the bounds
tight, where a whole program's would be useless after one floor() or one cancellation.
"""

from dataclasses import dataclass

import numpy as np
from rules import Rule, random_rule
from scenes import FIELDS

CONSTANTS = ["0", "1", "2", "0.5", "3", "(-1)", "(-2.5)", "1024", "inf", "nan"]


@dataclass(frozen=True)
class Value:
    name: str
    components: int
    varies: bool = True
    rule: Rule | None = None
    operands: tuple = ()


def _pick(random, values, components, must_vary):
    if components == 1 and not must_vary and random.random() < 0.2:
        return Value(random.choice(CONSTANTS), 1, varies=False)
    fitting = [v for v in values if v.components == components and (v.varies or not must_vary)]
    return random.choice(fitting[-2:] if random.random() < 0.7 else fitting)


def random_program(random):
    values = [Value(name, components) for name, components in FIELDS.items()]
    for index in range(random.randint(1, 8)):
        rule = random_rule(random)
        shape = random.choice([1, 1, 1, 3, 3, 6, 9])
        sizes = [
            size or (shape if i == 0 else random.choice([shape, 1]))
            for i, size in enumerate(rule.operands)
        ]
        # The first operand varies, so that no step is folded in float64 behind the check's back.
        operands = tuple(_pick(random, values, size, i == 0) for i, size in enumerate(sizes))
        values.append(Value(f"t{index}", rule.result or shape, not rule.reduces, rule, operands))
    return values[len(FIELDS) :]


def text_of(steps, only_last=False):
    lines = [f"{s.name} = " + s.rule.text.format(*[o.name for o in s.operands]) for s in steps]
    return "\n".join(["let " * only_last + line for line in lines[:-1]] + lines[-1:])


def _operand(scene, results, value):
    held = results.get(value.name, scene.arrays.get(value.name))
    held = np.asarray(float(value.name.strip("()")) if held is None else held)
    rounded = held.astype(scene.real).astype(np.float64)
    shape = (*scene.shape, value.components)
    return rounded.reshape(shape) if value.varies else np.broadcast_to(rounded, shape)


def _is_folded(step, operands):
    """A derivative along a flat axis is a constant, and what follows from it is done in float64."""
    same = [
        np.array_equal(x, np.broadcast_to(x[0, 0, 0], x.shape), equal_nan=True) for x in operands
    ]
    return all(same) and any(operand.rule for operand in step.operands)


def _agrees(step, got, expected, size, limits):
    equal = (got == expected.astype(limits.dtype)) | (np.isnan(got) & np.isnan(expected))
    if size is None:
        return equal
    if step.rule.is_portable or step.rule.reduces:
        # Where a square could overflow or vanish, the order of a sum decides the outcome.
        equal |= ~(size < np.sqrt(limits.max))
        slack = 16 * np.sqrt(float(limits.tiny))
    else:
        slack = 4 * float(limits.smallest_subnormal)
    return equal | (np.abs(got - expected) <= size * float(limits.eps) + slack)


def check_against_numpy(scene, steps, results):
    """Returns how many numbers were compared."""
    compared = 0
    for step in steps:
        operands = [_operand(scene, results, operand) for operand in step.operands]
        if scene.real == np.float32 and not step.rule.needs_samples and _is_folded(step, operands):
            continue
        expected, size = step.rule.reference(scene, *operands)
        got = np.asarray(results[step.name], np.float64)
        got = got.reshape(*scene.shape, -1) if step.varies else got
        assert got.shape[-1] == step.components, step.name
        limits = np.finfo(scene.real if step.varies else np.float64)
        expected = np.broadcast_to(np.asarray(expected, np.float64), got.shape)
        wrong = ~_agrees(step, got, expected, size, limits)
        for index in map(tuple, np.argwhere(wrong)):
            raise AssertionError(f"{step.name}{index} is {got[index]!r}, not {expected[index]!r}")
        compared += got.size
    return compared
