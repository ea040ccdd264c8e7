"""What the cases are run on."""

import tempfile
from pathlib import Path

import numpy as np
from qiskit import quantum_info as qi

import qcaliper as qc
from qcaliper.quantum.matrices import from_spectrum, inverse_square_root, projector, sandwich

SEED = 90_210
_FOLDER = tempfile.TemporaryDirectory()


def scratch(name):
    return Path(tempfile.mkdtemp(dir=_FOLDER.name), name)


def gibbs(qubits, count, scale=1.0, labels=("ZZ", "XX", "Z")):
    """Of random Hamiltonians with such terms between any qubits. By default they keep a parity."""
    rng = np.random.default_rng(SEED)
    terms = [(p, rng.choice(qubits, len(p), replace=False)) for p in labels * qubits]
    matrices = [qi.SparsePauliOp.from_sparse_list([(*t, 1)], qubits).to_matrix() for t in terms]
    couplings = rng.normal(size=(count, len(terms)))
    values, vectors = np.linalg.eigh(np.tensordot(couplings, matrices, 1))
    return qc.nearest_state(from_spectrum(np.exp(-scale * values), vectors))


def povms(d, settings, outcomes):
    kets = qc.random_ket(d, count=settings * outcomes, seed=SEED).reshape(settings, outcomes, d)
    effects = projector(kets)
    return sandwich(inverse_square_root(effects.sum(axis=1, keepdims=True)), effects)


def messages(rows):
    """Zipf's words, with one class in twenty."""
    rng = np.random.default_rng(SEED)
    labels = rng.random(rows) < 0.05
    words = rng.zipf(1.3, (rows, 12)) + labels[:, None] * rng.integers(2, size=(rows, 12)) * 7
    return [" ".join(f"w{k}" for k in row) for row in words], labels


def write_messages(path, rows):
    texts, labels = messages(rows)
    path.write_text("".join(map("{}\t{}\n".format, labels, texts)))
    return path
