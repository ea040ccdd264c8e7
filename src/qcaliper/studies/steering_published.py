"""The accuracies, in percent, of "Machine Learning for Detecting Steering in Qutrit-Pair States".

By model and features, then by dataset: cross-validation, test, and the other family if it is given.
"""

LARGE, ACCURATE = "m = 4, large", "accurate"

_SMALL_SETS = ["m = 3", "m = 4", "m = 5", "m = 6", "m = 7"]
_F2_SETS = ["m = 3", LARGE, "m = 5", "m = 6", "m = 7"]


def _by_set(names: list[str], *rows: tuple[float, ...]) -> dict[str, tuple[float, ...]]:
    return dict(zip(names, zip(*rows, strict=True), strict=True))


PUBLISHED: dict[tuple[str, str], dict[str, tuple[float, ...]]] = {
    ("SVM", "F1"): {LARGE: (89.4, 87.5, 50), ACCURATE: (99.1, 96.2)}
    | _by_set(
        _SMALL_SETS, (87.9, 76.5, 85.4, 85.1, 88.3), (87.2, 75.9, 85.9, 85.7, 90.7), (50,) * 5
    ),
    ("SVM", "F2"): {ACCURATE: (96.6, 97.2)}
    | _by_set(
        _F2_SETS,
        (92.1, 87.0, 89.4, 89.9, 88.4),
        (92.1, 87.3, 90.9, 87.1, 88.5),
        (89.7, 91.0, 91.1, 92.9, 92.7),
    ),
    ("ANN", "F1"): {ACCURATE: (99.5, 99.7, 99.5)}
    | _by_set(
        _SMALL_SETS,
        (82.1, 80.1, 80.2, 78.1, 86.0),
        (83.7, 80.7, 80.0, 80.3, 87.5),
        (98.5, 94.7, 98.0, 93.1, 93.8),
    ),
    ("ANN", "F2"): {ACCURATE: (97.4, 98.2, 94.5)}
    | _by_set(
        _F2_SETS,
        (92.3, 87.4, 89.5, 89.8, 89.7),
        (91.4, 87.8, 91.5, 87.9, 88.6),
        (82.2, 87.8, 89.5, 89.5, 88.3),
    ),
    ("Boosted trees", "F1"): {ACCURATE: (97.6, 97.2, 96.3)},
    ("Boosted trees", "F2"): {ACCURATE: (99.4, 99.8, 93.8)}
    | _by_set(
        _F2_SETS,
        (92.4, 87.3, 89.8, 89.5, 89.8),
        (91.6, 87.9, 92.5, 87.6, 90.4),
        (91.9, 92.9, 93.8, 93.1, 94.9),
    ),
}

# Where the paper shows each model on random states.
SOURCES = {
    ("SVM", "F1"): "Table 4 and Figure 1",
    ("SVM", "F2"): "Table 5 and Figure 3",
    ("ANN", "F1"): "Table 6 and Figure 5",
    ("ANN", "F2"): "Table 7 and Figure 6",
    ("Boosted trees", "F2"): "Table 8 and Figure 8",
}
