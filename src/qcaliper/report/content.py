"""What a report is made of. All text is plain, and stays text on the page."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Table(NamedTuple):
    header: Sequence[str]  # It may be empty.
    rows: Iterable[Sequence[Any]]


class Section(NamedTuple):
    heading: str
    paragraphs: Sequence[str]
    table: Table | None = None
    figure: "Figure | None" = None


class Report(NamedTuple):
    title: str
    settings: Mapping[str, Any]
    findings: Sequence[str]
    sections: Sequence[Section]
    summary: Mapping[str, Any] = {}  # The findings as numbers.
    data: Mapping[str, Any] = {}  # Everything that the tables and figures show.
