"""Flip k qubits of a GHZ state: the trace distance saturates at once, while W1 counts the flips."""

import numpy as np

import qcaliper as qc

QUBITS = 6

ghz = qc.ghz_state(QUBITS)
flipped = [np.flip(ghz.reshape([2] * QUBITS), axis=tuple(range(k))).ravel() for k in range(4)]

print("flips  trace distance     W1")
rows = zip(qc.trace_distance(flipped, ghz), qc.w1_batch(flipped, ghz).value, strict=True)
for flips, (trace_distance, w1) in enumerate(rows):
    print(f"{flips:5}  {trace_distance:14.3f}  {w1:.3f}")
