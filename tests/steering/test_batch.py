import math

import numpy as np
import pytest

import qcaliper as qc
from tests.steering.examples import random_assemblage

SIGMAS = np.array([random_assemblage(rank=1 + seed % 9, seed=seed) for seed in range(43)])


def test_a_batch_matches_single_calls():
    batch, singles = qc.critical_visibility_batch(SIGMAS), map(qc.critical_visibility, SIGMAS)
    assert batch.converged.all()
    brackets = [(single.lower, single.upper) for single in singles]
    np.testing.assert_allclose(np.transpose([batch.lower, batch.upper]), brackets, rtol=1e-9)


@pytest.mark.parametrize("form", [np.asarray, list, iter])
@pytest.mark.parametrize("workers", [1, 3])
def test_answers_depend_on_neither_workers_nor_neighbours(form, workers):
    expected = qc.critical_visibility_batch(SIGMAS, workers=2)
    batch = qc.critical_visibility_batch(form(SIGMAS[::-1]), workers=workers)
    np.testing.assert_array_equal(batch.lower[::-1], expected.lower)
    np.testing.assert_array_equal(batch.upper[::-1], expected.upper)


def test_noise_and_repairs_among_other_rows():
    noise = np.broadcast_to(np.eye(3) / 9, SIGMAS[0].shape)
    batch = qc.critical_visibility_batch([noise, SIGMAS[8].round(3), SIGMAS[8]])
    assert batch.value[0] == math.inf
    assert batch.value[1] == pytest.approx(batch.value[2], rel=0.02)
    assert (batch.repair_distance > 0).tolist() == [False, True, False]
    assert len(qc.critical_visibility_batch([])) == 0
    assert qc.critical_visibility_batch([noise]).lower.tolist() == [math.inf]


@pytest.mark.parametrize(
    ("sigmas", "message"),
    [
        ([SIGMAS[0], SIGMAS[1, :2]], r"sigmas\[1\] has shape"),
        ([*SIGMAS, 2 * SIGMAS[0]], r"sigmas\[43\] is not an assemblage"),
        (SIGMAS[0], r"sigmas\[0\] must have the shape"),
        (3, "must hold assemblages"),
    ],
)
def test_refusals(sigmas, message):
    with pytest.raises(qc.InputError, match=message):
        qc.critical_visibility_batch(sigmas)
