"""Writes evals.json: the scores task and plans, by enumeration, the formulas of PPI++, scipy and statsmodels."""
import json
from itertools import combinations
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.power import TTestPower

rng = np.random.default_rng(5)
samples = [(rng.random(size) < chance).astype(int) for size, chance in zip(rng.integers(4, 9, 40), rng.random(40))]


def average_over_subsets(passes, k):
    """The fraction of all subsets of k samples that pass, averaged over the items."""
    return np.mean([np.mean([passes(drawn) for drawn in combinations(own, k)]) for own in samples])


means = np.array([own.mean() for own in samples])
noise = np.mean([own.var(ddof=1) / len(own) for own in samples])
repeated = dict(
    request=dict(task="scores", score=np.concatenate(samples).tolist(), id=[i for i, own in enumerate(samples) for _ in own]),
    values={"mean": means.mean(), "pass@3": average_over_subsets(any, 3), "pass^4": average_over_subsets(all, 4)},
)

human = (rng.random(600) < 0.6).astype(int)
judge = np.where(rng.random(600) < np.where(human, 0.03, 0.25), 1 - human, human)
n = 150
y, f, rest = human[:n], judge[:n], judge[n:]
tuning = np.cov(y, f, ddof=0)[0, 1] / ((1 + n / len(rest)) * judge.var())
corrected = tuning * rest.mean() + (y - tuning * f).mean()
judged = dict(request=dict(task="scores", score=judge.tolist(), gold=y.tolist() + [None] * len(rest)),
              values=dict(mean=judge.mean(), corrected_mean=corrected))
corrected_se = np.sqrt((tuning * rest).var() / len(rest) + (y - tuning * f).var() / n)

group = np.repeat(np.arange(25), 4)
score = (rng.normal(size=25)[group] + rng.normal(size=100)).round(3)
clustered = sm.OLS(score, np.ones(100)).fit(cov_type="cluster", cov_kwds=dict(groups=group), use_t=True)

power = TTestPower()
reference = dict(
    cases=[repeated, judged],
    sampling_share=noise / means.var(ddof=1),
    repeated_t=stats.ttest_1samp(means, 0).confidence_interval(),
    corrected_se=corrected_se,
    grouped=dict(score=score.tolist(), group=group.tolist(), bounds=clustered.conf_int()[0].tolist(),
                 design_effect=(clustered.bse[0] / stats.sem(score)) ** 2),
    plans=[
        dict(request=dict(sd_diff=0.5, mde=0.05), expected=dict(n=np.ceil(power.solve_power(0.1, alpha=0.05, power=0.8)))),
        dict(request=dict(sd_diff=2, mde=3, power=0.9, confidence=0.99),
             expected=dict(n=np.ceil(power.solve_power(1.5, alpha=0.01, power=0.9)))),
        dict(request=dict(sd_diff=0.3, mde=0.1, n=30), expected=dict(power=power.power(1 / 3, 30, 0.05))),
        dict(request=dict(sd_diff=0.4, n=500), expected=dict(mde=0.4 * power.solve_power(nobs=500, alpha=0.05, power=0.8))),
    ],
)
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":"), default=float) + "\n")
