"""Writes two-samples.json: the two-sample tests, from scipy and from their definitions by brute force."""
import json
from pathlib import Path

import numpy as np
from scipy import optimize, stats

rng = np.random.default_rng(11)


def run_hall_test(control, variant):
    """Hall's transformation of Welch's t, with the moments of both samples' residuals together."""
    test = stats.ttest_ind(variant, control, equal_var=False)
    n, m = len(control), len(variant)
    residuals = np.concatenate([control - control.mean(), variant - variant.mean()])
    g = np.clip(stats.skew(residuals) * (1 / m**2 - 1 / n**2) / (1 / m + 1 / n) ** 1.5, -1, 1)
    transformed = lambda t: t + g * t**2 / 3 + g**2 * t**3 / 27 + g / 6
    diff, critical = variant.mean() - control.mean(), stats.t.isf(0.025, test.df)
    of_diff = lambda truth: (diff - truth) * test.statistic / diff
    of_lift = lambda lift: (diff - lift * control.mean()) / np.hypot(stats.sem(variant), (1 + lift) * stats.sem(control))
    bounds = lambda t: [optimize.brentq(lambda x: transformed(t(x)) - side * critical, -50, 50, xtol=1e-14) for side in (1, -1)]
    expected = {"test": "hall_t", "pValue": 2 * stats.t.sf(abs(transformed(test.statistic)), test.df)}
    return {"control": list(control), "variant": list(variant), "expected": {**expected, "diff": bounds(of_diff), "lift": bounds(of_lift)}}


def run_jackknife(units):
    """Leaves each unit out in turn."""
    sizes = np.ceil(rng.lognormal(1, 1.2, units))
    totals = rng.binomial(sizes.astype(int), rng.beta(2, 4, units)).astype(float)
    ratio, concentration = totals.sum() / sizes.sum(), ((sizes / sizes.sum()) ** 2).sum()
    moves = [np.delete(totals, unit).sum() / np.delete(sizes, unit).sum() - ratio for unit in range(units)]
    expected = {"value": ratio, "se": np.sqrt((1 - 1 / units) * np.square(moves).sum()), "df": 1 / concentration - 1}
    return {"totals": list(totals), "sizes": list(sizes), "expected": expected}


def run_storer_kim_test(x0, n0, x1, n1):
    def z(a, b):
        pooled = (a + b) / (n0 + n1)
        with np.errstate(invalid="ignore"):
            return np.nan_to_num((b / n1 - a / n0) / np.sqrt(pooled * (1 - pooled) * (1 / n0 + 1 / n1)))

    a, b, rate = np.arange(n0 + 1)[:, None], np.arange(n1 + 1), (x0 + x1) / (n0 + n1)
    chances = stats.binom.pmf(a, n0, rate) * stats.binom.pmf(b, n1, rate)
    sides = {"two-sided": np.abs, "greater": np.positive, "less": np.negative}
    p = {name: chances[side(z(a, b)) >= side(z(x0, x1)) - 1e-9].sum() for name, side in sides.items()}
    return {"counts": [x0, n0, x1, n1], "p": p}


def run_conservative_t_test(control, variant):
    """Whichever of Welch's test and Student's has the larger standard error."""
    tests = [stats.ttest_ind_from_stats(*control, *variant, equal_var=equal) for equal in (False, True)]
    return {"arms": [control, variant], "pValue": min(tests, key=lambda test: abs(test.statistic)).pvalue}


columns = np.column_stack([1e9 + rng.lognormal(0, 1, 60), rng.normal(size=60), rng.exponential(size=60)]).round(3)
counts = rng.integers(1, 5, 60)
combined = np.repeat((columns - [1e9, 0, 0]) @ [1, -2, 0.5], counts)
skewed = lambda n: rng.lognormal(0, 1, n).round(3)
reference = {
    "moments": {
        "columns": columns.T.tolist(), "counts": counts.tolist(), "slopes": [1, -2, 0.5],
        "variance": stats.sem(combined) ** 2, "skewness": stats.skew(combined) / np.sqrt(len(combined)),
    },
    "hall": [run_hall_test(skewed(180), skewed(20)), run_hall_test(skewed(40), 1.5 * skewed(120))],
    "jackknife": [run_jackknife(units) for units in (6, 10, 80)],
    "manyUnits": run_jackknife(250),
    "storerKim": [run_storer_kim_test(*each) for each in [(9, 25, 16, 25), (30, 45, 12, 50), (60, 300, 5, 60)]],
    "unknownSkew": [run_conservative_t_test((0.16, 0.8, 900), (0.05, 0.2, 100)), run_conservative_t_test((0.16, 0.8, 900), (0.3, 1.1, 100))],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":"), default=float) + "\n")
