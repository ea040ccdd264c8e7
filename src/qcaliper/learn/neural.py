"""The network of the paper on predicting W1, as a scikit-learn estimator on JAX."""

import itertools
import math
from typing import Any, Self

import equinox as eqx
import jax
import numpy as np
import optax
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from qcaliper.quantum.types import Array

_ADAM = optax.scale_by_adam()
_PLATEAU_EPOCHS, _PLATEAU_FACTOR = 10, 0.5


class NeuralRegressor(RegressorMixin, BaseEstimator):
    """ReLU layers, each followed by batch normalisation and dropout, trained by Adam.

    The learning rate halves when the validation loss stalls, and the best epoch is kept.
    """

    def __init__(
        self,
        widths: tuple[int, ...] = (256, 128, 64),
        dropout: float = 0.2,
        learning_rate: float = 1e-3,
        epochs: int = 100,
        batch_size: int = 128,
        random_state: int | None = None,
    ) -> None:
        self.widths, self.dropout, self.learning_rate = widths, dropout, learning_rate
        self.epochs, self.batch_size, self.random_state = epochs, batch_size, random_state

    def fit(self, features: Any, y: Any, validation: tuple[Any, Any] | None = None) -> Self:
        """Without `validation` rows, the training rows judge the plateau."""
        features, y = validate_data(self, features, y, dtype=np.float32, y_numeric=True)
        judged, wanted = (features, y) if validation is None else validation
        random = check_random_state(self.random_state)
        key = jax.random.key(random.randint(2**31))
        network, state = eqx.nn.make_with_state(_layers)(
            (features.shape[1], *self.widths), self.dropout, key
        )
        moments = _ADAM.init(eqx.filter(network, eqx.is_inexact_array))
        plateau = optax.contrib.reduce_on_plateau(_PLATEAU_FACTOR, _PLATEAU_EPOCHS)
        schedule, least_loss = plateau.init(np.zeros(1, np.float32)), math.inf
        reduce_on_plateau = jax.jit(plateau.update)
        size = min(self.batch_size, len(y))
        for epoch in range(self.epochs):
            rows = random.permutation(len(y))[: len(y) // size * size].reshape(-1, size)
            batches = (
                features[rows],
                y[rows],
                jax.random.split(jax.random.fold_in(key, epoch), len(rows)),
            )
            rate = self.learning_rate * schedule.scale
            network, state, moments = _train_epoch(network, state, moments, rate, batches)
            loss = np.mean(
                (_infer(network, state, np.asarray(judged, np.float32)) - np.asarray(wanted)) ** 2
            )
            _, schedule = reduce_on_plateau(None, schedule, value=loss)
            if epoch == 0 or loss < least_loss:
                least_loss, self.network_, self.state_ = loss, network, state
        return self

    def predict(self, features: Any) -> Array:
        check_is_fitted(self)
        features = validate_data(self, features, dtype=np.float32, reset=False)
        return np.asarray(_infer(self.network_, self.state_, features), float)


def _layers(sizes: tuple[int, ...], dropout: float, key: Any) -> Any:
    *keys, last_key = jax.random.split(key, len(sizes))
    layers = []
    for (inputs, outputs), own_key in zip(itertools.pairwise(sizes), keys, strict=True):
        layers += [
            eqx.nn.Linear(inputs, outputs, key=own_key),
            eqx.nn.Lambda(jax.nn.relu),
            eqx.nn.BatchNorm(outputs, "rows", momentum=0.9, mode="batch"),
            eqx.nn.Dropout(dropout),
        ]
    return eqx.nn.Sequential([*layers, eqx.nn.Linear(sizes[-1], "scalar", key=last_key)])


def _apply(network: Any, state: Any, rows: Any, key: Any) -> tuple[Any, Any]:
    def one(row: Any, own_key: Any) -> Any:
        return network(row, state, key=own_key)

    return jax.vmap(one, out_axes=(0, None), axis_name="rows")(
        rows, jax.random.split(key, len(rows))
    )


@eqx.filter_jit
def _infer(network: Any, state: Any, rows: Any) -> Any:
    return _apply(eqx.nn.inference_mode(network), state, rows, jax.random.key(0))[0]


@eqx.filter_jit
def _train_epoch(network: Any, state: Any, moments: Any, rate: Any, batches: Any) -> Any:
    weights, structure = eqx.partition(network, eqx.is_inexact_array)

    def loss(weights: Any, state: Any, rows: Any, wanted: Any, key: Any) -> Any:
        outputs, state = _apply(eqx.combine(weights, structure), state, rows, key)
        return ((outputs - wanted) ** 2).mean(), state

    def train_batch(carried: Any, batch: Any) -> Any:
        weights, state, moments = carried
        gradient, state = jax.grad(loss, has_aux=True)(weights, state, *batch)
        direction, moments = _ADAM.update(gradient, moments)
        weights = jax.tree.map(lambda weight, change: weight - rate * change, weights, direction)
        return (weights, state, moments), None

    (weights, state, moments), _ = jax.lax.scan(train_batch, (weights, state, moments), batches)
    return eqx.combine(weights, structure), state, moments
