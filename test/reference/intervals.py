"""Writes intervals.json: requests with the textbook intervals of statsmodels and SciPy."""

import json
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy import stats
from sklearn.metrics import confusion_matrix
from statsmodels.stats.inter_rater import cohens_kappa
from statsmodels.stats.proportion import proportion_confint

rng = np.random.default_rng(2027)


def format_interval(method, bounds):
    return {"lower": bounds[0], "upper": bounds[1], "method": method}


def compute_wilson_interval(hits):
    return format_interval("wilson", proportion_confint(hits.sum(), len(hits), method="wilson"))


def compute_t_interval(values):
    return format_interval("t", stats.ttest_1samp(values, 0).confidence_interval())


def compute_delta_interval(function, *columns):
    """The delta method for a function of the columns' means, with its gradient by the complex step."""
    means = np.mean(columns, axis=1)
    gradient = np.array([function(*(means + 1e-30j * step)).imag / 1e-30 for step in np.eye(len(means))])
    variance = gradient @ np.atleast_2d(np.cov(columns, ddof=0)) @ gradient / len(columns[0])
    return format_interval("delta", stats.norm.interval(0.95, function(*means), np.sqrt(variance)))


def build_classification_case():
    truth = rng.random(90) < 0.4
    score = np.round(1 / (1 + np.exp(-rng.normal(2 * truth - 1))), 3)
    flagged = score >= 0.5
    kappa = cohens_kappa(confusion_matrix(truth, flagged))
    return {"task": "classification", "y_true": 1 * truth, "y_score": score}, {
        "accuracy": compute_wilson_interval(truth == flagged),
        "precision": compute_wilson_interval(truth[flagged]),
        "recall": compute_wilson_interval(flagged[truth]),
        "specificity": compute_wilson_interval(~flagged[~truth]),
        "npv": compute_wilson_interval(~truth[~flagged]),
        "jaccard": compute_wilson_interval((truth & flagged)[truth | flagged]),
        "f1": compute_delta_interval(lambda hit, actual, predicted: 2 * hit / (actual + predicted), truth & flagged, truth, flagged),
        "cohen_kappa": format_interval("delta", (kappa.kappa_low, kappa.kappa_upp)),
        "brier": compute_t_interval((truth - score) ** 2),
        "log_loss": compute_t_interval(-np.log(np.where(truth, score, 1 - score))),
    }


def build_regression_case():
    truth = np.round(rng.normal(10, 3, 60), 2)
    predicted = np.round(truth + rng.normal(0.2, 1.5, 60), 2)
    errors = predicted - truth
    ranks = stats.rankdata(truth), stats.rankdata(predicted)
    return {"task": "regression", "y_true": truth, "y_pred": predicted}, {
        "mae": compute_t_interval(abs(errors)),
        "mse": compute_t_interval(errors**2),
        "mean_error": compute_t_interval(errors),
        "rmse": compute_delta_interval(np.sqrt, errors**2),
        "r2": compute_delta_interval(lambda loss, y, square: 1 - loss / (square - y * y), errors**2, truth, truth**2),
        "pearson": format_interval("fisher_z", stats.pearsonr(truth, predicted).confidence_interval()),
        "spearman": format_interval("fisher_z", stats.pearsonr(*ranks).confidence_interval()),
    }


def build_clustered_case():
    group = np.repeat(np.arange(12), 5)
    errors = np.round(rng.normal(size=12)[group] + rng.normal(size=60), 2)
    fit = sm.OLS(errors, np.ones(60)).fit(cov_type="cluster", cov_kwds={"groups": group}, use_t=True)
    request = {"task": "regression", "y_true": np.zeros(60), "y_pred": errors, "group": group}
    return request, {"mean_error": format_interval("t", fit.conf_int()[0])}


cases = [
    {"request": request | {"metrics": list(expected)}, "expected": expected}
    for request, expected in (build_classification_case(), build_regression_case(), build_clustered_case())
]
text = json.dumps(cases, default=lambda value: value.tolist(), separators=(",", ":"), allow_nan=False)
Path(__file__).with_suffix(".json").write_text(text + "\n")
