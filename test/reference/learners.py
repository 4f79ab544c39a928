"""Writes learners.json: small edge-case tables, and what scikit-learn predicts for the test rows of each fold."""
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import KFold
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor


def build_pipeline(task, model, standardize=True, random_state=0):
    """The scikit-learn equivalent of a Holdout model."""
    classify = task == "classification"
    options = {name: value for name, value in model.items() if name not in ("type", "name")}
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    steps = [make_column_transformer((encoder, make_column_selector(dtype_exclude="number")), remainder="passthrough")]
    steps += [StandardScaler()] if standardize else []
    match model["type"]:
        case "baseline":
            steps += [DummyClassifier() if classify else DummyRegressor()]
        case "linear":
            alpha = options.get("alpha", 0)
            steps += [PolynomialFeatures(options.get("degree", 1), include_bias=False)]
            steps += [Ridge(alpha, solver="svd") if alpha else LinearRegression(tol=1e-11)]
        case "logistic":
            steps += [LogisticRegression(solver="newton-cg", tol=1e-13, max_iter=10_000, **options)]
        case "naive_bayes":
            steps += [GaussianNB()]
        case "knn":
            steps += [(KNeighborsClassifier if classify else KNeighborsRegressor)(**options)]
        case "tree":
            steps += [(DecisionTreeClassifier if classify else DecisionTreeRegressor)(random_state=random_state, **options)]
    return make_pipeline(*steps)


def round_values(values):
    return [float(f"{value:.10g}") for value in np.ravel(values)]


def generate_tables(rng):
    n = 36
    normal = lambda *shape: rng.normal(size=shape).round(3)
    x = normal(n, 3) * [1, 30, 0.1] + [0, 500, 0]
    signal = x[:, 0] + (x[:, 1] - 500) / 30
    colour = np.array(["red", "green", "blue"])[rng.integers(0, 3, n)].astype(object)
    colour[5] = "only here"
    spike = np.zeros(n)
    spike[7] = 40
    features = {
        "plain": {"a": x[:, 0], "b": x[:, 1], "c": x[:, 2]},
        "collinear and constant": {"a": x[:, 0], "b": x[:, 1], "sum": 2 * x[:, 0] + x[:, 1], "flat": np.full(n, 7.0)},
        "a category in one row": {"colour": colour, "a": x[:, 0], "b": x[:, 1]},
        "a feature that varies in one row": {"a": x[:, 0], "spike": spike},
        "wider than long": {f"x{j}": column for j, column in enumerate([signal.round(3), *normal(29, n)])},
    }
    two = (signal + normal(n) > 0).astype(int)
    three = np.digitize(signal + normal(n) / 2, [-0.6, 0.6])
    for name, columns in features.items():
        yield name, "regression", columns, (signal + x[:, 0] ** 2 + normal(n)).round(3)
        yield name, "classification", columns, three if len(name) % 2 else two
    yield "separable", "classification", features["plain"], (signal > 0).astype(int)
    yield "three separable", "classification", features["plain"], np.digitize(signal, [-0.6, 0.6])
    yield "a class in one row", "classification", features["plain"], np.where(np.arange(n) == 3, 0, two + 1)
    yield "one feature", "regression", {"a": x[:, 0]}, (np.sin(2 * x[:, 0]) + normal(n) / 5).round(3)


def list_models(name, task):
    yield {"type": "baseline"}, True
    for standardize in (True, False):
        yield {"type": "knn", "n_neighbors": 4}, standardize
        if task == "classification":
            yield {"type": "logistic", "C": 1}, standardize
            yield {"type": "naive_bayes"}, standardize
        else:
            yield {"type": "linear"}, standardize
            yield {"type": "linear", "alpha": 2.5}, standardize
            yield {"type": "linear", "alpha": 0.5, "degree": 2}, standardize
    yield {"type": "tree", "max_depth": 1}, True
    yield {"type": "tree", "max_depth": 3, "min_samples_leaf": 5}, True
    if task == "classification":
        yield {"type": "logistic", "C": 0.01}, True
        yield {"type": "logistic", "C": 10_000}, True
    else:
        yield {"type": "linear", "degree": 9 if name == "one feature" else 2}, True
    if name == "one feature":
        yield {"type": "tree"}, True


def predict_out_of_fold(task, frame, y, model, standardize, random_state=0):
    """One row of predictions per row; a class that a training set lacks has probability 0."""
    out = np.zeros((len(y), y.max() + 1 if task == "classification" else 1))
    for train, test in KFold(3, shuffle=True, random_state=1).split(y):
        fit = build_pipeline(task, model, standardize, random_state).fit(frame.iloc[train], y[train])
        if task == "classification":
            out[np.ix_(test, fit.classes_)] = fit.predict_proba(frame.iloc[test])
        else:
            out[test, 0] = fit.predict(frame.iloc[test])
    return out


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    cases = []
    for name, task, columns, y in generate_tables(np.random.default_rng(11)):
        frame, fits = pd.DataFrame(columns), []
        for model, standardize in list_models(name, task):
            runs = [predict_out_of_fold(task, frame, y, model, standardize)]
            if model["type"] == "tree":
                # scikit-learn breaks ties between splits randomly or by rounding, so a tree is kept only where neither matters.
                runs += [predict_out_of_fold(task, frame, y, model, standardize, seed) for seed in range(1, 12)]
                if task == "regression":
                    runs += [predict_out_of_fold(task, frame, y + shift / 7, model, True) - shift / 7 for shift in range(1, 12)]
            if all(np.allclose(run, runs[0]) for run in runs):
                fits.append({"model": model, "standardize": standardize, "last_column": round_values(runs[0][:, -1])})
        features = [list(c) if c.dtype == object else round_values(c) for c in columns.values()]
        cases.append({"name": name, "task": task, "features": features, "y": y.tolist(), "fits": fits})
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
    Path(__file__).with_suffix(".json").write_text(f"[\n{lines}\n]\n")
