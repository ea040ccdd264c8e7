"""How often each outcome was seen, for each choice of a basis on every site."""

import functools
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from qcaliper.errors import InputError
from qcaliper.lab.bases import as_bases
from qcaliper.quantum.boundary import validate
from qcaliper.quantum.dims import check_dimension, resolve_dims
from qcaliper.quantum.layout import one_operand
from qcaliper.quantum.types import Array, Dims, DimsLike, Seed, StateLike
from qcaliper.runtime.options import random_generator, whole_number

Setting: TypeAlias = tuple[str, ...]

MAX_DIMENSION, MAX_CELLS, MAX_SHOTS = 256, 2**22, 10**9 - 1


@dataclass(frozen=True, eq=False)
class Counts:
    """The record of an experiment. `read_counts` and `simulate_counts` make one.

    Attributes:
        settings: For each row of the table, the name of each site's basis, site 0 first.
        table: By setting and outcome, which is numbered like a basis state.
        bases: The unitaries whose columns are the outcomes' kets. A name may have none.
    """

    dims: Dims
    settings: tuple[Setting, ...] = field(repr=False)
    table: Array = field(repr=False)
    bases: Mapping[str, Array] = field(repr=False)
    name: str = "counts"
    was_reversed: bool = field(default=False, repr=False)  # From Qiskit's order.

    @property
    def shots(self) -> Array:
        """For each setting."""
        return self.table.sum(axis=1)

    def halves(self, rng: np.random.Generator) -> tuple["Counts", "Counts"]:
        """Each setting's shots, dealt out at random. The halves are then independent."""
        if self.shots.min() < 2:
            fewest = written(self.settings[self.shots.argmin()])
            raise InputError(
                f"Each setting needs 2 shots or more, but {fewest} in {self.name} has 1."
            )
        first = np.array(
            [rng.multivariate_hypergeometric(row, row.sum() // 2) for row in self.table]
        )
        return replace(self, table=first), replace(self, table=self.table - first)

    def basis(self, name: str, site: int) -> Array:
        if name not in self.bases:
            raise InputError(
                f"{self.name} measures site {site} in {name!r}, but no such basis is stated. Give "
                f"bases, or --bases. Now there are {', '.join(self.bases)}."
            )
        if len(self.bases[name]) != self.dims[site]:
            raise InputError(
                f"Site {site} of {self.name} has {self.dims[site]} outcomes, but its basis "
                f"{name!r} has {len(self.bases[name])}."
            )
        return self.bases[name]

    def joint_basis(self, setting: Setting, sites: Sequence[int]) -> Array:
        return functools.reduce(np.kron, [self.basis(setting[site], site) for site in sites])


def written(setting: Setting) -> str:
    return ("" if all(len(name) == 1 for name in setting) else " ").join(setting)


def check_is_counts(counts: object) -> None:
    if not isinstance(counts, Counts):
        raise InputError(f"counts must come from read_counts; got a {type(counts).__name__}.")


def check_size(dims: Dims, settings: int, name: str) -> None:
    check_dimension(math.prod(dims), name, MAX_DIMENSION)
    if settings * math.prod(dims) > MAX_CELLS:
        raise InputError(f"{name} has over {MAX_CELLS:,} pairs of a setting and an outcome.")


def simulate_counts(
    state: StateLike,
    shots: int,
    dims: DimsLike | None = None,
    *,
    bases: Any = None,
    settings: Sequence[Sequence[str]] | None = None,
    seed: Seed = None,
) -> Counts:
    """Measure a state, with so many shots for each setting.

    Args:
        bases: As for `read_counts`. By default X, Y and Z.
        settings: Such as ["XX", "ZZ"], or tuples of names. By default, every choice of the bases.

    >>> simulate_counts("zero:2", 100, settings=["ZZ"]).table
    array([[100,   0,   0,   0]])
    """
    ideal = probabilities_of(state, dims, bases, settings)
    shots = whole_number(shots, "shots", 1, MAX_SHOTS)
    return replace(ideal, table=random_generator(seed).multinomial(shots, ideal.table))


def probabilities_of(
    state: StateLike, dims: DimsLike | None, bases: Any, settings: Sequence[Sequence[str]] | None
) -> Counts:
    """As if each setting had one shot, shared out among its outcomes."""
    given, known = one_operand(state, "state"), as_bases(bases)
    sites = resolve_dims(given.size, dims, [given.dims], lambda size: _sites_of(size, known))
    if settings is None:
        names = [[name for name in known if len(known[name]) == d] for d in sites]
        if not all(names):
            d = sites[names.index([])]
            raise InputError(f'No basis is stated for {d} levels. Give bases, such as "mub:{d}".')
        check_size(sites, math.prod(map(len, names)), "The experiment")
        settings = list(itertools.product(*names))
    elif not (np.iterable(settings) and all(map(np.iterable, settings := list(settings)))):
        raise InputError(f'settings must list them, as in ["XX", "ZZ"]; got {settings!r}.')
    chosen = tuple(dict.fromkeys(tuple(str(name).upper() for name in each) for each in settings))
    if {len(setting) for setting in chosen} != {len(sites)}:
        raise InputError(f"Each setting must name a basis for each of the {len(sites)} sites.")
    check_size(sites, len(chosen), "The experiment")
    blank = Counts(sites, chosen, np.zeros(0), known, "The experiment")
    rho = validate(given).matrices
    joint = (blank.joint_basis(setting, range(len(sites))) for setting in chosen)
    table = np.maximum([(kets.conj() * (rho @ kets)).sum(axis=0).real for kets in joint], 0)
    return replace(blank, table=table / table.sum(axis=1, keepdims=True), name="counts")


def _sites_of(size: int, bases: Mapping[str, Array]) -> Dims:
    levels = {len(basis) for basis in bases.values()}
    count = round(math.log(size, max(levels, default=2)))
    if len(levels) != 1 or max(levels) ** count != size:
        raise InputError(
            f"The bases do not tell the sites of dimension {size}. Give bases and dims."
        )
    return (max(levels),) * count
