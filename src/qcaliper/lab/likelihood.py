"""Maximum likelihood over positive matrices, for a state or for a model with hidden states."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import minimize

from qcaliper.quantum.matrices import add_identity, dagger, hermitian_part, trace
from qcaliper.quantum.types import Array

_LEAST_PROBABILITY = 1e-30
_MOST_ITERATIONS = 5000


def most_likely(
    counts: Array,
    predict: Callable[[Array], Array],
    pull_back: Callable[[Array], Array],
    shape: tuple[int, ...],
    tol: float,
) -> tuple[Array, float]:
    """Positive blocks of total trace 1, and a bound on the log-likelihood that they fall short by.

    `predict` maps blocks to each setting's probabilities, and `pull_back` is its adjoint. Blocks
    are written TT†, and the trace is left free: at the optimum of the Poisson likelihood it is 1.
    `tol` is the gain in log-likelihood at which an iteration counts as settled.
    """
    total = counts.sum()
    shares, seen = counts / total, counts > 0
    observed = (counts / counts.sum(axis=-1, keepdims=True))[seen]

    def surprise(flat: Array) -> tuple[float, Array]:
        factors = flat.view(complex).reshape(shape)
        blocks = factors @ dagger(factors)
        predicted = np.maximum(predict(blocks), _LEAST_PROBABILITY)
        loss = shares[seen] @ np.log(observed / predicted[seen]) + trace(blocks).sum() - 1
        slope = add_identity(-pull_back(shares / predicted), 1) @ factors
        return float(loss), 2 * slope.ravel().view(float)

    start = np.broadcast_to(np.eye(shape[-1], dtype=complex), shape) / np.sqrt(np.prod(shape[:-1]))
    options = {"ftol": tol / total, "gtol": 0, "maxiter": _MOST_ITERATIONS}
    found = minimize(
        surprise, start.ravel().view(float), jac=True, method="L-BFGS-B", options=options
    )
    factors = found.x.view(complex).reshape(shape)
    blocks = hermitian_part(factors @ dagger(factors))
    blocks /= trace(blocks).sum()
    ratios = pull_back(shares / np.maximum(predict(blocks), _LEAST_PROBABILITY))
    return blocks, max(float(total * np.log(np.linalg.eigvalsh(ratios).max())), 0.0)
