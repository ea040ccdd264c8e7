"""The share of the machine's GEMM rate that each hot kernel reaches, on one thread.

Operations are counted from the algorithms' leading terms. Times are of whole solves or losses.
"""

import numpy as np
from threadpoolctl import threadpool_limits

import qcaliper as qc
from benchmarks import steering, vqc, w1
from benchmarks.harness import print_header, print_row, seconds


def gemm_rate(precision, size=1500):
    matrix = np.ones((size, size), precision)
    return 2 * size**3 / seconds(np.matmul, matrix, matrix, repeats=7)


def w1_rate(qubits):
    """Reduction, QL, composition and the way back take about 17 D³ for each of the n parts."""
    pairs = w1.pairs(qubits, w1.BATCH[qubits] // 2)
    iterations = qc.w1_batch(*pairs, progress=False).iterations.sum()
    taken = seconds(qc.w1_batch, *pairs, workers=1, progress=False)
    return iterations * qubits * 17 * 8**qubits / taken


def steering_rate(settings):
    """About 100 d³ for each strategy, and a Cholesky factorisation."""
    sigmas = steering.assemblages(settings, steering.BATCH[settings])
    iterations = qc.critical_visibility_batch(sigmas).iterations.sum()
    each = 100 * 27 * 3**settings + ((2 * settings + 1) * 9) ** 3 / 3
    return iterations * each / seconds(qc.critical_visibility_batch, sigmas, workers=1)


def circuit_rate(qubits):
    """For each real amplitude, a layer takes 2 for each qubit and 1 more, and the readout 3."""
    loss = vqc.own_loss(*vqc.problem("zz", qubits))
    operations = vqc.SAMPLES * 2 * 2**qubits * (2 * (2 * qubits + 1) + 3)
    return operations / seconds(loss, vqc.first_weights(qubits), repeats=25)


def main():
    with threadpool_limits(1):
        peaks = {"single": gemm_rate(np.float32), "double": gemm_rate(np.float64)}
        rates = {f"W1, {n} qubits": (w1_rate(n), "single") for n in (4, 6)}
        rates |= {f"Steering, {m} settings": (steering_rate(m), "double") for m in (4, 7)}
        rates |= {f"ZZ circuit, {n} qubits": (circuit_rate(n), "double") for n in (8, 12)}
    print_header("Kernel", "GFLOP/s", "GEMM, same precision", "Share")
    for name, (rate, precision) in rates.items():
        peak = peaks[precision]
        print_row(name, f"{rate / 1e9:.0f}", f"{peak / 1e9:.0f}", f"{rate / peak:.0%}")


if __name__ == "__main__":
    main()
