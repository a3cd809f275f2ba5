import numpy as np
import pandas as pd
import pytest
from pytest import approx
from samples import classes, codes, curve, fit, outputs

import validann_nb as vn


@pytest.fixture(scope="module")
def model():
    return fit("ann", curve(), cv=10)


@pytest.fixture(scope="module")
def classifier():
    return fit("ann", classes())


def test_a_model_alone_is_judged_on_training_and_held_out_rows(model):
    result = vn.validann(model)
    assert len(result.metrics) == 27
    assert result.metrics["RMSE"] == approx(model.scores.loc["training", "RMSE"])
    assert result.held_out_metrics["RMSE"] == approx(model.scores.loc["held_out", "RMSE"])
    np.testing.assert_allclose(result.residuals, curve().y - model.predict(curve()))
    assert result.y_hat.shape == (101, 18)


def test_new_rows_can_be_given_in_three_ways(model):
    new = curve(50, seed=9)
    expected = vn.validann(obs=new.y, sim=model.predict(new)).metrics.drop(["AIC", "BIC"])
    for given in ({"newdata": new}, {"obs": new.y, "x": new[["c", "a", "b"]]}):
        result = vn.validann(model, **given)
        pd.testing.assert_series_equal(result.metrics[expected.index], expected.rename("new rows"))
        assert result.abs_sensitivity.shape == (50, 3)


def test_only_one_of_obs_and_sim_warns_and_uses_the_training_rows(model):
    with pytest.warns(UserWarning, match="training rows are used"):
        assert vn.validann(model, obs=[1, 2]).metrics.equals(vn.validann(model).metrics)


def test_series_are_matched_by_their_index():
    obs = pd.Series([1.0, 2, 4], list("abc"))
    assert vn.validann(obs=obs, sim=obs[::-1]).metrics["RMSE"] == 0
    with pytest.raises(ValueError, match="indexes of sim and obs disagree"):
        vn.validann(obs=obs, sim=obs.reset_index(drop=True))


def test_gaps_in_different_rows_are_dropped_and_never_differenced_across():
    obs, sim = [1, 2, np.nan, 10, 12, 15], [1, 3, 5, 10, 14, np.nan]
    result = vn.validann(obs=obs, sim=sim)
    assert result.metrics[["MAE", "MSDE", "PI"]].tolist() == approx([0.75, 2.5, 0])
    with pytest.raises(ValueError, match="gaps in 2 rows"):
        vn.validann(obs=obs, sim=sim, na_rm=False)


def test_sensitivities_are_the_slopes_of_predict(any_model):
    model, table = any_model
    table = table.dropna().eval("a = a + 0.01")  # a rectified unit may bend just at a fitted row
    step = [outputs(model, table.assign(a=table.a + shift)) for shift in (1e-6, -1e-6)]
    slopes, result = (step[0] - step[1]) / 2e-6, vn.validann(model, x=table)
    if len(model.levels) > 2:
        ours = result.abs_sensitivity.xs("a", axis=1, level="predictor")
    else:
        ours = result.abs_sensitivity["a"]
        slopes = slopes[:, model.levels.index(model.positive)] if model.levels else slopes
    np.testing.assert_allclose(ours, slopes, atol=1e-6)


def test_every_model_has_importance_and_profiles_with_their_spread(any_model):
    result = vn.validann(any_model[0])
    assert {"Garson", "CW", "Profile", "PaD", "Permutation"} <= set(result.ri.index)
    np.testing.assert_allclose(result.ri.abs().sum(axis=1), 100)
    assert result.ri.loc["Permutation"].idxmin() == "c"
    # The model is one of its restarts or a mean of its members, so its shares lie among theirs.
    own, spread, model = result.ri.loc["Garson"], result.ri_spread.loc["Garson"], any_model[0]
    np.testing.assert_allclose(own, own.clip(spread.loc["low"], spread.loc["high"]), atol=1e-6)
    line, low, high = result.profiles[["prediction", "low", "high"]].to_numpy().T
    if model.method == "ann":  # the median of a mean's curves need not lie among their medians
        np.testing.assert_allclose(line, line.clip(low, high), atol=1e-6)
    if model.size:  # without a hidden layer, every restart ends alike
        assert (spread.loc["high"] > spread.loc["low"]).any() and (high > low).any()
    assert list(result.sensitivity_spread.index) == ["mean", "low", "high"]


def test_the_true_lags_of_ar9_come_out_on_top():
    importance = vn.validann(vn.ann(vn.dataset("ar9"), "x_t", seed=1)).ri
    for method in ("Permutation", "PaD", "Profile"):
        assert set(importance.loc[method].nlargest(3).index) == {"x_t-1", "x_t-4", "x_t-9"}


def test_an_assessment_is_of_held_out_rows_and_says_so(classifier):
    result, table = vn.assess(classifier, top_importance=2), classes()
    counts = pd.crosstab(classifier.held_out, table.y)
    assert result.confusion.to_numpy().tolist() == counts.to_numpy().tolist()
    assert (result.confusion.index.name, result.confusion.columns.name) == ("Predicted", "Observed")
    assert "90 held-out rows" in repr(result)
    assert result.info[["variables", "training rows", "validation rows"]].tolist() == [3, 90, 90]
    assert len(result.importance) == 2 and result.importance.iloc[0] == 100
    assert result.frequencies.to_dict() == {"no": 45, "yes": 45}


@pytest.mark.parametrize("part", ["summary", "confusion", "importance"])
def test_each_part_of_an_assessment_can_be_switched_off(classifier, part):
    marks = {"summary": "CCR", "confusion": "AccuracyNull", "importance": "Variable importance"}
    result = vn.assess(classifier, **{part: False})
    for view in (repr(result), result._repr_html_()):
        assert {name for name, mark in marks.items() if mark not in view} == {part}


def test_another_positive_class_changes_only_the_point_of_view(classifier):
    usual, other = vn.assess(classifier), vn.assess(classifier, positive="no")
    assert (usual.positive, other.positive, classifier.positive) == ("yes", "no", "yes")
    pd.testing.assert_frame_equal(other.by_class, usual.by_class)


def test_a_class_that_only_the_new_site_has_counts_against_the_model(classifier):
    new = classes(seed=4)
    new.loc[:9, "y"] = "other"
    result = vn.assess(classifier, newdata=new)
    assert result.by_class.loc["other", "Recall"] == 0
    assert result.confusion.to_numpy().sum() == 90


def test_new_rows_of_one_class_say_nothing_of_skill(classifier):
    result = vn.validann(classifier, newdata=classes(seed=4).query("y == 'no'"))
    assert "no_skill" not in codes(result)
    assert "hold only one class" in " ".join(repr(result).split())


def test_numbered_classes_are_in_numeric_order_over_the_union():
    result = vn.assess(obs=["10", "2", "2", "1"], pred=["10", "2", "33", "1"])
    assert list(result.confusion) == list(result.confusion.index) == ["1", "2", "10", "33"]


def test_probabilities_alone_are_enough():
    result = vn.assess(obs=[0, 0, 1, 1], prob=[0.1, 0.6, 0.6, 0.9])
    assert result.by_class.loc[1, ["AUC", "Recall", "Specificity"]].tolist() == [0.875, 1, 0.5]


def test_training_rows_passed_as_new_are_found_out(model):
    assert "not new to the model" in codes(vn.validann(model, newdata=curve()))["leakage"].text
