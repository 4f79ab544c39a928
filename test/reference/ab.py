"""Writes ab.json: A/B readouts and plans from scipy, statsmodels and direct numerical solutions."""
import json
from pathlib import Path

import mpmath as mp
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import integrate, optimize, stats
from statsmodels.stats import power as sm_power
from statsmodels.stats import proportion as sm_proportion
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.oneway import anova_oneway

mp.mp.dps = 40
rng = np.random.default_rng(7)
Z = stats.norm.isf(0.025)
SCIPY_NAMES = {"two-sided": "two-sided", "greater": "larger", "less": "smaller"}

N = 150
users = pd.DataFrame({"variant": rng.choice(["A", "B", "C"], N, p=[0.4, 0.35, 0.25]), "region": rng.choice(["east", "north", "west"], N)})
habit, rate = rng.lognormal(3, 0.6, N), rng.beta(2, 5, N)
treated = (users.variant == "B").to_numpy()
users["before"] = (habit * rng.uniform(0.7, 1.3, N)).round(1)
users["patchy"] = users.before.where(rng.random(N) < 0.75)
users["revenue"] = (habit * rng.uniform(0.7, 1.3, N) * (1 + 0.25 * treated)).round(1)
users["margin"] = (5 - users.revenue).round(1)
users["views"], users["old_views"] = 1 + rng.poisson(4, N), 1 + rng.poisson(4, N)
users["clicks"] = rng.binomial(users.views, np.minimum(1, rate * (1 + 0.3 * treated)))
users["old_clicks"] = rng.binomial(users.old_views, rate)
users["bought"] = rng.binomial(1, 0.35 + 0.2 * treated)
A, B = (users.variant == "A").to_numpy(), treated


def find_root(function, low, high):
    return optimize.brentq(function, low, high, xtol=1e-300, rtol=1e-14, maxiter=2000)


def run_welch_test(control, variant, shared=0.0):
    """scipy's test. Each bound of the lift is where the t statistic of variant - ratio * control is critical."""
    test = stats.ttest_ind(variant, control, equal_var=False)
    critical, size, sign = stats.t.isf(0.025, test.df), abs(control.mean()), np.sign(control.mean())
    diff = variant.mean() - control.mean()

    def t(lift):
        variance = stats.sem(variant) ** 2 + (1 + sign * lift) ** 2 * stats.sem(control) ** 2 + lift**2 * shared
        return (diff - lift * size) / np.sqrt(variance)

    posterior = stats.norm(diff, diff / test.statistic)
    return {
        "n_control": len(control), "n_variant": len(variant), "control_mean": control.mean(), "variant_mean": variant.mean(),
        "diff": diff, "diff_lower": test.confidence_interval().low, "diff_upper": test.confidence_interval().high,
        "lift": diff / size, "lift_lower": find_root(lambda x: t(x) - critical, -5, diff / size),
        "lift_upper": find_root(lambda x: t(x) + critical, diff / size, 5), "p_value": test.pvalue,
        "prob_better": posterior.sf(0), "expected_loss": posterior.expect(lambda x: -x, ub=0, epsabs=0, epsrel=1e-11),
    }


def linearize_ratio(top, bottom):
    """One value per unit, with the mean and the variance of the ratio."""
    ratio = top.sum() / bottom.sum()
    return ratio + (top - ratio * bottom) / bottom.mean()


def apply_cuped(y, x, d=np.ones(N), w=np.ones(N)):
    y, x, d, w = (np.asarray(each, float) for each in (y, x, d, w))
    theta = stats.linregress(linearize_ratio(x, w), linearize_ratio(y, d)).slope
    arm = lambda rows: linearize_ratio(y[rows], d[rows]) - theta * (linearize_ratio(x[rows], w[rows]) - x.sum() / w.sum())
    return run_welch_test(arm(A), arm(B), (theta * stats.sem(linearize_ratio(x, w))) ** 2)


def run_unadjusted_test(values):
    return run_welch_test(np.asarray(values)[A], np.asarray(values)[B])


clicks, views = users.clicks.to_numpy(), users.views.to_numpy()
CTR = {"column": "clicks", "denominator": "views"}
means = [
    ({"column": "revenue"}, run_unadjusted_test(users.revenue)),
    ({"column": "margin"}, run_unadjusted_test(users.margin)),
    ({"column": "revenue", "winsorize": 0.95}, run_unadjusted_test(users.revenue.clip(upper=users.revenue.quantile(0.95)))),
    ({"column": "revenue", "winsorize": [0.1, 0.9]}, run_unadjusted_test(users.revenue.clip(*users.revenue.quantile([0.1, 0.9])))),
    ({"column": "patchy", "missing": "zero"}, run_unadjusted_test(users.patchy.fillna(0))),
    ({"column": "patchy", "missing": "drop"}, run_welch_test(users.patchy[A].dropna(), users.patchy[B].dropna())),
    (CTR, run_welch_test(linearize_ratio(clicks[A], views[A]), linearize_ratio(clicks[B], views[B]))),
    ({"column": "revenue", "covariate": "before"}, apply_cuped(users.revenue, users.before)),
    ({"column": "bought", "covariate": "before"}, apply_cuped(users.bought, users.before)),
    ({"column": "revenue", "covariate": "patchy"}, apply_cuped(users.revenue, users.patchy.fillna(users.patchy.mean()))),
    ({**CTR, "covariate": "old_clicks"}, apply_cuped(clicks, users.old_clicks, views)),
    ({**CTR, "covariate": "old_clicks", "covariate_denominator": "old_views"}, apply_cuped(clicks, users.old_clicks, views, users.old_views)),
]


def compute_clustered_se(rows):
    """statsmodels' cluster-robust error of the mean of one row per view."""
    frame = pd.DataFrame(
        [(user, int(view < clicks[user])) for user in np.flatnonzero(rows) for view in range(views[user])], columns=["user", "y"]
    )
    return smf.ols("y ~ 1", frame).fit(cov_type="cluster", cov_kwds={"groups": frame.user}).bse.iloc[0]


def compute_score_bounds(x0, n0, x1, n1, link, inverse, edges):
    """Where Pearson's chi-square is critical, at rates found by maximising the constrained likelihood in mpmath."""

    def compute_excess(effect):
        effect = mp.mpf(effect)
        rates = lambda p: [(x0, n0, p), (x1, n1, link(p, effect))]
        low, high = max(0, inverse(0, effect)), min(1, inverse(1, effect))
        likelihood = lambda p: sum(x * mp.log(q) + (n - x) * mp.log1p(-q) for x, n, q in rates(p))
        for _ in range(130):
            left, right = low + (high - low) * 0.382, high - (high - low) * 0.382
            low, high = (left, high) if likelihood(left) < likelihood(right) else (low, right)
        return float(sum((x - n * q) ** 2 / (n * q * (1 - q)) for x, n, q in rates((low + high) / 2))) - Z**2

    return [find_root(compute_excess, *edges[:2]), find_root(compute_excess, *edges[1:])]


def summarize_beta_posterior(x0, n0, x1, n1):
    control, variant = stats.beta(x0 + 1, n0 - x0 + 1), stats.beta(x1 + 1, n1 - x1 + 1)
    points = np.sort(np.concatenate([each.ppf([1e-13, 1e-4, 0.1, 0.5, 0.9, 1 - 1e-4, 1 - 1e-13]) for each in (control, variant)]))
    area = lambda f: integrate.quad(f, points[0], points[-1], points=points[1:-1], epsabs=0, epsrel=1e-9, limit=500)[0]
    return {
        "prob_better": area(lambda p: control.pdf(p) * variant.sf(p)),
        "expected_loss": area(lambda p: variant.cdf(p) * control.sf(p)),
    }


def run_score_test(x0, n0, x1, n1):
    diff, ratio = x1 / n1 - x0 / n0, (x1 / n1) / (x0 / n0)
    diffs = compute_score_bounds(x0, n0, x1, n1, lambda p, e: p + e, lambda p, e: p - e, [-0.999, diff, 0.999])
    ratios = compute_score_bounds(x0, n0, x1, n1, lambda p, e: p * e, lambda p, e: p / e, [ratio / 1e3, ratio, ratio * 1e3])
    p = {ours: sm_proportion.proportions_ztest([x1, x0], [n1, n0], alternative=theirs)[1] for ours, theirs in SCIPY_NAMES.items()}
    bounds = {"diff_lower": diffs[0], "diff_upper": diffs[1], "lift_lower": ratios[0] - 1, "lift_upper": ratios[1] - 1}
    return {"counts": [x0, n0, x1, n1], "p": p, "bounds": bounds, "posterior": summarize_beta_posterior(x0, n0, x1, n1)}


def run_fisher_test(x0, n0, x1, n1):
    p = {name: stats.fisher_exact([[x1, n1 - x1], [x0, n0 - x0]], alternative=name).pvalue for name in SCIPY_NAMES}
    return {"counts": [x0, n0, x1, n1], "p": p, "bounds": {}, "posterior": summarize_beta_posterior(x0, n0, x1, n1)}


def compute_confidence_sequence(planned, one_sided):
    """The two- and one-sided sequences of Waudby-Smith et al., with the variance widened by t over z."""
    test = stats.ttest_ind(users.revenue[B], users.revenue[A], equal_var=False)
    diff = users.revenue[B].mean() - users.revenue[A].mean()
    tail, tuning = (0.05, 0.1) if one_sided else (0.025, 0.05)
    sigma = diff / test.statistic * np.sqrt(N) * stats.t.isf(tail, test.df) / stats.norm.isf(tail)
    rho2 = (-2 * np.log(tuning) + np.log(1 - 2 * np.log(tuning))) / planned
    inside = lambda alpha: 1 + np.sqrt(N * rho2 + 1) / (2 * alpha) if one_sided else np.sqrt(N * rho2 + 1) / alpha
    reach = lambda alpha: sigma * np.sqrt(2 * (N * rho2 + 1) / (N**2 * rho2) * np.log(inside(alpha)))
    return {"diff_lower": diff - reach(0.05), "p_value": find_root(lambda alpha: diff - reach(alpha), 1e-12, 1) if diff > reach(1) else 1}


def build_plan_cases():
    t, rates = sm_power.TTestIndPower(), sm_proportion.power_proportions_2indep
    mean = lambda mde, **rest: {"type": "mean", "sd": 2, "mde": mde, **rest}
    yield mean(0.3, n_per_variant=500), {"power": t.power(0.15, 500, 0.05)}
    yield mean(4, n_per_variant=4), {"power": t.power(2, 4, 0.05)}
    yield mean(-0.3, n_per_variant=500, alternative="less"), {"power": t.power(-0.15, 500, 0.05, alternative="smaller")}
    yield mean(0.3, n_per_variant=500, n_variants=3, n_metrics=2), {"power": t.power(0.15, 500, 0.05 / 2)}
    yield mean(0.3, n_per_variant=500, covariate_correlation=0.6), {"power": t.power(0.15 / 0.8, 500, 0.05)}
    yield mean(0.1, power=0.9, confidence=0.99), {"n_per_variant": np.ceil(t.solve_power(0.05, alpha=0.01, power=0.9))}
    yield {"type": "mean", "sd": 2, "n_per_variant": 300}, {"mde": 2 * find_root(lambda e: t.power(e, 300, 0.05) - 0.8, 0.1, 0.4)}
    rate = {"type": "proportion", "baseline": 0.04, "relative_mde": 0.25}
    yield {**rate, "n_per_variant": 3000, "allocation": [3, 1]}, {"power": rates(0.01, 0.04, 3000, ratio=3).power, "n_total": 12000}
    yield rate, {"n_per_variant": np.ceil(find_root(lambda n: rates(0.01, 0.04, n).power - 0.8, 100, 1e6))}
    tables = [(a, b) for a in range(13) for b in range(13)]
    p_of = lambda a, b: stats.fisher_exact([[a, 12 - a], [b, 12 - b]]).pvalue if min(a + b, 24 - a - b) < 10 else storer_kim(a, b)
    z = lambda a, b: abs(a - b) / np.sqrt(max(1, (a + b) * (24 - a - b)))
    storer_kim = lambda a, b: sum(stats.binom.pmf(each, 12, (a + b) / 24).prod() for each in tables if z(*each) >= z(a, b) - 1e-9)
    exact = sum(stats.binom.pmf(a, 12, 0.1) * stats.binom.pmf(b, 12, 0.6) for a, b in tables if p_of(a, b) < 0.05)
    yield {"type": "proportion", "baseline": 0.1, "mde": 0.5, "n_per_variant": 12}, {"power": exact}


def build_heterogeneity_case():
    """With a constant control, each segment's difference is its variant's mean, and the test is Welch's ANOVA."""
    return anova_oneway(users.revenue[B], users.region[B], use_var="unequal").pvalue


def compute_bucket(salt, unit):
    def fnv1a(text):
        state = 0x811C9DC5
        for code_unit in np.frombuffer(text.encode("utf-16-le"), "<u2").tolist():
            state = (state ^ code_unit) * 0x01000193 % 2**32
        return state

    return [salt, unit, fnv1a(str(fnv1a(f"{salt}{unit}"))) % 10000 / 10000]


family = [stats.ttest_ind(users[m][users.variant == v], users[m][A], equal_var=False).pvalue for m in ["revenue", "clicks"] for v in "BC"]
counts = users.variant.value_counts().sort_index()
reference = {
    "users": {name: [None if value != value else value for value in users[name].tolist()] for name in users},
    "means": [{"metric": metric, "expected": expected} for metric, expected in means],
    "clusteredSe": np.hypot(compute_clustered_se(A), compute_clustered_se(B)),
    "quantiles": {level: [users.revenue[rows].quantile(level) for rows in (A, B)] for level in (0.25, 0.5, 0.8)},
    "score": [run_score_test(*each) for each in [(200, 2000, 252, 2040), (300, 450, 290, 500), (255, 300, 240, 240), (900, 9000, 75, 1000), (40, 10**9, 70, 10**9), (5 * 10**5, 10**6, 501500, 10**6)]],
    "fisher": [run_fisher_test(*each) for each in [(0, 1000, 1, 10), (1, 12, 7, 11), (9, 10, 2, 7), (997, 1000, 290, 300), (0, 50, 0, 60), (2, 10**6, 7, 10**6), (3, 8, 3, 8), (0, 4, 4, 4)]],
    "sequential": {"two-sided": compute_confidence_sequence(400, False), "greater": compute_confidence_sequence(400, True)},
    "holm": multipletests(family, method="holm")[1].tolist(),
    "srm": [stats.chisquare(counts).pvalue, stats.chisquare(counts, np.array([0.5, 0.25, 0.25]) * N).pvalue],
    "heterogeneity": build_heterogeneity_case(),
    "buckets": [compute_bucket(*each) for each in [("", "a"), ("seed", "a"), ("checkout", 12345), ("结账", "用户😀"), ("s", " padded ")]],
    "plans": [{"request": request, "expected": expected} for request, expected in build_plan_cases()],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":"), default=float, allow_nan=False) + "\n")
