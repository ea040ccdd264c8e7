"""Rebuilds the pretrained steering model: `uv run python scripts/pretrain_steering.py FOLDER`."""

from pathlib import Path

import cyclopts

import qcaliper as qc
from qcaliper.learn import train_steering_surrogate
from qcaliper.learn.networks import PRETRAINED

ROWS = {"near-boundary": 24_000, "all": 12_800}


def training_sets(folder):
    return [
        qc.make_dataset(folder / group, qc.SteeringStates([group], seed=seed), rows)
        for seed, (group, rows) in enumerate(ROWS.items())
    ]


def main(folder: Path):
    """Label states into FOLDER, which lets a run resume, and train on them."""
    model, scores = train_steering_surrogate(*training_sets(folder))
    model.save(PRETRAINED / "steering.npz")
    print(scores)


if __name__ == "__main__":
    cyclopts.run(main)
