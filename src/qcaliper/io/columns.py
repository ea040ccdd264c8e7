"""What each column of a table of samples holds: the label, numbers, DNA, categories or text."""

import itertools
import re
from collections.abc import Sequence
from typing import NamedTuple

from qcaliper.errors import InputError

LABEL, NUMBER, DNA, CATEGORY, TEXT, UNUSED = "label", "number", "dna", "category", "text", "unused"

_LABEL_NAMES = {"label", "labels", "class", "target", "y"}
COMMON_NAMES = _LABEL_NAMES | {"id", "text", "message", "sentence", "sequence", "category"}

_IDENTIFIER_NAME = re.compile(r"|(?i:index|unnamed: 0|(.*[ _.-])?id)|.*[a-z](Id|ID)")
_NUMBERED_NAME = re.compile(r"(\D{1,20})\d+")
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
    columns: Sequence[Sequence[str]],
    label: str | None,
    wanted: Sequence[str] | None,
    *,
    is_labelled: bool,
) -> Layout:
    """Columns are chosen by name, or by number from 1.

    Unless they are asked for, identifiers and copies of the label are left out: they give it away.
    """
    kinds = [kind_of(column[1:]) for column in columns]
    named = [word for word in [label, *(wanted or [])] if word and not word.isdecimal()]
    is_headed = has_header(columns, kinds, named)
    names = tuple(column[0] for column in columns) if is_headed else ()
    bodies, layout = [column[is_headed:] for column in columns], Layout(tuple(kinds), names)
    labelling = None
    if label or is_labelled:
        labelling = _position(label, layout) if label else _label_position(bodies, layout)
    chosen = {_position(word, layout) for word in wanted or []}
    for k, cells in enumerate(bodies):
        if k == labelling:
            kinds[k] = LABEL
        elif wanted:
            kinds[k] = kinds[k] if k in chosen else UNUSED
        elif _is_identifier(cells, kinds[k], names[k] if names else "?") or (
            labelling is not None and _is_recoding(cells, bodies[labelling])
        ):
            kinds[k] = UNUSED
    if not (layout := Layout(tuple(kinds), names)).used:
        raise InputError(f"No column is left to learn from ({layout}). Choose them with --columns.")
    return layout


def has_header(
    columns: Sequence[Sequence[str]], kinds: Sequence[str], names: Sequence[str] = ()
) -> bool:
    """Whether the first row has a known name, or is unlike the rest wherever that can be told."""
    known, is_unlike = COMMON_NAMES | {name.casefold() for name in names}, []
    for (first, *rest), kind in zip(columns, kinds, strict=True):
        values = {cell.casefold() for cell in rest}
        if first.casefold() in known - values and (len(first) > 1 or len(values) > 1):
            return True
        if kind in {NUMBER, DNA}:
            is_unlike.append(kind_of([first]) != kind)
        elif rest and len(values) <= len(rest) / 2:
            is_unlike.append(first.casefold() not in values)
        elif len(first) > _LONGEST_NAME:
            is_unlike.append(False)
    return bool(is_unlike) and all(is_unlike)


def kind_of(cells: Sequence[str]) -> str:
    judged = [cell for cell in cells[:: len(cells) // _CELLS_JUDGED + 1] if cell]
    for kind, pattern in [(NUMBER, _NUMBER), (DNA, _BASES)]:
        if 2 * sum(pattern.fullmatch(cell) is not None for cell in judged) > len(judged):
            return kind
    values = set(cells)
    return CATEGORY if 2 * len(values) <= len(cells) and " " not in "".join(values) else TEXT


def _is_identifier(cells: Sequence[str], kind: str, name: str) -> bool:
    if kind == DNA or _IDENTIFIER_NAME.fullmatch(name):
        return kind != DNA
    if kind == NUMBER:
        are_whole = len(cells) > 4 and all(map(str.isdecimal, cells))
        return are_whole and all(int(a) < int(b) for a, b in itertools.pairwise(cells))
    if 2 * len(set(cells)) <= len(cells):
        return False
    words = sum(cell.isascii() and " " not in cell for cell in cells)
    stems = {match[1] if (match := _NUMBERED_NAME.fullmatch(cell)) else cell for cell in cells}
    return words > 0.8 * len(cells) or len(stems) == 1


def _is_recoding(cells: Sequence[str], labels: Sequence[str]) -> bool:
    classes = len(set(labels))
    is_telling = len(cells) >= 5 * classes
    return is_telling and len(set(cells)) == classes == len(set(zip(cells, labels, strict=True)))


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
    """The one column that is named like a label, or that has only a few values.

    Without a header, it may also be the one such column that is first or last.
    """
    found = [k for k, name in enumerate(layout.names) if name.casefold() in _LABEL_NAMES]
    found = found or [k for k, kind in enumerate(layout.kinds) if _is_few_valued(bodies[k], kind)]
    if len(found) > 1 and not layout.names:
        found = [k for k in found if k in {0, len(bodies) - 1}] or found
    if len(found) != 1:
        doubt = f"It could be {' or '.join(map(layout.title, found[:8]))}. " if found else ""
        raise InputError(f"Which column is the label? {doubt}Give its name or number as --label.")
    return found[0]


def _is_few_valued(cells: Sequence[str], kind: str) -> bool:
    count = len({cell.casefold() for cell in cells})
    return kind != DNA and 2 <= count <= min(_MOST_CLASSES, len(cells) / 2)
