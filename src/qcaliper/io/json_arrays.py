"""The arrays of numbers in a JSON document."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from qcaliper.io.complex_parts import from_pairs, imaginary_partner
from qcaliper.io.files import read_text
from qcaliper.io.written_numbers import parse_number
from qcaliper.quantum.types import Array


def read_json_arrays(path: Path) -> dict[str, Array]:
    """By their paths of keys, such as `run/0/rho`."""
    return {name: from_pairs(array) for name, array in _arrays(json.loads(read_text(path)), "")}


def _arrays(node: Any, name: str) -> Iterator[tuple[str, Array]]:
    if isinstance(node, list) and (array := _as_array(node)) is not None:
        yield name, array
    elif isinstance(node, dict | list):
        children = node.items() if isinstance(node, dict) else enumerate(node)
        if isinstance(node, list) and any(not isinstance(item, dict) for item in node):
            if _has_number(node):
                yield name, np.full(len(node), None)
            return
        for key, child in children:
            yield from _arrays(child, f"{name}/{key}".lstrip("/"))


def _as_array(node: list[Any]) -> Array | None:
    try:
        array = np.array(node)
        return array if array.dtype.kind in "iuf" else np.array(_parsed(node), complex)
    except (TypeError, ValueError, OverflowError):
        return None


def _parsed(node: Any) -> Any:
    """Entries may be strings, or objects with a real and an imaginary part."""
    if isinstance(node, list):
        return list(map(_parsed, node))
    if isinstance(node, dict):
        for key in node:
            if (partner := imaginary_partner(key, node)) and not partner[0]:
                return np.add(_parsed(node[key]), 1j * np.array(_parsed(node[partner[1]])))
    number = parse_number(node) if isinstance(node, str) else node
    if isinstance(number, bool) or not isinstance(number, int | float | complex):
        raise TypeError
    return number


def _has_number(node: Any) -> bool:
    """Whether a list that is no array may have been meant as one."""
    return any(
        _has_number(item) if isinstance(item, list) else type(item) in {int, float} for item in node
    )
