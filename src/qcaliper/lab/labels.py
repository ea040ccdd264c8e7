"""How settings and outcomes are written. Two that differ must never be taken for one."""

import re
import statistics
from collections.abc import Collection, Sequence

from qcaliper.errors import InputError
from qcaliper.io.count_tables import Record
from qcaliper.lab.counts import Setting

_BETWEEN_NAMES = re.compile(r"[\s,;|/⊗]+|(?<=[A-Za-z])-(?=[A-Za-z])")
_QUOTED = re.compile(r"(?<![\w'])'([^',]+)'|\"([^\"]+)\"")
_SHORT_NAME = re.compile(r"[-+]?[^-+'′]['′]*")
_SIGNS = str.maketrans("+-−", "011")


def settings_of(records: Sequence[Record], known: Collection[str]) -> list[Setting]:
    """The name of each site's basis. A stated basis may be named in any letter case."""
    names = {text: _names(text) for text in {record.setting for record in records}}
    spelt = [len(own) for text, own in names.items() if not str(text).isdecimal()]
    sites = max(statistics.multimode(spelt) or map(len, names.values())) or 1
    for text, own in names.items():
        if isinstance(text, str) and text.isdecimal():  # A spreadsheet drops leading zeros.
            names[text] = ("0",) * (sites - len(own)) + own
    for record in records:
        if len(names[record.setting]) != sites:
            raise InputError(f"{record.place}: {record.setting!r} does not name {sites} bases.")
    for spellings in map(set, zip(*names.values(), strict=True)):
        if twice := [s for s in spellings if s != s.upper() and s.upper() in spellings & {*known}]:
            raise InputError(
                f"A site has both {twice[0]!r} and {twice[0].upper()!r}. Spell one basis one way."
            )
    exact = {
        text: tuple(name.upper() if name.upper() in known else name for name in own)
        for text, own in names.items()
    }
    return [exact[record.setting] for record in records]


def outcomes_of(records: Sequence[Record], sites: int, *, may_be_short: bool) -> list[list[int]]:
    """Each site's level. Where outcomes are eigenvalues, +1 is level 0 and −1 is level 1."""
    texts = [record.outcome.strip("'\"|<>⟩() ").lower() for record in records]
    are_signs = any(re.search("[-−+]", text) for text in set(texts))
    levels: dict[str, list[int]] = {}
    for record, text in zip(records, texts, strict=True):
        if text in levels:
            continue
        if are_signs and re.search(r"[02-9]", text):
            raise InputError(
                f"{record.place}: {record.outcome!r} stands among outcomes of ±1. For more than "
                "two outcomes, number them 0, 1, 2 and so on."
            )
        digits = _digits(text, sites, are_signs, may_be_short)
        are_levels = all(digit.isdecimal() and len(digit) < 4 for digit in digits)
        if not (text and are_levels and len(digits) == sites):
            raise InputError(
                f"{record.place}: {record.outcome!r} is not an outcome on {sites} sites."
            )
        levels[text] = list(map(int, digits))
    return [levels[text] for text in texts]


def _names(setting: str | Setting) -> Setting:
    """One character for each site, with any sign or prime, unless the names are set apart."""
    if not isinstance(setting, str):
        return setting
    words = _BETWEEN_NAMES.split(_QUOTED.sub(r"\1\2", setting).strip("() "))
    return tuple(words if len(words) > 1 else _SHORT_NAME.findall(words[0]))


def _digits(text: str, sites: int, are_signs: bool, may_be_short: bool) -> list[str]:
    if re.fullmatch(r"0x[\da-f]+", text):
        return list(f"{int(text, 16):0{sites}b}")
    if are_signs:
        text = re.sub(r"([-+−]?)1", lambda match: match[1] or "+", text).translate(_SIGNS)
    words = re.split(r"[\s,;]+", text)
    if len(words) == sites > 1:
        return words
    return list("".join(words).zfill(sites if may_be_short and not are_signs else 0))
