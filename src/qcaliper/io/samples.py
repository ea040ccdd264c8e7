"""Samples for a classifier, from a file in any of the formats that hold them."""

import collections
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from qcaliper.errors import InputError
from qcaliper.io import tables
from qcaliper.io.archive import check_unpacked_size
from qcaliper.io.cells import meaning
from qcaliper.io.columns import Layout
from qcaliper.io.files import PathLike, read_text, reading
from qcaliper.quantum.types import Array

MAX_COLUMNS = 2**26

_FASTA = {".fa", ".fasta", ".fna", ".fas"}
_SVMLIGHT = {".svm", ".svmlight", ".libsvm"}
_LABEL_MEMBERS = ["y", "labels", "label", "target"]


class Samples(NamedTuple):
    """The inputs of a route, their labels if the file has any, and a table's layout."""

    inputs: Any
    labels: Array | None
    layout: Layout | None


def read_samples(
    path: PathLike,
    *,
    label: str | None = None,
    columns: Sequence[str] | None = None,
    labels: PathLike | None = None,
    like: Layout | None = None,
) -> Samples:
    """Read a CSV, TSV, FASTA, svmlight or sparse .npz file. Labels are always strings.

    Args:
        label: A table's column of labels, by name or by number from 1. By default it is found.
        columns: Those to learn from. By default, all but identifiers.
        labels: A file with a label on each line, if the samples have none.
        like: The layout of the table that a model was trained on.
    """
    file, suffix = Path(path), Path(path).suffix.lower()
    is_table = suffix not in {".npz", *_FASTA, *_SVMLIGHT}
    if (label or columns) and not is_table:
        raise InputError(f"--label and --columns are for tables, and {file} is not one.")
    layout = None
    if suffix == ".npz" or suffix in _SVMLIGHT:
        inputs, names = _read_npz(file) if suffix == ".npz" else _read_svmlight(file)
    elif suffix in _FASTA:
        inputs, names, layout = tables.read_fasta(file)
    elif like is not None:
        inputs, names, layout = tables.read_table_like(file, like)
    else:
        inputs, names, layout = tables.read_table(file, label, columns, is_labelled=labels is None)
    if labels is not None:
        names = _read_labels(Path(labels), inputs.shape[0])
    if names is not None and len(names) != inputs.shape[0]:
        raise InputError(
            f"{file} has {inputs.shape[0]:,} samples, but there are {len(names):,} labels."
        )
    spelt = None if names is None else same_spelling(names)
    if layout is not None and spelt is not None:
        layout = layout._replace(classes=tuple(np.unique(spelt).tolist()))
    return Samples(inputs, spelt, layout)


def same_spelling(labels: Sequence[str], preferred: Sequence[str] = ()) -> Array:
    """Labels that differ only in case, or as 1 and 1.0 do, get their commonest spelling."""
    counts = collections.Counter(labels)
    spellings = {
        meaning(each): each for each in [*sorted(counts, key=counts.__getitem__), *preferred]
    }
    respelt = {each: spellings[meaning(each)] for each in counts}
    return np.array([respelt[each] for each in labels])


def _written(label: Any) -> str:
    if isinstance(label, bytes):
        return label.decode()
    return f"{label:.15g}" if isinstance(label, float) else str(label)


def _read_labels(path: Path, count: int) -> list[str]:
    """One more line than there are samples is a header, if it does not recur."""
    if path.suffix.lower() == ".npy":
        with reading(path, "a .npy file"):
            return list(map(_written, np.load(path, "r").ravel().tolist()))
    lines = [line.strip(' \t"') for line in read_text(path).split("\n") if line.strip()]
    return lines[1:] if len(lines) == count + 1 and lines[0] not in lines[1:] else lines


def _read_npz(path: Path) -> tuple[Any, list[str] | None]:
    with reading(path, "a sparse matrix from scipy.sparse.save_npz"):
        check_unpacked_size(path)
        matrix = sparse.load_npz(path)
        if hasattr(matrix, "check_format"):
            matrix.check_format(full_check=True)
        with np.load(path) as arrays:
            labels = [arrays[name].ravel().tolist() for name in _LABEL_MEMBERS if name in arrays]
        return _checked(matrix, path), list(map(_written, labels[0])) if labels else None


def _read_svmlight(path: Path) -> tuple[Any, list[str]]:
    """Column 0 may stay empty: guessing the base of the indices could differ between two files."""
    from sklearn.datasets import load_svmlight_file

    with reading(path, "svmlight"):
        matrix, labels = load_svmlight_file(io.BytesIO(read_text(path).encode()), zero_based=True)
    return _checked(matrix, path), list(map(_written, labels.tolist()))


def _checked(matrix: Any, path: Path) -> Any:
    """As compressed rows."""
    if matrix.ndim != 2 or not matrix.shape[0] or max(matrix.shape) > MAX_COLUMNS:
        raise InputError(
            f"{path} has the shape {matrix.shape}; the limit is {MAX_COLUMNS:,} each way."
        )
    rows = sparse.csr_array(matrix)
    if np.iscomplexobj(rows.data) or not (np.abs(rows.data) < 1e38).all():
        raise InputError(f"{path} has entries that are not real numbers under 1e38.")
    return rows
