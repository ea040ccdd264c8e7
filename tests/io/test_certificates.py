import json
from pathlib import Path

import numpy as np
import pytest

import qcaliper as qc
from qcaliper.io.files import atomic_writer

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_version_1_still_opens():
    distance, constant = qc.load_certificates(FIXTURES / "certificate-v1-w1.npz")
    distance.verify()
    constant.verify()
    assert distance.dims == (3, 3)
    assert distance.lower <= 8 / 9 <= distance.upper
    assert constant.value == pytest.approx(1)


def test_version_1_of_steering_still_opens():
    certificates = qc.load_certificates(FIXTURES / "certificate-v1-steering.npz")
    for certificate in certificates:
        certificate.verify()
    visibility, _, _, one_way, searched, noise = certificates
    assert visibility.value == pytest.approx(3**-0.5 / 0.9, rel=1e-6)
    assert one_way.verdict == "unsteerable"
    assert len(searched.bases) == 3
    assert len(set(searched.model.families)) == 8
    assert noise.lower == np.inf


def test_version_1_of_gates_still_opens():
    certificates = qc.load_certificates(FIXTURES / "certificate-v1-gate.npz")
    for certificate in certificates:
        certificate.verify()
    assert [each.value for each in certificates] == pytest.approx([0.05, 0.05], rel=1e-5)
    assert [each.is_rate for each in certificates] == [False, True]


def test_a_round_trip_keeps_every_bit(tmp_path):
    result = qc.w1(*qc.random_state(6, count=2, seed=0), (3, 2))
    qc.save_certificates(tmp_path / "proof", result)
    (loaded,) = qc.load_certificates(tmp_path / "proof")
    for name, value in vars(loaded).items():
        np.testing.assert_array_equal(value, getattr(result, name))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "Upgrade"),
        ({"format": "other"}, "not a qcaliper certificate"),
        ({"content": []}, "no certificates"),
        ({"content": [{"kind": "w1"}]}, "cannot be read"),
        ({"content": [{"kind": "new"}]}, "Upgrade"),
        ({"content": [{"kind": "w1", "lower": 10**400}]}, "cannot be read"),
        ({"content": 3}, "cannot be read"),
    ],
)
def test_bad_headers(tmp_path, change, message):
    members = dict(np.load(FIXTURES / "certificate-v1-w1.npz"))
    members["header"] = json.dumps(json.loads(members["header"].item()) | change)
    np.savez(tmp_path / "a.npz", **members)
    with pytest.raises(qc.InputError, match=message):
        qc.load_certificates(tmp_path / "a.npz")


def test_a_batch_has_nothing_to_save(tmp_path):
    with pytest.raises(qc.InputError, match="no proofs"):
        qc.save_certificates(tmp_path / "a.npz", qc.w1_batch("ghz:2", "w:2"))


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "a.npz"
    path.write_text("old")

    def fill_the_disk():
        with atomic_writer(path) as file:
            file.write(b"new")
            raise OSError(28, "No space left on device")

    with pytest.raises(qc.InputError, match="No space"):
        fill_the_disk()
    assert [entry.read_text() for entry in tmp_path.iterdir()] == ["old"]


def test_saving_replaces_certificates_only(tmp_path):
    result = qc.w1("ghz:2", "w:2")
    np.savez(tmp_path / "data.npz", rho=result.rho)
    with pytest.raises(qc.InputError, match="not be replaced"):
        qc.save_certificates(tmp_path / "data.npz", result)
    for _ in range(2):
        qc.save_certificates(tmp_path / "proof.npz", result)
