import json
import re

import pytest

from qcaliper.report.content import Report, Section, Table
from qcaliper.report.page import render


@pytest.fixture
def study(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(name, *options):
        summary = cli.json("study", name, "--quick", *options)
        page, saved = (tmp_path / f"{name}.{suffix}" for suffix in ("html", "json"))
        assert json.loads(saved.read_text())["summary"] == summary
        sources = re.findall(r'(?:src|href)="([^"]{0,15})', page.read_text(encoding="utf-8"))
        assert set(sources) == {"data:image/png;"}
        return summary

    return run


def test_measurement_bound(study):
    summary = study("measurement-bound", "--workers", 1)
    again = study("measurement-bound", "--workers", 3)
    assert again == {name: pytest.approx(numbers, rel=1e-5) for name, numbers in summary.items()}
    assert summary != study("measurement-bound", "--seed", 1)
    published, tighter = summary["2 λmax · D"], summary["Lipschitz constant · D"]
    assert published["holds"] == tighter["holds"] == 8
    assert tighter["largest_ratio"] >= 2 * published["largest_ratio"]
    example = summary["counterexample"]
    assert (example["gap"], example["choi_bound"]) == pytest.approx((1, 0.968), abs=1e-3)


def test_error_rate_bound(study):
    summary = study("error-rate-bound")
    for kind in ["Haar-random errors", "Small rotations"]:
        assert summary[kind]["True rate, true D"]["fails"] == 0
        assert summary[kind]["shortfall"] > 0
    assert list(summary["counterexample"].values()) == pytest.approx(
        [0.1, 0.1, 0.05, 0.1], rel=1e-5
    )


def test_gate_noise(study):
    summary = study("gate-noise")
    assert summary["SWAP suffers less from bit flips than from phase flips"] == "does not hold"
    assert summary["CZ suffers less from phase flips than from bit flips"] == "holds"


@pytest.mark.parametrize("name", ["mine.html", "mine.json"])
def test_other_files_are_not_replaced(cli, tmp_path, name):
    (tmp_path / name).write_text("precious")
    assert "not be replaced" in cli.error("study", "gate-noise", "--out", tmp_path / "mine.html")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


def test_text_stays_text():
    tag = "<b>"
    section = Section(tag, [tag], Table([tag], [[tag]]))
    page = render(Report(tag, {tag: tag}, [tag], [section], {}, {}))
    assert tag not in page
    assert page.count("&lt;b&gt;") == 9
