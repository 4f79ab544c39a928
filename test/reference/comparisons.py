"""Writes comparisons.json: tests between models on the same rows, by scipy, statsmodels, mlxtend and pROC.

pROC is run through Rscript, or the program that HOLDOUT_RSCRIPT names.
"""
import json
import os
import subprocess
from pathlib import Path

import numpy as np
import statsmodels.api as sm
from mlxtend.evaluate import cochrans_q
from scipy import stats
from sklearn import metrics
from statsmodels.stats.contingency_tables import mcnemar

rng = np.random.default_rng(8)
n = 120
y = (rng.random(n) < 0.4).astype(int)
shared = rng.normal(size=n)
scores = [(1 / (1 + np.exp(-(gap * (y - 0.5) + 0.6 * shared + 0.8 * rng.normal(size=n))))).clip(0.01, 0.99).round(2)
          for gap in (1.0, 1.8, 0.7)]
labels = [(score >= 0.5).astype(int) for score in scores]
amount = rng.normal(20, 4, n).round(2)
guesses = [(amount + rng.normal(bias, sd, n)).round(2) for bias, sd in ((0, 2), (0.4, 1.6), (0, 2.1))]
group = np.repeat(np.arange(30), 4)

PROC = """
suppressMessages(library(pROC)); d <- jsonlite::fromJSON(file("stdin"))
curve <- function(i, rows) roc(d$y[rows], d$scores[i, rows], levels = 0:1, direction = "<")
test <- function(rows) {
  t <- roc.test(curve(2, rows), curve(1, rows), method = "delong")
  list(statistic = unname(t$statistic), p_value = t$p.value, lower = t$conf.int[1], upper = t$conf.int[2])
}
all <- lapply(1:3, curve, seq_along(d$y))
covariance <- outer(1:3, 1:3, Vectorize(function(i, j) if (i == j) var(all[[i]]) else cov(all[[i]], all[[j]])))
contrast <- cbind(-1, diag(2)); gaps <- contrast %*% sapply(all, auc)
chi2 <- drop(t(gaps) %*% solve(contrast %*% covariance %*% t(contrast), gaps))
cat(jsonlite::toJSON(list(all = test(seq_along(d$y)), first_40 = test(1:40),
  omnibus = list(statistic = chi2, p_value = pchisq(chi2, 2, lower.tail = FALSE))), auto_unbox = TRUE, digits = NA))
"""
delong = json.loads(subprocess.run([os.environ.get("HOLDOUT_RSCRIPT", "Rscript"), "-e", PROC], text=True, check=True,
                                   input=json.dumps(dict(y=y.tolist(), scores=np.array(scores).tolist())),
                                   capture_output=True).stdout)


def run_exact_mcnemar(rows):
    a, b = (labels[i][rows] == y[rows] for i in (0, 1))
    result = mcnemar([[0, (a & ~b).sum()], [(b & ~a).sum(), 0]], exact=True)
    return dict(test="mcnemar", statistic=result.statistic, p_value=result.pvalue)


def run_paired_t(losses):
    result = stats.ttest_rel(losses[1], losses[0])
    lower, upper = result.confidence_interval()
    return dict(test="paired_t", statistic=result.statistic, p_value=result.pvalue, lower=lower, upper=upper)


def run_clustered_t(losses):
    fit = sm.OLS(losses[1] - losses[0], np.ones(n)).fit(cov_type="cluster", cov_kwds=dict(groups=group), use_t=True)
    return dict(test="clustered_t", p_value=fit.pvalues[0], lower=fit.conf_int()[0, 0], upper=fit.conf_int()[0, 1])


def run_hotelling(losses):
    result = sm.stats.test_mvmean(np.column_stack([losses[1] - losses[0], losses[2] - losses[0]]))
    return dict(test="hotelling", statistic=result.statistic, p_value=result.pvalue)


def bootstrap_difference(score, truth, predictions, method="percentile"):
    """The interval of the difference from 20,000 paired replicates."""
    result = stats.bootstrap((truth, *predictions[:2]), lambda t, a, b: score(t, b) - score(t, a), paired=True,
                             n_resamples=20_000, method=method, rng=1, vectorized=False)
    return dict(diff=score(truth, predictions[1]) - score(truth, predictions[0]), lower=result.confidence_interval.low,
                upper=result.confidence_interval.high)


def compute_melded_bounds(wins, losses, total):
    """Fay and Lumbard's bounds as exact2x2's mcnemarExactDP defines them, from a million draws."""
    def draw_beta(a, b):
        return np.zeros(1) if a == 0 else np.ones(1) if b == 0 else draws.beta(a, b, 1_000_000)

    def compute_lower_bound(x, m):
        edge = 2 * draw_beta(x, m - x + 1) - 1
        return min(np.quantile(share * edge, 0.025) for share in (draw_beta(m, total - m + 1), draw_beta(m + 1, total - m)))

    draws = np.random.default_rng(1)
    return dict(wins=wins, losses=losses, n=total, lower=compute_lower_bound(wins, wins + losses), upper=-compute_lower_bound(losses, wins + losses))


absolute = [abs(guess - amount) for guess in guesses]
relevance, by_query = y.reshape(-1, 4), [(score + np.arange(n) * 1e-6).reshape(-1, 4) for score in scores]
ndcg = [np.array([metrics.ndcg_score([r], [s]) for r, s in zip(relevance, own) if r.any()]) for own in by_query]
q, p = cochrans_q(y, *labels)
reference = dict(
    y=y.tolist(), scores=np.array(scores).tolist(), amount=amount.tolist(), guesses=np.array(guesses).tolist(),
    group=group.tolist(),
    classification=dict(accuracy=run_exact_mcnemar(y >= 0), error_rate=run_exact_mcnemar(y >= 0), recall=run_exact_mcnemar(y == 1),
                        specificity=run_exact_mcnemar(y == 0), roc_auc=dict(test="delong", **delong["all"]),
                        brier=run_paired_t([(score - y) ** 2 for score in scores]),
                        log_loss=run_paired_t([-np.log(abs(score + y - 1)) for score in scores])),
    regression=dict(mae=run_paired_t(absolute), mse=run_paired_t([error**2 for error in absolute]),
                    mean_error=run_paired_t([guess - amount for guess in guesses]),
                    mape=run_paired_t([error / amount for error in absolute])),
    ndcg=run_paired_t(ndcg),
    small_delong=delong["first_40"],
    omnibus=dict(accuracy=dict(test="cochran_q", statistic=q, p_value=p), roc_auc=dict(test="delong", **delong["omnibus"]),
                 brier=run_hotelling([(score - y) ** 2 for score in scores])),
    grouped_mae=run_clustered_t(absolute),
    bootstrap=dict(f1=bootstrap_difference(metrics.f1_score, y, labels), mcc=bootstrap_difference(metrics.matthews_corrcoef, y, labels),
                   average_precision=bootstrap_difference(metrics.average_precision_score, y, scores),
                   r2=bootstrap_difference(metrics.r2_score, amount, guesses)),
    bca_r2=bootstrap_difference(metrics.r2_score, amount, guesses, "BCa"),
    melded=[compute_melded_bounds(*each) for each in ((4, 0, 100), (0, 0, 30), (9, 1, 12), (20, 9, 120), (3, 2, 1000), (900, 50, 1000))],
)
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":"), default=float) + "\n")
