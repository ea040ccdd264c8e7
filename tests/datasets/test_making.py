import json
import shutil
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from pathlib import Path

import numpy as np
import psutil
import pytest
from distributed import LocalCluster

import qcaliper as qc

FIXTURE = Path(__file__).parents[1] / "fixtures" / "dataset-v1"
RECIPE = qc.W1Pairs(5, label="trace-distance")  # 128 rows a shard.


def fingerprint(dataset):
    return [(shard["label"].tobytes(), shard["rho"][:, 0].tobytes()) for shard in dataset.shards()]


def wait_for(path):
    deadline = time.monotonic() + 120
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return fingerprint(qc.make_dataset(tmp_path_factory.mktemp("data"), RECIPE, 3000, workers=1))


def test_rows_depend_on_neither_workers_nor_earlier_runs(tmp_path, expected):
    short = qc.make_dataset(tmp_path, RECIPE, 200, workers=3)
    assert [len(column) for column in short.columns("label", "family")] == [200, 200]
    assert fingerprint(qc.make_dataset(tmp_path, RECIPE, 3000, workers=3)) == expected
    assert len(qc.make_dataset(tmp_path, RECIPE, 10)) == 10
    assert len(qc.open_dataset(tmp_path)) == 3000


def test_a_killed_run_resumes(tmp_path, expected, cli):
    options = ["dataset", str(tmp_path), "--rows=3000", "--qubits=5", "--label=trace-distance"]
    with subprocess.Popen([sys.executable, "-m", "qcaliper", *options, "--workers=1"]) as process:
        wait_for(tmp_path / "shard-000002.npz")
        process.send_signal(signal.SIGSTOP)
        refusal = cli.error(*options)
        process.kill()
    assert "Another run" in refusal
    with pytest.raises(qc.InputError, match="finish it"):
        fingerprint(qc.open_dataset(tmp_path))
    assert cli.json(*options)["rows"] == 3000
    assert fingerprint(qc.open_dataset(tmp_path)) == expected
    assert not list(tmp_path.glob("*.partial"))


def test_a_full_disk_loses_nothing(tmp_path, expected, monkeypatch):
    def fill_up(descriptor):
        if len(list(tmp_path.glob("*.npz"))) == 5:
            raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", fill_up)
        with pytest.raises(qc.InputError, match="No space"):
            qc.make_dataset(tmp_path, RECIPE, 3000)
    assert fingerprint(qc.make_dataset(tmp_path, RECIPE, 3000)) == expected


@pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)
def test_a_cluster_that_loses_a_worker(tmp_path, expected):
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(host="127.0.0.1", **options) as cluster:
        shards_at_the_kill = []

        def kill_a_worker():
            wait_for(tmp_path / "shard-000001.npz")
            psutil.Process(cluster.workers[0].pid).kill()
            shards_at_the_kill.append(len(list(tmp_path.glob("*.npz"))))

        killer = threading.Thread(target=kill_a_worker)
        killer.start()
        dataset = qc.make_dataset(tmp_path, RECIPE, 3000, scheduler=cluster.scheduler_address)
        killer.join()
    assert shards_at_the_kill[0] < len(expected)
    assert fingerprint(dataset) == expected


def test_memory_stays_flat(tmp_path):
    def peak(rows):
        tracemalloc.start()
        try:
            qc.make_dataset(tmp_path / str(rows), RECIPE, rows, workers=1)
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(3000) < 1.5 * peak(300)


def test_runs_are_never_mixed(tmp_path):
    first = qc.make_dataset(tmp_path / "a", RECIPE, 10)
    other = qc.W1Pairs(5, label="trace-distance", seed=1)
    with pytest.raises(qc.InputError, match="seed is 0, not 1"):
        qc.make_dataset(tmp_path / "a", other, 10)
    qc.make_dataset(tmp_path / "b", other, 10)
    shutil.copy(tmp_path / "b" / "shard-000000.npz", tmp_path / "a")
    with pytest.raises(qc.InputError, match="another dataset"):
        first.columns("label")
    with pytest.raises(qc.InputError, match="neither empty nor a dataset"):
        qc.make_dataset(tmp_path, RECIPE, 10)


def test_a_damaged_shard_can_be_made_again(tmp_path):
    whole = fingerprint(qc.make_dataset(tmp_path, RECIPE, 200))
    (tmp_path / "shard-000001.npz").write_bytes(b"PK")
    with pytest.raises(qc.InputError, match="delete it"):
        fingerprint(qc.open_dataset(tmp_path))
    (tmp_path / "shard-000001.npz").unlink()
    assert fingerprint(qc.make_dataset(tmp_path, RECIPE, 200)) == whole


def test_version_1_still_opens():
    rho, sigma, label, family = qc.open_dataset(FIXTURE).columns("rho", "sigma", "label", "family")
    np.testing.assert_allclose(qc.w1_batch(rho, sigma).value, label, rtol=2e-6)
    assert family.tolist() == ["pure", "mixed", "choi", "product", "ghz"]


def test_a_later_version_is_refused(tmp_path):
    manifest = json.loads((FIXTURE / "manifest.json").read_text()) | {"version": 2}
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(qc.InputError, match="Upgrade"):
        qc.open_dataset(tmp_path)


def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(qc.InputError, match=r"pip install '\.\[cluster\]'"):
        qc.make_dataset(tmp_path, RECIPE, 10, scheduler="tcp://127.0.0.1:1")
