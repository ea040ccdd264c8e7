import re

import numpy as np
import pytest

import qcaliper as qc
from tests.steering.examples import one_way_state


def test_the_printed_experiment_shows_steering(cli, tmp_path):
    rho = qc.random_state(6, rank=2, seed=0)
    np.save(tmp_path / "rho.npy", rho)
    text = cli.output("steer", tmp_path / "rho.npy", "--dims", "2,3")
    assert "steerable from A to B" in text.splitlines()[0]
    kets, rows = [], []
    for left, _, right in (line.partition("|") for line in text.splitlines() if "|" in line):
        for numbers, cell in [(kets, left), (rows, right)]:
            numbers += [complex(word + "j") for word in re.findall(r"(\S+)i", cell)]
    kets, observables = np.reshape(kets, (-1, 2)), np.reshape(rows, (-1, 3, 3))
    witness = sum(map(np.kron, np.einsum("ni,nj->nij", kets, kets.conj()), observables))
    claimed = float(re.search(r"This state gives (\S+),", text)[1])
    assert np.vdot(witness, rho).real == pytest.approx(claimed, abs=1e-3)


def test_a_proof_that_cannot_be_measured(cli):
    text = cli.output("steer", "werner:3:0.7")
    assert "twirling" in text
    assert "no finite set" in text


def test_json_and_directions(cli, tmp_path):
    np.save(tmp_path / "rho.npy", one_way_state())
    assert cli.json("steer", tmp_path / "rho.npy")["verdict"] == "unsteerable"
    back = cli.json("steer", tmp_path / "rho.npy", "--direction", "ba")
    assert (back["verdict"], back["direction"]) == ("steerable", "B->A")
    assert back["upper"] == pytest.approx(1 / 1.1)
    assert cli.json("steer", "mixed:2")["upper"] is None


def test_a_stack(cli, tmp_path):
    np.save(tmp_path / "a.npy", [qc.isotropic_state(3, v) for v in (0.3, 0.6)])
    rows = cli.output("steer", tmp_path / "a.npy").splitlines()[1:]
    assert [row.split()[:2] for row in rows] == [["0", "unsteerable"], ["1", "steerable"]]


def test_undecided_gives_its_reason(cli):
    assert "within the uncertainty" in cli.output("steer", "bell", "--uncertainty", "0.5")
    assert "model's margin" in cli.output("steer", "werner:2:0.4", "--uncertainty", "0.1")
    assert "contains 1" in cli.output("steer", "werner:2:0.6", "--settings", "2")


def test_no_verdict_rests_on_a_forced_repair(cli, tmp_path):
    np.save(tmp_path / "a.npy", qc.isotropic_state(2, 0.8) + np.diag([0.3, -0.3, -0.3, 0.3]))
    assert "--repair" in cli.error("steer", tmp_path / "a.npy")
    forced = cli.json("steer", tmp_path / "a.npy", "--repair")
    assert forced["verdict"] == "undecided"
    assert forced["uncertainty"] >= forced["repair_distance"] > 0.4


@pytest.mark.parametrize("state", ["isotropic:3:0.6", "werner:3:0.5", "werner:2:0.45"])
def test_saved_proofs_verify_and_altered_ones_do_not(cli, tmp_path, state):
    path = tmp_path / "proof.npz"
    verdict = cli.json("steer", state, "--save", path)["verdict"]
    assert f"it is {verdict} from A to B" in cli.output("verify", path)
    members = dict(np.load(path))
    members["0/rho"] = qc.nearest_state(
        members["0/rho"] + 0.1 * qc.random_state(len(members["0/rho"]), seed=0)
    )
    np.savez(path, **members)
    assert "not proven" in cli.error("verify", path, code=1)
