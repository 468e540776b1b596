"""Every pointwise function of the language, in NumPy at float64."""

import math

import numpy as np
from harness import full, packed, transposed

erf = np.vectorize(math.erf, otypes=[float])
erfc = np.vectorize(math.erfc, otypes=[float])


def round_away(x):
    whole = np.trunc(x)
    return np.where(np.abs(x - whole) >= 0.5, whole + np.sign(x), whole)


def ratio(a, b):
    return np.where(b == 0, 0, a / b)


def elementwise(x, y):
    """Accurate relative to the result, for any x and y at all."""
    return {
        "abs(x)": np.abs(x),
        "sign(x)": np.sign(x),
        "sgn(x)": np.sign(x),
        "ceil(x)": np.ceil(x),
        "floor(x)": np.floor(x),
        "round(x)": round_away(x),
        "trunc(x)": np.trunc(x),
        "frac(x)": x - np.trunc(x),
        "mod(x, y)": np.fmod(x, y),
        "x % y": np.fmod(x, y),
        "sqrt(x)": np.sqrt(x),
        "cbrt(x)": np.cbrt(x),
        "hypot(x, y)": np.hypot(x, y),
        "pow(x, y)": np.power(x, y),
        "x^3": x**3,
        "exp(x)": np.exp(x),
        "expm1(x)": np.expm1(x),
        "ln(x)": np.log(x),
        "log(x)": np.log(x),
        "log2(x)": np.log2(x),
        "log10(x)": np.log10(x),
        "logn(x, y)": np.log(x) / np.log(y),
        "log1p(x)": np.log1p(x),
        "sin(x)": np.sin(x),
        "cos(x)": np.cos(x),
        "tan(x)": np.tan(x),
        "cot(x)": 1 / np.tan(x),
        "sec(x)": 1 / np.cos(x),
        "csc(x)": 1 / np.sin(x),
        "asin(x)": np.arcsin(x),
        "acos(x)": np.arccos(x),
        "atan(x)": np.arctan(x),
        "atan2(x, y)": np.arctan2(x, y),
        "sinh(x)": np.sinh(x),
        "cosh(x)": np.cosh(x),
        "tanh(x)": np.tanh(x),
        "asinh(x)": np.arcsinh(x),
        "acosh(x)": np.arccosh(x),
        "atanh(x)": np.arctanh(x),
        "sinc(x)": np.where(x == 0, 1, np.sin(x) / x),
        "erf(x)": erf(x),
        "erfc(x)": erfc(x),
        "deg2rad(x)": np.deg2rad(x),
        "rad2deg(x)": np.rad2deg(x),
        "isnan(x)": np.isnan(x),
        "isinf(x)": np.isinf(x),
        "isfinite(x)": np.isfinite(x),
        "not(x)": x == 0,
        "x < y": x < y,
        "x >= y": x >= y,
        "x != y": x != y,
        "x and y": (x != 0) & (y != 0),
        "x or y": (x != 0) | (y != 0),
        "if(x, y, 2)": np.where(x != 0, y, 2),
        "min(x, y)": np.minimum(x, y),
        "max(x, y, -1)": np.maximum(np.maximum(x, y), -1),
        "clamp(-1, x, 2)": np.clip(x, -1, 2),
        "clip(x, y, 2)": np.minimum(np.maximum(x, y), 2),
        "inrange(-1, x, y)": (-1 <= x) & (x <= y),
        "sq(x)": x * x,
        "safe_inv(x)": ratio(1, x),
        "safe_div(x, y)": ratio(x, y),
        "signed_sqrt(x)": np.sign(x) * np.sqrt(np.abs(x)),
    }


def length(vectors):
    return np.linalg.norm(vectors, axis=-1)


def dot(u, v):
    return (u * v).sum(axis=-1)


def on_vectors(x, y, u, v):
    cosine = dot(u, v) / length(u) / length(v)
    return {
        "roundn(x, 1)": round_away(x * 10) / 10,
        "root(abs(x), 3.5)": np.cbrt(np.abs(x)),
        "ncdf(x)": (1 + erf(x / np.sqrt(2))) / 2,
        "where(U > V, U, x)": np.where(u > v, u, x[:, None]),
        "stack(x, U, y)": np.column_stack([x, u, y]),
        "min(U)": u.min(axis=1),
        "max(U, V)": np.maximum(u, v),
        "sum(U)": u.sum(axis=1),
        "sum(x, y, 1)": x + y + 1,
        "avg(U)": u.mean(axis=1),
        "avg(U, V)": (u + v) / 2,
        "mul(U)": u.prod(axis=1),
        "mul(x, y)": x * y,
        "dot(U, V)": dot(u, v),
        "cross(U, V)": np.cross(u, v),
        "mag(U)": length(u),
        "mag(x)": np.abs(x),
        "norm(U)": u / length(u)[:, None],
        "outer(U, V)": u[:, :, None] * v[:, None, :],
        "cosine(U, V)": cosine,
        "angle(U, V)": np.arctan2(length(np.cross(u, v)), dot(u, v)),
        "cos_ratio(dot(U, U), dot(V, V), dot(U, V))": cosine,
        "polar_angle(dot(U, U) + 1, U_Z)": np.arccos(u[:, 2] / np.sqrt(dot(u, u) + 1)),
        "x * iHat + y * jHat + pi * kHat": np.column_stack([x, y, np.full_like(x, np.pi)]),
    }


def on_square_matrices(name, a, other_name, b, vector_name, v):
    """`a` is well conditioned. The names stand for these values in the language."""
    size = a.shape[-1]
    store = packed if size == 3 else np.asarray
    trace = np.trace(a, axis1=1, axis2=2)
    det = np.linalg.det(a)
    cofactors = transposed(np.linalg.inv(a)) * det[:, None, None]
    minors = [(trace**2 - np.trace(a @ a, axis1=1, axis2=2)) / 2] if size == 3 else []
    table = {
        "transpose(A)": transposed(a),
        "trace(A)": trace,
        "det(A)": det,
        "inverse(A)": np.linalg.inv(a),
        "solve(A, V)": np.linalg.solve(a, v[..., None]),
        "solve(A, B)": np.linalg.solve(a, b),
        "cofactor(A)": cofactors,
        "cofactor(A, 1, 0)": cofactors[:, 1, 0],
        "diag(A)": np.einsum("nii->ni", a),
        "diag(V)": store(v[:, :, None] * np.eye(size)),
        "sym(A)": store(a + transposed(a)) / 2,
        "skew(A)": (a - transposed(a)) / 2,
        "dev(A)": a - trace[:, None, None] * np.eye(size) / size,
        "ddot(A, B)": (a * b).sum(axis=(1, 2)),
        "frobenius(A)": np.linalg.norm(a, axis=(1, 2)),
        "rotate(A, B)": b @ a @ transposed(b),
        "rotate(sym(A), B)": store(b @ (a + transposed(a)) @ transposed(b)) / 2,
        "rotate(V, B)": b @ v[..., None],
        "invariants(A)": np.column_stack([trace, *minors, det]),
        "A @ B": a @ b,
        "V @ A": v[:, None, :] @ a,
    }
    names = str.maketrans({"A": name, "B": other_name, "V": vector_name})
    return {text.translate(names): value for text, value in table.items()}


def on_symmetric(six, g):
    """The matrix is positive definite and well conditioned."""
    s = full(six)
    values, vectors = np.linalg.eigh(s)
    deviations = values - values.mean(axis=1, keepdims=True)

    def of_spectrum(function):
        return packed(vectors * function(values)[:, None, :] @ transposed(vectors))

    return {
        "flatten(S)": six,
        "symmetric(G[0:6]) @ iHat": g.reshape(-1, 9)[:, [0, 3, 5]],
        "reshape(S, 3, 2)[:, 1]": six[:, 1::2],
        "rows(S[0:2], S[4:6])[:, 0]": six[:, [0, 4]],
        "from_voigt(S)[1, :]": six[:, [5, 1, 3]],
        "from_voigt_strain(S)[0, :]": six[:, [0, 5, 4]] * [1, 0.5, 0.5],
        "from_upper(S)[2, :]": six[:, [2, 4, 5]],
        "from_lower(S)[2, :]": six[:, [3, 4, 5]],
        "S + identity()": packed(s + np.eye(3)),
        "S @ G - S": s @ g - s,
        "det(S)": np.linalg.det(s),
        "inverse(S)": packed(np.linalg.inv(s)),
        "dev(S)": packed(s - six[:, :3].mean(axis=1)[:, None, None] * np.eye(3)),
        "skew(S)": np.zeros_like(s),
        "ddot(S, G)": (s * g).sum(axis=(1, 2)),
        "frobenius(S)": length(values),
        "eigenvalues(S)": values[:, ::-1],
        "rotate(S, transpose(eigenvectors(S)))": packed(values[:, ::-1, None] * np.eye(3)),
        "sqrtm(S)": of_spectrum(np.sqrt),
        "logm(S)": of_spectrum(np.log),
        "expm(S / 8)": of_spectrum(lambda x: np.exp(x / 8)),
        "von_mises(S)": np.sqrt(1.5) * length(deviations),
        "tresca(S)": values[:, 2] - values[:, 0],
        "fractional_anisotropy(S)": np.sqrt(1.5) * length(deviations) / length(values),
    }
