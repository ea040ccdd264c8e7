"""The states that the feature maps prepare, as a row of amplitudes for each sample."""

import numpy as np
from scipy.linalg import hadamard

from qcaliper.quantum.types import Array


def ry_states(angles: Array) -> Array:
    return _product(np.cos(angles / 2), np.sin(angles / 2))


def zz_states(angles: Array) -> Array:
    """Twice over: Hadamard gates, and then a phase for each basis state."""
    phases, qubits = _zz_phases(angles), angles.shape[1]
    high, low = (hadamard(2**part, float) for part in (qubits // 2, qubits - qubits // 2))
    spread = high @ phases.reshape(len(angles), len(high), len(low)) @ low
    return phases * spread.reshape(phases.shape) / 2**qubits


def _zz_phases(angles: Array) -> Array:
    """Each new qubit doubles the table. Its pairs add a phase where the earlier qubit differs."""
    phases, gaps = np.ones((len(angles), 1), complex), np.pi - angles
    for k in range(angles.shape[1]):
        pairs = np.exp(2j * gaps[:, :k] * gaps[:, k, None])
        if_zero = _product(np.ones_like(pairs), pairs)
        if_one = if_zero[:, ::-1] * np.exp(2j * angles[:, k, None])
        phases = np.hstack([phases * if_zero, phases * if_one])
    return phases


def _product(zeros: Array, ones: Array) -> Array:
    """From each qubit's two amplitudes."""
    states = np.ones((len(zeros), 1), zeros.dtype)
    for zero, one in zip(zeros.T, ones.T, strict=True):
        states = np.hstack([states * zero[:, None], states * one[:, None]])
    return states
