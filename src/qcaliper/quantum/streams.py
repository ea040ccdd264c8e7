"""Batches of states, read a piece at a time so that they need not fit in memory."""

import itertools
from collections.abc import Callable, Iterator, Sized
from typing import Any

from qcaliper.errors import InputError
from qcaliper.quantum.layout import Operands, check_same_size, gather, is_collection, operands
from qcaliper.quantum.types import StateLike


class StateStream:
    """A stack, an iterable of states, or one state that stands for any number of copies.

    `length` is None if it is not known in advance, and `sample` gives the size and the dims.
    """

    def __init__(self, value: StateLike, name: str) -> None:
        self.name, self._position = name, 0
        self._items: Iterator[Any] | None = None
        self.sample: Operands | None
        if is_collection(value):
            self.length = len(value) if isinstance(value, Sized) else None
            items = iter(value)
            head = list(itertools.islice(items, 1))
            self._items = itertools.chain(head, items)
            self.sample = gather(head, name) if head else None
            return
        self.sample = operands(value, name)
        self.name = self.sample.name
        if len(self.sample.leading) > 1:
            raise InputError(
                f"{self.name} is a stack of shape {self.sample.leading}. Index it so that at most "
                "one of those axes is left."
            )
        self.length = self.sample.leading[0] if self.sample.leading else None

    @property
    def is_single(self) -> bool:
        return self.sample is not None and not self.sample.leading

    def take(self, count: int) -> Operands | None:
        """Up to `count` more states, or the single state, or None at the end."""
        if self.sample is None or self.is_single:
            return self.sample
        start, self._position = self._position, self._position + count
        if self._items is None:
            piece = self.sample.array[start : start + count]
            return self.sample._replace(array=piece, first_index=start) if len(piece) else None
        items = list(itertools.islice(self._items, count))
        if not items:
            return None
        gathered = gather(items, self.name, start)
        check_same_size(self.sample, gathered._replace(name=gathered.label(0)))
        return gathered

    def pieces(self, count: int) -> Iterator[Operands]:
        """All the states, up to `count` at a time."""
        while (piece := self.take(count)) is not None:
            yield piece
            if self.is_single:
                return


def paired_pieces(
    first: StateStream, second: StateStream, count_after: Callable[[int], int]
) -> Iterator[tuple[Operands, Operands]]:
    """Matching pieces of two streams. `count_after` hears how many pairs have gone before."""
    if None not in (first.length, second.length) and first.length != second.length:
        raise InputError(
            f"{first.name} has length {first.length}, but {second.name} has {second.length}."
        )
    taken = 0
    while True:
        count = count_after(taken)
        left, right = first.take(count), second.take(count)
        stacks = [piece for piece in (left, right) if piece is None or piece.leading]
        lengths = {0 if piece is None else piece.leading[0] for piece in stacks}
        if len(lengths) > 1:
            raise InputError(f"{first.name} and {second.name} have different numbers of states.")
        if left is None or right is None:
            return
        yield left, right
        if not stacks:
            return
        taken += count
