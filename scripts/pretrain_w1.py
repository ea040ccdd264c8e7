"""Rebuilds the pretrained W1 models: `uv run python scripts/pretrain_w1.py FOLDER [QUBITS ...]`."""

from pathlib import Path

import cyclopts

import qcaliper as qc
from qcaliper.learn import train_w1_surrogate
from qcaliper.learn.networks import PRETRAINED

# The rows and their tolerance. The middle of a bracket is far nearer to W1 than the models are.
DATA = {
    2: (100_000, 1e-3),
    3: (400_000, 1e-3),
    4: (160_000, 1e-3),
    5: (50_000, 1e-3),
    6: (20_000, 3e-3),
}


def main(folder: Path, *qubits: int):
    """Label pairs into FOLDER, which needs 9 GB and lets a run resume, and train on them."""
    for n in qubits or DATA:
        rows, tol = DATA[n]
        measured = qc.W1Pairs(n, ["measured"], tol=tol, seed=1)
        model, scores = train_w1_surrogate(
            qc.make_dataset(folder / str(n), qc.W1Pairs(n, tol=tol), rows),
            qc.make_dataset(folder / f"{n}-measured", measured, rows // 4),
        )
        model.save(PRETRAINED / f"w1-{n}.npz")
        print(n, scores)


if __name__ == "__main__":
    cyclopts.run(main)
