"""What each column of a table of samples holds: the label, numbers, DNA or text."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from qcaliper.errors import InputError

LABEL, NUMBER, DNA, TEXT, UNUSED = "label", "number", "dna", "text", "unused"

_LABEL_NAMES = {"label", "labels", "class", "target", "y", "category", "outcome"}
_IDENTIFIER_NAME = re.compile(r"|index|unnamed: 0|(.*[ _])?id")
_NUMBER = re.compile(r"[-+−$€£]*(\d[\d.,' ]*|[.,]\d+)(e[-+]?\d+)?[%$€£]?|nan|-?inf", re.IGNORECASE)
_BASES = re.compile(r"[ACGTURYSWKMBDHVN-]{8,}", re.IGNORECASE)
_CELLS_JUDGED, _MOST_CLASSES, _LONGEST_NAME = 200, 50, 40


class Layout(NamedTuple):
    """The kind of each column of a table, and its name if there was a header."""

    kinds: tuple[str, ...]
    names: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()  # If they are known.

    @property
    def used(self) -> list[str]:
        """The kinds of the columns to learn from."""
        return [kind for kind in self.kinds if kind not in {LABEL, UNUSED}]

    def title(self, column: int) -> str:
        return repr(self.names[column]) if self.names else str(column + 1)

    def __str__(self) -> str:
        parts = []
        for kind in dict.fromkeys(self.kinds):
            own = [self.title(k) for k, each in enumerate(self.kinds) if each == kind]
            parts.append(f"{kind}: {', '.join(own) if len(own) < 6 else f'{len(own):,} columns'}")
        return "; ".join(parts)


def infer_layout(
    columns: Sequence[Sequence[str]], label: str | None, wanted: Sequence[str] | None
) -> Layout:
    """Columns are chosen by name, or by number from 1.

    Unless they are asked for, identifiers are left out: they often give the class away.
    """
    kinds = [_kind(column[1:]) for column in columns]
    named = [word for word in [label, *(wanted or [])] if word and not word.isdecimal()]
    is_headed = has_header(columns, kinds, named)
    names = tuple(column[0] for column in columns) if is_headed else ()
    bodies, layout = [column[is_headed:] for column in columns], Layout(tuple(kinds), names)
    if wanted:
        used = {_position(word, layout) for word in wanted}
    else:
        titles = names or ["?"] * len(kinds)
        used = {k for k in range(len(kinds)) if not _is_identifier(bodies[k], kinds[k], titles[k])}
    kinds = [kind if k in used else UNUSED for k, kind in enumerate(kinds)]
    kinds[_position(label, layout) if label else _label_position(bodies, layout)] = LABEL
    if set(kinds) <= {LABEL, UNUSED}:
        raise InputError("No column holds text, DNA or numbers to learn from. Use --columns.")
    return Layout(tuple(kinds), names)


def has_header(
    columns: Sequence[Sequence[str]], kinds: Sequence[str], names: Sequence[str] = ()
) -> bool:
    """Whether the first row has a known name, or is unlike the rest wherever that can be told."""
    known, is_unlike = _LABEL_NAMES | {name.casefold() for name in names}, []
    for (first, *rest), kind in zip(columns, kinds, strict=True):
        values = {cell.casefold() for cell in rest}
        if first.casefold() in known - values:
            return True
        if kind in {NUMBER, DNA}:
            is_unlike.append(_kind([first]) != kind)
        elif len(values) <= len(rest) / 2:
            is_unlike.append(first.casefold() not in values)
        elif len(first) > _LONGEST_NAME:
            is_unlike.append(False)
    return bool(is_unlike) and all(is_unlike)


def _kind(cells: Sequence[str]) -> str:
    judged = [cell for cell in cells[:: len(cells) // _CELLS_JUDGED + 1] if cell]
    for kind, pattern in [(NUMBER, _NUMBER), (DNA, _BASES)]:
        if 2 * sum(pattern.fullmatch(cell) is not None for cell in judged) > len(judged):
            return kind
    return TEXT


def _is_identifier(cells: Sequence[str], kind: str, name: str) -> bool:
    if kind == DNA or 2 * len(set(cells)) <= len(cells):
        return False
    if kind == NUMBER and _counts_rows(cells):
        return True
    words = sum(cell.isascii() and " " not in cell for cell in cells)
    are_words = kind == TEXT and words > 0.8 * len(cells)
    return are_words or _IDENTIFIER_NAME.fullmatch(name.casefold()) is not None


def _counts_rows(cells: Sequence[str]) -> bool:
    first = int(cells[0] == "1")
    return all(cell == str(k) for k, cell in enumerate(cells, first))


def _position(word: str, layout: Layout) -> int:
    names = [name.casefold() for name in layout.names]
    if word.casefold() in names:
        return names.index(word.casefold())
    if word.isdecimal() and 1 <= int(word) <= len(layout.kinds):
        return int(word) - 1
    known = f", or one of {', '.join(layout.names[:20])}" if names else ""
    raise InputError(
        f"There is no column {word!r}. Give a number from 1 to {len(layout.kinds)}{known}."
    )


def _label_position(bodies: Sequence[Sequence[str]], layout: Layout) -> int:
    """A column that is named like a label, or else an outer one with only a few values."""
    found = [k for k, name in enumerate(layout.names) if name.casefold() in _LABEL_NAMES]
    if not found:
        few = [
            k
            for k, cells in enumerate(bodies)
            if layout.kinds[k] != DNA and _could_be_labels(cells)
        ]
        found = few if len(few) == 1 else [k for k in few if k in {0, len(bodies) - 1}]
    if len(found) != 1:
        doubt = f"It could be {' or '.join(map(layout.title, found))}. " if found else ""
        raise InputError(f"Which column is the label? {doubt}Give its name or number as --label.")
    return found[0]


def _could_be_labels(cells: Sequence[str]) -> bool:
    count = len({cell.casefold() for cell in cells})
    return 2 <= count <= min(_MOST_CLASSES, len(cells) / 2)
