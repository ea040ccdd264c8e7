"""The three classifiers of the paper on detecting qutrit steering."""

from typing import Any

from sklearn.ensemble import AdaBoostClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

FOLDS = 5

_SVM_GRID = {"svc__C": [1, 10, 100], "svc__gamma": [0.002, 0.01, 0.05]}


def published_classifiers(random_state: int = 0) -> dict[str, Any]:
    """Unfitted scikit-learn estimators by name, each on one thread.

    The paper states no grid, widths or tree sizes. Those here were fixed in advance. Of its 1,000
    epochs the network keeps the best on a tenth of the rows, and stops after 100 without a gain.
    """
    network = MLPClassifier(
        hidden_layer_sizes=(64, 32),
        solver="sgd",
        learning_rate_init=0.1,
        max_iter=1000,
        early_stopping=True,
        n_iter_no_change=100,
        random_state=random_state,
    )
    tree = DecisionTreeClassifier(max_leaf_nodes=20)
    return {
        "SVM": GridSearchCV(make_pipeline(StandardScaler(), SVC()), _SVM_GRID, cv=FOLDS),
        "ANN": make_pipeline(StandardScaler(), network),
        "Boosted trees": AdaBoostClassifier(tree, n_estimators=30, random_state=random_state),
    }
