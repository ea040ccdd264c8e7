"""The numeric arrays in a .npy, .npz, .mat or HDF5 file, listed without reading their numbers."""

import contextlib
import functools
import math
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeAlias

import numpy as np

from qcaliper.errors import InputError
from qcaliper.io.files import check_bytes, reading
from qcaliper.quantum.types import Array

Key: TypeAlias = tuple[int | slice, ...]

_BYTES_PER_ENTRY = 16
_HDF5_MAT_VERSION = 2
_MATLAB_NUMBERS = ("double", "single", "int", "uint", "sparse", "logical")


class Variable(NamedTuple):
    """An array's shape as its author saw it, and a function that reads an index for each axis."""

    shape: tuple[int, ...]
    read: Callable[[Key], Array]


@contextlib.contextmanager
def open_variables(path: Path) -> Iterator[dict[str, Variable]]:
    """The file's arrays by name. They can be read while the context is open."""
    suffix = path.suffix.lower()
    with reading(path, f"a {suffix} file"), contextlib.ExitStack() as opened:
        if suffix not in _READERS:
            raise InputError(
                f"{path} has an unknown format. The formats are {', '.join(_READERS)}."
            )
        yield _READERS[suffix](path, opened)


def check_entries(shape: tuple[int, ...], name: str) -> None:
    check_bytes(math.prod(shape) * _BYTES_PER_ENTRY, name)


def _npy(path: Path, opened: contextlib.ExitStack) -> dict[str, Variable]:
    shape, dtype = _npy_header(opened.enter_context(path.open("rb")))
    if dtype.hasobject:
        raise _pickle_refusal(path)
    return {"": Variable(shape, lambda key: np.array(np.load(path, mmap_mode="r")[key]))}


def _npz(path: Path, opened: contextlib.ExitStack) -> dict[str, Variable]:
    members = opened.enter_context(zipfile.ZipFile(path))

    def load(member: str) -> Array:
        with members.open(member) as file:
            return np.lib.format.read_array(file, allow_pickle=False)

    variables, pickled = {}, False
    for member in (name for name in members.namelist() if name.endswith(".npy")):
        with members.open(member) as file:
            shape, dtype = _npy_header(file)
        pickled |= dtype.hasobject
        if dtype.kind in "biufc":
            name = member.removesuffix(".npy")
            variables[name] = _read_whole(shape, functools.partial(load, member), f"{path}:{name}")
    if pickled and not any(variable.shape for variable in variables.values()):
        raise _pickle_refusal(path)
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

    return {
        name: _read_whole(shape, functools.partial(load, name), f"{path}:{name}")
        for name, shape, kind in scipy.io.whosmat(path)
        if kind.startswith(_MATLAB_NUMBERS)
    }


def _hdf5(path: Path, opened: contextlib.ExitStack) -> dict[str, Variable]:
    import h5py

    variables = {}

    def visit(name: str, node: Any) -> None:
        if not isinstance(node, h5py.Dataset) or node.shape is None or name.startswith("#"):
            return
        is_text = node.attrs.get("MATLAB_class") == b"char"
        if node.dtype.kind in "biufc" and not is_text:
            variables[name] = Variable(node.shape, node.__getitem__)
        elif parts := _complex_fields(node.dtype):
            variables[name] = Variable(node.shape, lambda key: _combined(node[key], *parts))

    opened.enter_context(h5py.File(path, "r")).visititems(visit)
    return variables


def _complex_fields(dtype: np.dtype[Any]) -> tuple[str, str] | None:
    """The names of a compound type's real and imaginary parts, such as MATLAB's and Julia's."""
    by_initial = {name[0].lower(): name for name in dtype.names or ()}
    return (by_initial["r"], by_initial["i"]) if by_initial.keys() == {"r", "i"} else None


def _combined(compound: Array, real: str, imaginary: str) -> Array:
    return compound[real] + 1j * compound[imaginary]


def _reversed_axes(stored: Variable) -> Variable:
    """MATLAB writes column-major data to HDF5, so its axes appear there in reverse."""
    return Variable(stored.shape[::-1], lambda key: stored.read(key[::-1]).T)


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


def _pickle_refusal(path: Path) -> InputError:
    return InputError(
        f"{path} holds pickled Python objects, which can run code when loaded. Save plain numbers "
        "instead, such as np.save(path, state.full()) for a QuTiP state."
    )


_READERS = {".npy": _npy, ".npz": _npz, ".mat": _mat, ".h5": _hdf5, ".hdf5": _hdf5, ".hdf": _hdf5}
