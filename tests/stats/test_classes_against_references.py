"""Statistics of classes and of presences, held to scikit-learn, SciPy and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special, stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar

import validann_nb as vn
from validann_nb.stats import ranking


def guesses(classes, rows=120):
    rng = np.random.default_rng(2)
    obs = rng.choice(classes, rows, p=special.softmax(-0.5 * np.arange(classes)))
    return obs, special.softmax(np.eye(classes)[obs] + rng.normal(size=(rows, classes)), axis=1)


def scores_with_ties():
    rng = np.random.default_rng(4)
    present = np.arange(90) < 30
    return present, np.round(np.where(present, rng.beta(3, 2, 90), rng.beta(2, 3, 90)), 2)


@pytest.mark.parametrize("classes", [2, 3])
def test_overall_statistics(classes):
    obs, prob = guesses(classes)
    pred, result = prob.argmax(axis=1), vn.assess(obs=obs, prob=prob)
    counts, right = metrics.confusion_matrix(obs, pred), int(np.sum(obs == pred))
    commonest = np.bincount(obs).max() / len(obs)
    interval = stats.binomtest(right, len(obs)).proportion_ci()
    np.testing.assert_array_equal(result.confusion, counts.T)
    expected = {
        "Accuracy": metrics.accuracy_score(obs, pred),
        "Kappa": metrics.cohen_kappa_score(obs, pred),
        "AccuracyLower": interval.low,
        "AccuracyUpper": interval.high,
        "AccuracyNull": commonest,
        "AccuracyPValue": stats.binomtest(right, len(obs), commonest, "greater").pvalue,
        "McnemarPValue": mcnemar(counts, exact=False).pvalue if classes == 2 else np.nan,
    }
    assert result.overall.to_dict() == approx(expected, nan_ok=True)


@pytest.mark.parametrize("classes", [2, 3])
def test_each_class_against_the_rest(classes):
    obs, prob = guesses(classes)
    table = vn.assess(obs=obs, prob=prob).by_class
    for code in range(classes):
        truth, called = obs == code, prob.argmax(axis=1) == code
        assert table.loc[code].to_dict() == approx(
            {
                "Sensitivity": metrics.recall_score(truth, called),
                "Specificity": metrics.recall_score(~truth, ~called),
                "Pos Pred Value": metrics.precision_score(truth, called),
                "Neg Pred Value": metrics.precision_score(~truth, ~called),
                "Precision": metrics.precision_score(truth, called),
                "Recall": metrics.recall_score(truth, called),
                "F1": metrics.f1_score(truth, called),
                "Prevalence": truth.mean(),
                "Detection Rate": (truth & called).mean(),
                "Detection Prevalence": called.mean(),
                "Balanced Accuracy": metrics.balanced_accuracy_score(truth, called),
                "AUC": metrics.roc_auc_score(truth, prob[:, code]),
            }
        )


def test_a_classifiers_held_out_scores_count_row_weights():
    obs, prob = guesses(3)
    table, weights = pd.DataFrame({"a": prob[:, 0], "b": prob[:, 1]}), np.resize([1, 5, 2], 120)
    model = vn.ann(table, obs, kind="nominal", weights=weights, size=0, decay=0.1, cv=3, seed=1)
    pred, chances = model.held_out.to_numpy(int), model.held_out_proba.to_numpy()
    weighted = {"sample_weight": weights}
    areas = [metrics.roc_auc_score(obs == k, chances[:, k], **weighted) for k in range(3)]
    assert model.scores.loc["held_out"].to_dict() == approx(
        {
            "Accuracy": metrics.accuracy_score(obs, pred, **weighted),
            "Kappa": metrics.cohen_kappa_score(obs, pred, **weighted),
            "AUC": np.mean(areas),
            "LogLoss": metrics.log_loss(obs, chances, **weighted),
        }
    )
    constant = model.scores.loc["constant", ["Accuracy", "Kappa", "AUC"]].tolist()
    assert constant == approx([np.bincount(obs, weights).max() / weights.sum(), 0, 0.5])


def test_auc_counts_ties_half_and_weights_as_copies():
    present, scores = scores_with_ties()
    weights = np.resize([1, 0.5, 3], 90)
    expected = metrics.roc_auc_score(present, scores, sample_weight=weights)
    assert ranking.auc(scores, present, weights) == approx(expected)


def test_one_random_ranking_in_twenty_reaches_the_noise_of_auc():
    ranks = np.random.default_rng(0).permuted(np.tile(np.arange(1, 91), (20_000, 1)), axis=1)
    areas = (ranks[:, :30].sum(axis=1) - 30 * 31 / 2) / (30 * 60)
    noise = ranking.auc_noise(np.arange(90) < 30)
    assert noise == approx(np.quantile(areas, 0.95) - 0.5, rel=0.02)


def test_a_score_that_equals_a_threshold_passes_it():
    present, scores = scores_with_ties()
    thresholds = np.arange(101) / 100
    counted = ranking.cuts(scores, present, np.ones(90)).at(thresholds)
    passed = scores >= thresholds[:, None]
    np.testing.assert_array_equal(counted.true_positives, passed[:, present].sum(axis=1))
    np.testing.assert_array_equal(counted.false_positives, passed[:, ~present].sum(axis=1))


def test_each_threshold_is_the_highest_that_best_meets_its_rule():
    present, scores = scores_with_ties()
    candidates = np.unique(scores)[::-1]
    called = scores >= candidates[:, None]
    tp, fp = called[:, present].sum(axis=1), called[:, ~present].sum(axis=1)
    # Rates are in sixtieths, so that ties are exact.
    tpr, tnr, fn = 2 * tp, 60 - fp, 30 - tp
    merits = {
        "lpt": fn == 0,
        "equal_sens_spec": -abs(tpr - tnr),
        "max_sens_spec": tpr + tnr,
        "max_jaccard": tp / (tp + fp + fn),
        "max_sorensen": 2 * tp / (2 * tp + fp + fn),
        "max_fpb": 2 * tp / (tp + fp + fn),
        "sensitivity": tp >= 24,
    }
    table = vn.sdm_eval(scores[present], scores[~present], sens=0.8)
    assert table["thr_value"].to_dict() == {k: candidates[m.argmax()] for k, m in merits.items()}


def test_the_statistics_at_each_threshold():
    present, scores = scores_with_ties()
    for _, line in vn.sdm_eval(scores[present], scores[~present]).iterrows():
        called = scores >= line["thr_value"]
        tpr, tnr = called[present].mean(), 1 - called[~present].mean()
        expected = {
            "n_presences": 30,
            "n_absences": 60,
            "TPR": tpr,
            "TNR": tnr,
            "W_TPR_TNR": tpr * 2 / 3 + tnr / 3,
            "SORENSEN": metrics.f1_score(present, called),
            "JACCARD": metrics.jaccard_score(present, called),
            "FPB": 2 * metrics.jaccard_score(present, called),
            "OR": 1 - tpr,
            "TSS": tpr + tnr - 1,
            "KAPPA": metrics.cohen_kappa_score(present, called),
            "MCC": metrics.matthews_corrcoef(present, called),
            "AUC": metrics.roc_auc_score(present, scores),
            "CRPS": 1 - metrics.brier_score_loss(present, scores),
            "IMAE": 1 - metrics.mean_absolute_error(present, scores),
        }
        assert line[list(expected)].to_dict() == approx(expected)


@pytest.mark.parametrize("has_background", [False, True])
def test_both_boyce_indices_window_by_window(has_background):
    rng = np.random.default_rng(5)
    p, a = np.append(rng.beta(3, 2, 30), 1), np.append(rng.beta(2, 4, 60), 0)
    bg = np.append(rng.beta(2, 2, 80), 0) if has_background else None
    starts = np.arange(101)[:, None] * 9
    found, expected = (
        np.sum((1000 * scores >= starts) & (1000 * scores <= starts + 100), axis=1)
        for scores in (p, bg if has_background else a)
    )
    ratios, line = found / np.maximum(expected, 0.5), vn.sdm_eval(p, a, bg).iloc[0]
    for name, used in {"BOYCE": expected > 0, "BOYCE_flexsdm": found > 0}.items():
        assert line[name] == approx(stats.spearmanr(ratios[used], np.flatnonzero(used))[0])
