import numpy as np
import pytest
import scipy.io

import qcaliper as qc
from qcaliper.quantum.choi import choi_from_kraus


def test_a_gate_against_the_identity(cli):
    numbers = cli.json("gate", "cnot", "--choi")
    shown = [
        numbers[name] for name in ("value", "error_rate_upper", "choi_lower", "choi_trace_distance")
    ]
    assert shown == pytest.approx([2**0.5, 0.5**0.5, 1.25**0.5, 0.75**0.5], rel=1e-5)


def test_the_printed_input_is_the_worst(cli):
    lines = cli.output("gate", "h", "amplitude-damping:0.5").splitlines()
    amplitudes = [complex(line.split()[-1].replace("i", "j")) for line in lines[2:]]
    assert amplitudes == pytest.approx(
        [0.5**0.5, -(0.5**0.5)], abs=2e-3
    ) or amplitudes == pytest.approx([-(0.5**0.5), 0.5**0.5], abs=2e-3)


def test_channels_from_files(cli, tmp_path):
    kraus = qc.noisy_gate("cnot", "amplitude-damping:0.1", before=True)
    np.save(tmp_path / "kraus.npy", kraus)
    scipy.io.savemat(tmp_path / "kraus.mat", {"K": np.moveaxis(kraus, 0, -1)})
    np.savez(tmp_path / "both.npz", gate=qc.named_gate("cnot"), choi=choi_from_kraus(kraus))
    expected = cli.json("gate", "cnot", "amplitude-damping:0.1", "--before")["value"]
    for arguments in [
        ["cnot", tmp_path / "kraus.npy"],
        ["cnot", tmp_path / "kraus.mat"],
        [f"{tmp_path}/both.npz:gate", f"{tmp_path}/both.npz:choi", "--form", "choi"],
    ]:
        assert cli.json("gate", *arguments)["value"] == pytest.approx(expected, rel=1e-5)
    assert "--form" in cli.error("gate", "cnot", f"{tmp_path}/both.npz:choi")
    assert "named noise" in cli.error("gate", "cnot", "cz", "--before")
    assert "toffoli" in cli.error("gate", "nonsense")


def test_saved_proofs_verify_and_altered_ones_do_not(cli, tmp_path):
    path = tmp_path / "proof.npz"
    cli.output("gate", "cs", "--save", path)
    assert "worst-case W1" in cli.output("verify", path)
    members = dict(np.load(path))
    members["0/covers/0/positive"] *= 0.999
    np.savez(path, **members)
    assert "not proven" in cli.error("verify", path, code=1)
