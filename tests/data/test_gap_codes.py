"""Numbers such as -999 are gaps, wherever they come from, and real extremes are not."""

import numpy as np
import pandas as pd
import pytest
from samples import classes, codes, curve, fit

import validann_nb as vn
from validann_nb.data.gap_codes import find_gap_codes

SENSOR = np.linspace(600, 1400, 80)


@pytest.mark.parametrize(
    ("rest", "planted", "found"),
    [
        (SENSOR, [-200] * 16, [-200]),
        (np.arange(1, 366), [-999], [-999]),
        (np.linspace(-20, 35), [-9999, -99.9, 999], [-9999, -99.9, 999]),
        (np.linspace(0, 1e6), [-999], [-999]),
        (
            np.linspace(0, 3000),
            [-32768, np.float32(-3.4028235e38)],
            [np.float32(-3.4028235e38), -32768],
        ),
        ([0, 1] * 20, [-9], [-9]),
        (np.arange(1, 99), [99, -9999], [-9999]),
        (np.arange(1, 11), [99], [99]),
        (np.linspace(-800, 900), [-999], []),
        (np.linspace(100, 900), [999], []),
        (np.linspace(0, 5), [-137.2, 1234], []),
        ([0, 200] * 20, [-200] * 20, []),
        (np.linspace(1, 500), [-100] * 9, []),
        ([0] * 20, [999] * 20, []),
    ],
)
def test_a_code_has_the_form_and_stands_apart(rest, planted, found):
    assert list(find_gap_codes(np.array([*rest, *planted, np.nan], float))) == found


@pytest.mark.parametrize("missing", ["drop", "informative"])
@pytest.mark.parametrize("name", ["a", "y"])
@pytest.mark.parametrize("kind", [float, object])
def test_a_fit_is_that_of_the_table_with_gaps(name, missing, kind):
    table = curve()
    coded = table.assign(**{name: table[name].mask(table.index % 16 == 3, -999).astype(kind)})
    with pytest.warns(UserWarning, match=f"'{name}' has -999 in 5 rows"):
        model = fit("ann", coded, missing=missing)
    expected = fit("ann", coded.astype(float).replace(-999, np.nan), missing=missing)
    pd.testing.assert_frame_equal(model.scores, expected.scores)
    assert f"-999 in '{name}'" in codes(model)["gap_codes"].text
    assert (coded[name] == -999).sum() == 5


def test_a_code_among_two_classes_is_no_third_value():
    table = classes(labels=(0, 1)).astype({"y": int})
    table.loc[:3, "y"] = -99
    with pytest.warns(UserWarning, match="-99 in 4 rows"):
        model = fit("ann", table)
    assert model.levels == [0, 1]
    assert vn.assess(model, newdata=table).confusion.to_numpy().sum() == 86


def test_a_column_that_is_mostly_codes_is_left_out():
    table = curve().assign(depth=np.where(np.arange(80) < 60, -999, SENSOR))
    assert fit("ann", table).left_out == {"depth": "it is mostly gaps"}


def test_new_rows_are_judged_one_by_one_by_what_the_model_saw():
    model, new = fit("ann", curve()), curve(6, seed=3)
    new.loc[:3, "a"] = -999
    with pytest.warns(UserWarning, match="'a' has -999"):
        together = model.predict(new)
        apart = pd.concat(model.predict(new.iloc[[row]]) for row in range(6))
    assert together.isna().tolist() == [True] * 4 + [False] * 2
    pd.testing.assert_series_equal(together, apart)


def test_codes_are_not_scored():
    obs, sim = np.append(SENSOR, [-9999, 700]), np.append(SENSOR + 2, [650, -9999])
    with pytest.warns(UserWarning, match="-9999"):
        assert vn.validann(obs=obs, sim=sim).metrics["RMSE"] == pytest.approx(2)
    model, new = fit("ann", curve()), curve(30, seed=3)
    with pytest.warns(UserWarning, match="'y' has -999"):
        found = vn.validann(model, newdata=new.assign(y=new.y.mask(new.index == 0, -999)))
    assert found.metrics["RMSE"] == pytest.approx(
        vn.validann(model, newdata=new[1:]).metrics["RMSE"]
    )
    with pytest.raises(ValueError, match="-9999, a code for a gap"):
        vn.sdm_eval([0.9, 0.7, -9999], [0.1, 0.2])


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_real_extreme_can_be_kept():
    table = curve()
    table.loc[3, "a"] = -999
    model = fit("ann", table, gap_codes=False)
    assert model.held_out.notna().all() and model.predict(table).notna().all()
    assert vn.validann(obs=[1, 2, -999], sim=[1, 2, 1], gap_codes=False).metrics["AME"] == 1000
