"""Every public function and command: its time, best peer, peak memory, and growth with size."""

import gc
import tracemalloc
import typing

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
from qcaliper.cli import study

COMMANDS = [
    "w1 qubits#.npy ghz:3",
    "w1 counts#.csv zero:2",
    "w1 ghz:4 w:4 --report w1.html",
    "predict qubits#.npy ghz:3",
    "predict qutrits#.npy",
    "steer qutrits#.npy --save proofs#.npz",
    "steer qutrits#.npy --screen",
    "steer counts#.csv",
    "steer werner:2:0.9 --settings 2 --plan-for 0.01",
    "verify proofs#.npz",
    "gate iswap amplitude-damping:0.01",
    "dataset pairs# --qubits 2 --rows #000",
    "train pairs# --out w1-#.npz",
    "dataset states# --task steering --families noisy-pure --settings 2 --rows #000",
    "train states# --out steering#.npz",
    "vqc train table#.tsv --out vqc#.npz",
    "vqc predict table#.tsv --model vqc#.npz",
    "vqc evaluate table#.tsv --model vqc#.npz",
    "vqc evaluate table#.tsv --route pca",
    "vqc export vqc#.npz",
    *(f"study {name} --quick" for name in typing.get_args(study.Name)),
]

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


def write_counts(path, counts):
    rows = (
        f"{''.join(setting)},{outcome:0{len(setting)}b},{count}\n"
        for setting, row in zip(counts.settings, counts.table, strict=True)
        for outcome, count in enumerate(row)
    )
    path.write_text("".join(rows))


@app.command
def commands():
    """Whole processes on all cores. In a line, # is 1 and then 10, and scales the input."""
    folder = inputs.scratch("files")
    folder.mkdir()
    for scale in (1, 10):
        np.save(folder / f"qubits{scale}.npy", inputs.gibbs(3, 300 * scale))
        np.save(
            folder / f"qutrits{scale}.npy", qc.random_state(9, rank=3, count=10 * scale, seed=0)
        )
        write_counts(folder / f"counts{scale}.csv", qc.simulate_counts("bell", 500 * scale, seed=0))
        inputs.write_messages(folder / f"table{scale}.tsv", 1000 * scale)

    def run(line, scale):
        words = line.replace("#", scale).split()
        return in_own_process("-m", "qcaliper", *words, folder=folder)

    print_header("Command", "Time", "At 10×", "Peak memory")
    for line in COMMANDS:
        runs = [run(line, scale) for scale in (("1", "10") if "#" in line else ("1",))]
        first, *larger = (duration(elapsed) for elapsed, _, _ in runs)
        print_row(
            f"`{line.replace('#', '1')}`", first, "".join(larger), f"{runs[-1][1] / 1e6:.0f} MB"
        )


@app.default
def everything():
    print_environment()
    functions()
    commands()


if __name__ == "__main__":
    app()
