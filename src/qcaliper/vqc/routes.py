"""Whole pipelines, from wide data to a class."""

from typing import Any

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, MaxAbsScaler

from qcaliper.io.columns import Layout
from qcaliper.runtime.options import choice
from qcaliper.vqc.angles import AngleScaler
from qcaliper.vqc.classifier import VQC
from qcaliper.vqc.components import PrincipalComponents
from qcaliper.vqc.features import TableFeatures
from qcaliper.vqc.forest_stages import GroupedVotes, LeafEmbedding

ROUTES = ("votes", "leaves", "pca")


def make_route(
    name: str,
    n_qubits: int = 4,
    *,
    published: bool = False,
    layout: Layout | None = None,
    random_state: Any = None,
    workers: int | None = None,
) -> Pipeline:
    """An unfitted scikit-learn pipeline with the steps "reduce", "angles" and "vqc".

    Args:
        name: "votes", "leaves" or "pca".
        published: Use the published protocol: min-max angles, COBYLA and qubit 0; and for PCA,
            standardised columns and the ZZ feature map.
        layout: Of a table from `read_samples`. A step "features" then comes first.
        workers: Threads that grow the forest. By default, one for each core.
    """
    name, seeded = choice(name, "The route", ROUTES), {"random_state": random_state}
    reducer: Any = {
        "votes": GroupedVotes(n_qubits, **seeded),
        "leaves": LeafEmbedding(n_qubits, **seeded),
        "pca": PrincipalComponents(
            n_qubits, weighting="standard" if published else "auto", **seeded
        ),
    }[name]
    if workers is not None and name != "pca":
        reducer.set_params(forest=reducer.default_forest(workers))
    scaler, classifier = AngleScaler(), VQC(**seeded)
    if published:
        scaler.set_params(tail=0)
        classifier.set_params(optimizer="cobyla", feature_map="zz" if name == "pca" else "ry")
    steps = [] if layout is None else [("features", TableFeatures(layout.kinds, layout.names))]
    return Pipeline([*steps, ("reduce", reducer), ("angles", scaler), ("vqc", classifier)])


def linear_control() -> Pipeline:
    """The classical model that a circuit is compared with."""
    # This is a penalty of C = 100, an option whose name differs between versions of scikit-learn.
    weakening = FunctionTransformer(lambda table: 10 * table)
    return make_pipeline(MaxAbsScaler(), weakening, LogisticRegression(max_iter=5000))
