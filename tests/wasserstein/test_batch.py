import tracemalloc

import numpy as np
import pytest
import qutip

import qcaliper as qc


@pytest.mark.parametrize(("dims", "count"), [((2, 2), 300), ((2, 3, 2), 40), ((9, 8), 3)])
def test_answers_are_those_of_single_calls_for_any_workers(dims, count):
    rhos = qc.random_state(dims, rank=1, count=count, seed=0)
    sigmas = qc.random_state(dims, count=count, seed=1)
    sigmas[1] = rhos[1]
    tol = 1e-6 if count > 3 else 1e-2
    singles = [qc.w1(rho, sigma, dims, tol=tol) for rho, sigma in zip(rhos, sigmas, strict=True)]
    for workers in [1, 2, 5]:
        batch = qc.w1_batch(rhos, sigmas, dims, tol=tol, workers=workers)
        for name in ["lower", "upper", "value", "converged", "iterations"]:
            assert getattr(batch, name).tolist() == [getattr(one, name) for one in singles]


def test_every_kind_of_batch(tmp_path):
    kets = qc.random_ket(4, count=5, seed=0)
    np.save(tmp_path / "kets.npy", kets)
    expected = [qc.w1(ket, "ghz:2").value for ket in kets]
    for batch in [
        kets,
        list(kets),
        iter(kets),
        np.load(tmp_path / "kets.npy", mmap_mode="r"),
        [qutip.Qobj(ket) for ket in kets],
        np.einsum("ni,nj->nij", kets, kets.conj()),
    ]:
        np.testing.assert_allclose(qc.w1_batch(batch, "ghz:2").value, expected, rtol=1e-6)


def test_empty_and_single_batches():
    assert len(qc.w1_batch([], [])) == len(qc.w1_batch(np.zeros((0, 4, 4)), "ghz:2")) == 0
    assert qc.w1_batch("zero:2", "basis:11").value == pytest.approx([2])


def test_memory_does_not_grow_with_a_stream():
    ket = qc.ghz_state(4)

    def peak(count):
        tracemalloc.start()
        try:
            qc.w1_batch((ket.copy() for _ in range(count)), "zero:4", max_iterations=1, workers=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(1)
    assert peak(20_000) < 1.5 * peak(2000)


def test_pairs_left_at_the_deadline_still_get_brackets():
    rhos, sigmas = qc.random_state(8, count=60, seed=0).reshape(2, 30, 8, 8)
    early, final = qc.w1_batch(rhos, sigmas, time_limit=0), qc.w1_batch(rhos, sigmas)
    assert not early.converged.any()
    assert (early.lower < final.lower).all()
    assert (final.upper < early.upper).all()


def test_a_bad_state_is_named_by_its_index():
    rhos = np.tile(np.eye(4) / 4, (9000, 1, 1))
    rhos[8765, 0, 0] = np.nan
    with pytest.raises(qc.InputError, match=r"rhos\[8765\] has NaN"):
        qc.w1_batch(rhos, "mixed:2")


@pytest.mark.parametrize(
    ("rhos", "sigmas", "message"),
    [
        (["ghz:2"] * 3, ["w:2"] * 2, "rhos has length 3, but sigmas has 2"),
        (iter(["ghz:2"] * 3), iter(["w:2"] * 2), "different numbers"),
        (["ghz:2", "ghz:3"], "w:2", r"rhos\[1\] has (dimension )?8"),
        (["zero:4", "zero:2:4"], np.ones(16), "dims"),
        (np.zeros((2, 2, 4, 4)), "w:2", "Index it"),
    ],
)
def test_mismatched_batches(rhos, sigmas, message):
    with pytest.raises(qc.InputError, match=message):
        qc.w1_batch(rhos, sigmas)


def test_an_early_stop_still_knows_the_trace_distance():
    rhos = qc.random_state(4, count=4, seed=0)
    early = qc.w1_batch(rhos, "bell", max_iterations=1)
    assert (early.lower >= qc.trace_distance(rhos, "bell") - 1e-11).all()
    assert (early.lower <= qc.w1_batch(rhos, "bell").upper).all()


@pytest.mark.parametrize("kets", [True, False])
def test_the_order_of_a_stack_in_memory_changes_no_bit(kets):
    draw = qc.random_ket if kets else qc.random_state
    rhos, sigmas = (np.asfortranarray(draw(16, count=3, seed=seed)) for seed in (0, 1))
    one, many = (qc.w1_batch(rhos, sigmas, workers=workers) for workers in (1, 4))
    np.testing.assert_array_equal(one.upper, many.upper)
