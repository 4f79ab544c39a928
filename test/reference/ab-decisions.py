"""Writes ab-decisions.json: retention from lifelines, the probability of being best from scipy, and plans from statsmodels."""
import json
from pathlib import Path

import numpy as np
import pandas as pd
from lifelines import KaplanMeierFitter
from scipy import integrate, optimize, stats
from statsmodels.duration.survfunc import SurvfuncRight
from statsmodels.stats.power import TTestIndPower
from statsmodels.stats.proportion import proportion_confint

rng = np.random.default_rng(5)
HORIZON = 20

variant = np.tile(["A", "B"], 150)
life, seen = np.ceil(rng.exponential(np.where(variant == "A", 30, 45))), rng.integers(1, 50, 300)
users = pd.DataFrame({"variant": variant, "days": np.minimum(life, seen), "left": (life <= seen).astype(int)})


def estimate_retention(arm):
    """lifelines' estimate, and Wilson's interval at the effective sample size from statsmodels' Greenwood variance."""
    share = KaplanMeierFitter().fit(arm.days, arm.left).predict(HORIZON)
    curve = SurvfuncRight(arm.days, arm.left)
    units = share * (1 - share) / curve.surv_prob_se[curve.surv_times <= HORIZON][-1] ** 2
    return share, *proportion_confint(share * units, units, method="wilson")


(c, c_low, c_high), (v, v_low, v_high) = (estimate_retention(arm) for _, arm in users.groupby("variant"))
# Donner and Zou's closed form for a ratio.
ratio = lambda top, bottom, side: (v * c + side * np.sqrt((v * c) ** 2 - top * bottom * (2 * v - top) * (2 * c - bottom))) / (bottom * (2 * c - bottom))
retention = {
    "control_mean": c, "variant_mean": v, "lift_lower": ratio(v_low, c_high, -1) - 1, "lift_upper": ratio(v_high, c_low, 1) - 1,
    "diff_lower": v - c - np.hypot(v - v_low, c_high - c), "diff_upper": v - c + np.hypot(v_high - v, c - c_low),
}


def compute_best_probabilities(summaries, better="higher"):
    posterior = lambda s: stats.beta(s["successes"] + 1, s["n"] - s["successes"] + 1) if "successes" in s else stats.norm(s["mean"], s["sd"] / s["n"] ** 0.5)
    arms = [posterior(each) for each in summaries]
    beats = lambda arm, x: np.prod([other.cdf(x) if better == "higher" else other.sf(x) for other in arms if other is not arm])
    chances = [integrate.quad(lambda u: beats(arm, arm.ppf(u)), 0, 1, limit=200)[0] for arm in arms]
    return {"request": {"summaries": [{"variant": i, **each} for i, each in enumerate(summaries)], "better": better}, "chances": chances}


counts = lambda *pairs: [{"successes": x, "n": n} for x, n in pairs]
past = pd.DataFrame({"views": 1 + rng.poisson(4, 400), "before": rng.gamma(4, 5, 400).round(1)})
past["clicks"], past["spend"] = rng.binomial(past.views, rng.beta(2, 5, 400)), (past.before + rng.gamma(4, 3, 400)).round(1)
ctr = past.clicks.sum() / past.views.sum()
size = lambda baseline, sd: {"baseline": baseline, "sd": sd, "n_per_variant": np.ceil(optimize.brentq(lambda n: np.nan_to_num(TTestIndPower().power(0.05 * baseline / sd, n, 0.05), nan=1) - 0.8, 100, 20000))}
reference = {
    "users": users.to_dict("list"), "horizon": HORIZON, "retention": retention,
    "best": [
        compute_best_probabilities(counts((100, 1000), (113, 1000), (110, 1000))), compute_best_probabilities(counts((0, 20), (3, 25), (5000, 100000), (1, 30)), "lower"),
        compute_best_probabilities([{"n": 500, "mean": m, "sd": s} for m, s in [(10, 4), (10.2, 0.1), (10.1, 9)]]),
    ],
    "past": past.to_dict("list"),
    "plans": [
        {"metric": "spend", "expected": size(past.spend.mean(), past.spend.std())},
        {"metric": {"column": "spend", "covariate": "before"}, "expected": size(past.spend.mean(), past.spend.std() * np.sqrt(1 - past.spend.corr(past.before) ** 2))},
        {"metric": {"column": "clicks", "denominator": "views"}, "expected": size(ctr, (past.clicks - ctr * past.views).std() / past.views.mean())},
    ],
}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":"), default=float, allow_nan=False) + "\n")
