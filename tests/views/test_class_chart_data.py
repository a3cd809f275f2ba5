"""The values on each axis of the charts of classes and of species."""

import numpy as np
import pandas as pd
import pytest
from drawn import assert_titles, marks
from numpy.testing import assert_allclose
from pytest import approx
from samples import classes, sites
from scipy import special, stats
from sklearn import metrics
from sklearn.calibration import calibration_curve

import validann_nb as vn

LEVELS = np.array(["low", "mid", "top"])


def guesses(count, rows=60):
    rng = np.random.default_rng(2)
    codes = rng.choice(count, rows, p=special.softmax(-0.5 * np.arange(count)))
    return codes, special.softmax(np.eye(count)[codes] + rng.normal(size=(rows, count)), axis=1)


def charts_of(codes, prob, ordered=False):
    levels = LEVELS[: prob.shape[1]]
    obs = pd.Series(pd.Categorical.from_codes(codes, levels, ordered=ordered))
    return vn.assess(obs=obs, prob=pd.DataFrame(prob, columns=levels)).charts


def curves_of(chart):
    lines = marks(chart, "line")
    return {name: line.sort_values("order") for name, line in lines.groupby("color", sort=False)}


def assert_roc(name, line, truth, scores, weights=None):
    across, up, _ = metrics.roc_curve(truth, scores, sample_weight=weights, drop_intermediate=False)
    assert_titles(line, x="False positive rate", y="True positive rate")
    assert_allclose([line.x, line.y], [across, up])
    assert f"AUC {metrics.auc(across, up):.3f}" in name


def test_the_confusion_matrix_is_shaded_by_the_share_of_each_observed_class():
    codes, prob = guesses(3)
    cells, labels = marks(charts_of(codes, prob)["confusion"], "rect", "text")
    assert_titles(cells, x="Observed", y="Predicted")
    pairs = codes, prob.argmax(axis=1)
    shares = cells.pivot(index="x", columns="y", values="color")
    assert_allclose(shares, metrics.confusion_matrix(*pairs, normalize="true"))
    counts = labels.pivot(index="x", columns="y", values="text").astype(int)
    assert_allclose(counts, metrics.confusion_matrix(*pairs))


@pytest.mark.parametrize(("count", "shown"), [(2, [1]), (3, [0, 1, 2])])
def test_roc_curves_are_those_of_scikit_learn(count, shown):
    codes, prob = guesses(count)
    curves = curves_of(charts_of(codes, prob)["roc"])
    for code, (name, line) in zip(shown, curves.items(), strict=True):
        assert LEVELS[code] in name
        assert_roc(name, line, codes == code, prob[:, code])


def test_an_ordinal_roc_curve_is_of_a_level_and_all_above_it():
    codes, prob = guesses(3)
    curves = curves_of(charts_of(codes, prob, ordered=True)["roc"])
    for code, (name, line) in zip([1, 2], curves.items(), strict=True):
        assert name.startswith(f"at least {LEVELS[code]}")
        assert_roc(name, line, codes >= code, prob[:, code:].sum(axis=1))


def test_precision_is_drawn_against_recall_above_the_share_of_positives():
    codes, prob = guesses(2)
    chart = charts_of(codes, prob)["precision_recall"]
    (line,) = curves_of(chart).values()
    precision, recall, _ = metrics.precision_recall_curve(codes, prob[:, 1])
    assert_titles(line, x="Recall", y="Precision")
    # Where recall is 0, precision is only a convention.
    assert_allclose([line.x[1:], line.y[1:]], [recall[-2::-1], precision[-2::-1]])
    assert marks(chart, "rule").y.tolist() == approx([codes.mean()])


@pytest.mark.parametrize(("count", "rows", "bins"), [(2, 299, 5), (2, 300, 10), (3, 90, 5)])
def test_calibration_is_binned_as_in_scikit_learn_with_exact_intervals(count, rows, bins):
    codes, prob = guesses(count, rows)
    points, whiskers = marks(charts_of(codes, prob)["calibration"], "circle", "rule")
    truth, said = (codes, prob[:, 1]) if count == 2 else (codes == prob.argmax(1), prob.max(1))
    assert_titles(points, x="Stated probability", y="Share")
    assert_allclose(
        [points.y, points.x], calibration_curve(truth, said, n_bins=bins, strategy="uniform")
    )
    sizes = np.histogram(said, bins, (0, 1))[0]
    assert_allclose(points["size"], sizes[sizes > 0])
    expected = [
        stats.binomtest(round(share * size), int(size)).proportion_ci()
        for share, size in zip(points.y, sizes[sizes > 0], strict=True)
    ]
    assert_allclose(whiskers[["y", "y2"]], expected, atol=1e-9)


def test_charts_of_classes_count_a_weight_as_copies():
    table, weights = classes(60), np.resize([1, 4, 2], 60)
    model = vn.ann(table, "y", weights=weights, size=0, decay=0.1, cv=3, seed=1)
    charts, truth, said = vn.assess(model).charts, table.y == "yes", model.held_out_proba["yes"]
    ((name, line),) = curves_of(charts["roc"]).items()
    assert_roc(name, line, truth, said, weights)
    points = marks(charts["calibration"], "circle")
    expected = calibration_curve(
        truth.repeat(weights), said.repeat(weights), n_bins=5, strategy="uniform"
    )
    assert_allclose([points.y, points.x], expected)
    assert points["size"].sum() == approx(weights.sum())
    labels = marks(charts["confusion"], "text").pivot(index="x", columns="y", values="text")
    counts = metrics.confusion_matrix(table.y, model.held_out, sample_weight=weights)
    assert_allclose(labels.astype(int), counts)


@pytest.fixture(scope="module")
def species():
    table = vn.part_random(sites(), "y", "kfold", folds=3, seed=1)
    return vn.esm_net(table, "y", list("abc"), partition=".part", coords=["east", "north"], seed=1)


def test_each_threshold_is_marked_at_its_own_rates(species):
    points = marks(vn.assess(species).charts["roc"], "point")
    scores, present = species.held_out_proba[1], sites().y == 1
    for name, value in species.published_performance["thr_value"].items():
        named = [name in label.split(": ")[1].split(", ") for label in points["shape"]]
        rates = [(scores[side] >= value).mean() for side in (~present, present)]
        assert_allclose(points.loc[named, ["x", "y"]], [rates])


def test_each_pair_is_shaded_by_its_share_of_somers_d(species):
    cells, members = marks(vn.assess(species).charts["pair_weights"], "rect"), species.members
    skill = np.maximum(2 * members["AUC"] - 1, 0)
    assert cells[["x", "y"]].values.tolist() == [["a", "b"], ["a", "c"], ["b", "c"]]
    assert_allclose(cells.color, 100 * skill / skill.sum())


def test_the_map_puts_each_sites_suitability_and_record_at_its_coordinates(species):
    points, table = marks(vn.assess(species).charts["map"], "point"), sites()
    assert_titles(points, x="east", y="north")
    expected = [table.east, table.north, species.suitability(table)]
    assert_allclose([points.x, points.y, points.color], expected)
    assert points["shape"].tolist() == table.y.map({1: "present", 0: "absent"}).tolist()


def test_a_map_of_many_sites_shows_the_mean_in_each_cell(species):
    table = sites(2500, seed=1)
    cells = marks(species.suitability_map(table), "rect")
    x, x2, y, y2 = (cells[[edge]].to_numpy() for edge in ("x", "x2", "y", "y2"))
    east, north = table.east.to_numpy(), table.north.to_numpy()
    inside = (x <= east) & (east < x2) & (y <= north) & (north < y2)
    assert (inside.sum(axis=0) == 1).all()
    assert_allclose(cells.color, inside @ species.suitability(table) / inside.sum(axis=1))
