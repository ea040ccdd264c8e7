"""The twelve regressors of the paper on predicting W1. They need the `zoo` extra."""

from typing import Any

from sklearn import ensemble, linear_model, svm, tree
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from qcaliper.runtime.extras import import_extra


def published_regressors(random_state: int = 0) -> dict[str, Any]:
    """Unfitted scikit-learn estimators by name, each on one thread.

    Where the paper states no setting, its library's default stands.
    """
    xgboost, lightgbm, *_ = (
        import_extra(name, "zoo") for name in ("xgboost", "lightgbm", "equinox", "optax")
    )
    from qcaliper.learn.neural import NeuralRegressor

    seeded: dict[str, Any] = {"random_state": random_state}
    return {
        "Random Forest": ensemble.RandomForestRegressor(100, **seeded),
        "Decision Tree": tree.DecisionTreeRegressor(**seeded),
        "Gradient Boosting": ensemble.GradientBoostingRegressor(**seeded),
        "Ridge": linear_model.Ridge(),
        "Lasso": make_pipeline(StandardScaler(), linear_model.LassoCV()),
        "Elastic Net": make_pipeline(StandardScaler(), linear_model.ElasticNetCV()),
        "Linear Regression": linear_model.LinearRegression(),
        "LightGBM": lightgbm.LGBMRegressor(n_jobs=1, verbose=-1, **seeded),
        "Neural Network": NeuralRegressor(**seeded),
        "XGBoost": xgboost.XGBRegressor(n_jobs=1, **seeded),
        "SVR": make_pipeline(StandardScaler(), svm.SVR()),
        "Bayesian Ridge": linear_model.BayesianRidge(),
    }
