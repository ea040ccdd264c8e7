"""Small ReLU networks. scikit-learn trains them; they are kept and run as plain arrays."""

import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from qcaliper.quantum.types import Array

PRETRAINED = Path(__file__).parent / "pretrained"

_ROWS_SEEN, _EPOCHS = 12_000_000, (20, 300)
_LEARNING_RATES = (2e-3, 1e-3, 3e-4, 1e-4, 2e-5)
_BATCH = 256
_LEAST_SPREAD = 1e-3  # A column that varies less is nearly constant, and is not magnified further.


def epochs_for(rows: int) -> int:
    """Fewer passes over more rows."""
    return int(np.clip(_ROWS_SEEN // rows, *_EPOCHS))


class Network(NamedTuple):
    """Each layer is its weights, with its biases as a last row."""

    layers: tuple[Array, ...]

    def __call__(self, inputs: Array) -> Array:
        for layer in self.layers[:-1]:
            inputs = inputs @ layer[:-1]
            inputs += layer[-1]
            np.maximum(inputs, 0, out=inputs)
        return inputs @ self.layers[-1][:-1, 0] + self.layers[-1][-1, 0]

    @classmethod
    def fitted(
        cls,
        inputs: Array,
        targets: Array,
        widths: Sequence[int],
        epochs: int,
        seed: int,
        after_stage: Callable[[], None],
    ) -> Self:
        """By Adam, in stages of falling learning rate.

        Numbers are fitted by least squares. For boolean targets the output is a logit.
        """
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier, MLPRegressor

        centre, spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), _LEAST_SPREAD)
        is_logit = targets.dtype == bool
        offset, scale = (0, 1) if is_logit else (targets.mean(), max(targets.std(), _LEAST_SPREAD))
        standard = ((inputs - centre) / spread, (targets - offset) / scale)
        x, y = (array.astype(np.float32) for array in standard)
        model = (MLPClassifier if is_logit else MLPRegressor)(
            hidden_layer_sizes=widths,
            batch_size=min(_BATCH, len(x)),
            alpha=100 / len(x),
            max_iter=max(epochs // len(_LEARNING_RATES), 1),
            n_iter_no_change=epochs,
            warm_start=True,
            random_state=np.random.RandomState(seed),
        )
        for rate in _LEARNING_RATES:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", ConvergenceWarning)  # The stages have a set length.
                warnings.filterwarnings("error", "Training interrupted")
                try:
                    model.set_params(learning_rate_init=rate).fit(x, y)
                except UserWarning:  # scikit-learn has caught Ctrl-C.
                    raise KeyboardInterrupt from None
            after_stage()
        layers = [
            np.vstack(pair, dtype=float)
            for pair in zip(model.coefs_, model.intercepts_, strict=True)
        ]
        layers[0][:-1] /= spread[:, None]
        layers[0][-1] -= centre @ layers[0][:-1]
        layers[-1] *= scale
        layers[-1][-1] += offset
        return cls(tuple(layers))

    def arrays(self, name: str) -> dict[str, Array]:
        return {f"{name}/{k}": layer.astype(np.float32) for k, layer in enumerate(self.layers)}

    @classmethod
    def from_arrays(cls, arrays: dict[str, Array], name: str) -> Self:
        count = sum(key.startswith(f"{name}/") for key in arrays)
        layers = tuple(arrays[f"{name}/{k}"].astype(float, casting="safe") for k in range(count))
        if not all(np.isfinite(layer).all() for layer in layers):
            raise ValueError("its weights are not finite")
        return cls(layers)
