"""A lab state against its target: from a table of counts to W1 with error bars."""

import numpy as np

import qcaliper as qc

# A GHZ state whose last qubit has dephased. In the lab: counts = qc.read_counts("counts.csv").
ghz, flipped = qc.ghz_state(3), qc.ghz_state(3, phase=np.pi)
prepared = 0.9 * np.outer(ghz, ghz.conj()) + 0.1 * np.outer(flipped, flipped.conj())
counts = qc.simulate_counts(prepared, shots=10_000, seed=0)

found = qc.w1_from_counts(counts, "ghz:3")
print(f"W1 is from {found.low:.3f} to {found.high:.3f}, with 95% confidence.")
print(f"For the state that was prepared, it is {qc.w1(prepared, ghz).value:.3f}.")
print(f"The likeliest state has fidelity {qc.fidelity(found.plug_in.rho, ghz):.3f}.")
