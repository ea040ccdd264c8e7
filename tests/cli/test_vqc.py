import pytest

from tests.vqc.test_routes import messages


@pytest.fixture
def table(tmp_path):
    texts, labels = messages(90)
    (tmp_path / "a.tsv").write_text("".join(map("{}\t{}\n".format, labels, texts)))
    return tmp_path / "a.tsv"


def test_train_score_predict_and_export(cli, table, tmp_path):
    model, new = tmp_path / "m.npz", tmp_path / "new.txt"
    assert cli.json("vqc", "train", table, "--out", model)["columns"] == ["label", "text"]
    new.write_text("a nap, and a purr\nbone\n")
    assert [row["class"] for row in cli.json("vqc", "predict", new, "--model", model)] == [
        "cat",
        "dog",
    ]
    assert "no labels" in cli.error("vqc", "evaluate", new, "--model", model)
    new.write_text("CAT\tpurr nap\nDog\tbark bone\n")
    assert cli.json("vqc", "evaluate", new, "--model", model)["f1"] == 1
    assert "own route" in cli.error("vqc", "evaluate", new, "--model", model, "--qubits", 8)
    assert cli.output("vqc", "export", model).startswith("OPENQASM 3.0;")
    assert "not be replaced" in cli.error("vqc", "train", table, "--out", table)


def test_svmlight_files_of_other_widths(cli, tmp_path):
    data, model = tmp_path / "a.svm", tmp_path / "m.npz"
    data.write_text("".join(f"{k % 2} {1 + k % 2}:1 {k + 3}:1\n" for k in range(40)))
    cli.output("vqc", "train", data, "--out", model, "--route", "pca", "--qubits", 2)
    for text in ["0 1:1\n1 2:1\n", "0 1:1 900:1\n1 2:1\n"]:
        data.write_text(text)
        assert [row["class"] for row in cli.json("vqc", "predict", data, "--model", model)] == [
            "0",
            "1",
        ]


def test_cross_validation(cli, table):
    found = cli.json("vqc", "evaluate", table, "--route", "leaves", "--folds", 3)
    assert found["f1"]["mean"] > 0.95
    assert found["logistic_regression"]["auc"]["mean"] > 0.95
    assert "too few for 80 folds" in cli.error("vqc", "evaluate", table, "--folds", 80)
    assert "limit of 20" in cli.error("vqc", "evaluate", table, "--qubits=30", "--feature-map=zz")


def test_the_quick_study(cli, tmp_path):
    summary = cli.json("study", "forest-vqc", "--quick", "--out", tmp_path / "a.html")
    assert summary["votes, 4 qubits, VQC"]["mean"] > 0.8
    assert summary["pca, 4 qubits, VQC, published protocol"]["mean"] < 0.3
    assert "Forest, threshold fitted out of bag" in summary
