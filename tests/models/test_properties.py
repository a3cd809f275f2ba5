"""Changes that should change nothing."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import numpy as np
import pandas as pd
import pytest
from samples import METHODS, classes, curve, fit, mixed, outputs, table_for

import validann_nb as vn
from validann_nb.engine import cores, trainer

each_method = pytest.mark.parametrize("method", METHODS)
each_seed = pytest.mark.parametrize("seed", range(3))


def folds_for(seed):
    return 4 if seed else "auto"


def alike(first, second, tolerance=1e-5):
    np.testing.assert_allclose(first, second, rtol=tolerance, atol=tolerance)


@each_method
@each_seed
def test_a_change_of_units(method, seed):
    table, rng = table_for(method), np.random.default_rng(seed)
    factors = 10.0 ** rng.integers(-12, 12, 4)
    other = table.assign(a=(table.a + 273.15) * factors[0], b=table.b * factors[1])
    unit = 1 if method == "esm_net" else factors[3]
    other["y"] = table.y if method == "esm_net" else table.y * unit
    first, second = (fit(method, t, seed=seed, cv=folds_for(seed)) for t in (table, other))
    alike(outputs(second, other) / unit, outputs(first, table))
    alike(vn.validann(second).ri, vn.validann(first).ri, 1e-3)


@each_method
@each_seed
def test_the_order_of_columns(method, seed):
    table = table_for(method) if method == "esm_net" else mixed().dropna()
    shuffled = table[np.random.default_rng(seed).permutation(table.columns)]
    first, second = (fit(method, t, seed=seed, cv=folds_for(seed)) for t in (table, shuffled))
    alike(outputs(second, table), outputs(first, table))
    alike(second.scores, first.scores)
    alike(vn.validann(second).ri[first.predictors], vn.validann(first).ri)


@pytest.mark.parametrize(
    ("method", "labels"), [("ann", "pq"), ("ann", "pqr"), ("svem", "pqr"), ("esm_net", "pq")]
)
def test_the_spelling_of_labels(method, labels):
    spelling = {"p": "Zürich", "q": "m 10", "r": "A/B", "clay": "z", "sand": "A", "peat": "m"}
    table = classes(60, labels=list(labels))
    if method != "esm_net":
        table["soil"] = np.resize(["clay", "sand", "peat"], 60)
    other = table.replace(spelling)
    first = fit(method, table)
    second = fit(method, other, positive="m 10" if len(labels) == 2 else None)
    respelt = first.predict_proba(table).rename(columns=spelling)
    alike(second.predict_proba(other)[respelt.columns], respelt)
    alike(second.scores, first.scores)


@each_method
@each_seed
def test_a_weight_of_k_is_k_copies(method, seed):
    table, weights = table_for(method), np.random.default_rng(seed).integers(0, 4, 40)
    weighted = fit(method, table, weights=weights, seed=seed, cv=10)
    copied = fit(method, table.loc[table.index.repeat(weights)], seed=seed, cv=10)
    alike(outputs(copied, table), outputs(weighted, table))
    alike(copied.scores, weighted.scores)


@pytest.mark.parametrize("backend", ["numpy_nullable", "pyarrow"])
def test_nullable_and_arrow_types(backend):
    table = mixed().assign(count=np.arange(90) % 7, flag=np.arange(90) % 2 == 0)
    other = table.convert_dtypes(dtype_backend=backend)
    for missing in ("drop", "informative"):
        first, second = (fit("ann", t, missing=missing) for t in (table, other))
        np.testing.assert_array_equal(second.predict(other), first.predict(table))
        assert repr(second) == repr(first)


@each_method
def test_a_repeated_index(method):
    table = table_for(method)
    repeated = table.set_axis(np.arange(40) % 3)
    first, second = fit(method, table), fit(method, repeated)
    assert second.held_out.index.equals(repeated.index)
    assert second.held_out.tolist() == first.held_out.tolist()
    assert vn.report(second, "r.html", newdata=repeated).exists()


def test_the_users_table_is_neither_changed_nor_needed_afterwards():
    table = curve()
    model = fit("ann", table)
    pd.testing.assert_frame_equal(table, curve())
    table.iloc[:, :] = 0.0
    assert model.scores.equals(fit("ann", curve()).scores)


def test_a_result_outlives_the_arrays_that_it_was_given():
    obs, sim = np.array([1.0, 2, 3]), np.array([2.0, 3, 4])
    result = vn.validann(obs=obs, sim=sim)
    sim[:] = obs[:] = 0
    assert result.metrics["ME"] == -1


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as executor:
        yield executor


@each_method
def test_the_number_of_workers(method, monkeypatch, processes):
    monkeypatch.setattr(trainer, "_CHUNK_CELLS", 20_000)
    table = table_for(method, rows=70)
    models = [fit(method, table, cv=3), fit(method, table, cv=3, executor=processes)]
    with ThreadPoolExecutor(3) as threads:
        models.append(fit(method, table, cv=3, executor=threads))
    for workers in (1, 4):
        for module in (cores, trainer):
            monkeypatch.setattr(module, "worker_count", lambda workers=workers: workers)
        models.append(fit(method, table, cv=3))
    for model in models[1:]:
        np.testing.assert_array_equal(model.wts, models[0].wts)
        assert model.scores.equals(models[0].scores)


def test_a_python_without_threads(monkeypatch):
    def refuse(thread):
        raise RuntimeError("can't start new thread")

    expected = fit("ann", curve(5000), cv=2)
    monkeypatch.setattr("threading.Thread.start", refuse)
    monkeypatch.setattr("validann_nb.api.progress._SECONDS_BEFORE", 0)
    cores.core_count.cache_clear()
    try:
        assert fit("ann", curve(5000), cv=2).scores.equals(expected.scores)
    finally:
        cores.core_count.cache_clear()


def test_a_dask_cluster():
    from distributed import Client

    table = curve(30).assign(z=lambda t: t.y * t.c)
    settings = {"size": "2,3", "n_models": 6, "seed": 1}
    local = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with Client(dashboard_address=None, **local) as client:
        there = vn.sweep(vn.svem, table, ["y", "z"], executor=client.get_executor(), **settings)
        model = fit("ann", table, executor=client.get_executor())
    assert there.table.equals(vn.sweep(vn.svem, table, ["y", "z"], **settings).table)
    np.testing.assert_array_equal(model.wts, fit("ann", table).wts)
