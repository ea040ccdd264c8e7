import json


def test_the_quick_study(cli, tmp_path):
    summary = cli.json("study", "w1-prediction", "--quick", "--out", tmp_path / "a.html")
    data = json.loads((tmp_path / "a.json").read_text())["data"]
    assert [len(outcome["scores"]) for outcome in data.values()] == [12, 12, 13]
    assert data["Haar-pure pairs, 2 qubits"]["correlations"]["overlap"] > 0.98
    assert 0.06 < data["Uniform labels, 2 qubits"]["label_variance"] < 0.1
    best, surrogate = summary["True W1, 2 qubits"].values()
    assert surrogate["MAE"] < best["MAE"] / 5
