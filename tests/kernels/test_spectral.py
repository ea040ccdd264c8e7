from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import qcaliper as qc
from qcaliper.kernels import lapack, spectral
from qcaliper.kernels.jit import kernel
from qcaliper.kernels.packed import pack, unpack


@kernel
def in_lanes(stack, queue, limits, clipped, values, work):
    spectral.clip_spectra(stack, queue, limits, clipped, work)
    spectral.eigenvalues(stack, queue, values, work)


def awkward_matrices(size):
    """Dense, real, diagonal, zero, rank-one, degenerate, graded and tiny."""
    rng = np.random.default_rng(size)
    rotation = qc.random_unitary(size, seed=rng)
    spectra = [
        rng.normal(size=size),
        np.eye(size)[0],
        (-1.0) ** np.arange(size),
        10.0 ** -np.arange(size),
        1e-25 * rng.normal(size=size),
    ]
    rotated = [(rotation * spectrum) @ rotation.conj().T for spectrum in spectra]
    plain = [rotated[0].real, np.diag(spectra[0]), np.zeros((size, size)), np.eye(size)]
    return pack(np.array(rotated + plain, complex))


def expected(stack, limits):
    values, vectors = np.linalg.eigh(unpack(stack))
    clipped = values.clip(-limits[:, None], limits[:, None])
    return pack((vectors * clipped[:, None]) @ vectors.conj().swapaxes(1, 2)), values


def run_in_lanes(stack, queue, limits, precision, **options):
    clipped, values = np.zeros_like(stack), np.zeros(stack.shape[:2])
    in_lanes(
        stack,
        queue,
        limits,
        clipped,
        values,
        spectral.workspace(stack.shape[1], precision, **options),
    )
    return clipped, np.sort(values)


def test_packing_keeps_the_matrix_and_inner_products():
    a, b = qc.random_state(5, count=2, seed=0)
    np.testing.assert_allclose(unpack(pack(a)), a, atol=1e-16)
    assert np.vdot(pack(a), pack(b)) == pytest.approx(np.trace(a @ b).real)


@pytest.mark.parametrize(("precision", "accuracy"), [(np.float32, 2e-5), (np.float64, 5e-14)])
@pytest.mark.parametrize("size", [2, 3, 4, 7, 16, 33])
def test_lanes_agree_with_lapack(size, precision, accuracy):
    stack = awkward_matrices(size)
    limits = np.linspace(0.1, 0.9, len(stack))
    found = run_in_lanes(stack, np.arange(len(stack)), limits, precision)
    for got, wanted in zip(found, expected(stack, limits), strict=True):
        np.testing.assert_allclose(got, wanted, atol=accuracy, rtol=0)


@pytest.mark.parametrize("size", [1, 2, 7])
def test_real_matrices_in_real_arithmetic(size):
    stack = np.random.default_rng(size).normal(size=(11, size, size))
    stack += stack.swapaxes(1, 2)
    limits = np.full(len(stack), 0.7)
    found = run_in_lanes(stack, np.arange(len(stack)), limits, np.float64, is_real=True)
    for got, wanted in zip(found, expected(stack, limits), strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-13, rtol=0)


@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_a_lane_does_not_feel_its_neighbours(precision):
    stack = awkward_matrices(6)
    limits = np.full(len(stack), 0.3)
    together = run_in_lanes(stack, np.arange(len(stack)), limits, precision)
    for k in range(len(stack)):
        alone = run_in_lanes(stack, np.array([k]), limits, precision)
        np.testing.assert_array_equal(alone[0][k], together[0][k])
        np.testing.assert_array_equal(alone[1][k], together[1][k])


def test_threads_give_the_same_spectra():
    stack = awkward_matrices(9)
    limits, queue = np.full(len(stack), 0.3), range(len(stack))
    clipped, values = np.zeros_like(stack), np.zeros(stack.shape[:2])
    with ThreadPoolExecutor(2) as threads:
        lapack.clip_spectra(stack, queue, limits, clipped, threads)
        lapack.eigenvalues(stack, queue, values, threads)
    for got, wanted in zip((clipped, values), expected(stack, limits), strict=True):
        np.testing.assert_allclose(got, wanted, atol=1e-14)
