"""Reading and writing."""

import numpy as np

import qcaliper as qc
from benchmarks.cases.inputs import SEED, scratch, write_messages
from benchmarks.cases.registry import case, timed


@case("read_counts", 10_000, "rows")
def _(count):
    path, rng = scratch("counts.csv"), np.random.default_rng(SEED)
    letters, bits = rng.choice(list("XYZ"), (count, 6)), rng.integers(64, size=count)
    path.write_text(
        "".join(f"{''.join(s)},{b:06b},3\n" for s, b in zip(letters, bits, strict=True))
    )
    return lambda: qc.read_counts(path), {}


@case("read_state, text", 10_000, "entries")
def _(count):
    np.savetxt(path := scratch("rho.txt"), qc.random_state(round(count**0.5), seed=SEED))
    return lambda: qc.read_state(path), {"`np.loadtxt`": timed(lambda: np.loadtxt(path, complex))}


@case("save_certificates, load and verify", 10, "4-qubit proofs")
def _(count):
    path, results = scratch("proofs.npz"), [qc.w1("ghz:4", "w:4")] * count
    return lambda: (
        qc.save_certificates(path, results),
        [c.verify() for c in qc.load_certificates(path)],
    ), {}


@case("read_samples", 5000, "messages")
def _(count):
    path = write_messages(scratch("messages.tsv"), count)
    return lambda: qc.read_samples(path), {}


@case("read_channel", 100, "Kraus operators on 5 qubits")
def _(count):
    np.save(path := scratch("kraus.npy"), qc.random_unitary(32, count=count) / count**0.5)
    return lambda: qc.read_channel(path), {"`np.load`": timed(lambda: np.load(path))}
