"""Timing and reporting, shared by the benchmarks."""

import importlib.metadata
import math
import os
import platform
import subprocess
import sys
import time


def seconds(function, *arguments, repeats=1, **options):
    """The median wall time of a call."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function(*arguments, **options)
        times.append(time.perf_counter() - start)
    return sorted(times)[len(times) // 2]


def settled_seconds(call):
    """After a first call, which may load or compile kernels. Quick calls are repeated."""
    return seconds(call, repeats=5 if seconds(call) < 0.05 else 1)


# A child's peak memory is never under its parent's at the start, so a small parent goes between.
_MEASURED = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run([sys.executable, *sys.argv[1:]], check=True, stderr=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def in_own_process(*arguments, environment=None, folder=None):
    """Run Python; return the wall time, the peak memory in bytes and what it printed."""
    command = [sys.executable, "-c", _MEASURED, *arguments]
    output = subprocess.check_output(
        command, env=os.environ | (environment or {}), cwd=folder, text=True
    )
    *printed, measures = output.splitlines()
    elapsed, peak = map(float, measures.split())
    return elapsed, peak * (1 if sys.platform == "darwin" else 1024), "\n".join(printed).strip()


def duration(value):
    unit, size = (
        ("s", 1) if value >= 0.9995 else ("ms", 1e-3) if value >= 9.995e-4 else ("µs", 1e-6)
    )
    return f"{value / size:.3g} {unit}"


def ratio(value):
    return f"{value:,.0f}×" if value >= 9.95 else f"{value:.1f}×"


def geometric_mean(values):
    return math.exp(sum(map(math.log, values)) / len(values))


def print_row(*cells):
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print("|" + "---|" * len(cells))


def print_environment():
    packages = ["numpy", "numba", "scs", "qics", "cvxpy"]
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in packages)
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(versions)
