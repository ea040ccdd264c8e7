"""A matrix or a ket that was typed, printed or exported as text."""

import csv
import re
from pathlib import Path

from qcaliper.errors import InputError
from qcaliper.io.basis_labels import Grid, without_labels
from qcaliper.io.files import read_text
from qcaliper.io.rows import Row
from qcaliper.io.written_numbers import parse_number
from qcaliper.quantum.dims import check_dimension
from qcaliper.quantum.types import Array

_COMMENT = re.compile(r"\(\*.*?\*\)|(?:^|(?<=[\s\"]))(?:#(?![A-Z/0]+!|N/A)|%|//).*", re.MULTILINE)
_INNER_LIST = re.compile(r"[\[{]([^][{}]*)[]}]")
_NESTED = re.compile(r"[\[{]\s*[\[{]")
_SPACED_COMPLEX = re.compile(r"(?<=[\d.])\s+([-+−])\s+(?=\S*\s?\*?\s?[ijI]\b|[ijI])|\s+(?=\*?I\b)")
_BRACKETED = re.compile(r"\([^()\s,]*[\s,][^()]*\)")  # With a separator inside.
_NOT_A_PLAIN_LIST = [
    (re.compile(r"[\[{]\s*[\[{]\s*[\[{]"), "holds a stack. Save it as .npy, .mat or JSON"),
    (re.compile(r"\{[^{}]*[A-Za-z]\["), "holds exact expressions. Apply N[] before exporting"),
    (
        re.compile(r"[]}]\s*(\.?'|[*/^+-])|[*/]\s*[\[{]|=\s*-\s*[\[{]"),
        "holds an expression around its brackets. Save the numbers that it gives",
    ),
]
_HIDDEN_COMMA = "\x01"
_LINES_JUDGED = 16


def read_text_matrix(path: Path) -> Array:
    """The table of numbers, without titles, comments, basis labels and empty rows or columns."""
    lines = _lines(_COMMENT.sub("", read_text(path)), path)
    separator, decimal_comma = _separator([text for _, text in lines])
    rows = [Row(number, _cells(text, separator)) for number, text in lines]
    rows = [row for row in rows if any(row.cells)]
    check_dimension(max([len(rows), *(len(row.cells) for row in rows)]) // 2 - 1, str(path))
    numbers = [[parse_number(c, decimal_comma=decimal_comma) for c in row.cells] for row in rows]
    if not any(number is not None for row in numbers for number in row):
        raise InputError(f"{path} holds no numbers.")
    table = without_labels(Grid(rows, numbers), path)
    return table if table.imag.any() else table.real


def _lines(text: str, path: Path) -> list[tuple[int, str]]:
    """Within brackets, rows end at the brackets or at semicolons, wherever the lines are broken."""
    lists = list(_INNER_LIST.finditer(text))
    if not _NESTED.search(text) and (not lists or _has_rows_outside(text)):
        return [(k, line) for k, line in enumerate(text.split("\n"), 1) if line.strip()]
    for pattern, defect in _NOT_A_PLAIN_LIST:
        if pattern.search(text):
            raise InputError(f"{path} {defect}.")
    lines, number, position = [], 1, 0
    for match in lists:
        number, position = number + text.count("\n", position, match.start()), match.start()
        is_matlab = len(lists) == 1 and match[0][0] == "["
        pieces = re.split(r"[;\n]", match[1]) if is_matlab else [match[1].replace("\n", " ")]
        lines += [(number, piece) for piece in pieces if piece.strip()]
    return lines


def _has_rows_outside(text: str) -> bool:
    """Then the brackets are part of a title, or of an expression."""
    return any("@" not in line for line in _without_words(_INNER_LIST.sub("@", text).split("\n")))


def _without_words(lines: list[str]) -> list[str]:
    """Those that have digits, and are not titles."""
    return [line for line in lines if re.search(r"\d", line) and not re.search(r"[^\W\d]{3}", line)]


def _separator(lines: list[str]) -> tuple[str, bool]:
    """By the last line of numbers, which no title can sway; and if commas are decimal marks."""
    body = _without_words(lines) or [line for line in lines if re.search(r"\d", line)] or [""]
    body = body[-_LINES_JUDGED:]
    last = _BRACKETED.sub("0", body[-1]).strip(" ;")
    for separator in "\t;":
        if separator in last.strip():
            return separator, not any(re.search(r"\([^()]*\.[^()]*,", line) for line in body)
    if any('"' in line for line in body) and "," in re.sub('"[^"]*"', "", last):
        return ",", True
    text = "\n".join(body)
    has_decimal_commas = "." not in text and re.search(r"(?<![\d,])0,\d+(?![\d,])", text)
    is_spaced = re.search(r"\d +[-\d]", text) or (
        len(body) > 2 and all(line.count(",") < 2 for line in body)
    )
    if has_decimal_commas and is_spaced:
        return " ", True
    return ("," if "," in last else " "), False


def _cells(line: str, separator: str) -> list[str]:
    line = _BRACKETED.sub(lambda match: "".join(match[0].split()).replace(",", _HIDDEN_COMMA), line)
    if separator == " ":
        cells = _joined_parts(_SPACED_COMPLEX.sub(r"\1", line).strip(" ;").replace('"', "").split())
    else:
        cells = next(csv.reader([line.rstrip(" ;")], delimiter=separator, skipinitialspace=True))
    return [cell.replace(_HIDDEN_COMMA, ",").strip() for cell in cells]


def _joined_parts(words: list[str]) -> list[str]:
    """NumPy pads real parts, as in `0.5 +0.j`. It gives every entry an imaginary part."""
    text = " ".join(words)
    joined = re.sub(r"(?<=[\d.]) (?=[-+][\d.]+(e[-+]?\d+)?j)", "", text).split()
    is_numpy = all(re.fullmatch(r".*[\d.][-+][\d.e+-]+j", word) for word in joined)
    return joined if is_numpy else words
