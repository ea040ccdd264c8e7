"""The numeric arrays in a file. In binary formats they are listed without being read."""

import contextlib
import functools
import math
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.complex_parts import imaginary_partner
from qcaliper.io.count_tables import TABLE_SUFFIXES
from qcaliper.io.files import reading
from qcaliper.io.json_arrays import read_json_arrays
from qcaliper.io.text_matrices import read_text_matrix
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import check_bytes

Key: TypeAlias = tuple[int | slice, ...]

_BYTES_PER_ENTRY = 16
_HDF5_MAT_VERSION = 2
_MATLAB_NUMBERS = ("double", "single", "int", "uint", "sparse", "logical")
_PICKLED = (
    "holds pickled Python objects, which can run code when loaded. Save plain numbers instead, "
    "such as np.save(path, state.full()) for a QuTiP state, after qutip.qload if you trust the file"
)
_PICKLE_SUFFIXES = (".qu", ".pkl", ".pickle")
_RAGGED = "has rows of different lengths, or entries that are not numbers"
_UNEQUAL_PARTS = "has a real and an imaginary part of different shapes"
_CONTAINER = "is a MATLAB {}. Save the numbers as one full array, in a variable of its own"


class Variable(NamedTuple):
    """An array's shape as its author saw it, and a function that reads an index for each axis."""

    shape: tuple[int, ...]
    read: Callable[[Key], Array]
    refusal: str = ""  # Why it cannot be read, though it may hold a state.


@contextlib.contextmanager
def open_variables(path: Path) -> Iterator[dict[str, Variable]]:
    """The file's arrays by name. They can be read while the context is open."""
    suffix = path.suffix.lower()
    with reading(path, f"a {suffix} file"), contextlib.ExitStack() as opened:
        if suffix in _PICKLE_SUFFIXES:
            raise InputError(f"{path} {_PICKLED}.")
        if suffix not in _READERS:
            raise InputError(
                f"{path} has an unknown format. The formats are {', '.join(_READERS)}."
            )
        yield _with_parts_joined(_READERS[suffix](path, opened))


def in_memory(array: Array) -> Variable:
    return Variable(array.shape, array.__getitem__)


def check_entries(shape: tuple[int, ...], name: str) -> None:
    check_bytes(math.prod(shape) * _BYTES_PER_ENTRY, name)


def _npy(path: Path, opened: contextlib.ExitStack) -> dict[str, Variable]:
    shape, dtype = _npy_header(opened.enter_context(path.open("rb")))
    if dtype.hasobject:
        return {"": _unreadable(shape, _PICKLED)}
    return {"": Variable(shape, lambda key: np.load(path, mmap_mode="r")[key])}


def _npz(path: Path, opened: contextlib.ExitStack) -> dict[str, Variable]:
    members = opened.enter_context(zipfile.ZipFile(path))

    def load(member: str) -> Array:
        with members.open(member) as file:
            return np.lib.format.read_array(file, allow_pickle=False)

    variables = {}
    for member in (name for name in members.namelist() if name.endswith(".npy")):
        with members.open(member) as file:
            shape, dtype = _npy_header(file)
        name = member.removesuffix(".npy")
        if dtype.hasobject:
            variables[name] = _unreadable(shape, _PICKLED)
        elif dtype.kind in "biufc":
            variables[name] = _read_whole(shape, functools.partial(load, member), f"{path}:{name}")
    return variables


def _mat(path: Path, opened: contextlib.ExitStack) -> dict[str, Variable]:
    import scipy.io

    try:
        version = scipy.io.matlab.matfile_version(path)[0]
    except scipy.io.matlab.MatReadError as error:
        raise ValueError(error) from None
    if version == _HDF5_MAT_VERSION:
        return {name: _reversed_axes(v) for name, v in _hdf5(path, opened).items()}

    def load(name: str) -> Array:
        value = scipy.io.loadmat(path, variable_names=[name])[name]
        return value.toarray() if hasattr(value, "toarray") else value

    variables = {}
    for name, shape, kind in scipy.io.whosmat(path):
        if kind.startswith(_MATLAB_NUMBERS):
            variables[name] = _read_whole(shape, functools.partial(load, name), f"{path}:{name}")
        elif kind != "char":
            variables[name] = _unreadable(shape, _CONTAINER.format(kind))
    return variables


def _hdf5(path: Path, opened: contextlib.ExitStack) -> dict[str, Variable]:
    import h5py

    file = opened.enter_context(h5py.File(path, "r"))
    names: list[str] = []
    file.visit_links(names.append)
    variables = {}
    for name, node in ((name, file.get(name)) for name in names if not name.startswith("#")):
        if node is None or "MATLAB_sparse" in node.parent.attrs:
            continue
        if "MATLAB_sparse" in node.attrs:
            variables[name] = _unreadable((), _CONTAINER.format("sparse matrix"))
        elif isinstance(node, h5py.Dataset) and (variable := _dataset(node)):
            variables[name] = variable
    return variables


def _json(path: Path, opened: contextlib.ExitStack) -> dict[str, Variable]:
    return {
        name: _unreadable(array.shape, _RAGGED) if array.dtype == object else in_memory(array)
        for name, array in read_json_arrays(path).items()
    }


def _text(path: Path, opened: contextlib.ExitStack) -> dict[str, Variable]:
    return {"": in_memory(read_text_matrix(path))}


def _with_parts_joined(variables: dict[str, Variable]) -> dict[str, Variable]:
    """`rho_re` and `rho_im` become `rho`, so that half of a state is never taken for the whole."""
    joined = dict(variables)
    for name, real in variables.items():
        stem, partner = imaginary_partner(name, variables) or (name, name)
        if stem not in variables and partner in joined:
            del joined[name]
            joined[stem] = _from_parts(real, joined.pop(partner))
    return joined


def _from_parts(real: Variable, imaginary: Variable) -> Variable:
    if real.refusal or imaginary.refusal or real.shape != imaginary.shape:
        return _unreadable(real.shape, real.refusal or imaginary.refusal or _UNEQUAL_PARTS)
    return Variable(real.shape, lambda key: real.read(key) + 1j * imaginary.read(key))


def _dataset(node: Any) -> Variable | None:
    matlab_class = node.attrs.get("MATLAB_class")
    if node.shape is None or matlab_class == b"char":
        return None
    if matlab_class == b"cell":
        return _unreadable(node.shape, _CONTAINER.format("cell"))
    if parts := _complex_fields(node.dtype):
        return Variable(node.shape, lambda key: _combined(node[key], *parts))
    return Variable(node.shape, node.__getitem__) if node.dtype.kind in "biufc" else None


def _complex_fields(dtype: np.dtype[Any]) -> tuple[str, str] | None:
    """The names of a compound type's real and imaginary parts, such as MATLAB's and Julia's."""
    by_initial = {name[0].lower(): name for name in dtype.names or ()}
    return (by_initial["r"], by_initial["i"]) if by_initial.keys() == {"r", "i"} else None


def _combined(compound: Array, real: str, imaginary: str) -> Array:
    return compound[real] + 1j * compound[imaginary]


def _reversed_axes(stored: Variable) -> Variable:
    """MATLAB writes column-major data to HDF5, so its axes appear there in reverse."""
    return stored._replace(shape=stored.shape[::-1], read=lambda key: stored.read(key[::-1]).T)


def _read_whole(shape: tuple[int, ...], load: Callable[[], Array], name: str) -> Variable:
    """A variable of a format that cannot read a part of one."""

    def read(key: Key) -> Array:
        check_entries(shape, name)
        return load()[key]

    return Variable(shape, read)


def _npy_header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    npy = np.lib.format
    short = npy.read_magic(file) == (1, 0)
    shape, _, dtype = (npy.read_array_header_1_0 if short else npy.read_array_header_2_0)(file)
    return shape, dtype


def _unreadable(shape: tuple[int, ...], refusal: str) -> Variable:
    return Variable(shape, lambda _: np.empty(0), refusal)


_READERS = {".npy": _npy, ".npz": _npz, ".mat": _mat, ".h5": _hdf5, ".hdf5": _hdf5, ".hdf": _hdf5}
_READERS |= {".json": _json} | dict.fromkeys([*TABLE_SUFFIXES, ".m", ".wl"], _text)
SUFFIXES = tuple(_READERS)
