"""Writes cross-validate.json: cross-validation results as scikit-learn, scipy and mlxtend's definitions compute them."""
import json
import sys
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from mlxtend.evaluate import bias_variance_decomp
from scipy import stats
from sklearn import metrics as m
from sklearn import model_selection as ms
from sklearn.utils import resample

sys.dont_write_bytecode = True
from learners import pipeline, rounded

warnings.simplefilter("ignore")
rng = np.random.default_rng(21)
n, SEED = 60, 7
x = rng.normal(size=(n, 3)).round(2) + rng.uniform(0, 0.01, size=(n, 3)).round(4)
table = pd.DataFrame({"a": x[:, 0], "b": 20 * x[:, 1], "c": x[:, 2], "kind": rng.choice(["甲", "乙", "丙"], n)}).round(4)
FEATURES = list(table)
signal = x[:, 0] - x[:, 1] + (table.kind == "甲")
table["amount"] = (10 + signal + x[:, 0] ** 2 / 2 + rng.normal(size=n)).round(3)
table["flag"] = (signal + rng.normal(size=n) > 0.5).astype(int)
table["grade"] = np.array(["low", "mid", "high"])[np.digitize(signal + rng.normal(size=n), [-0.4, 1])]
table["site"] = rng.integers(0, 12, n)
X = table[FEATURES]

SCORERS = {
    "mse": "neg_mean_squared_error", "rmse": "neg_root_mean_squared_error", "mae": "neg_mean_absolute_error", "r2": "r2",
    "explained_variance": "explained_variance", "accuracy": "accuracy", "f1": "f1", "f1_macro": "f1_macro",
    "roc_auc": "roc_auc", "roc_auc_ovr": "roc_auc_ovr", "log_loss": "neg_log_loss", "brier": "neg_brier_score",
}
sign = lambda metric: -1 if SCORERS[metric].startswith("neg_") else 1
task_of = lambda target: "regression" if target == "amount" else "classification"
shuffled = {"shuffle": True, "random_state": SEED}
ridges = [{"type": "linear"}, {"type": "linear", "alpha": 8, "degree": 2, "name": "quadratic"}]
classifiers = [{"type": "logistic"}, {"type": "naive_bayes"}]


def draw_bootstrap_splits(rounds):
    stream = np.random.RandomState(SEED)
    draws = [np.sort(resample(np.arange(n), random_state=stream)) for _ in range(rounds)]
    return [(draw, np.setdiff1d(np.arange(n), draw)) for draw in draws]


def build_request(target, models, metrics, options):
    return {"task": task_of(target), "y_true": target, "features": FEATURES, "models": models, "metrics": metrics, "seed": SEED, **options}


def compute_corrected_se(scores, splits):
    """Nadeau and Bengio (2003), counting distinct training rows."""
    ratio = sum(len(test) for _, test in splits) / sum(len(set(train)) for train, _ in splits)
    return np.sqrt((1 / len(scores) + ratio) * np.var(scores, ddof=1))


def build_cv_case(name, target, models, metrics, cv, **options):
    y = table[target].to_numpy()
    splits = cv if isinstance(cv, list) else list(cv.split(X, y, table.site if "group" in options else None))
    folds, summary, tests = {"train": [], "test": []}, [], []
    for model in models:
        estimator = pipeline(task_of(target), model)
        scoring = {metric: SCORERS[metric] for metric in metrics}
        run = ms.cross_validate(estimator, X, y, cv=splits, scoring=scoring, return_train_score=True, return_estimator=True)
        sides = {side: np.array([sign(k) * run[f"{side}_{k}"] for k in metrics]) for side in folds}
        for side in folds:
            folds[side] += rounded(sides[side].T)
        tests.append(sides["test"][0])
        truth = np.concatenate([y[test] for _, test in splits])
        predicted = np.concatenate([fit.predict(X.iloc[test]) for fit, (_, test) in zip(run["estimator"], splits)])
        first = sides["test"][0]
        row = {"mean": first.mean(), "train_mean": sides["train"][0].mean()}
        row["pooled"] = {"mse": m.mean_squared_error, "accuracy": m.accuracy_score}[metrics[0]](truth, predicted)
        if len(splits) > 1:
            margin = stats.t.ppf(0.975, len(splits) - 1) * compute_corrected_se(first, splits)
            row.update(sd=first.std(ddof=1), lower=max(0, first.mean() - margin))
        if options.get("split") == "bootstrap":
            apparent = sign(metrics[0]) * m.get_scorer(SCORERS[metrics[0]])(estimator.fit(X, y), X, y)
            row["b632"] = 0.368 * apparent + 0.632 * first.mean()
        summary.append({key: rounded([value])[0] for key, value in row.items()})
    case = {"name": name, "request": build_request(target, models, metrics, options), "folds": folds, "summary": summary}
    if len(splits) > 1:
        gaps = tests[1] - tests[0]
        case["p_value"] = 2 * stats.t.sf(abs(gaps.mean()) / compute_corrected_se(gaps, splits), len(splits) - 1)
    return case


def build_nested_case(target, model, parameter, metric, outer, inner, **options):
    y, step = table[target].to_numpy(), pipeline(task_of(target), {**model, parameter: model[parameter][0]})
    search = ms.GridSearchCV(step, {f"{step.steps[-1][0]}__{parameter}": model[parameter]}, scoring=SCORERS[metric], cv=inner)
    scores = ms.cross_val_score(search, X, y, cv=outer, scoring=SCORERS[metric])
    plain = search.set_params(cv=outer).fit(X, y)
    return {
        "request": build_request(target, [model], [metric], options),
        "best": f"{model['type']}({parameter}={model[parameter][plain.best_index_]})",
        "score": sign(metric) * plain.best_score_,
        "best_corrected": sign(metric) * scores.mean(),
    }


def build_curve_case(target, model, metric, cv, sizes, **options):
    shuffle = options.get("shuffle", True)
    sizes_used, train, test = ms.learning_curve(
        pipeline(task_of(target), model), X, table[target], cv=cv, scoring=SCORERS[metric], shuffle=shuffle, random_state=SEED,
        **({"train_sizes": sizes} if sizes else {}),
    )
    return {
        "request": build_request(target, [model], [metric], {**options, **({"train_sizes": sizes} if sizes else {})}),
        "train_sizes": sizes_used.tolist(), "train": rounded(sign(metric) * train), "test": rounded(sign(metric) * test),
    }


class Recorder:
    """Keeps the predictions that mlxtend decomposes."""

    def __init__(self, estimator):
        self.estimator, self.rounds = estimator, []

    def fit(self, x, y):
        self.estimator.fit(pd.DataFrame(x), y)
        return self

    def predict(self, x):
        self.rounds.append(self.estimator.predict(pd.DataFrame(x)).round(4))
        return self.rounds[-1]


def decompose_loss(target):
    y = table[target].to_numpy() if target == "amount" else np.unique(table[target], return_inverse=True)[1]
    recorder = Recorder(pipeline(task_of(target), {"type": "knn", "n_neighbors": 2}))
    loss = "mse" if target == "amount" else "0-1_loss"
    parts = bias_variance_decomp(recorder, x[:40], y[:40], x[40:], y[40:], loss=loss, num_rounds=8, random_seed=1)
    asked = {"task": task_of(target), "y_true": y[40:].tolist(), "predictions": np.array(recorder.rounds).tolist()}
    return {"request": asked, **dict(zip(["loss", "bias", "variance"], parts))}


def decompose_out_of_bag(model):
    y, predictions = table.amount.to_numpy(), np.full((25, n), np.nan)
    for i, (train, test) in enumerate(draw_bootstrap_splits(25)):
        predictions[i, test] = pipeline("regression", model).fit(X.iloc[train], y[train]).predict(X.iloc[test])
    asked = {"task": "regression", "y_true": "amount", "features": FEATURES, "models": [model], "n_splits": 25, "seed": SEED}
    return {
        "request": asked,
        "loss": np.nanmean((predictions - y) ** 2, axis=0).mean(),
        "bias": ((np.nanmean(predictions, axis=0) - y) ** 2).mean(),
        "variance": np.nanvar(predictions, axis=0).mean(),
    }


neighbours = {"type": "knn", "n_neighbors": [1, 2, 3, 5, 8, 13]}
reference = {
    "data": table.to_dict("list"),
    "studies": [
        build_cv_case("k-fold, from moments", "amount", ridges, ["mse", "rmse", "r2", "explained_variance"], ms.KFold(5, **shuffled)),
        build_cv_case("repeated k-fold", "amount", ridges, ["mse", "mae"], ms.RepeatedKFold(n_splits=3, n_repeats=2, random_state=SEED), n_splits=3, n_repeats=2),
        build_cv_case("leave-one-out", "amount", ridges, ["mse"], ms.LeaveOneOut(), split="leave_one_out"),
        build_cv_case("leave one group out", "amount", ridges, ["mse", "mae"], ms.LeaveOneGroupOut(), split="leave_one_out", group="site"),
        build_cv_case("time series", "amount", [{"type": "baseline"}, {"type": "knn"}], ["mse"], ms.TimeSeriesSplit(3, gap=2), split="time_series", n_splits=3, gap=2),
        build_cv_case("bootstrap", "amount", ridges, ["mse"], draw_bootstrap_splits(6), split="bootstrap", n_splits=6),
        build_cv_case("resubstitution", "amount", ridges, ["mse"], [(np.arange(n), np.arange(n))], split="resubstitution"),
        build_cv_case("stratified k-fold", "flag", classifiers, ["accuracy", "f1", "roc_auc", "log_loss", "brier"], ms.StratifiedKFold(5, **shuffled)),
        build_cv_case("unstratified k-fold", "flag", classifiers, ["accuracy"], ms.KFold(5, **shuffled), stratify=False),
        build_cv_case("grouped k-fold", "flag", classifiers, ["accuracy"], ms.GroupKFold(3, **shuffled), stratify=False, group="site", n_splits=3),
        build_cv_case("stratified hold-out", "grade", classifiers, ["accuracy", "log_loss"], ms.StratifiedShuffleSplit(1, test_size=0.25, random_state=SEED), split="holdout"),
        build_cv_case("subsampling", "grade", classifiers, ["accuracy", "f1_macro", "roc_auc_ovr"], ms.StratifiedShuffleSplit(4, test_size=0.3, random_state=SEED), split="subsampling", n_splits=4, test_size=0.3),
    ],
    "nested": [
        build_nested_case("amount", neighbours, "n_neighbors", "mse", ms.KFold(5, **shuffled), ms.KFold(3, **shuffled)),
        build_nested_case("amount", neighbours, "n_neighbors", "mae", ms.TimeSeriesSplit(2, test_size=4), ms.TimeSeriesSplit(3), split="time_series", n_splits=2, test_size=4),
        build_nested_case("flag", {"type": "logistic", "C": [0.03, 0.3, 1, 3, 30]}, "C", "log_loss", ms.StratifiedKFold(10, **shuffled), ms.StratifiedKFold(3, **shuffled), n_splits=10),
        build_nested_case("flag", neighbours, "n_neighbors", "roc_auc", ms.StratifiedKFold(5, **shuffled), ms.StratifiedKFold(3, **shuffled), train_scores=False),
    ],
    "curves": [
        build_curve_case("amount", {"type": "linear", "alpha": 1}, "mse", ms.KFold(5, **shuffled), None),
        build_curve_case("flag", {"type": "logistic"}, "log_loss", ms.StratifiedKFold(3), [15, 40], n_splits=3, shuffle=False),
    ],
    "decompositions": [decompose_loss("amount"), decompose_loss("grade"), decompose_out_of_bag(ridges[1])],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":"), ensure_ascii=False, allow_nan=False) + "\n")
