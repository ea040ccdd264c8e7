"""Natural mistakes get a message whose advice works."""

import numpy as np
import pytest

import qcaliper as qc
from qcaliper import learn


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    np.save("far.npy", np.diag([3, 1, 0, 0]))
    counts = qc.simulate_counts("bell", 100, seed=0)
    rows = (
        f"{''.join(setting)},{outcome:02b},{count}\n"
        for setting, row in zip(counts.settings, counts.table, strict=True)
        for outcome, count in enumerate(row)
    )
    (tmp_path / "counts.csv").write_text("".join(rows))


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda: qc.read_state("far.npy"), "repair=True"),
        (lambda: qc.read_state("counts.csv"), r"read_counts\(path\)\)\.state"),
        (lambda: qc.w1("far.npy", "bell"), "read_state"),
        (lambda: qc.steerability("ghz:4"), r"such as \(4, 4\)"),
        (lambda: qc.simulate_counts("bell", 10, settings=3), "must list them"),
        (lambda: qc.simulate_counts("bell:3", 10), "mub:3"),
        (lambda: learn.train_w1_surrogate("folder"), "open_dataset"),
        (lambda: learn.train_steering_surrogate(seed=-1), "0 to 4294967295"),
    ],
)
def test_in_python(mistake, advice):
    with pytest.raises(qc.InputError, match=advice):
        mistake()


def test_repair_works_wherever_it_is_advised(cli):
    far, nearest = qc.read_state("far.npy", repair=True), np.diag([0.75, 0.25, 0, 0])
    assert qc.w1(far, nearest, repair=True).upper < 1e-14
    assert learn.W1Surrogate.pretrained(2).predict(far, nearest, repair=True) < 1e-14
    assert "--repair" in cli.error("w1", "counts.csv", "far.npy")
    found = cli.json("w1", "counts.csv", "far.npy", "--repair")
    assert found["repair_distance"] == pytest.approx(1.5)


@pytest.mark.parametrize(
    "line",
    [
        "w1 counts.csv bell --tol 0.1",
        "w1 counts.csv bell --max-iterations 3",
        "steer counts.csv --time-limit 1",
        "steer counts.csv --effort high",
        "steer counts.csv --method see-saw",
        "steer counts.csv --model model.npz",
        "vqc evaluate counts.csv --model model.npz --folds 3",
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(cli, line):
    assert f"{line.split()[-2]} is not for" in cli.error(*line.split())
