"""An observable by its largest terms."""

import functools

import numpy as np

from qcaliper.quantum.bases import expand, squared_norms
from qcaliper.quantum.types import Array, Dims
from qcaliper.report.content import Section, Table

_TERMS_SHOWN, _VISIBLE = 12, 1e-3


def leading_terms(observable: Array, dims: Dims) -> dict[str, float]:
    """Of Pauli strings, or for qudits of products of Gell-Mann matrices. Site 0 is leftmost."""
    terms = expand(observable, dims) / functools.reduce(np.kron, map(squared_norms, dims))
    terms[0] = 0  # The identity has no bearing on a difference of states.
    largest = np.argsort(-np.abs(terms).round(9), kind="stable")[:_TERMS_SHOWN]
    shown = largest[np.abs(terms[largest]) > _VISIBLE * np.abs(terms).max()]
    return {_name(int(k), dims): float(terms[k]) for k in shown}


def terms_section(observable: Array, dims: Dims, remark: str) -> Section:
    rows = [[name, f"{value:+.4f}"] for name, value in leading_terms(observable, dims).items()]
    text = f"{remark} These are its largest terms, with site 0 leftmost."
    return Section("The observable", [text], Table(["Term", "Coefficient"], rows))


def _name(index: int, dims: Dims) -> str:
    levels = np.unravel_index(index, np.square(dims))
    names = ["IXYZ"[k] if d == 2 or not k else f"λ{k}" for k, d in zip(levels, dims, strict=True)]
    return ("" if max(dims) == 2 else "⊗").join(names)
