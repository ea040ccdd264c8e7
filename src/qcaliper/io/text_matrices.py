"""A matrix or a ket that was typed, printed or exported as text.

Patterns that scan a whole file begin with a plain character, and look behind only after it. That
lets the scan skip the digits.
"""

import csv
import itertools
import re
from pathlib import Path

from qcaliper.errors import InputError
from qcaliper.io.basis_labels import Grid, without_labels
from qcaliper.io.files import read_text
from qcaliper.io.rows import Row
from qcaliper.io.written_numbers import parse_number
from qcaliper.quantum.dims import check_dimension
from qcaliper.quantum.types import Array

_COMMENT = re.compile(
    r"""\(\*.*?\*\)                       # Mathematica's.
    | \#(?<![^\s"].)(?![A-Z/0]+!|N/A).*   # Python's, but not Excel's #DIV/0! or #N/A.
    | %(?<![^\s"].).*                     # MATLAB's.
    | /(?<![^\s"].)/.*""",
    re.VERBOSE,
)
_INNER_LIST = re.compile(r"[\[{]([^][{}]*)[]}]")
_NESTED = re.compile(r"[\[{]\s*[\[{]")
_NOT_A_PLAIN_LIST = [
    (re.compile(r"[\[{]\s*[\[{]\s*[\[{]"), "holds a stack. Save it as .npy, .mat or JSON"),
    (re.compile(r"\{[^{}]*[A-Za-z]\["), "holds exact expressions. Apply N[] before exporting"),
    (
        re.compile(r"[]}]\s*(\.?'|[*/^+-])|[*/]\s*[\[{]|=\s*-\s*[\[{]"),
        "holds an expression around its brackets. Save the numbers that it gives",
    ),
]

_DIGIT, _WORD = re.compile(r"\d"), re.compile(r"[^\W\d]{3}")
_PAIR_WITH_POINTS = re.compile(r"\([^()]*\.[^()]*,")  # (0.5,0.1)
_ZERO_COMMA = re.compile(r"0(?<![\d,]0),\d+(?![\d,])")  # 0,5 but not 0,1,0
_SPACED_NUMBERS = re.compile(r"\d +[-\d]")
_QUOTED = re.compile('"[^"]*"')
_LINES_JUDGED = 16

_BRACKETED = re.compile(r"\([^()\s,]*+[\s,][^()]*\)")  # (0.5, 0.1) or (0.5 + 0.1i)
_SPACED_COMPLEX = re.compile(
    r"""\s(?: (?<=[\d.]\s) \s* ([-+−]) \s+ (?=\S*\s?\*?\s?[ijI]\b|[ijI])  # 0.5 + 0.1i
            | \s* (?=\*?I\b) )                                            # 0.1 I""",
    re.VERBOSE,
)
_NUMPY_PADDING = re.compile(r" (?<=[\d.] )(?=[-+][\d.]+(e[-+]?\d+)?j)")  # 0.5 +0.j
_NUMPY_ENTRY = re.compile(r".*[\d.][-+][\d.e+-]+j")
_ACCOUNTING = re.compile(r"\(\d*\.\d+\)")
_HIDDEN_COMMA = "\x01"


def read_text_matrix(path: Path) -> Array:
    """The table of numbers, without titles, comments, basis labels and empty rows or columns."""
    lines = _lines(_COMMENT.sub("", read_text(path)), path)
    separator, decimal_comma = _separator([text for _, text in lines])
    rows = [Row(number, _cells(text, separator)) for number, text in lines]
    rows = [row for row in rows if any(row.cells)]
    check_dimension(max([len(rows), *(len(row.cells) for row in rows)]) // 2 - 1, str(path))
    _refuse_accounting(rows, path)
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
    lines = _INNER_LIST.sub("@", text).split("\n")
    return any("@" not in line and _is_numeric(line) for line in lines)


def _is_numeric(line: str) -> bool:
    return bool(_DIGIT.search(line)) and not _WORD.search(line)


def _separator(lines: list[str]) -> tuple[str, bool]:
    """By the last line of numbers, which no title can sway; and if commas are decimal marks."""
    numeric, with_digits = (
        list(itertools.islice(filter(test, reversed(lines)), _LINES_JUDGED))
        for test in (_is_numeric, _DIGIT.search)
    )
    judged = numeric or with_digits or [""]
    last = _BRACKETED.sub("0", judged[0]).strip(" ;")
    for separator in "\t;":
        if separator in last.strip():
            return separator, not any(map(_PAIR_WITH_POINTS.search, judged))
    if any('"' in line for line in judged) and "," in _QUOTED.sub("", last):
        return ",", True
    if _has_decimal_commas_between_spaces(judged):
        return " ", True
    return ("," if "," in last else " "), False


def _has_decimal_commas_between_spaces(lines: list[str]) -> bool:
    text = "\n".join(lines)
    if "." in text or not _ZERO_COMMA.search(text):
        return False
    is_one_column = len(lines) > 2 and all(line.count(",") < 2 for line in lines)
    return is_one_column or bool(_SPACED_NUMBERS.search(text))


def _cells(line: str, separator: str) -> list[str]:
    line = _BRACKETED.sub(lambda match: "".join(match[0].split()).replace(",", _HIDDEN_COMMA), line)
    if separator == " ":
        cells = _joined_parts(_SPACED_COMPLEX.sub(r"\1", line).strip(" ;").replace('"', "").split())
    else:
        cells = next(csv.reader([line.rstrip(" ;")], delimiter=separator, skipinitialspace=True))
    return [cell.replace(_HIDDEN_COMMA, ",").strip() for cell in cells]


def _refuse_accounting(rows: list[Row], path: Path) -> None:
    """To a spreadsheet (0.5) is negative, and to Python it is positive."""
    for line, cells in rows:
        cell = next(filter(_ACCOUNTING.fullmatch, cells), None)
        if cell and _is_numeric(" ".join(cells)):
            raise InputError(f"Line {line} of {path}: {cell} may be negative. Write its sign.")


def _joined_parts(words: list[str]) -> list[str]:
    """NumPy pads real parts with spaces. It gives every entry an imaginary part."""
    joined = _NUMPY_PADDING.sub("", " ".join(words)).split()
    return joined if all(map(_NUMPY_ENTRY.fullmatch, joined)) else words
