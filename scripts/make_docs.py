"""Writes the API reference and the README's figure: `uv run python scripts/make_docs.py`."""

import inspect
from pathlib import Path

import qcaliper
from qcaliper import learn, vqc

DOCS = Path(__file__).parents[1] / "docs"

INTRODUCTION = """# API reference

Every public name, with its arguments and what it does. `help(name)` has the rest, and the
[manual](../README.md#manual) explains them by task. Bad input raises `InputError`, a `ValueError`.
"""


def signature(function):
    full = inspect.signature(function)
    bare = [p.replace(annotation=p.empty) for name, p in full.parameters.items() if name != "self"]
    return str(inspect.Signature(bare))


def row(name, arguments, value):
    summary = " ".join(inspect.getdoc(value).split("\n\n")[0].split())
    return f"| `{name}{arguments}` | {summary.replace('|', '&#124;')} |"


def rows(name, value):
    """Results are not built by users, so their arguments are left out."""
    if not inspect.isclass(value):
        return [row(name, signature(value), value)]
    is_built = hasattr(value, "get_params") or hasattr(value, "shard")
    methods = [
        row(f"{name}.{key}", signature(member), member)
        for key, member in inspect.getmembers(value, callable)
        if not key.startswith("_")
        and str(getattr(member, "__module__", "")).startswith("qcaliper.")
        and member.__doc__
    ]
    return [row(name, signature(value) if is_built else "", value), *methods]


def reference():
    lines = [INTRODUCTION]
    for package in (qcaliper, learn, vqc):
        lines += [f"## `{package.__name__}`", "", "| Name | Summary |", "|---|---|"]
        for name in sorted(package.__all__, key=str.lower):
            lines += rows(name, getattr(package, name))
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    (DOCS / "api.md").write_text(reference(), encoding="utf-8")
    counts = qcaliper.simulate_counts("w:3", 2000, seed=0)
    figure = qcaliper.w1_from_counts(counts, "ghz:3").plot()
    figure.set_size_inches(10, 2.8)
    figure.savefig(DOCS / "w1.png", dpi=90)
