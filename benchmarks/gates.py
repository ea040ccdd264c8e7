"""The time and the bracket's width for gates and noisy gates."""

import time

import numpy as np

import qcaliper as qc
from benchmarks.harness import duration, print_environment, print_header, print_row
from qcaliper.studies.propositions import small_rotation

SEED = 2027


def haar(size, rng):
    return qc.random_unitary(size, seed=rng), "identity"


def coherent_error(size, rng):
    return "identity", small_rotation(size, seed=rng)


def weak_noise(size, rng):
    """Depolarising, damping and an over-rotation of up to 2% each, before a Haar-random gate."""
    gate = qc.random_unitary(size, seed=rng)
    names = ["depolarising", "amplitude-damping", "z-rotation"]
    return gate, qc.noisy_gate(
        gate, *(f"{name}:{rng.uniform(0, 0.02)}" for name in names), before=True
    )


CASES = [
    ("CNOT", 1, lambda rng: ("cnot", "identity")),
    ("Toffoli", 1, lambda rng: ("toffoli", "identity")),
    ("2 qubits, Haar-random", 100, lambda rng: haar(4, rng)),
    ("2 qubits, small rotation", 100, lambda rng: coherent_error(4, rng)),
    ("2 qubits, weak noise", 100, lambda rng: weak_noise(4, rng)),
    ("3 qubits, weak noise", 3, lambda rng: weak_noise(8, rng)),
    ("4 qubits, weak noise", 3, lambda rng: weak_noise(16, rng)),
    ("5 qubits, small rotation", 3, lambda rng: coherent_error(32, rng)),
]


def main():
    print_environment()
    qc.gate_distance("cz", "identity")  # Loads the kernels.
    print_header(
        "Case", "Count", "Closed", "Median width", "Largest width", "Median time", "Longest time"
    )
    for name, count, draw in CASES:
        rng, rows = np.random.default_rng(SEED), []
        for _ in range(count):
            pair, start = draw(rng), time.perf_counter()
            result = qc.gate_distance(*pair, progress=False)
            rows.append(
                (result.converged, 1 - result.lower / result.upper, time.perf_counter() - start)
            )
        closed, widths, times = np.transpose(rows)
        spans = (f"{100 * width:.2g}%" for width in (np.median(widths), widths.max()))
        print_row(
            name,
            count,
            int(closed.sum()),
            *spans,
            duration(np.median(times)),
            duration(times.max()),
        )


if __name__ == "__main__":
    main()
