"""Writes calibration.json: calibration lines, curves and chosen thresholds by statsmodels and scikit-learn."""

import json
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn import metrics as m
from sklearn.calibration import calibration_curve

rng = np.random.default_rng(2027)


def build_case(n, intercept, slope, centre, decimals, bins):
    score = expit(rng.normal(centre, 1.5, n)).round(decimals).clip(10.0**-decimals, 1 - 10.0**-decimals)
    x = logit(score)
    y = 1 * (rng.random(n) < expit(intercept + slope * x))
    fits = {
        "calibration_slope": sm.GLM(y, sm.add_constant(x), sm.families.Binomial()),
        "calibration_intercept": sm.GLM(y, np.ones(n), sm.families.Binomial(), offset=x),
    }
    metrics = {}
    for name, model in fits.items():
        fit = model.fit(cov_type="HC0", tol=1e-14)
        metrics[name] = dict(zip(["value", "lower", "upper"], [fit.params[-1], *fit.conf_int()[-1]]))

    fpr, tpr, cuts = m.roc_curve(y, score, drop_intermediate=False)
    precision, recall, levels = m.precision_recall_curve(y, score)
    metrics["ks"] = {"threshold": cuts[np.argmax(tpr - fpr)]}
    metrics["recall_at_fpr"] = {"threshold": cuts[np.argmax(np.where(fpr <= 0.05, tpr, -1))]}
    metrics["precision_at_recall"] = {"threshold": levels[np.argmax(np.where(recall >= 0.8, precision, -1))]}

    observed, mean_score = calibration_curve(y, score, n_bins=bins, strategy="quantile")
    cell = np.searchsorted(np.percentile(score, np.linspace(0, 100, bins + 1))[1:-1], score)
    metrics["ece"] = {"value": np.abs(np.bincount(cell, y - score)).sum() / n}
    return {
        "request": {"y_true": y, "y_score": score, "bins": bins, "binning": "quantile", "metrics": list(metrics)},
        "metrics": metrics,
        "curve": [{"observed_rate": rate, "mean_score": mean} for rate, mean in zip(observed, mean_score)],
    }


cases = [build_case(203, 0, 1, 0, 5, 10), build_case(300, 1, 0.4, -1, 2, 7), build_case(500, -0.5, 1.2, -4, 5, 5)]
text = json.dumps(cases, default=lambda value: value.tolist(), separators=(",", ":"), allow_nan=False)
Path(__file__).with_suffix(".json").write_text(text + "\n")
