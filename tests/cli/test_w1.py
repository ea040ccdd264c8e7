import signal
import subprocess
import sys

import numpy as np
import pytest

import qcaliper as qc
from qcaliper.report.numbers import bracket


@pytest.fixture
def stack(tmp_path):
    np.save(tmp_path / "a.npy", [np.diag(row) for row in np.eye(4)[[0, 1, 3]]])
    return tmp_path / "a.npy"


def test_a_pair(cli):
    lines = cli.output("w1", "zero:2", "plus:2").splitlines()
    fields = {line[:16].strip(): line[18:] for line in lines}
    assert float(fields["W1"]) == pytest.approx(2**0.5, rel=1e-6)
    assert fields["Trace distance"] == "0.8660254"
    assert fields["Marginal, site 0"] == fields["Marginal, site 1"] == "0.7071"


def test_printed_brackets_are_rounded_outwards():
    assert bracket(0.12345678, 0.12345671) == "[0.1234567, 0.1234568]"
    assert bracket(0, 1.00000001e-9) == "[0, 1.000001e-09]"
    assert bracket(1 / 3, 1 / 3, tol=1e-9) == "[0.3333333333, 0.3333333334]"


def test_json_of_a_pair(cli):
    fields = cli.json("w1", "bell:3", "mixed:2:3")
    assert fields["lower"] <= 8 / 9 <= fields["upper"]
    assert (fields["dims"], fields["converged"]) == ([3, 3], True)


def test_a_stack_gives_a_table(cli, stack):
    header, *rows = cli.output("w1", stack, "zero:2").splitlines()
    assert header.split()[:4] == ["index", "W1", "lower", "upper"]
    assert [float(row.split()[1]) for row in rows] == pytest.approx([0, 1, 2], rel=1e-6)
    marginals = [row["marginal_distances"] for row in cli.json("w1", "zero:2", stack)]
    assert marginals == [[0, 0], [0, 1], [1, 1]]


def test_a_limit_is_said_in_words(cli):
    assert "not converged" in cli.output("w1", "ghz:4", "w:4", "--max-iterations", 1)


def test_repair(cli, tmp_path):
    np.save(tmp_path / "a.npy", np.diag([4.0, 0, 0, 0, 0, 0]))
    arguments = ("w1", tmp_path / "a.npy", tmp_path / "a.npy")
    assert "--dims" in cli.error(*arguments)
    assert "trace is 4" in cli.error(*arguments, "--dims", "2x3")
    assert cli.json(*arguments, "--dims", "2,3", "--repair")["repair_distance"] == [1.5, 1.5]
    assert "moved by 1.5" in cli.output(*arguments, "--dims", "(2, 3)", "--repair")


def test_save_and_verify(cli, stack, tmp_path):
    path = tmp_path / "proof.npz"
    assert cli.json("w1", stack, "ghz:2", "--save", path) == cli.json("w1", stack, "ghz:2")
    assert cli.output("verify", path).count("Proven") == 3
    upper = cli.json("w1", "ghz:3", "w:3", "--save", path)["upper"]
    assert cli.json("verify", path)["upper"] == upper


@pytest.mark.parametrize("member", ["rho", "sigma", "decomposition", "observable", "site_terms"])
def test_verify_fails_on_an_altered_certificate(cli, tmp_path, member):
    path = tmp_path / "proof.npz"
    qc.save_certificates(path, qc.w1(*qc.random_state(4, count=2, seed=0)))
    members = dict(np.load(path))
    members[f"0/{member}"][..., [0, 3], [3, 0]] += 1e-6
    np.savez(path, **members)
    assert "not proven" in cli.error("verify", path, code=1)


def test_save_does_not_replace_other_files(cli, stack):
    before = stack.read_bytes()
    assert "not be replaced" in cli.error("w1", stack, "ghz:2", "--save", stack)
    assert stack.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["w1", "ghz:3"], "requires an argument"),
        (["w1", "ghz:3", "ghz:2"], "ghz:3 has dimension 8, but ghz:2 has 4"),
        (["w1", "gzh:3", "ghz:3"], "neither a file nor a named state"),
        (["w1", "missing.npy", "ghz:3"], "no file missing.npy"),
        (["w1", "ghz:2", "w:2", "--tol", "0"], "tol must be"),
        (["w1", "ghz:2", "w:2", "--dims", "two"], "--dims"),
        (["w1", "ghz:2", "w:2", "--save", "missing/a.npz"], "Cannot write"),
        (["verify", __file__], "cannot be read"),
    ],
)
def test_bad_input_exits_2_with_one_line(cli, arguments, message):
    assert message in cli.error(*arguments)


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "qcaliper", "w1", "--help"]
    finished = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "--save" in finished.stdout
    assert " numpy\n" not in finished.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("count", [1, 2])
def test_ctrl_c_stops_a_long_solve(tmp_path, count):
    np.save(tmp_path / "a.npy", qc.random_ket(256, count=count, seed=0))
    arguments = ["w1", tmp_path / "a.npy", "ghz:8", "--tol", "1e-10"]
    # A background job ignores SIGINT, and its children would too. A handler is not inherited.
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    command = [sys.executable, "-m", "qcaliper", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, earlier)
        next(line for line in process.stderr if line.startswith("W1:"))
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "qcaliper: interrupted\n"
    assert process.returncode == 130
