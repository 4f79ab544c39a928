"""Writes drift.json: two-sample tests and distances, by scipy and numpy."""
import json
from pathlib import Path

import numpy as np
from scipy import stats
from scipy.spatial.distance import jensenshannon

rng = np.random.default_rng(6)


def compute_divergences(before, after):
    p, q = before / before.sum(), after / after.sum()
    return dict(psi=((q - p) * np.log(q / p)).sum(), js_distance=jensenshannon(p, q))


def build_numeric_case(n, m, shift, digits):
    a, b = rng.normal(0, 1, n).round(digits), rng.normal(shift, 1, m).round(digits)
    result = stats.ks_2samp(a, b)
    expected = dict(statistic=result.statistic, p_value=result.pvalue, wasserstein=stats.wasserstein_distance(a, b))
    if n > 100:
        edges = np.quantile(a, np.arange(1, 10) / 10)
        expected |= compute_divergences(*(np.bincount(np.searchsorted(edges, x), minlength=10) for x in (a, b)))
    return dict(reference=a.tolist(), current=b.tolist(), expected=expected)


def build_grid_case(n, m, shift):
    """Evenly spaced samples, which a test can rebuild, for sizes too large to store."""
    result = stats.ks_2samp((np.arange(n) + 0.5) / n, (np.arange(m) + 0.25) / m + shift)
    return dict(n=n, m=m, shift=shift, statistic=result.statistic, p_value=result.pvalue)


def build_categorical_case(before, after, test="chi_square"):
    table = np.array([before, after])
    result = stats.chi2_contingency(table) if test == "chi_square" else stats.fisher_exact(table)
    return dict(reference=before, current=after, test=test, expected=dict(p_value=result.pvalue, **compute_divergences(*table)))


reference = dict(
    numbers=[build_numeric_case(1, 4, 0, 3), build_numeric_case(7, 7, 1, 3), build_numeric_case(9, 12, 1, 3), build_numeric_case(30, 20, 9, 3),
             build_numeric_case(40, 40, 9, 3), build_numeric_case(123, 150, 0.3, 3), build_numeric_case(150, 150, 0.1, 1)],
    grids=[build_grid_case(3000, 2001, 0.03), build_grid_case(3000, 2001, 0.3), build_grid_case(9000, 9000, 0.02), build_grid_case(30000, 20001, 0.008),
           build_grid_case(30000, 20001, 0.02), build_grid_case(500, 300000, 0.06)],
    rates=stats.binomtest(90, 110).pvalue,
    categories=[build_categorical_case([50, 30, 20], [35, 40, 25]), build_categorical_case([90, 10], [60, 20]),
                build_categorical_case([4, 3, 2, 1], [1, 2, 2, 6]), build_categorical_case([995, 5], [18, 2], "fisher_exact")],
)
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
