"""Every public function and command: its time, best peer, peak memory, and growth with size."""

import gc
import tracemalloc

import cyclopts
import numpy as np
from threadpoolctl import threadpool_limits

import qcaliper as qc
from benchmarks.cases import CASES, inputs
from benchmarks.harness import (
    duration,
    in_own_process,
    print_environment,
    print_header,
    print_row,
    ratio,
    settled_seconds,
)

app = cyclopts.App()


def peak_bytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


@app.command
def functions(matching: str = ""):
    """On one thread. Memory is what Python and NumPy allocate, at the larger size."""
    gc.freeze()  # Or the largest cases would pay for collections over every peer's modules.
    print_header("Case", "Size", "Time", "Best peer", "Ratio", "Growth at 10×", "Memory at 10×")
    for title, (build, size, unit) in CASES.items():
        if matching not in title:
            continue
        (call, peers), (larger, _) = build(size), build(10 * size)
        with threadpool_limits(1):
            own, grown = settled_seconds(call), settled_seconds(larger)
            times = {name: peer() for name, peer in peers.items()}
            peak = peak_bytes(larger)
        best = min(times, key=times.get, default=None)
        against = [best, ratio(times[best] / own)] if best else ["", ""]
        print_row(
            title,
            f"{size:,} {unit}",
            duration(own),
            *against,
            ratio(grown / own),
            f"{peak / 1e6:.1f} MB",
        )


@app.command
def commands():
    """Whole processes on all cores, on a file and on one ten times as long."""
    folder = inputs.scratch("files")
    folder.mkdir()
    for scale in (1, 10):
        np.save(folder / f"qubits{scale}.npy", inputs.gibbs(3, 300 * scale))
        np.save(
            folder / f"qutrits{scale}.npy", qc.random_state(9, rank=3, count=10 * scale, seed=0)
        )
        inputs.write_messages(folder / f"table{scale}.tsv", 1000 * scale)
    lines = [
        "w1 qubits#.npy ghz:3",
        "predict qubits#.npy ghz:3",
        "steer qutrits#.npy --save proofs#.npz",
        "steer qutrits#.npy --screen",
        "verify proofs#.npz",
        "gate iswap amplitude-damping:0.0#",
        "dataset set#.d --qubits 2 --rows #000",
        "train set#.d --out model#.npz",
        "vqc train table#.tsv --out vqc#.npz",
        "vqc predict table#.tsv --model vqc#.npz",
        "vqc evaluate table#.tsv --route pca",
    ]
    print_header("Command", "Time", "At 10×", "Memory at 10×")
    for line in lines:
        runs = []
        for scale in ("1", "10"):
            words = [str(folder / w) if "#." in w else w for w in line.split()]
            runs.append(in_own_process("-m", "qcaliper", *(w.replace("#", scale) for w in words)))
        times = (duration(run[0]) for run in runs)
        print_row(f"`{line.replace('#', '1')}`", *times, f"{runs[1][1] / 1e6:.0f} MB")


@app.default
def everything():
    print_environment()
    commands()
    functions()


if __name__ == "__main__":
    app()
