"""A case takes a size, and returns a call and its peers by name. A peer returns its own seconds."""

import functools

from benchmarks.harness import settled_seconds

CASES = {}


def case(title, size, unit, *arguments):
    def register(build):
        CASES[title] = (functools.partial(build, *arguments), size, unit)
        return build

    return register


def each(function, *stacks):
    return lambda: [function(*row) for row in zip(*stacks, strict=True)]


def timed(call):
    return functools.partial(settled_seconds, call)


def general_solvers(problem, *stacks):
    """Only the solver's own time counts, and not that of stating the problem."""

    def total(solver):
        return sum(problem(*row, solver)[1] for row in zip(*stacks, strict=True))

    return {name: functools.partial(total, name.lower()) for name in ("SCS", "QICS")}
