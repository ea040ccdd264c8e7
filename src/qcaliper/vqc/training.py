"""Minimising the cross-entropy over the circuit's weights and the readout's, as one flat vector."""

import contextlib
import math
from collections.abc import Callable
from dataclasses import dataclass, field

import nlopt
import numpy as np
from scipy.optimize import minimize

from qcaliper.quantum.types import Array
from qcaliper.vqc.circuit import Circuit, Simulator
from qcaliper.vqc.readouts import Readout, Targets

_FIRST_RADIUS, _LAST_RADIUS = 1.0, 1e-4  # Of COBYLA, as in Qiskit and SciPy.
_SETTLED, _MEMORY = 1e-6, 30  # Of L-BFGS.


class _OutOfEvaluationsError(Exception):
    """SciPy checks its own limit only between line searches."""


@dataclass
class Objective:
    """It remembers each loss, and the best point."""

    circuit: Circuit
    simulator: Simulator
    readout: Readout
    targets: Targets
    best: Array
    losses: list[float] = field(default_factory=list)
    least_loss: float = math.inf

    def split(self, point: Array) -> tuple[Array, Array]:
        """The circuit's weights, and the head."""
        layers, qubits = self.circuit.weight_shape
        weights, head = point[: layers * qubits], point[layers * qubits :]
        return weights.reshape(layers, qubits), head.reshape(self.readout.head_shape)

    def loss(self, point: Array) -> float:
        weights, head = self.split(point)
        return self._recorded(point, self.simulator.expectations(weights), head)

    def loss_and_gradient(self, point: Array) -> tuple[float, Array]:
        weights, head = self.split(point)
        expectations = self.simulator.expectations(weights)
        loss = self._recorded(point, expectations, head)
        slopes = self.readout.slopes(expectations, head, self.targets)
        return loss, np.append(
            self.simulator.gradient(weights, slopes.by_expectation), slopes.by_head
        )

    def _recorded(self, point: Array, expectations: Array, head: Array) -> float:
        loss = self.readout.loss(expectations, head, self.targets)
        self.losses.append(loss)
        if loss < self.least_loss:
            self.least_loss, self.best = loss, point.copy()
        return loss


def cobyla(loss: Callable[[Array], float], start: Array, max_evals: int) -> None:
    """NLopt's, whose steps cost microseconds where SciPy's cost a millisecond."""
    optimiser = nlopt.opt(nlopt.LN_COBYLA, len(start))
    optimiser.set_min_objective(lambda point, _: loss(point.copy()))
    optimiser.set_initial_step(_FIRST_RADIUS)
    optimiser.set_xtol_abs(_LAST_RADIUS)
    optimiser.set_maxeval(max_evals)
    with contextlib.suppress(nlopt.RoundoffLimited):
        optimiser.optimize(start)


def l_bfgs(objective: Objective, max_evals: int) -> None:
    def evaluate(point: Array) -> tuple[float, Array]:
        if len(objective.losses) >= max_evals:
            raise _OutOfEvaluationsError
        return objective.loss_and_gradient(point)

    options = {"ftol": _SETTLED, "maxcor": _MEMORY, "maxfun": max_evals, "maxiter": max_evals}
    with contextlib.suppress(_OutOfEvaluationsError):
        minimize(evaluate, objective.best, jac=True, method="L-BFGS-B", options=options)
