import json
from dataclasses import replace

import numpy as np
import pytest
from qiskit import QuantumCircuit
from qiskit.quantum_info import Statevector

import qcaliper as qc
from benchmarks.cvxpy_peers import likeliest_state
from qcaliper.lab.counts import probabilities_of
from qcaliper.lab.tomography import Design

CLEAN = "setting,outcome,count\nXZ,00,5\nXZ,01,7\nYZ,10,3\n"


def read(tmp_path, text, name="counts.csv", **options):
    (tmp_path / name).write_bytes(text.encode())
    return qc.read_counts(tmp_path / name, **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "xz,00,5\nxz,01,7\nyz,10,3",
        "\ufeffRun 3\n\nCounts;Basis;Outcome\r\n5;X Z;0\r\n7;X Z;1\r\n\r\n3;Y Z;10\r\n",
        "XZ\t++\t2\nXZ\t+-\t7\nYZ\t-+\t3\nXZ\t++\t3.0",
        "setting_a,setting_b,outcome_a,outcome_b,counts\nX,Z,0,0,5\nX,Z,0,1,7\nY,Z,1,0,3",
        "setting_a,setting_b,outcome_a,outcome_b,counts\nX,Z,1,1,5\nX,Z,1,-1,7\nY,Z,-1,1,3",
        "basis_A,basis_B,outcome_B,outcome_A,count,shots\nX,Z,0,0,5,12\nX,Z,1,0,7,12\nY,Z,0,1,3,3",
        "setting,outcome,n\n\"('X', 'Z')\",00,5\nX-Z,01,7\nYZ,10,3",
        "setting outcome count\nXZ 00 5\nXZ  01 7\nYZ 10 3",
    ],
)
def test_tables_as_people_save_them(tmp_path, text, cli):
    counts = read(tmp_path, text)
    assert (counts.settings, counts.table.tolist()) == (
        (("X", "Z"), ("Y", "Z")),
        [[5, 7, 0, 0], [0, 0, 3, 0]],
    )
    assert cli.json("steer", tmp_path / "counts.csv")["p_value"] > 0.05


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("XZ,11,0.25", "Line 5 .* not a count"),
        ("XZ,11,-2", "not a count"),
        ("XZ,11,1.000", "not a count"),
        ("XZ,3,2", "Line 5 .* does not fit"),
        ("XZ,110,2", "not an outcome on 2 sites"),
        ("X,11,2", "does not name 2 bases"),
        ("xZ,11,2", "both 'x' and 'X'"),
        ("XZ,-1 1,2", "Line 2 .* among outcomes of ±1"),
        ("ZZ,11,0", "ZZ .* has 0 shots"),
    ],
)
def test_messages(tmp_path, line, message):
    with pytest.raises(qc.InputError, match=message):
        read(tmp_path, CLEAN + line)


def test_qiskit_dictionaries_keep_qubit_zero(tmp_path):
    circuit = QuantumCircuit(2)
    circuit.x(0)
    circuit.h(1)
    circuit.s(1)
    histograms = {}
    for label in [a + b for a in "XYZ" for b in "XYZ"]:
        turned = circuit.copy()
        for qubit, letter in enumerate(reversed(label)):
            if letter == "Y":
                turned.sdg(qubit)
            if letter != "Z":
                turned.h(qubit)
        chances = Statevector(turned).probabilities_dict()
        histograms[label] = {str(key): round(1000 * p) for key, p in chances.items()}
    hexadecimal = {k: {hex(int(b, 2)): n for b, n in own.items()} for k, own in histograms.items()}
    stored = read(tmp_path, json.dumps({"shots": 1000, "counts": hexadecimal}), "a.json")
    for counts in [qc.read_counts(histograms), stored]:
        assert qc.fidelity(qc.reconstruct_state(counts).state, circuit) > 1 - 1e-8


@pytest.mark.parametrize(
    ("dims", "bases"),
    [
        ((2, 2, 2), None),
        ((3, 3), "mub:3"),
        ((3, 2), [*qc.random_unitary(3, count=5, seed=0), *qc.random_unitary(2, count=3, seed=0)]),
    ],
)
def test_exact_frequencies_give_the_state(dims, bases):
    rho, observable = qc.random_state(dims, count=2, seed=0)
    ideal = probabilities_of(rho, dims, bases, None)
    order = np.random.default_rng(0).permutation(len(ideal.settings))
    counts = replace(
        ideal, settings=[ideal.settings[k] for k in order], table=1e7 * ideal.table[order]
    )
    design = Design.of(counts)
    assert design.linear_inversion(counts.table) == pytest.approx(rho, abs=1e-12)
    assert np.vdot(design.scores(observable), counts.table) / 1e7 == pytest.approx(
        np.vdot(observable, rho)
    )
    assert qc.reconstruct_state(counts).state == pytest.approx(rho, abs=1e-5)


def test_the_likeliest_state_is_that_of_a_convex_solver():
    counts = qc.simulate_counts("bell", 30, seed=0)
    best, likelihood = likeliest_state(counts)
    likelihood.variables()[0].value, shortfall = qc.reconstruct_state(counts)
    assert likelihood.value == pytest.approx(best, abs=1e-2)
    assert shortfall < 1e-2


def test_missing_settings_are_named():
    counts = qc.simulate_counts("bell", 10, settings=["XX", "XZ", "ZX", "ZZ", "XY"])
    with pytest.raises(qc.InputError, match=r"lacks the settings YX, YY, YZ, ZY\."):
        qc.reconstruct_state(counts)
    with pytest.raises(qc.InputError, match="only 5 of the 9"):
        qc.reconstruct_state(
            qc.simulate_counts("bell:3", 10, bases=qc.random_unitary(3, count=2, seed=0))
        )


def test_bases_from_a_file(tmp_path):
    bases = dict(zip(["hv", "da", "rl"], qc.random_unitary(2, count=3, seed=0), strict=True))
    np.savez(tmp_path / "bases.npz", **{name: basis.round(4) for name, basis in bases.items()})
    counts = qc.simulate_counts("bell", 10**6, bases=bases, seed=0)
    lines = [
        f"{' '.join(s)},{k:02b},{n}"
        for s, row in zip(counts.settings, counts.table, strict=True)
        for k, n in enumerate(row)
    ]
    stored = read(tmp_path, "\n".join(lines), bases=tmp_path / "bases.npz")
    assert qc.fidelity(qc.reconstruct_state(stored).state, "bell") > 0.99
    with pytest.raises(qc.InputError, match="no such basis"):
        qc.reconstruct_state(read(tmp_path, "\n".join(lines)))


@pytest.mark.parametrize("names", [("22.5", "-22.5"), ("A", "A'"), ("a", "A"), ("X", "-X")])
@pytest.mark.parametrize("line", ["Z,{},00,5\n", "Z {},00,5\n"])
def test_distinct_settings_stay_distinct(tmp_path, names, line):
    header = "setting_1,setting_2," if line.count(",") == 3 else "setting,"
    counts = read(tmp_path, header + "outcome,count\n" + "".join(map(line.format, names)))
    assert set(counts.settings) == {("Z", name) for name in names}


def test_what_is_not_counts_of_two_sites(tmp_path):
    with pytest.raises(qc.InputError, match="named setting, outcome and count"):
        read(tmp_path, "setting,outcome,probability,shots\nXZ,00,0.5,1000")
    with pytest.raises(qc.InputError, match="not an outcome on 3"):
        qc.read_counts({"XZZ": {"01": 5}})
    (tmp_path / "a.json").write_text('{"meta": {"qubits": [[0, 1]]}, "counts": {"Z": {"0": 5}}}')
    with pytest.raises(qc.InputError, match="holds counts"):
        qc.read_state(tmp_path / "a.json")


def test_lost_events_are_an_outcome_of_the_untrusted_side_alone():
    rows = [{"setting": s, "outcome": o, "count": 200} for s in ["XX", "ZZ"] for o in ["00", "11"]]
    counts = qc.read_counts([*rows, {"setting": "XX", "outcome": "20", "count": 3}])
    assert qc.steering_from_counts(counts).p_value < 1e-6
    with pytest.raises(qc.InputError, match="has 3 outcomes"):
        qc.steering_from_counts(counts, direction="BA")
