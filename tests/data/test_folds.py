"""Folds from scikit-learn and from columns."""

import numpy as np
import pytest
from samples import curve, fit
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import GroupKFold, KFold, cross_val_predict

import validann_nb as vn
from validann_nb.sklearn import AnnRegressor


def test_our_folds_serve_scikit_learn_and_its_generators_serve_us():
    table = curve()
    x = table[["a", "b", "c"]]
    model = fit("ann", table, size=0, decay=0, cv=KFold(4).split(x))
    theirs = cross_val_predict(LinearRegression(), x, table.y, cv=model.folds)
    np.testing.assert_allclose(model.held_out, theirs, atol=2e-3)
    assert model.folds.get_n_splits() == 4
    swept = vn.sweep(vn.ann, table, "y", size=[1, 2], cv=KFold(4).split(x))
    assert [one.folds.get_n_splits() for one in swept.models] == [4, 4]


def test_a_numpy_integer_is_a_seed():
    x, y = curve().iloc[:, :3], curve().y
    assert AnnRegressor(random_state=np.int64(3)).fit(x, y).model_.seed == 3


def test_group_folds_are_even_over_the_rows_that_are_used():
    table = curve(120).assign(site=np.arange(120) // 10)
    table.loc[table.index % 10 < 5, "a"] = np.nan
    model = fit("ann", table, predictors=["a"], groups="site", cv=GroupKFold(4))
    assert [len(test) for _, test in model.folds.split()] == [15] * 4


@pytest.mark.parametrize(
    ("name", "fitted", "tested"),
    [
        ("set", "Train", "Test"),
        ("Validation", "Training", "Validation"),
        ("period", "calibration", "verification"),
        ("set", "TRAIN", "later"),
        ("Validation", 0, 1),
        ("isTrain", True, False),
    ],
)
def test_a_split_column_gives_one_holdout(name, fitted, tested):
    table = curve().assign(**{name: [fitted] * 60 + [tested] * 20})
    ((train, test),) = fit("ann", table, cv=name).folds.split()
    assert (train.tolist(), test.tolist()) == ([*range(60)], [*range(60, 80)])


def test_beside_a_test_set_the_validation_set_is_fitted():
    table = curve().assign(set=["Training"] * 40 + ["Validation"] * 20 + ["Test"] * 20)
    assert fit("ann", table, cv="set").held_out.notna().tolist() == [False] * 60 + [True] * 20


@pytest.mark.parametrize("labels", [(True, False), (0, 1), ("Validation", "Test")])
def test_a_split_column_that_does_not_say_which_is_which_is_refused(labels):
    with pytest.raises(ValueError, match="which rows to fit and which to test"):
        fit("ann", curve().assign(split=np.repeat(labels, [60, 20])), cv="split")
