import zipfile

import h5py
import numpy as np
import pytest
import scipy.io

import qcaliper as qc

STACK = qc.random_state(4, count=5, seed=0)
KETS = qc.random_ket(4, count=3, seed=0)
BASIS_STATES = np.array([np.diag(row) for row in np.eye(4)[[0, 3, 1, 2]]])


def write_hdf5(path, arrays):
    with h5py.File(path, "w") as file:
        file.update(arrays)


def write_mat73(path, arrays):
    """MATLAB's layout: a 512-byte header, reversed axes and compound complex numbers."""
    with h5py.File(path, "w", userblock_size=512) as file:
        for name, array in arrays.items():
            stored = np.atleast_2d(array).T
            file[name] = np.rec.fromarrays([stored.real, stored.imag], names="real,imag")
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")


WRITERS = {
    "a.npz": lambda path, arrays: np.savez_compressed(path, **arrays),
    "a.mat": scipy.io.savemat,
    "v73.mat": write_mat73,
    "A.H5": write_hdf5,
}


@pytest.fixture(params=WRITERS)
def saved(request, tmp_path):
    def save(**arrays):
        WRITERS[request.param](tmp_path / request.param, arrays)
        return str(tmp_path / request.param)

    return save


@pytest.mark.parametrize(
    ("stored", "index", "expected"),
    [
        (STACK[0], "", STACK[0]),
        (STACK, "", STACK),
        (STACK, "[3]", STACK[3]),
        (STACK, "[-1]", STACK[4]),
        (STACK, "[1:3]", STACK[1:3]),
        (STACK[:1], "[0]", STACK[0]),
        (STACK[:4], "[1]", STACK[1]),
        (np.moveaxis(STACK, 0, -1), "", STACK),
        (np.moveaxis(STACK, 0, -1), "[3]", STACK[3]),
        (np.moveaxis(STACK[:4], 0, -1), "[1]", STACK[1]),
        (np.array([STACK, STACK[::-1]]), "[1, 0]", STACK[4]),
        (np.array([STACK, STACK[::-1]]), "[1][0]", STACK[4]),
        (KETS[0], "", KETS[0]),
        (np.moveaxis(BASIS_STATES, 0, -1), "", BASIS_STATES),
        (KETS[0][:, None], "", KETS[0]),
        (KETS, "", KETS[..., None]),
        (KETS.T, "[2]", KETS[2]),
    ],
)
def test_layouts(saved, stored, index, expected):
    path = saved(rho=stored, shots=np.array(1000.0))
    np.testing.assert_array_equal(qc.read_state(path + index), expected)
    np.testing.assert_array_equal(qc.read_state(f"{path}:rho{index}"), expected)


def test_npy_keeps_its_precision_and_may_have_any_name(tmp_path):
    path = tmp_path / "run [2] at 1.5 K.npy"
    np.save(path, STACK.astype(np.complex64))
    assert qc.read_state(path).dtype == np.complex64
    np.testing.assert_allclose(qc.read_state(f"{path}[2]"), STACK[2], atol=1e-7)


def test_hdf5_groups(tmp_path):
    write_hdf5(tmp_path / "a.h5", {"run/1/rho": STACK[0], "note": "text"})
    np.testing.assert_array_equal(qc.read_state(tmp_path / "a.h5"), STACK[0])
    np.testing.assert_array_equal(qc.read_state(f"{tmp_path}/a.h5:/run/1/rho"), STACK[0])


@pytest.mark.parametrize(
    ("suffix", "message"),
    [
        ("", r"several arrays.*one \(4, 4\)"),
        (":other", "no array 'other'"),
        (":one[0]", "one state"),
        (":many[5]", "out of range"),
        (":many[4:2]", "out of range"),
        (":many[x]", "not an index"),
        (":many[::-1]", "not an index"),
        (":wide", "unit vectors"),
        (":twice", "trace is 2"),
    ],
)
def test_messages(saved, suffix, message):
    path = saved(one=STACK[0], many=STACK, wide=np.ones((4, 6)), twice=2 * STACK[0])
    with pytest.raises(qc.InputError, match=message):
        qc.read_state(path + suffix)


@pytest.mark.parametrize("name", ["a.npy", *WRITERS])
@pytest.mark.parametrize("kept", [0, 0.02, 0.5])
def test_truncated_files(tmp_path, name, kept):
    path = tmp_path / name
    WRITERS.get(name, lambda path, arrays: np.save(path, STACK))(path, {"rho": STACK})
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(qc.InputError, match=name):
        qc.read_state(path)


def test_pickles_are_refused(tmp_path):
    objects = np.array([{}, {}])
    np.save(tmp_path / "a.npy", objects)
    np.savez(tmp_path / "a.npz", rho=objects)
    for name in ["a.npy", "a.npz"]:
        with pytest.raises(qc.InputError, match="pickled"):
            qc.read_state(tmp_path / name)


@pytest.mark.parametrize("shape", [(10**6, 10**6), (10**9, 4, 4), (10**12,)])
def test_declared_sizes_are_refused_before_reading(tmp_path, shape):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file.create_dataset("rho", shape, complex)
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as file, file.open("rho.npy", "w") as member:
        header = {"descr": "<c16", "fortran_order": False, "shape": shape}
        np.lib.format.write_array_header_1_0(member, header)
    for name in ["a.h5", "a.npz"]:
        with pytest.raises(qc.InputError, match="limit"):
            qc.read_state(tmp_path / name)


def test_one_broken_state_does_not_turn_the_stack(tmp_path):
    np.save(tmp_path / "a.npy", [np.full((4, 4), np.nan), *STACK[1:4]])
    np.testing.assert_array_equal(qc.read_state(f"{tmp_path}/a.npy[1]"), STACK[1])


def test_a_vector_is_not_taken_in_place_of_a_container(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"result": {"rho": STACK[0]}, "times": np.arange(4.0)})
    np.savez(tmp_path / "a.npz", result={"rho": STACK[0]}, times=np.arange(4.0))
    for name, refusal in [("a.mat", "MATLAB struct"), ("a.npz", "pickled")]:
        with pytest.raises(qc.InputError, match=r"several arrays.*result.*times"):
            qc.read_state(tmp_path / name)
        with pytest.raises(qc.InputError, match=refusal):
            qc.read_state(f"{tmp_path / name}:result")
    scipy.io.savemat(tmp_path / "b.mat", {"notes": {"shots": 100}, "rho": STACK[0]})
    np.testing.assert_array_equal(qc.read_state(tmp_path / "b.mat"), STACK[0])


def test_hdf5_links(tmp_path):
    path = tmp_path / "run_0.5_12:30.h5"
    write_hdf5(path, {"1/rho": STACK[0], "last": h5py.SoftLink("/1/rho"), "x": h5py.SoftLink("/2")})
    np.testing.assert_array_equal(qc.read_state(f"{path}:last"), STACK[0])


@pytest.mark.parametrize(
    "name", ["~nobody-at-all/a.npy", "x" * 5000 + ".npy"], ids=["user", "long"]
)
def test_impossible_paths(name):
    with pytest.raises(qc.InputError):
        qc.read_state(name)
