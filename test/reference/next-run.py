"""Writes next-run.json: the variance between runs from statsmodels, and the classical prediction test from SciPy."""

import json
from pathlib import Path

import numpy as np
from scipy import stats
from statsmodels.stats.meta_analysis import _fit_tau_mm

random = np.random.default_rng(0)
cases = []
for count, spread in [(2, 3), (5, 0.1), (8, 2), (20, 5)]:
    values = random.normal(10, spread, count).round(3)
    variances = random.uniform(0.2, 2, count).round(3)
    weights = random.integers(10, 1000, count).astype(float)
    cases.append(
        {
            "values": values.tolist(),
            "variances": variances.tolist(),
            "weights": weights.tolist(),
            "between": max(0, _fit_tau_mm(values, variances, weights)),
            "p_value_of_4": stats.ttest_ind([4], values).pvalue,
        }
    )
Path(__file__).with_suffix(".json").write_text(json.dumps(cases) + "\n")
