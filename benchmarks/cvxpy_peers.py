"""Definitions as a user would type them into CVXPY, solved by SCS."""

import itertools

import cvxpy as cp
import numpy as np

TOL = 1e-6


def w1(rho, sigma, dims):
    parts = [cp.Variable(rho.shape, hermitian=True) for _ in range(2 * len(dims))]
    differences = [plus - minus for plus, minus in zip(parts[::2], parts[1::2], strict=True)]
    constraints = [part >> 0 for part in parts] + [sum(differences) == rho - sigma]
    constraints += [cp.partial_trace(x, dims, site) == 0 for site, x in enumerate(differences)]
    cost = cp.real(sum(cp.trace(part) for part in parts)) / 2
    return cp.Problem(cp.Minimize(cost), constraints).solve(cp.SCS, eps=TOL)


def lipschitz(observable, qubits):
    def for_site(site):
        plus, minus = (cp.Variable(observable.shape, hermitian=True) for _ in range(2))
        constraints = [plus >> 0, minus >> 0, cp.real(cp.trace(plus + minus)) <= 2]
        constraints.append(cp.partial_trace(plus - minus, (2,) * qubits, site) == 0)
        gain = cp.real(cp.trace(observable @ (plus - minus)))
        return cp.Problem(cp.Maximize(gain), constraints).solve(cp.SCS, eps=TOL)

    return max(map(for_site, range(qubits)))


def total_trace(sigma, sign, tol=TOL):
    """The least trace of a model above sigma (sign 1), or the most of one below it (sign −1)."""
    settings, outcomes, d, _ = sigma.shape
    strategies = itertools.product(range(outcomes), repeat=settings)
    hidden = {answers: cp.Variable((d, d), hermitian=True) for answers in strategies}
    constraints = [state >> 0 for state in hidden.values()]
    for x, a in np.ndindex(settings, outcomes):
        modelled = sum(state for answers, state in hidden.items() if answers[x] == a)
        constraints.append(sign * (modelled - np.array(sigma[x, a])) >> 0)
    total = cp.real(sum(cp.trace(state) for state in hidden.values()))
    return sign * cp.Problem(cp.Minimize(sign * total), constraints).solve(cp.SCS, eps=tol)


def likeliest_state(counts):
    """The greatest log-likelihood, and the expression for that of any value of its variable."""
    sites, seen = range(len(counts.dims)), np.flatnonzero(counts.table)
    kets = np.hstack([counts.joint_basis(setting, sites) for setting in counts.settings])[:, seen]
    rho = cp.Variable((len(kets),) * 2, hermitian=True)
    chances = cp.real(cp.sum(cp.multiply(kets.conj(), rho @ kets), axis=0))
    likelihood = counts.table.ravel()[seen] @ cp.log(chances)
    problem = cp.Problem(cp.Maximize(likelihood), [rho >> 0, cp.trace(rho) == 1])
    return problem.solve(cp.SCS, eps=TOL), likelihood
