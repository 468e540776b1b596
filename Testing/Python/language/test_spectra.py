"""Eigenvalues and what is built on them, where they are hardest to get right."""

import itertools

import numpy as np
import pytest
from harness import assert_close, evaluate_each, full, packed, transposed

SCALES = [1e-30, 1e-12, 1, 1e12, 1e30]


def with_spectrum(values, rng):
    """Symmetric matrices with these eigenvalues, a third of them nearly diagonal."""
    count, size = values.shape
    spread = rng.choice([1, 1, 1e-5], (count, 1, 1))
    rotations = np.linalg.qr(rng.normal(size=(count, size, size)) * spread + np.eye(size))[0]
    matrices = rotations * values[:, None, :] @ transposed(rotations)
    return (matrices + transposed(matrices)) / 2


def hard_matrices(size, rng):
    spectra = [rng.normal(size=(300, 3)), np.tile([1.0, 0, -1], (40, 1))]
    for gap in [0, 1e-15, 1e-12, 1e-8, 1e-7, 1e-4, 1e-2]:
        for base in [(1, 1, 1), (1, 1, 2), (2, 2, 1), (-1, -1, 2), (0, 0, 1), (1, 1, 0)]:
            spectra.append(base + gap * rng.normal(size=(40, 3)))
    return with_spectrum(rng.permuted(np.concatenate(spectra), axis=1)[:, :size], rng)


def evaluate_on(matrices, expressions, engine="interpreter"):
    if matrices.shape[-1] == 3:
        return evaluate_each({"S": packed(matrices)}, expressions, engine).values()
    prefix = "let S = sym(reshape(M, 2, 2))"
    return evaluate_each({"M": matrices.reshape(-1, 4)}, expressions, engine, prefix).values()


def as_matrices(stored):
    size = 2 if stored.shape[1] == 4 else 3
    return (full(stored) if stored.shape[1] == 6 else stored.reshape(-1, size, size)).astype(float)


@pytest.mark.parametrize("size", [2, 3])
def test_repeated_roots_at_any_scale(size, precision, engine, rng):
    matrices = np.concatenate([hard_matrices(size, rng) * s for s in SCALES]).astype(precision)
    values, vectors = evaluate_on(matrices, ["eigenvalues(S)", "eigenvectors(S)"], engine)
    matrices, vectors = matrices.astype(float), as_matrices(vectors)
    expected = np.linalg.eigvalsh(matrices)[:, ::-1]
    # Subnormal results cannot hold all their digits.
    norm = np.abs(expected).max(axis=1, keepdims=True) + np.finfo(precision).tiny
    # In float64 the reference has an error of its own.
    tolerance = (6 if precision == "float32" else 12) * np.finfo(precision).eps

    assert_close(values, expected, tolerance, "values", norm)
    assert (np.diff(values) <= 0).all()
    assert_close(matrices @ vectors, vectors * values[:, None], tolerance, "S v", norm[:, None])
    identities = np.broadcast_to(np.eye(size), matrices.shape)
    assert_close(transposed(vectors) @ vectors, identities, tolerance, "orthonormal", 1)
    first_two = vectors[:, :, :2]
    assert (first_two.max(axis=1) >= -first_two.min(axis=1)).all()
    assert size == 2 or (np.linalg.det(vectors) > 0).all()


@pytest.mark.parametrize("size", [2, 3])
def test_diagonal_input_is_exact(size, precision):
    entries = [0, 1e-30, 0.1, 0.3, 7, -7, 1e30]
    diagonals = np.array(list(itertools.product(entries, repeat=size)), precision)
    matrices = diagonals[:, :, None] * np.eye(size, dtype=precision)
    values, vectors, roots = evaluate_on(
        matrices, ["eigenvalues(S)", "eigenvectors(S)", "sqrtm(abs(S))"]
    )
    assert (values == -np.sort(-diagonals)).all()
    vectors = as_matrices(vectors)
    assert np.isin(vectors, [-1, 0, 1]).all()
    assert (matrices @ vectors == vectors * values[:, None]).all()
    assert (as_matrices(roots) == np.sqrt(np.abs(matrices))).all()


@pytest.mark.parametrize("size", [2, 3])
def test_input_that_is_not_finite_gives_nan(size, precision):
    matrices = []
    for base in [np.zeros((size, size)), np.eye(size), np.ones((size, size))]:
        for bad, i, j in itertools.product([np.nan, np.inf, -np.inf], range(size), range(size)):
            matrices.append(base.astype(precision))
            matrices[-1][i, j] = matrices[-1][j, i] = bad
    functions = ["eigenvalues(S)", "eigenvectors(S)", "sqrtm(S)", "logm(S)", "expm(S)"]
    for text, got in zip(functions, evaluate_on(np.array(matrices), functions)):
        assert np.isnan(got).all(), text


@pytest.mark.parametrize("size", [2, 3])
def test_square_root_of_a_singular_matrix(size, precision, rng):
    spectra = rng.uniform(0.1, 1, (3000, size)) * (rng.random((3000, size)) < 0.5)
    matrices = np.concatenate([with_spectrum(spectra, rng) * s for s in SCALES]).astype(precision)
    roots = as_matrices(*evaluate_on(matrices, ["sqrtm(S)"]))
    norm = np.linalg.norm(matrices.astype(float), axis=(1, 2), keepdims=True)
    assert_close(roots @ roots, matrices, 16 * np.finfo(precision).eps, "the square", norm)


@pytest.mark.parametrize("size", [2, 3])
def test_a_negative_eigenvalue_has_no_root_or_logarithm(size, precision, rng):
    matrices = with_spectrum(np.tile([-1e-4, 1, 2][:size], (20, 1)), rng).astype(precision)
    assert all(np.isnan(got).all() for got in evaluate_on(matrices, ["sqrtm(S)", "logm(S)"]))


def test_functions_of_2x2_matrices(precision, engine, rng):
    matrices = with_spectrum(rng.uniform(0.5, 2, (200, 2)), rng).astype(precision)
    values, vectors = np.linalg.eigh(matrices.astype(float))
    results = evaluate_on(matrices, ["sqrtm(S)", "logm(S)", "expm(S)"], engine)
    for got, function in zip(results, [np.sqrt, np.log, np.exp]):
        expected = vectors * function(values)[:, None] @ transposed(vectors)
        tolerance = 8 * np.finfo(precision).eps
        assert_close(got, expected, tolerance, function.__name__, np.abs(expected).max())
