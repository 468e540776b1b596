"""Hand-fused parallel loops, with fast-math and constants of the arrays' own type."""

import functools

import numba
import numpy as np
from formulas import SPACING
from jobs import BY_NAME, output_maker
from numba import prange

VERSION = numba.__version__
JOBS = set(BY_NAME)

inline = numba.njit(forceinline=True, fastmath=True, error_model="numpy")
parallel = numba.njit(parallel=True, fastmath=True, error_model="numpy")


def _closed_form(real):
    @inline
    def roots(xx, yy, zz, xy, yz, xz):
        mean = (xx + yy + zz) * real(1 / 3)
        a, b, c = xx - mean, yy - mean, zz - mean
        size = np.sqrt((a * a + b * b + c * c + real(2) * (xy * xy + yz * yz + xz * xz)) / real(6))
        det = a * (b * c - yz * yz) - xy * (xy * c - yz * xz) + xz * (xy * yz - b * xz)
        ratio = det / max(real(2) * size * size * size, real(1e-30))
        angle = np.arccos(min(max(ratio, real(-1)), real(1))) * real(1 / 3)
        return mean, real(2) * size, angle

    return roots


def _pointwise(real):
    roots = _closed_form(real)

    @parallel
    def mag(u, out):
        for i in prange(out.size):
            out[i] = np.sqrt(u[3 * i] ** 2 + u[3 * i + 1] ** 2 + u[3 * i + 2] ** 2)

    @parallel
    def von_mises(s, out):
        for i in prange(out.size):
            a, b, c = s[6 * i] - s[6 * i + 1], s[6 * i + 1] - s[6 * i + 2], s[6 * i + 2] - s[6 * i]
            d, e, f = s[6 * i + 3], s[6 * i + 4], s[6 * i + 5]
            out[i] = np.sqrt(
                real(0.5) * (a * a + b * b + c * c) + real(3) * (d * d + e * e + f * f)
            )

    @parallel
    def entropy(p, rho, out):
        for i in prange(out.size):
            out[i] = np.log(p[i] / rho[i] ** real(1.4))

    @parallel
    def eigenvalues(s, out):
        for i in prange(out.size // 3):
            j = 6 * i
            mean, radius, angle = roots(s[j], s[j + 1], s[j + 2], s[j + 3], s[j + 4], s[j + 5])
            largest = mean + radius * np.cos(angle)
            smallest = mean + radius * np.cos(angle + real(2 * np.pi / 3))
            out[3 * i], out[3 * i + 2] = largest, smallest
            out[3 * i + 1] = real(3) * mean - largest - smallest

    @parallel
    def centred(p, out):
        total = 0.0
        for i in prange(p.size):
            total += p[i]
        mean = real(total / p.size)
        for i in prange(p.size):
            out[i] = p[i] - mean

    @parallel
    def standardised(p, u, out0, out1, out2, out3):
        s0 = s1 = s2 = s3 = q0 = q1 = q2 = q3 = 0.0
        for i in prange(p.size):
            a, b = np.float64(p[i]), np.float64(u[3 * i])
            c, d = np.float64(u[3 * i + 1]), np.float64(u[3 * i + 2])
            s0 += a
            s1 += b
            s2 += c
            s3 += d
            q0 += a * a
            q1 += b * b
            q2 += c * c
            q3 += d * d
        m0, m1, m2, m3 = s0 / p.size, s1 / p.size, s2 / p.size, s3 / p.size
        k0, k1 = real((q0 / p.size - m0 * m0) ** -0.5), real((q1 / p.size - m1 * m1) ** -0.5)
        k2, k3 = real((q2 / p.size - m2 * m2) ** -0.5), real((q3 / p.size - m3 * m3) ** -0.5)
        for i in prange(p.size):
            out0[i] = (p[i] - real(m0)) * k0
            out1[i] = (u[3 * i] - real(m1)) * k1
            out2[i] = (u[3 * i + 1] - real(m2)) * k2
            out3[i] = (u[3 * i + 2] - real(m3)) * k3

    loops = (mag, von_mises, entropy, eigenvalues, centred, standardised)
    return {loop.__name__: loop for loop in loops}


def _gradient_loop(real, finish):
    """Edges are peeled off each row, so that its interior vectorises."""
    hx, hy, hz = SPACING

    @inline
    def slopes(u, k, j, i, around, weights, c):
        k0, k1, j0, j1, i0, i1 = around
        return (
            (u[k, j, 3 * i1 + c] - u[k, j, 3 * i0 + c]) * weights[0],
            (u[k, j1, 3 * i + c] - u[k, j0, 3 * i + c]) * weights[1],
            (u[k1, j, 3 * i + c] - u[k0, j, 3 * i + c]) * weights[2],
        )

    @inline
    def gradient(u, k, j, i, around, weights):
        return (
            slopes(u, k, j, i, around, weights, 0),
            slopes(u, k, j, i, around, weights, 1),
            slopes(u, k, j, i, around, weights, 2),
        )

    @inline
    def plane(u, k, first, second, third):
        nz, ny, nx = u.shape[0], u.shape[1], u.shape[2] // 3
        k0, k1 = max(k - 1, 0), min(k + 1, nz - 1)
        for j in range(ny):
            j0, j1 = max(j - 1, 0), min(j + 1, ny - 1)
            wy, wz = real(1 / (hy * (j1 - j0))), real(1 / (hz * (k1 - k0)))
            for i in range(nx - 2):
                g = gradient(u, k, j, i + 1, (k0, k1, j0, j1, i, i + 2), (real(0.5 / hx), wy, wz))
                finish(g, k, j, i + 1, first, second, third)
            for i, i0 in ((0, 0), (nx - 1, nx - 2)):
                g = gradient(u, k, j, i, (k0, k1, j0, j1, i0, i0 + 1), (real(1 / hx), wy, wz))
                finish(g, k, j, i, first, second, third)

    @parallel
    def loop(u, first, second, third):
        for k in prange(u.shape[0]):
            plane(u, np.int64(k), first, second, third)

    return lambda u, *outs: loop(u, *(outs * 3)[:3])


def _stencils(real):
    roots = _closed_form(real)
    cx, cy, cz = (real(h**-2) for h in SPACING)

    @inline
    def square(g, a, b):
        return g[a][0] * g[0][b] + g[a][1] * g[1][b] + g[a][2] * g[2][b]

    @inline
    def q_criterion(g, k, j, i, q, _second, _third):
        diagonal = g[0][0] * g[0][0] + g[1][1] * g[1][1] + g[2][2] * g[2][2]
        mixed = g[0][1] * g[1][0] + g[0][2] * g[2][0] + g[1][2] * g[2][1]
        q[k, j, i] = real(-0.5) * diagonal - mixed

    @inline
    def curl(g, k, j, i, out, _second, _third):
        out[k, j, 3 * i] = g[2][1] - g[1][2]
        out[k, j, 3 * i + 1] = g[0][2] - g[2][0]
        out[k, j, 3 * i + 2] = g[1][0] - g[0][1]

    @inline
    def flow(g, k, j, i, q, vorticity, divergence):
        q_criterion(g, k, j, i, q, q, q)
        curl(g, k, j, i, vorticity, q, q)
        divergence[k, j, i] = g[0][0] + g[1][1] + g[2][2]

    @inline
    def lambda2(g, k, j, i, out, _second, _third):
        xy = real(0.5) * (square(g, 0, 1) + square(g, 1, 0))
        yz = real(0.5) * (square(g, 1, 2) + square(g, 2, 1))
        xz = real(0.5) * (square(g, 0, 2) + square(g, 2, 0))
        mean, radius, angle = roots(square(g, 0, 0), square(g, 1, 1), square(g, 2, 2), xy, yz, xz)
        out[k, j, i] = mean + radius * np.cos(angle - real(2 * np.pi / 3))

    @inline
    def curvature(p, k, j, i, kc, jc, ic):
        return (
            (p[k, j, ic + 1] - real(2) * p[k, j, ic] + p[k, j, ic - 1]) * cx
            + (p[k, jc + 1, i] - real(2) * p[k, jc, i] + p[k, jc - 1, i]) * cy
            + (p[kc + 1, j, i] - real(2) * p[kc, j, i] + p[kc - 1, j, i]) * cz
        )

    @parallel
    def laplacian(p, out):
        nz, ny, nx = p.shape
        for plane in prange(nz):
            k = np.int64(plane)
            kc = min(max(k, 1), nz - 2)
            for j in range(ny):
                jc = min(max(j, 1), ny - 2)
                for i in range(nx - 2):
                    out[k, j, i + 1] = curvature(p, k, j, i + 1, kc, jc, i + 1)
                out[k, j, 0] = curvature(p, k, j, 0, kc, jc, 1)
                out[k, j, nx - 1] = curvature(p, k, j, nx - 1, kc, jc, nx - 2)

    loops = {f.__name__: _gradient_loop(real, f) for f in (q_criterion, curl, flow, lambda2)}

    def curl_curl(u, out):
        vorticity = np.empty_like(u)
        loops["curl"](u, vorticity)
        loops["curl"](vorticity, out)

    return loops | {"laplacian": laplacian, "curl_curl": curl_curl}


@functools.cache
def _loops(real):
    return _pointwise(real), _stencils(real)


def prepare(name, inputs, keeps_outputs=False):
    dtype = inputs[0].dtype
    pointwise, stencils = _loops(dtype.type)
    shape = inputs[0].shape[:3]
    loop, view = (
        (pointwise[name], (-1,)) if name in pointwise else (stencils[name], (*shape[:2], -1))
    )
    make_outputs = output_maker(name, inputs, keeps_outputs)

    def run():
        outputs = make_outputs()
        loop(*[array.reshape(view) for array in inputs + outputs])
        return outputs

    return run
