"""Do the error bars on counts keep their promises? Simulated experiments with known answers."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from qcaliper.lab.counts import simulate_counts
from qcaliper.lab.steering_evidence import steering_from_counts
from qcaliper.lab.w1_interval import w1_from_counts
from qcaliper.quantum.ensembles import random_product_state, random_state
from qcaliper.quantum.matrices import projector
from qcaliper.quantum.states import ghz_state, isotropic_state, w_state, werner_state
from qcaliper.quantum.types import Array
from qcaliper.report import figures
from qcaliper.report.content import Report, Section, Table
from qcaliper.studies.trials import Settings
from qcaliper.wasserstein.distance import w1

_FULL, _QUICK = ((100, 1000, 10_000, 100_000), 200, 500), ((100, 10_000), 8, 20)
_STEERING_SHOTS = (20, 2000)
_LEVEL = 0.05
_FOUR_BASES_THRESHOLD = 0.481763

_W1_METHOD = (
    "Three qubits, in all 27 Pauli settings. An interval covers if it holds the true W1. A plain "
    "estimate is W1 between the states of maximum likelihood; its bias is why resampling it would "
    "not do."
)
_STEERING_METHOD = (
    "The first states are exactly at the threshold for the settings measured, or on a face of the "
    "unsteerable set, where false alarms are likeliest. The last are steerable, and show the "
    f"power. A state is flagged if p ≤ {_LEVEL}."
)


class _Pair(NamedTuple):
    rho: Array
    sigma: Array
    both_measured: bool = False


class _Experiment(NamedTuple):
    rho: Array
    is_steerable: bool
    options: dict[str, Any]


def run(settings: Settings) -> Report:
    all_shots, intervals, tests = _QUICK if settings.quick else _FULL
    coverage = {
        (name, shots): _coverage(pair, shots, intervals, settings)
        for name, pair in _pairs(settings.seed).items()
        for shots in all_shots
    }
    experiments = _experiments(settings.seed)
    flagged = {
        (name, shots): _share_flagged(experiment, shots, tests, settings)
        for name, experiment in experiments.items()
        for shots in _STEERING_SHOTS
    }
    summary = {
        "least coverage": min(row["coverage"] for row in coverage.values()),
        "widest at 10,000 shots": max(r["width"] for (_, n), r in coverage.items() if n == 10_000),
        "most false alarms": max(
            s for (k, _), s in flagged.items() if not experiments[k].is_steerable
        ),
    }
    findings = [
        f"The 95% interval covers in at least {summary['least coverage']:.1%} of {intervals} "
        "trials.",
        "At 10,000 shots a setting, its mean width is at most "
        f"{summary['widest at 10,000 shots']:.3f}.",
        f"At the level {_LEVEL}, unsteerable states are flagged in at most "
        f"{summary['most false alarms']:.1%} of {tests} trials.",
    ]
    header = [
        "Pair",
        "Shots a setting",
        "True W1",
        "Coverage",
        "Mean width",
        "Bias of a plain estimate",
    ]
    sections = [
        Section(
            "W1",
            [_W1_METHOD],
            Table(header, [[*key, *row.values()] for key, row in coverage.items()]),
            _width_figure(coverage, all_shots),
        ),
        Section(
            "Steering",
            [_STEERING_METHOD],
            Table(
                ["State and settings", "Shots a setting", "Flagged"],
                [[*k, s] for k, s in flagged.items()],
            ),
        ),
    ]
    data = {"w1": _by_text(coverage), "steering": _by_text(flagged)}
    return Report("Error bars from counts", settings.described(), findings, sections, summary, data)


def _pairs(seed: int) -> dict[str, _Pair]:
    ghz, mixed = projector(ghz_state(3)), random_state(8, seed=seed)
    noisy = 0.9 * ghz + 0.1 * np.eye(8) / 8
    return {
        "GHZ against itself": _Pair(ghz, ghz),
        "A mixed state against itself": _Pair(mixed, mixed),
        "Noisy GHZ against GHZ": _Pair(noisy, ghz),
        "Two near mixed states": _Pair(0.95 * mixed + 0.05 * ghz, mixed),
        "W against GHZ": _Pair(projector(w_state(3)), ghz),
        "Two data sets of one state": _Pair(noisy, noisy, both_measured=True),
    }


def _experiments(seed: int) -> dict[str, _Experiment]:
    three, qutrits = {"settings": ["XX", "YY", "ZZ"]}, {"bases": "mub:3"}
    return {
        "Werner 1/√2, XX and ZZ": _Experiment(
            werner_state(2, 0.5**0.5), False, {"settings": ["XX", "ZZ"]}
        ),
        "Werner 1/√3, XX, YY and ZZ": _Experiment(werner_state(2, 3**-0.5), False, three),
        "Werner 1/√3, all nine": _Experiment(werner_state(2, 3**-0.5), False, {}),
        "A pure product, all nine": _Experiment(
            random_product_state((2, 2), rank=1, seed=seed), False, {}
        ),
        "Isotropic qutrits 0.4818, four MUBs": _Experiment(
            isotropic_state(3, _FOUR_BASES_THRESHOLD), False, qutrits
        ),
        "Werner 0.65, XX, YY and ZZ": _Experiment(werner_state(2, 0.65), True, three),
    }


def _coverage(pair: _Pair, shots: int, count: int, settings: Settings) -> dict[str, float]:
    truth = w1(pair.rho, pair.sigma).value

    def trial(rng: np.random.Generator) -> dict[str, float]:
        measure = functools.partial(simulate_counts, shots=shots, seed=rng)
        other = measure(pair.sigma) if pair.both_measured else pair.sigma
        found = w1_from_counts(measure(pair.rho), other, seed=rng)
        covers = found.low <= truth <= found.high
        return {"coverage": covers, "width": found.high - found.low, "bias": found.estimate - truth}

    return {"truth": truth} | {k: float(v.mean()) for k, v in settings.trials(trial, count).items()}


def _share_flagged(experiment: _Experiment, shots: int, count: int, settings: Settings) -> float:
    def trial(rng: np.random.Generator) -> dict[str, float]:
        counts = simulate_counts(experiment.rho, shots, seed=rng, **experiment.options)
        return {"p": steering_from_counts(counts, seed=rng).p_value}

    return float(np.mean(settings.trials(trial, count)["p"] <= _LEVEL))


def _width_figure(rows: Mapping[tuple[str, int], Mapping[str, float]], shots: Sequence[int]) -> Any:
    figure, (panel,) = figures.panels(1, 1)
    for name in dict.fromkeys(name for name, _ in rows):
        panel.loglog(shots, [rows[name, each]["width"] for each in shots], "o-", label=name)
    panel.set(xlabel="shots a setting", ylabel="mean width of the 95% interval")
    panel.legend(frameon=False)
    return figure


def _by_text(rows: Mapping[tuple[str, int], Any]) -> dict[str, Any]:
    return {f"{name}, {shots} shots": row for (name, shots), row in rows.items()}
