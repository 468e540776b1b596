"""numexpr, with NumPy for the differences and statistics that it lacks."""

import formulas
import numexpr
import numpy as np

VERSION = numexpr.__version__


def _evaluate(expression, names, arrays, out=None, **constants):
    # Constants of the arrays' own type keep a float32 job in float32.
    values = {name: arrays[0].dtype.type(value) for name, value in constants.items()}
    values |= dict(zip(names, arrays, strict=True))
    return numexpr.evaluate(expression, values, out=out)


def _components(array):
    return list(np.moveaxis(array, -1, 0))


def mag(u):
    return [_evaluate("sqrt(x*x + y*y + z*z)", "xyz", _components(u))]


def von_mises(s):
    expression = "sqrt(h * ((a-b)**2 + (b-c)**2 + (c-a)**2) + t * (d*d + e*e + f*f))"
    return [_evaluate(expression, "abcdef", _components(s), h=0.5, t=3)]


def entropy(p, rho):
    return [_evaluate("log(p / r**g)", "pr", [p, rho], g=1.4)]


def q_criterion(u):
    entries = [entry for row in formulas.gradient(np, u) for entry in row]
    return [_evaluate("m * (a*a + e*e + i*i) - (b*d + c*g + f*h)", "abcdefghi", entries, m=-0.5)]


def centred(p):
    return [_evaluate("p - m", "p", [p], m=p.mean())]


def standardised(p, u):
    out = np.empty((4, *p.shape), p.dtype)
    for channel, target in zip([p, *_components(u)], out, strict=True):
        _evaluate("(c - m) * s", "c", [channel], target, m=channel.mean(), s=1 / channel.std())
    return list(out)


JOBS = {f.__name__: f for f in (mag, von_mises, entropy, q_criterion, centred, standardised)}


def prepare(name, inputs):
    return lambda: JOBS[name](*inputs)
