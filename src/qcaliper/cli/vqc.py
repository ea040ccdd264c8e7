"""The options of `qcaliper vqc`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

vqc = App(
    name="vqc", help="Train and use a variational quantum classifier on wide data.", sort_key=8
)


@dataclass(frozen=True, kw_only=True)
class Columns:
    """
    Parameters
    ----------
    label
        A table's column of labels, by name or by number from 1. By default it is found.
    columns
        A list of those to learn from. By default, all but identifiers.
    labels
        A file with a label on each line, if the samples have none.
    """

    label: str | None = None
    columns: str | None = None
    labels: Path | None = None

    def read(self, data: Path) -> Any:
        from qcaliper.io.samples import read_samples

        wanted = [word.strip() for word in self.columns.split(",")] if self.columns else None
        return read_samples(data, label=self.label, columns=wanted, labels=self.labels)


@dataclass(frozen=True, kw_only=True)
class Route:
    """
    Parameters
    ----------
    route
        How the columns are reduced to one angle for each qubit.
    qubits
        By default 4, or the number of classes if that is more. Up to 128, or 20 with the ZZ map.
    published
        Use the published protocol: min-max angles, COBYLA, and qubit 0 as the class.
    feature_map
        By default `ry`, or `zz` for the published PCA route.
    reps
        Of the ansatz.
    balanced
        Weight the classes equally in the circuit's loss.
    seed
        Of the forest, the first weights and the folds.
    workers
        Threads that grow the forest. By default, one for each core.
    """

    route: Literal["votes", "leaves", "pca"] = "votes"
    qubits: int | None = None
    published: bool = False
    feature_map: Literal["ry", "zz"] | None = None
    reps: int = 2
    balanced: bool = False
    seed: int = 0
    workers: int | None = None


ColumnOptions = Annotated[Columns, Parameter(name="*")]
RouteOptions = Annotated[Route, Parameter(name="*")]
FOUND, DEFAULT_ROUTE = Columns(), Route()


@vqc.command(sort_key=1)
def train(
    data: Path,
    /,
    *,
    out: Path,
    columns: ColumnOptions = FOUND,
    route: RouteOptions = DEFAULT_ROUTE,
    json: bool = False,
) -> None:
    """Fit a route and its classifier to all the samples.

    Parameters
    ----------
    data
        A CSV or TSV table of text, DNA or numbers; or a .fasta, .svm or sparse .npz file.
    out
        The model's file. It holds plain arrays.
    json
        Print what was read and fitted as JSON.
    """
    from qcaliper.cli import vqc_actions

    vqc_actions.train(data, out, columns, route, as_json=json)


@vqc.command(sort_key=2)
def evaluate(
    data: Path,
    /,
    *,
    model: Path | None = None,
    folds: int | None = None,
    columns: ColumnOptions = FOUND,
    route: RouteOptions = DEFAULT_ROUTE,
    json: bool = False,
) -> None:
    """Cross-validate a route beside logistic regression, or score a trained model on new samples.

    Parameters
    ----------
    data
        Labelled samples, as for `train`.
    model
        A file from `train`, in place of the options of a route.
    folds
        5 by default. They are stratified, with duplicates kept on one side.
    json
        Print the scores as JSON.
    """
    from qcaliper.cli import arguments, vqc_actions

    if model is None:
        vqc_actions.cross_validate(
            data, columns, route, 5 if folds is None else folds, as_json=json
        )
    else:
        arguments.refuse_options("a trained model", folds=folds)
        vqc_actions.score(data, model, columns, route, as_json=json)


@vqc.command(sort_key=3)
def predict(data: Path, /, *, model: Path, json: bool = False) -> None:
    """Print the class of each sample, and the probabilities of all classes.

    Parameters
    ----------
    data
        Samples with the columns that the model was trained on. Labels may be missing.
    model
        A file from `train`.
    json
        Print a record for each sample as JSON, with its angles too.
    """
    from qcaliper.cli import vqc_actions

    vqc_actions.predict(data, model, as_json=json)


@vqc.command(sort_key=4)
def export(model: Path, /) -> None:
    """Print a model's circuit in OpenQASM 3, with a sample's angles as its inputs.

    Parameters
    ----------
    model
        A file from `train`.
    """
    from qcaliper.cli import vqc_actions

    vqc_actions.export(model)
