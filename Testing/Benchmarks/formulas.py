"""The jobs as array code. NumPy and PyTorch both run it, and in float64 it is the reference.

`xp` is the array module. Arrays are (z, y, x) or (z, y, x, component).
"""

SPACING = (0.5, 0.25, 0.125)


def _slope(xp, f, axis):
    if f.shape[2 - axis] == 1:
        return xp.zeros_like(f)
    if xp.__name__ == "torch":
        return xp.gradient(f, spacing=SPACING[axis], dim=2 - axis)[0]
    return xp.gradient(f, SPACING[axis], axis=2 - axis)


def gradient(xp, u):
    return [[_slope(xp, u[..., i], j) for j in range(3)] for i in range(3)]


def _q_of(g):
    diagonal = g[0][0] ** 2 + g[1][1] ** 2 + g[2][2] ** 2
    return -0.5 * diagonal - (g[0][1] * g[1][0] + g[0][2] * g[2][0] + g[1][2] * g[2][1])


def _matrix(xp, rows):
    return xp.stack([xp.stack(row, -1) for row in rows], -2)


def mag(xp, u):
    return [xp.sqrt(u[..., 0] ** 2 + u[..., 1] ** 2 + u[..., 2] ** 2)]


def von_mises(xp, s):
    xx, yy, zz, xy, yz, xz = (s[..., i] for i in range(6))
    normal = (xx - yy) ** 2 + (yy - zz) ** 2 + (zz - xx) ** 2
    return [xp.sqrt(0.5 * normal + 3 * (xy**2 + yz**2 + xz**2))]


def entropy(xp, p, rho):
    return [xp.log(p / rho**1.4)]


def q_criterion(xp, u):
    return [_q_of(gradient(xp, u))]


def eigenvalues(xp, s):
    rows = [[s[..., i] for i in row] for row in ((0, 3, 5), (3, 1, 4), (5, 4, 2))]
    return [xp.flip(xp.linalg.eigvalsh(_matrix(xp, rows)), (-1,))]


def lambda2(xp, u):
    g = _matrix(xp, gradient(xp, u))
    square = g @ g
    return [xp.linalg.eigvalsh((square + xp.swapaxes(square, -1, -2)) / 2)[..., 1]]


def _curl_of(xp, g):
    return xp.stack([g[2][1] - g[1][2], g[0][2] - g[2][0], g[1][0] - g[0][1]], -1)


def flow(xp, u):
    g = gradient(xp, u)
    return [_q_of(g), _curl_of(xp, g), g[0][0] + g[1][1] + g[2][2]]


def curl_curl(xp, u):
    return [_curl_of(xp, gradient(xp, _curl_of(xp, gradient(xp, u))))]


def laplacian(xp, p):
    total = 0
    for axis in range(3):
        f = xp.swapaxes(p, 0, 2 - axis)
        inner = (f[2:] - 2 * f[1:-1] + f[:-2]) / SPACING[axis] ** 2
        total = total + xp.swapaxes(xp.concatenate([inner[:1], inner, inner[-1:]]), 0, 2 - axis)
    return [total]


def centred(xp, p):
    return [p - p.mean()]


def standardised(xp, p, u):
    channels = [p, u[..., 0], u[..., 1], u[..., 2]]
    spread = {"correction": 0} if xp.__name__ == "torch" else {}
    return list(xp.stack([(c - c.mean()) / c.std(**spread) for c in channels]))


def joined(xp, p, u):
    """`standardised` as it is often written. Sums down a column need float64 to stay right."""
    x = xp.concatenate([p[..., None], u], axis=-1)
    over_space = {"axis": (0, 1, 2), "dtype": "float64"}
    x = (x - x.mean(**over_space).astype(x.dtype)) / x.std(**over_space).astype(x.dtype)
    return list(xp.ascontiguousarray(xp.moveaxis(x, -1, 0)))
