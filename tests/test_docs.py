"""Runs the manual: `>>>` sessions, and the `qcaliper` commands in `console` blocks."""

import doctest
import re
import runpy
import shlex
from inspect import isfunction
from pathlib import Path

import pytest

import qcaliper.learn
import qcaliper.vqc
from scripts.make_docs import reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(pycon|console)\n(.*?)^```", re.DOTALL | re.MULTILINE)
NUMBER = re.compile(r"[-+]?\d+\.?\d*(?:e[-+]?\d+)?")


def assert_same_text(printed, shown):
    """The last digits of a bracket depend on the processor. `...` stands for the rest."""
    shown, elided, _ = shown.partition("...\n")
    if elided:
        printed = "".join(printed.splitlines(keepends=True)[: shown.count("\n")])
    assert NUMBER.sub("#", printed).split() == NUMBER.sub("#", shown).split()
    numbers = ([float(word) for word in NUMBER.findall(text)] for text in (printed, shown))
    assert next(numbers) == pytest.approx(next(numbers), rel=1e-4, abs=1e-9)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "pycon":
            session = doctest.DocTestParser().get_doctest(text, names, page.name, str(page), 0)
            assert not doctest.DocTestRunner().run(session, clear_globs=False).failed
            names = session.globs
            continue
        for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            words = shlex.split(command)
            assert_same_text(cli.output(*words[words.index("qcaliper") + 1 :]), shown)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


@pytest.mark.parametrize("script", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_example_scripts(script, capsys):
    runpy.run_path(script, run_name="__main__")
    assert capsys.readouterr().out


@pytest.mark.parametrize(
    "package", [qcaliper, qcaliper.learn, qcaliper.vqc], ids=lambda p: p.__name__
)
def test_every_public_name_imports_and_is_in_the_manual(package):
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES if page.name != "api.md")
    assert all(getattr(package, name).__doc__ for name in package.__all__)
    assert [name for name in package.__all__ if not re.search(rf"\b{name}\b", manual)] == []


def test_the_api_reference_is_current():
    assert (ROOT / "docs" / "api.md").read_text(encoding="utf-8") == reference()


@pytest.mark.parametrize(
    "package", [qcaliper, qcaliper.learn, qcaliper.vqc], ids=lambda p: p.__name__
)
def test_the_overview_times_every_public_function(package):
    cases = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("benchmarks/cases/*.py"))
    public = {name: getattr(package, name) for name in package.__all__}
    wanted = [name for name, value in public.items() if isfunction(value) or hasattr(value, "fit")]
    assert [name for name in wanted if not re.search(rf"\.{name}\b", cases)] == []
