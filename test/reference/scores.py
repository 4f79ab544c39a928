"""Writes scores.json: tests on lists of scores and on counts, by scipy, statsmodels and mlxtend."""
import itertools
import json
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from mlxtend.evaluate import combined_ftest_5x2cv, paired_ttest_5x2cv
from scipy import stats
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

rng = np.random.default_rng(5)


def draw_two_models(n, digits=5):
    a = rng.normal(0.8, 0.05, n).round(digits)
    return a, (a + rng.normal(0.03 / n**0.5, 0.02, n)).round(digits)


def build_case(name, parameters, a, b, **expected):
    return dict(name=name, parameters=parameters, a=list(map(float, a)), b=list(map(float, b)), expected=expected)


def build_paired_t_case(n):
    a, b = draw_two_models(n)
    result = stats.ttest_rel(b, a)
    lower, upper = result.confidence_interval(0.9)
    parameters = dict(test="paired_t", confidence=0.9)
    return build_case(f"paired t, {n} pairs", parameters, a, b, statistic=result.statistic, p_value=result.pvalue,
                lower=lower, upper=upper)


def build_corrected_t_case(n, ratio, **parameters):
    a, b = draw_two_models(n)
    se = np.sqrt((1 / n + ratio) * np.var(b - a, ddof=1))
    lower, upper = stats.t.interval(0.95, n - 1, (b - a).mean(), se)
    p = 2 * stats.t.sf(abs((b - a).mean() / se), n - 1)
    return build_case(f"corrected t, {n} splits", dict(test="corrected_t", **parameters), a, b, p_value=p, lower=lower,
                upper=upper)


def build_clustered_t_case(size, groups):
    """With groups of one size, the clustered test is the regression on a constant with clustered errors."""
    a, b = draw_two_models(size * groups)
    group = np.repeat(np.arange(groups), size)
    fit = sm.OLS(b - a, np.ones(len(a))).fit(cov_type="cluster", cov_kwds=dict(groups=group), use_t=True)
    lower, upper = fit.conf_int()[0]
    return build_case("paired t in groups", dict(test="paired_t", group=group.tolist()), a, b, p_value=fit.pvalues[0],
                lower=lower, upper=upper)


def build_wilcoxon_case(n):
    """The bounds are found by brute force: the outermost Walsh averages next to a shift that scipy accepts."""
    a, b = draw_two_models(n, 9)
    d = b - a
    walsh = np.sort([(x + y) / 2 for x, y in itertools.combinations_with_replacement(d, 2)])
    accepted = [i for i, shift in enumerate((walsh[1:] + walsh[:-1]) / 2) if stats.wilcoxon(d - shift).pvalue >= 0.05]
    result = stats.wilcoxon(d)
    return build_case(f"Wilcoxon, {n} pairs", dict(test="wilcoxon"), a, b, statistic=result.statistic, p_value=result.pvalue,
                pseudomedian=np.median(walsh), lower=walsh[accepted[0]], upper=walsh[accepted[-1] + 1])


def build_tied_wilcoxon_case(n):
    """scipy gets integers, whose ties are exact; the request gets tenths, whose differences are inexact."""
    a, b = rng.integers(0, 8, n), rng.integers(1, 9, n)
    result = stats.wilcoxon(b - a)
    return build_case(f"Wilcoxon with ties and zeros, {n} pairs", dict(test="wilcoxon"), a / 10, b / 10,
                statistic=result.statistic, p_value=result.pvalue)


def build_5x2cv_case(test, function):
    X, y = make_classification(300, 8, random_state=1)
    seen = {LogisticRegression: [], DecisionTreeClassifier: []}

    def scorer(model, X, y):
        seen[type(model)].append(model.score(X, y))
        return seen[type(model)][-1]

    statistic, p = function(LogisticRegression(), DecisionTreeClassifier(random_state=0), X, y, scorer, random_seed=3)
    return build_case(test, dict(test=test), seen[DecisionTreeClassifier], seen[LogisticRegression], statistic=statistic,
                p_value=p)


def build_friedman_case(k, n, levels):
    scores = rng.integers(0, levels, (k, n)) + np.arange(k)[:, None] * (levels // 6)
    ranks = stats.rankdata(-scores, axis=0).mean(axis=1)
    chi2 = 12 * n / (k * (k + 1)) * ((ranks**2).sum() - k * (k + 1) ** 2 / 4)
    f = (n - 1) * chi2 / (n * (k - 1) - chi2)
    se = np.sqrt(k * (k + 1) / (12 * n))
    expected = dict(chi2=chi2, chi2_tie_corrected=stats.friedmanchisquare(*scores).statistic, f=f,
                    p_value=stats.f.sf(f, k - 1, (k - 1) * (n - 1)))
    if n <= 5:
        def compute_statistic(*columns, axis):
            return (stats.rankdata(np.stack(np.broadcast_arrays(*columns)), axis=0).sum(axis=axis) ** 2).sum(axis=0)

        expected["p_permutation"] = stats.permutation_test(scores, compute_statistic, permutation_type="samples", vectorized=True,
                                                     n_resamples=np.inf, alternative="greater").pvalue
    return dict(scores=scores.tolist(), expected=expected, ranks=ranks.tolist(),
                critical_difference=se * stats.studentized_range.ppf(0.95, k, np.inf),
                nemenyi=[stats.studentized_range.sf(abs(a - b) / se, k, np.inf) for a, b in itertools.combinations(ranks, 2)])


def build_binomial_case(successes, n, p, alternative):
    result = stats.binomtest(successes, n, p, alternative)
    lower, upper = result.proportion_ci()
    return dict(parameters=dict(successes=successes, n=n, p=p, alternative=alternative),
                expected=dict(p_value=result.pvalue, lower=lower, upper=upper))


reference = dict(
    pairs=[build_paired_t_case(2), build_paired_t_case(40), build_corrected_t_case(30, 1 / 9, n_splits=10),
           build_corrected_t_case(15, 0.25, n_train=800, n_test=200), build_clustered_t_case(4, 9), build_wilcoxon_case(7), build_wilcoxon_case(50), build_wilcoxon_case(64),
           build_tied_wilcoxon_case(12), build_tied_wilcoxon_case(90), build_5x2cv_case("5x2cv_t", paired_ttest_5x2cv),
           build_5x2cv_case("5x2cv_f", combined_ftest_5x2cv)],
    friedman=[build_friedman_case(3, 5, 6), build_friedman_case(4, 3, 100), build_friedman_case(6, 20, 12)],
    binomial=[build_binomial_case(*counts, alternative) for alternative in ["two-sided", "greater", "less"]
              for counts in [(0, 10, 0.1), (10, 10, 0.6), (3, 17, 0.3), (44, 100, 0.3), (30, 100, 0.3),
                             (1120, 10**6, 0.001), (800_020_000, 10**9, 0.8)]],
)
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
