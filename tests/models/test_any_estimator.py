"""scikit-learn's models, cross-validated here or fitted elsewhere."""

import html
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import classes, codes, curve, fit, mixed
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import LinearSVC

import validann_nb as vn
from validann_nb.cli import main

ABC = ["a", "b", "c"]


def forest(kind=RandomForestRegressor, **settings):
    return kind(n_estimators=15, **settings)


def text_of(subject, **options):
    return html.unescape(vn.report(subject, "r.html", **options).read_text("utf-8"))


@pytest.mark.parametrize(
    "estimator",
    [
        forest(random_state=0),
        Ridge(30),
        make_pipeline(StandardScaler(), KNeighborsRegressor()),
        GridSearchCV(Ridge(), {"alpha": [0.1, 100]}, cv=3),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_held_out_predictions_are_scikit_learns_own_on_our_folds(estimator):
    table = curve()
    model = vn.estimator(estimator, table, "y", cv=4, seed=1)
    assert not hasattr(estimator, "n_features_in_")
    theirs = cross_val_predict(estimator, table[ABC], table.y, cv=model.folds)
    np.testing.assert_allclose(model.held_out, theirs)
    np.testing.assert_equal(list(model.folds.split()), list(fit("ann", table, cv=4).folds.split()))
    exec(model.code(), names := {"data": table})
    assert names["model"].scores.equals(model.scores)


@pytest.mark.parametrize(
    ("labels", "positive"), [(("no", "yes"), None), (("no", "yes"), "no"), ((3, 1, 2), None)]
)
def test_so_are_the_probabilities(labels, positive):
    table, estimator = classes(labels=labels), forest(RandomForestClassifier, random_state=0)
    model = vn.estimator(estimator, table, "y", cv=3, seed=1, positive=positive, kind="nominal")
    theirs = cross_val_predict(
        estimator, table[ABC], table.y.tolist(), cv=model.folds, method="predict_proba"
    )
    np.testing.assert_allclose(model.held_out_proba, theirs, atol=1e-12)
    assert "no_skill" not in codes(model)
    assert vn.assess(model).importance.idxmin() == "c"


def test_text_gaps_and_weights_are_handled_as_for_a_network():
    table = mixed().assign(w=np.resize([1, 3], 90))
    model = vn.estimator(LinearRegression(), table, "y", missing="informative", weights="w", seed=1)
    np.testing.assert_allclose(model.scores.loc["held_out"], model.scores.loc["linear"], atol=2e-3)
    assert model.predict(table).notna().all()
    dropping = vn.estimator(Ridge(), table, "y", cv=None)
    assert dropping.predict(table).isna().equals(table.isna().any(axis=1))


def test_the_seed_repeats_a_forest_on_any_executor():
    first = vn.estimator(forest(), curve(), "y", cv=2, seed=5)
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert vn.estimator(forest(), curve(), "y", cv=2, seed=5, executor=pool).scores.equals(
            first.scores
        )


def test_it_gets_all_that_needs_no_weights_and_the_page_says_what_is_left_out():
    table = curve()
    model = vn.estimator(forest(), table, "y", cv=3, seed=1)
    result = vn.validann(model)
    assert list(result.ri.index) == ["Profile", "Permutation"]
    assert result.ri.loc["Permutation"].idxmin() == "c" and result.abs_sensitivity is None
    profile = result.profiles.query("predictor == 'a'")
    at_medians = pd.DataFrame({"a": profile["value"], **table[["b", "c"]].median()})
    np.testing.assert_allclose(profile["50%"], model.predict(at_medians))
    assert (model.predict_interval(table).eval("upper - lower") > 0).all()
    page = text_of(model)
    assert "parts that need a network's weights are left out" in page
    assert 'id="vn-importance"' in page and 'id="vn-profiler"' not in page
    assert not hasattr(model, "wts") and "RandomForestRegressor" in model.summary()


def test_a_classifier_without_probabilities_is_calibrated_inside_the_folds():
    model = vn.estimator(LinearSVC(), classes(), "y", cv=3, seed=1)
    assert model.scores.loc["held_out", "LogLoss"] < model.scores.loc["constant", "LogLoss"]
    assert "CalibratedClassifierCV" in text_of(model)


def test_a_forest_and_a_network_stand_side_by_side():
    table = curve(150)
    network, trees = fit("ann", table, cv=10), vn.estimator(forest(), table, "y", seed=2, cv=None)
    both = vn.compare(network, trees)
    theirs = cross_val_predict(forest(random_state=2), table[ABC], table.y, cv=network.folds)
    assert both.table["RMSE"].iloc[1] == pytest.approx(np.sqrt(np.mean((table.y - theirs) ** 2)))
    assert both.table["verdict"].tolist() == ["best", "worse"]
    assert all(name in text_of(both) for name in ("1: ann, size 8", "RandomForestRegressor"))


def test_saving_is_refused_and_touches_nothing(capsys):
    model = vn.estimator(Ridge(), curve(), "y")
    for store in (lambda: model.save("m.vnn"), lambda: vn.Fits("f.db").add(model)):
        with pytest.raises(ValueError, match=r"cannot be saved.*pickle"):
            store()
    assert main(["report", "iris", "--method", "forest", "--save", "m.vnn", "-o", "r.html"]) == 2
    assert "pickle" in capsys.readouterr().err
    assert [path.name for path in Path().iterdir()] == ["f.db"] and not len(vn.Fits("f.db"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: vn.estimator(Ridge, curve(), "y"), "must be a scikit-learn estimator"),
        (lambda: vn.estimator(Ridge(), classes(), "y"), "not a classifier, but 'y' is classes"),
        (lambda: vn.estimator(LogisticRegression(), curve(), "y"), "'y' is continuous"),
        (
            lambda: vn.estimator(
                KNeighborsRegressor(), curve(), "y", weights=np.resize([1, 2], 80)
            ),
            "cannot weight",
        ),
        (lambda: vn.from_sklearn(Ridge()), "has not been fitted"),
        (lambda: vn.from_sklearn(StandardScaler().fit(curve())), "that can predict"),
    ],
)
def test_the_message_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_command_line_and_the_lab_offer_rivals(capsys):
    curve(60).to_csv("d.csv", index=False)
    line = "report d.csv --response y --rivals forest boosted --cv 2 --seed 1 --fits f.db -o r.html"
    assert main(line.split()) == 0
    said = capsys.readouterr().out
    assert "Boosted trees" in Path("r.html").read_text("utf-8")
    assert "Random forest is not stored" in said and len(vn.Fits("f.db")) == 1
    lab = vn.Lab(curve(60), "y")
    for name, value in {"rivals": ("boosted",), "cv": "2", "seed": "1"}.items():
        lab.controls.fields[name].control.value = value
    network, trees = lab.result.models
    assert lab.result.names == ["Committee", "Boosted trees"]
    np.testing.assert_equal(list(trees.folds.split()), list(network.folds.split()))
    assert f"{trees.scores.RMSE['held_out']:.3f}" in said


def test_a_fitted_pipeline_gets_its_columns_as_they_are():
    def table_of(seed):
        return mixed(120, seed).dropna(subset="soil").assign(plot=lambda t: t.index % 4 * 10)

    table, new = table_of(0), table_of(1)
    columns = make_column_transformer((OneHotEncoder(), ["soil", "plot"]), (SimpleImputer(), ABC))
    fitted = make_pipeline(columns, forest(random_state=0)).fit(table.drop(columns="y"), table.y)
    model = vn.from_sklearn(fitted, response="y")
    np.testing.assert_array_equal(model.predict(new[new.columns[::-1]]), fitted.predict(new))
    result = vn.validann(model, newdata=new)
    assert result.metrics["CE"] == pytest.approx(fitted.score(new, new.y))
    assert set(result.ri.loc["Permutation"].nlargest(3).index) == {"a", "b", "soil"}
    assert set(result.profiles.query("predictor == 'soil'")["value"]) == {"clay", "sand", "peat"}
    assert "only if it was not fitted to them" in text_of(result)
    assert "judge it on" in repr(model).lower() or "no observations" in repr(model)


def test_a_row_with_a_gap_gets_a_gap_where_the_estimator_takes_none():
    table = curve()
    model = vn.from_sklearn(Ridge().fit(table[ABC].to_numpy(), table.y))
    new = table[ABC].mask(table[ABC] > 1.9)
    assert model.predict(new).isna().equals(new.isna().any(axis=1))


@pytest.mark.parametrize(
    "estimator",
    [
        GridSearchCV(LogisticRegression(), {"alpha": [1, 0.01]}),
        FixedThresholdClassifier(LogisticRegression(), threshold=0.8),
        LinearSVC(),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_a_fitted_classifier_is_assessed_by_its_own_answers(estimator):
    table, new = classes(), classes(seed=3)
    estimator.fit(table[ABC], table.y)
    model = vn.from_sklearn(estimator)
    assert model.predict(new).tolist() == estimator.predict(new[ABC]).tolist()
    result = vn.assess(model, newdata=new)
    assert result.overall["Accuracy"] == pytest.approx(estimator.score(new[ABC], new.y))
    if hasattr(estimator, "predict_proba"):
        area = roc_auc_score(new.y, estimator.predict_proba(new[ABC])[:, 1])
        assert result.by_class["AUC"].iloc[0] == pytest.approx(area)
    else:
        assert result.by_class["AUC"].isna().all()
    assert "Confusion matrix" in text_of(result)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize(("layers", "has_weights"), [((3,), True), ((3, 3), False)])
def test_a_network_in_a_search_keeps_its_weights_if_it_has_one_layer(layers, has_weights):
    table, mlp = curve(), MLPRegressor(hidden_layer_sizes=layers, max_iter=20, random_state=0)
    search = GridSearchCV(mlp, {"alpha": [0.1, 1]}, cv=2).fit(table[ABC], table.y)
    model = vn.from_sklearn(search)
    np.testing.assert_allclose(model.predict(table), search.predict(table[ABC]))
    assert hasattr(model, "wts") == has_weights
