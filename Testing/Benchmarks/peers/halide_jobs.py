"""Halide, compiled for this processor and for the exact shape and strides of the data.

Rows are vectorised, with their borders peeled off by `likely`. Threads take slabs, and walk them in
bands of rows so that a stencil's planes stay in cache.
"""

import importlib.metadata

import halide as hl
from formulas import SPACING
from jobs import BY_NAME, output_maker

VERSION = importlib.metadata.version("halide")
BAND_ROWS, SLAB_PLANES = 64, 32

c, x, y, z, band, slab = map(hl.Var, ("c", "x", "y", "z", "band", "slab"))


def _describe(parameter, shape):
    stride = 1
    for dimension, extent in enumerate(reversed(shape)):
        parameter.dim(dimension).set_bounds(0, extent).set_stride(stride)
        stride *= extent


def _usual(axis, value):
    """Only along rows: Halide peels no inner loop within the border of an outer one."""
    return hl.likely(value) if axis == 0 else value


class Formulas:
    """Each takes its inputs, and gives the components of each output."""

    def __init__(self, real, lengths):
        self.real = real
        self.lengths = lengths
        self.lanes = hl.get_jit_target_from_environment().natural_vector_size(real)
        self.vorticity = None

    def number(self, value):
        return hl.cast(self.real, hl.f64(value))

    def moved(self, axis, position):
        return [position if n == axis else own for n, own in enumerate((x, y, z))]

    def slope(self, f, component, axis):
        own, last = (x, y, z)[axis], self.lengths[axis] - 1
        before, after = hl.max(_usual(axis, own - 1), 0), hl.min(_usual(axis, own + 1), last)
        step = 1 / SPACING[axis]
        is_inside = (own > 0) & (own < last)
        weight = hl.select(is_inside, _usual(axis, self.number(step / 2)), self.number(step))
        at_after, at_before = ((component, *self.moved(axis, end)) for end in (after, before))
        return (f[at_after] - f[at_before]) * weight

    def gradient(self, u):
        return [[self.slope(u, i, j) for j in range(3)] for i in range(3)]

    def curl(self, u):
        g = self.gradient(u)
        return [g[2][1] - g[1][2], g[0][2] - g[2][0], g[1][0] - g[0][1]]

    def mag(self, u):
        return [[hl.sqrt(sum(u[i, x, y, z] * u[i, x, y, z] for i in range(3)))]]

    def von_mises(self, s):
        xx, yy, zz, *shear = (s[i, x, y, z] for i in range(6))
        normal = sum(d * d for d in (xx - yy, yy - zz, zz - xx))
        return [[hl.sqrt(normal / 2 + 3 * sum(d * d for d in shear))]]

    def entropy(self, p, rho):
        return [[hl.log(p[0, x, y, z] / hl.pow(rho[0, x, y, z], self.number(1.4)))]]

    def q_criterion(self, u):
        g = self.gradient(u)
        mixed = g[0][1] * g[1][0] + g[0][2] * g[2][0] + g[1][2] * g[2][1]
        return [[-sum(g[i][i] * g[i][i] for i in range(3)) / 2 - mixed]]

    def flow(self, u):
        return [*self.q_criterion(u), self.curl(u), [sum(self.slope(u, i, i) for i in range(3))]]

    def laplacian(self, p):
        total = 0
        for axis, own in enumerate((x, y, z)):
            centre = hl.clamp(_usual(axis, own), 1, self.lengths[axis] - 2)
            low, middle, high = (p[(0, *self.moved(axis, centre + n))] for n in (-1, 0, 1))
            total += (low - 2 * middle + high) * self.number(SPACING[axis] ** -2)
        return [[total]]

    def curl_curl(self, u):
        self.vorticity = self.function(self.curl(u))
        self.vorticity.reorder_storage(x, c, y, z)
        return [self.curl(self.vorticity)]

    def function(self, components):
        result = hl.Func()
        result[c, x, y, z] = hl.mux(c, components)
        return result.bound(c, 0, len(components)).unroll(c).vectorize(x, self.lanes)


JOBS = {name for name in BY_NAME if hasattr(Formulas, name)}


def prepare(name, inputs, keeps_outputs=False):
    shape = inputs[0].shape[:3]
    real = hl.Float(8 * inputs[0].itemsize)
    parameters = [hl.ImageParam(real, 4) for _ in inputs]
    for parameter, array in zip(parameters, inputs, strict=True):
        tuples = array.reshape(*shape, -1)
        _describe(parameter, tuples.shape)
        parameter.set(hl.Buffer(tuples))
    formulas = Formulas(real, shape[::-1])
    results = []
    for components in getattr(formulas, name)(*parameters):
        result = formulas.function(components)
        _describe(result.output_buffer(), (*shape, len(components)))
        result.tile(y, z, band, slab, y, z, BAND_ROWS, SLAB_PLANES).parallel(slab)
        if results:
            result.compute_with(results[0], y)
        results.append(result)
    if formulas.vorticity is not None:
        formulas.vorticity.store_at(results[0], band).compute_at(results[0], z).fold_storage(z, 4)
    pipeline = hl.Pipeline(results)
    pipeline.compile_jit()
    make_outputs = output_maker(name, inputs, keeps_outputs)

    def run():
        outputs = make_outputs()
        pipeline.realize([hl.Buffer(output) for output in outputs])
        return outputs

    return run
