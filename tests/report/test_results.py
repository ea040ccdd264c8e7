import matplotlib as mpl
import numpy as np
import pytest
from matplotlib import pyplot

import qcaliper as qc
from qcaliper.report.views.observables import leading_terms

SIGMA = qc.assemblage("bell", qc.mub_measurements(2))
RESULTS = {
    "1.70710": lambda: qc.w1("ghz:3", "zero:3"),
    "[0, 0]": lambda: qc.w1("bell:3", "bell:3"),
    "Worst-case W1</td><td>[0.0199999": lambda: qc.gate_error_rate("cz", "bit-flip:0.01"),
    "steerable from A to B": lambda: qc.steerability("bell", settings=2),
    "unsteerable": lambda: qc.steerability("mixed:2"),
    "0.57735": lambda: qc.critical_visibility(SIGMA),
    "Steering weight": lambda: qc.steering_weight(SIGMA),
    "Steering robustness": lambda: qc.steering_robustness(SIGMA),
    "Lipschitz": lambda: qc.lipschitz(np.diag([0, 1, 1, 2])),
    "2 of 2": lambda: qc.w1_batch(["bell", "zero:2"], "mixed:2"),
    "95% interval": lambda: qc.w1_from_counts(qc.simulate_counts("bell", 50, seed=0), "bell"),
    "p-value": lambda: qc.steering_from_counts(qc.simulate_counts("bell", 50, seed=0)),
}


@pytest.mark.parametrize("text", RESULTS)
def test_results_show_and_plot(text):
    mpl.use("agg")
    result = RESULTS[text]()
    assert text in result._repr_html_()
    figure = result.plot()
    figure.canvas.draw()
    assert figure.axes[0].has_data()
    pyplot.close(figure)


def test_leading_terms():
    observable = 0.5 * qc.named_gate("pauli:XI") - 0.7 * qc.named_gate("pauli:ZY") + np.eye(4)
    assert list(leading_terms(observable, (2, 2)).items()) == [("ZY", -0.7), ("XI", 0.5)]
    assert leading_terms(np.kron(np.eye(2), qc.gell_mann_matrices(3)[4]), (2, 3)) == {"I⊗λ4": 1}


def test_names_and_labels_stay_text(cli, tmp_path):
    path, page = tmp_path / "<script>a&b.csv", tmp_path / "out.html"
    rows = [f"{x} {y},{a}{a},50" for x, y in [("<img>$\\a{$", "X"), ("<b>", "Z")] for a in "01"]
    path.write_text("setting,outcome,count\n" + "\n".join(rows))
    assert cli.json("steer", path, "--report", page)["p_value"] < 0.01
    html = page.read_text().lower()
    assert "&lt;script&gt;a&amp;b.csv" in html
    assert not any(tag in html for tag in ["<script", "<b>", "<img>"])


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("w1 ghz:3 w:3", ["Marginal, site 2", "ZZZ"]),
        ("w1 {stack} bell", ["Each row"]),
        ("gate cnot", ["[1.41", "Marginal trace distance", "The observable"]),
        ("steer werner:2:0.9", ["twirling", "observable of B"]),
        ("steer {stack}", ["unsteerable"]),
    ],
)
def test_reports(cli, tmp_path, command, expected):
    np.save(tmp_path / "a.npy", [qc.werner_state(2, 0.2), qc.werner_state(2, 0.9)])
    words = command.format(stack=tmp_path / "a.npy").split()
    assert cli.output(*words, "--report", tmp_path / "a.html") == cli.output(*words)
    assert all(text in (tmp_path / "a.html").read_text() for text in [*expected, "<img"])
    (tmp_path / "b.html").write_text("mine")
    assert "not be replaced" in cli.error(*words, "--report", tmp_path / "b.html")
