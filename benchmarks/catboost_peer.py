"""Default CatBoost on pickled (seed, train, test) folds. It has no build for Python 3.15 yet."""

import pickle
import sys
from time import perf_counter

from catboost import CatBoostClassifier, CatBoostRegressor


def fit_and_predict(seed, train, test):
    x, is_number = train.drop(columns="y"), train.y.dtype.kind in "if"
    labels, began = list(x.select_dtypes(exclude="number")), perf_counter()
    kind = CatBoostRegressor if is_number else CatBoostClassifier
    model = kind(verbose=0, allow_writing_files=False, cat_features=labels, random_seed=seed)
    model.fit(x, train.y)
    seconds, new = perf_counter() - began, test[x.columns]
    if is_number:
        return seconds, model.predict(new), None
    return seconds, model.predict_proba(new), model.classes_


pickle.dump([fit_and_predict(*fold) for fold in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)
