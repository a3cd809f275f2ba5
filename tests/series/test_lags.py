"""Lags and windows are found by time, and never in the future."""

import numpy as np
import pandas as pd
import pytest
from samples import codes, fit

import validann_nb as vn

NAN = np.nan


def dated(dates, **columns):
    return pd.DataFrame({"date": dates, "q": np.arange(1.0, 1 + len(dates))} | columns)


def test_lags_and_windows_match_pandas_on_a_complete_calendar():
    rng, days = np.random.default_rng(0), pd.date_range("2020-01-01", periods=80)
    whole = pd.DataFrame(rng.normal(size=(80, 2)), days, ["a", "b"]).mask(
        rng.random((80, 2)) < 0.15
    )
    table = whole.stack().dropna().rename("q").rename_axis(["date", "site"]).reset_index()
    table = table.sample(frac=1, random_state=0)
    found = vn.lagged(table, {"q": [1, "3-4", "mean 3", "sum 0-1, max 2-3"]}, groups="site")
    expected = {f"q_lag{n}": whole.shift(n) for n in (1, 3, 4)} | {
        "q_mean1to3": whole.shift(1).rolling(3).mean(),
        "q_sum0to1": whole.rolling(2).sum(),
        "q_max2to3": whole.shift(2).rolling(2).max(),
    }
    assert list(found) == [*table, *expected]
    pd.testing.assert_frame_equal(found[list(table)], table)
    for name, wide in expected.items():
        np.testing.assert_allclose(found[name], [wide.loc[d, s] for d, s, _ in table.to_numpy()])


@pytest.mark.parametrize(
    "dates",
    [
        ["2021-01-31", "2021-02-28", "2021-03-31", "2021-05-31"],
        ["2000-01-01", "2001-01-01", "2002-01-01", "2004-01-01"],
        ["28/02/2021", "01/03/2021", "02/03/2021", "04/03/2021"],
        [
            "2021-01-01 00:00:00",
            "2021-01-01 00:10:02",
            "2021-01-01 00:19:59",
            "2021-01-01 00:40:00",
        ],
        pd.date_range("2021-03-28", periods=5, freq="h", tz="Europe/Berlin").delete(3),
        pd.date_range("2021-03-27", periods=5, tz="Europe/Berlin").delete(3),
    ],
)
def test_a_step_is_the_series_own_and_a_hole_is_a_gap(dates):
    found = vn.lagged(dated(dates), {"q": "0-2"})
    np.testing.assert_array_equal(found.iloc[:, 2:].T, [[NAN, 1, 2, NAN], [NAN, NAN, 1, 3]])


def test_a_lag_longer_than_any_hole_is_still_exact():
    days = pd.date_range("2020-01-01", periods=500).delete(slice(100, 200))
    found = vn.lagged(dated(days, q=(days - days[0]).days), {"q": 365})
    assert (found.q - found.q_lag365).dropna().tolist() == [365] * 100


def test_rows_in_order_categories_and_gap_codes():
    table = pd.DataFrame({"g": list("abab") * 3, "q": [1, 2, -999, *range(4, 13)]})
    with pytest.warns(UserWarning, match="-999"):
        found = vn.lagged(table, {"q": "mean 2", "g": 1}, time=True, groups="g")
    np.testing.assert_array_equal(found.q_mean1to2[4:10], [NAN, 3, NAN, 5, 6, 7])
    assert found.g_lag1[2:].tolist() == table.g[2:].tolist()


def test_running_it_twice_changes_nothing_and_a_users_column_is_safe():
    once = vn.lagged(dated(pd.date_range("2020", periods=5)), {"q": 1})
    assert vn.lagged(once, {"q": 1}).equals(once)
    with pytest.raises(ValueError, match="another column named 'q_lag1'"):
        vn.lagged(once.assign(q_lag1=0), {"q": 1})


@pytest.mark.parametrize(
    ("table", "lags", "message"),
    [
        (dated(pd.date_range("2020", periods=5)), {"q": -1}, "future is not known"),
        (dated(pd.date_range("2020", periods=5)), {"q": 1.5}, "cannot be 1.5"),
        (dated(pd.date_range("2020", periods=5)), {"qq": 1}, "Did you mean 'q'"),
        (dated(pd.date_range("2020", periods=5)), {"q": "1-9999"}, "the limit is 2,000"),
        (dated(pd.date_range("2020", periods=5)), [1], "as in {'flow'"),
        (dated(pd.date_range("2020", periods=5).repeat(2)), {"q": 1}, "rows 0 and 1.*groups="),
        (
            dated(pd.to_datetime([0, 4, 8, 12, 18], unit="D")),
            {"q": 1},
            "rows 3 and 4.*whole number",
        ),
        (pd.DataFrame({"q": [1, 2, 3]}), {"q": 1}, "time=True"),
    ],
)
def test_what_has_no_one_meaning_is_refused(table, lags, message):
    with pytest.raises(ValueError, match=message):
        vn.lagged(table, lags)


def test_a_window_that_holds_the_response_itself_is_a_leak():
    table = dated(pd.date_range("2020", periods=90), q=np.random.default_rng(0).normal(size=90))
    for window, leaks in (("mean 0-3", True), ("mean 1-3", False)):
        model = fit("ann", vn.lagged(table, {"q": window}), "q", size=0, cv=3)
        assert ("leakage" in codes(model)) == leaks


@pytest.mark.parametrize("start", [2021, "2021", "2021-01-01", pd.Timestamp("2021")])
def test_a_table_is_split_at_a_time(start):
    table = dated(["31/12/2020", "01/01/2021", "30/12/2020", "02/01/2021"])
    assert [part.q.tolist() for part in vn.split_at(table, start)] == [[1, 3], [2, 4]]


@pytest.mark.parametrize(
    ("start", "message"), [(2030, "does not part"), ("01/02/2020", "not a time")]
)
def test_a_split_that_parts_nothing_or_is_ambiguous_is_refused(start, message):
    with pytest.raises(ValueError, match=message):
        vn.split_at(dated(pd.date_range("2020", periods=90)), start)
