import numpy as np
import pytest
from samples import classes, curve, outputs
from sklearn.decomposition import PCA
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler, RobustScaler, StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import validann_nb as vn
from validann_nb.sklearn import AnnClassifier, AnnRegressor, SvemClassifier, SvemRegressor

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
SCALERS = [
    *(None, StandardScaler(), StandardScaler(with_mean=False), StandardScaler(with_std=False)),
    *(MinMaxScaler((-1, 1)), MaxAbsScaler(), RobustScaler()),
]


@pytest.mark.parametrize("scaler", SCALERS, ids=str)
@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic", "identity"])
@pytest.mark.parametrize("table", [curve(), classes(), classes(labels=[3, 10, 2])], ids="123")
def test_an_imported_mlp_predicts_as_it_did(table, activation, scaler):
    x, y = 5 * table[["a", "b", "c"]] + 2, table.y.infer_objects()
    kind = MLPRegressor if y.dtype == float else MLPClassifier
    mlp = kind(hidden_layer_sizes=(3,), activation=activation, max_iter=5, random_state=0)
    theirs = (mlp if scaler is None else make_pipeline(scaler, mlp)).fit(x, y)
    ours = vn.from_sklearn(theirs)
    expected = theirs.predict_proba(x) if ours.levels else theirs.predict(x)
    np.testing.assert_allclose(outputs(ours, x[["c", "b", "a"]]), expected, atol=1e-9)


def test_an_imported_mlp_gets_full_structural_validation():
    x, y = curve(300)[["a", "b", "c"]], curve(300).y
    mlp = MLPRegressor(hidden_layer_sizes=(5,), activation="tanh", solver="lbfgs", random_state=0)
    model = vn.from_sklearn(make_pipeline(StandardScaler(), mlp).fit(x, y))
    result = vn.validann(model, newdata=curve(seed=1))
    assert len(result.ri) == 6
    assert result.ri.loc["Permutation"].idxmin() == "c"
    assert {"profile", "sensitivity", "network"} <= set(result.charts)


@pytest.mark.parametrize(
    "estimator",
    [
        MLPRegressor(hidden_layer_sizes=(2, 2), max_iter=2),
        make_pipeline(PCA(), MLPRegressor(max_iter=2)),
    ],
)
def test_other_networks_are_judged_by_their_predictions(estimator):
    x = curve()[["a", "b"]]
    model = vn.from_sklearn(estimator.fit(x, curve().y))
    np.testing.assert_allclose(model.predict(x), estimator.predict(x))
    assert model.size is None


def test_what_cannot_predict_is_refused():
    with pytest.raises(ValueError, match="needs a fitted estimator that can predict"):
        vn.from_sklearn(PCA().fit(curve()[["a", "b"]]))


@parametrize_with_checks(
    [AnnRegressor(), AnnClassifier(), SvemRegressor(n_models=10), SvemClassifier(n_models=10)]
)
def test_estimator_checks(estimator, check):
    check(estimator)


def test_a_grid_search_over_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), AnnRegressor(random_state=0))
    search = GridSearchCV(pipeline, {"annregressor__size": [0, 4]}, cv=3)
    search.fit(curve(150)[["a", "b", "c"]], curve(150).y)
    assert search.best_params_ == {"annregressor__size": 4}
    assert search.best_score_ > 0.85
