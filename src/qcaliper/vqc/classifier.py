"""The variational quantum classifier, as a scikit-learn estimator."""

import math
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from qcaliper.errors import InputError
from qcaliper.quantum.types import Array
from qcaliper.runtime.options import choice, whole_number
from qcaliper.runtime.threads import serial_blas
from qcaliper.vqc import export, simulators, training
from qcaliper.vqc.circuit import FEATURE_MAPS, Circuit
from qcaliper.vqc.readouts import AllQubits, Outcome, Readout, Targets

MAX_REPS = 32

_BYTES_PREDICTED_AT_ONCE = 2**25


class VQC(ClassifierMixin, BaseEstimator):
    """A feature map and the RealAmplitudes ansatz, simulated exactly, with a qubit for each column.

    The columns are angles, best from 0 to π. Training minimises the cross-entropy.

    Args:
        feature_map: "ry", one rotation on each qubit, or "zz", Qiskit's entangling ZZFeatureMap.
        reps: The ansatz's chains of CX gates, each followed by rotations.
        optimizer: "l-bfgs", with exact gradients, or "cobyla".
        readout: "all", a softmax of trained sums of every qubit's ⟨Z⟩; or "qubit-0", whose outcome
            is the class. With more classes, that is the whole outcome modulo their number. "auto"
            is "qubit-0" with COBYLA, which is the published protocol, and "all" otherwise.
        max_evals: Of the loss.
        class_weight: A dictionary, or "balanced".

    Attributes:
        weights_: θ[layer·n + qubit], as in Qiskit.
        head_: For the readout "all", each class's weights of the ⟨Z⟩, and then its bias.
        loss_curve_: The loss at each evaluation.

    >>> VQC(random_state=0).fit([[0.1], [0.4], [2.8], [3.0]], list("aabb")).predict([[2.5]])
    array(['b'], dtype='<U1')
    """

    def __init__(
        self,
        *,
        feature_map: str = "ry",
        reps: int = 2,
        optimizer: str = "l-bfgs",
        readout: str = "auto",
        max_evals: int = 500,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self.feature_map, self.reps, self.optimizer = feature_map, reps, optimizer
        self.readout, self.max_evals = readout, max_evals
        self.class_weight, self.random_state = class_weight, random_state

    def fit(self, X: Any, y: Any) -> Self:
        """Train on a row of angles for each sample."""
        angles, labels = validate_data(self, X, y, dtype=float)
        check_classification_targets(labels)
        classes, indices, counts = np.unique(labels, return_inverse=True, return_counts=True)
        circuit, readout = self.layout(angles.shape[1], len(classes))
        max_evals = whole_number(self.max_evals, "max_evals", 1, 2**31 - 1)
        shares = compute_sample_weight(self.class_weight, labels)
        if not (shares.min() >= 0 and 0 < shares.sum() < math.inf):
            raise InputError(f"class_weight must be positive; got {self.class_weight}.")
        first = check_random_state(self.random_state).random_sample(math.prod(circuit.weight_shape))
        start = np.append(first, np.zeros(readout.head_shape))
        with serial_blas:
            simulator = simulators.new_simulator(circuit, readout, angles)
            targets = Targets(indices, shares / shares.sum())
            objective = training.Objective(circuit, simulator, readout, targets, start)
            if self._uses_cobyla():
                training.cobyla(objective.loss, start, max_evals)
            else:
                training.l_bfgs(objective, max_evals)
        weights, self.head_ = objective.split(objective.best)
        self.classes_, self.class_count_, self.weights_ = classes, counts, weights.ravel()
        self.feature_map_, self.loss_curve_ = circuit.feature_map, np.array(objective.losses)
        return self

    def predict_proba(self, X: Any) -> Array:
        """By sample, in the order of `classes_`."""
        circuit, readout, weights = self._fitted()
        angles = validate_data(self, X, dtype=float, reset=False)
        length = max(_BYTES_PREDICTED_AT_ONCE // simulators.encoded_bytes(circuit, readout), 8)
        pieces = []
        for start in range(0, len(angles), length):
            simulator = simulators.new_simulator(circuit, readout, angles[start : start + length])
            pieces.append(readout.probabilities(simulator.expectations(weights), self.head_).T)
        return np.concatenate(pieces)

    def predict(self, X: Any) -> Array:
        """The likeliest class of each sample."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def to_qasm(self, sample: Any = None) -> str:
        """The trained circuit in OpenQASM 3: for one sample's angles, or with them as inputs."""
        circuit, readout, weights = self._fitted()
        return export.to_qasm(
            circuit, weights, self._one_sample(sample), readout.heard
        ) + export.readout_comment(self.classes_, self.head_)

    def to_qiskit(self, sample: Any = None) -> Any:
        """The trained circuit in Qiskit, unmeasured: for one sample, or with parameters x[k]."""
        circuit, _, weights = self._fitted()
        return export.to_qiskit(circuit, weights, self._one_sample(sample))

    def layout(self, n_qubits: int, n_classes: int) -> tuple[Circuit, Readout]:
        """The circuit and the readout that the options ask for."""
        if n_classes < 2:
            raise InputError("Training needs two classes or more; got 1 class.")
        feature_map = choice(self.feature_map, "feature_map", FEATURE_MAPS)
        circuit = Circuit(n_qubits, feature_map, whole_number(self.reps, "reps", 1, MAX_REPS))
        readout = choice(self.readout, "readout", ["auto", "all", "qubit-0"])
        if readout == "all" or (readout == "auto" and not self._uses_cobyla()):
            return circuit, AllQubits(n_qubits, n_classes)
        if n_classes > 2**n_qubits:
            raise InputError(f"{n_qubits} qubits have too few outcomes for {n_classes} classes.")
        return circuit, Outcome(n_qubits, n_classes)

    def _uses_cobyla(self) -> bool:
        return choice(self.optimizer, "optimizer", ["l-bfgs", "cobyla"]) == "cobyla"

    def _fitted(self) -> tuple[Circuit, Readout, Array]:
        """From the fitted attributes alone, which `set_params` does not change."""
        check_is_fitted(self, "weights_")
        qubits = self.n_features_in_
        weights = np.array(self.weights_, float).reshape(-1, qubits)
        readout = (AllQubits if self.head_.size else Outcome)(qubits, len(self.classes_))
        return Circuit(qubits, self.feature_map_, len(weights) - 1), readout, weights

    def _one_sample(self, sample: Any) -> Array | None:
        if sample is None:
            return None
        angles = np.ravel(np.asarray(sample, float))
        if len(angles) != self.n_features_in_ or not np.isfinite(angles).all():
            raise InputError(f"A sample must be {self.n_features_in_} finite angles; got {sample}.")
        return angles
