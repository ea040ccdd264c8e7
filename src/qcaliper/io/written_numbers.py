"""Complex numbers as NumPy, MATLAB, Mathematica, C++ and people write them."""

import re

_REAL = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_TERM = rf"(?:i\*?{_REAL}|{_REAL}(?:/{_REAL})?\*?i|{_REAL}|i)(?:/{_REAL})?"
_NUMBER = re.compile(rf"([-+]?{_TERM})(?:\+?([-+]{_TERM}))?")
_PAIR = re.compile(r"\((.+?),(.+)\)")
_RESPELLINGS = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\s+|`[\d.]*", ""),  # The latter is Mathematica's mark of precision.
        ("[−–]", "-"),
        (r"\*\^|[*×]10\^", "e"),
        (r"\((-?[\d.*/i]+)\)", r"\1"),  # Brackets around one term, as in (3*I)/10.
        (r"j|(?<=[\d.*])im|ⅈ", "i"),
    ]
]


def parse_number(text: str, *, decimal_comma: bool = False) -> complex | None:
    """None if the text is not a number. NaN is one, so that it is refused by name later."""
    try:
        return complex(text)
    except ValueError:
        text = text.lower().replace(",", ".") if decimal_comma else text.lower()
    if re.search(r"[\d.]\s+[\d.]", text):
        return None
    for pattern, replacement in _RESPELLINGS:
        text = pattern.sub(replacement, text)
    if pair := _PAIR.fullmatch(text):
        real, imaginary = map(parse_number, pair.groups())
        return None if real is None or imaginary is None else real + 1j * imaginary
    match = _NUMBER.fullmatch(
        text.replace("(", "").replace(")", "") if _is_grouping(text) else text
    )
    terms = [term for term in match.groups() if term] if match else []
    if not terms or (len(terms) == 2 and ("i" in terms[0]) == ("i" in terms[1])):
        return None
    try:
        return sum(map(_value, terms), 0j)
    except ZeroDivisionError:
        return None


def _is_grouping(text: str) -> bool:
    """Whether there are brackets around the whole number, and no others."""
    return text[:1] + text[-1:] == "()" and text.count("(") == 1


def _value(term: str) -> complex:
    top, *divisors = term.replace("i", "").replace("*", "").split("/")
    value = float(top if top.strip("+-") else top + "1")
    for divisor in divisors:
        value /= float(divisor)
    return complex(0, value) if "i" in term else value
