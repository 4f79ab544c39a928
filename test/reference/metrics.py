"""Writes metrics.json: requests with the values that scikit-learn, SciPy, statsmodels or plain arithmetic give."""

import itertools
import json
from pathlib import Path

import numpy as np
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from sklearn import metrics as m
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

rng = np.random.default_rng(2027)


def draw_weights(n):
    return rng.uniform(0.2, 3, n).round(2)


def compute_label_metrics(y, p, w, costs):
    values = {
        "accuracy": m.accuracy_score(y, p, sample_weight=w),
        "error_rate": m.zero_one_loss(y, p, sample_weight=w),
        "balanced_accuracy": m.balanced_accuracy_score(y, p, sample_weight=w),
        "mcc": m.matthews_corrcoef(y, p, sample_weight=w),
        "cohen_kappa": m.cohen_kappa_score(y, p, sample_weight=w),
        "kappa_linear": m.cohen_kappa_score(y, p, weights="linear", sample_weight=w),
        "kappa_quadratic": m.cohen_kappa_score(y, p, weights="quadratic", sample_weight=w),
        "cost": np.average(costs[y, p], weights=w),
    }
    for average in ["macro", "micro", "weighted"]:
        scores = m.precision_recall_fscore_support(y, p, average=average, sample_weight=w, zero_division=0)
        values |= {f"{name}_{average}": score for name, score in zip(["precision", "recall", "f1"], scores)}
    return values


def build_binary_case(n, decimals, weighted, skill=1.3):
    y = (rng.random(n) < 0.35).astype(int)
    s = (1 / (1 + np.exp(-(rng.normal(size=n) + skill * (2 * y - 1))))).round(decimals)
    p, w, costs = (s >= 0.5).astype(int), draw_weights(n) if weighted else None, np.array([[0, 1], [7, -2]])
    fpr, tpr, _ = m.roc_curve(y, s, sample_weight=w, drop_intermediate=False)
    precision, recall, _ = m.precision_recall_curve(y, s, sample_weight=w)
    each = np.ones(n) if w is None else w
    bins = np.minimum((s * 10).astype(int), 9)
    values = compute_label_metrics(y, p, w, costs) | {
        "precision": m.precision_score(y, p, sample_weight=w),
        "recall": m.recall_score(y, p, sample_weight=w),
        "specificity": m.recall_score(y, p, pos_label=0, sample_weight=w),
        "npv": m.precision_score(y, p, pos_label=0, sample_weight=w),
        "f1": m.f1_score(y, p, sample_weight=w),
        "fbeta": m.fbeta_score(y, p, beta=0.5, sample_weight=w),
        "jaccard": m.jaccard_score(y, p, sample_weight=w),
        "roc_auc": m.roc_auc_score(y, s, sample_weight=w),
        "average_precision": m.average_precision_score(y, s, sample_weight=w),
        "ks": np.abs(tpr - fpr).max() if weighted else stats.ks_2samp(s[y == 1], s[y == 0]).statistic,
        "recall_at_fpr": tpr[fpr <= 0.2].max(),
        "precision_at_recall": precision[recall >= 0.7].max(),
        "log_loss": m.log_loss(y, s, sample_weight=w),
        "brier": m.brier_score_loss(y, s, sample_weight=w),
        "ece": np.abs(np.bincount(bins, each * (y - s))).sum() / each.sum(),
    }
    request = dict(y_true=y, y_score=s, sample_weight=w, beta=0.5, fpr=0.2, min_recall=0.7, cost_matrix=costs)
    return "classification", request, values


def build_multiclass_case(n, k, weighted, votes=None):
    y = rng.permutation(np.arange(n) % k)
    chances = np.exp(rng.normal(size=(n, k)) + 1.5 * np.eye(k)[y])
    chances /= chances.sum(axis=1, keepdims=True)
    s = np.array([rng.multinomial(votes or 1000, row) for row in chances]) / (votes or 1000)
    w, costs = draw_weights(n) if weighted else None, rng.integers(0, 9, (k, k))
    values = compute_label_metrics(y, s.argmax(axis=1), w, costs) | {
        "roc_auc_ovr": m.roc_auc_score(y, s, multi_class="ovr", sample_weight=w),
        "log_loss": m.log_loss(y, s, sample_weight=w),
        "top_k_accuracy": m.top_k_accuracy_score(y, s, k=2, sample_weight=w),
    }
    if weighted:
        pairs = [(a, np.isin(y, [a, b])) for a, b in itertools.permutations(range(k), 2)]
        areas = [m.roc_auc_score(y[rows] == a, s[rows, a], sample_weight=w[rows]) for a, rows in pairs]
        values["roc_auc_ovo"] = np.mean(areas)
    else:
        values["roc_auc_ovo"] = m.roc_auc_score(y, s, multi_class="ovo")
    return "classification", dict(y_true=y, y_score=s, sample_weight=w, k=2, cost_matrix=costs), values


def build_missing_class_case():
    """One class is never predicted and another never true."""
    y, p = rng.integers(0, 3, 40), rng.integers(1, 4, 40)
    costs = rng.integers(0, 9, (4, 4))
    return "classification", dict(y_true=y, y_pred=p, cost_matrix=costs), compute_label_metrics(y, p, None, costs)


def build_regression_case(n, decimals, weighted, offset=0):
    y = (offset + rng.gamma(4, 5, n) + 5).round(decimals)
    p = (y + rng.normal(0.5, 2, n)).round(decimals)
    w = draw_weights(n) if weighted else None
    covariance = np.cov(y, p, aweights=w)
    values = {
        "mse": m.mean_squared_error(y, p, sample_weight=w),
        "rmse": m.root_mean_squared_error(y, p, sample_weight=w),
        "mae": m.mean_absolute_error(y, p, sample_weight=w),
        "median_ae": m.median_absolute_error(y, p, sample_weight=w),
        "max_error": m.max_error(y, p),
        "mean_error": np.average(p - y, weights=w),
        "mape": m.mean_absolute_percentage_error(y, p, sample_weight=w),
        "smape": np.average(2 * abs(p - y) / (abs(p) + abs(y)), weights=w),
        "r2": m.r2_score(y, p, sample_weight=w),
        "explained_variance": m.explained_variance_score(y, p, sample_weight=w),
        "pinball": m.mean_pinball_loss(y, p, alpha=0.9, sample_weight=w),
        "pearson": covariance[0, 1] / np.sqrt(covariance[0, 0] * covariance[1, 1]),
    }
    if not offset:
        values["rmsle"] = m.root_mean_squared_log_error(y, p, sample_weight=w)
    if not weighted:
        values["spearman"] = stats.spearmanr(y, p).statistic
        values["kendall"] = stats.kendalltau(y, p).statistic
    return "regression", dict(y_true=y, y_pred=p, sample_weight=w, quantile=0.9), values


def compute_agreement(y, p):
    (_, only_predicted), (only_true, both) = m.pair_confusion_matrix(y, p)
    return {
        "rand": m.rand_score(y, p),
        "adjusted_rand": m.adjusted_rand_score(y, p),
        "pair_jaccard": both / (both + only_predicted + only_true),
        "fowlkes_mallows": m.fowlkes_mallows_score(y, p),
        "mutual_info": m.mutual_info_score(y, p),
        "nmi": m.normalized_mutual_info_score(y, p),
        "ami": m.adjusted_mutual_info_score(y, p),
        "homogeneity": m.homogeneity_score(y, p),
        "completeness": m.completeness_score(y, p),
        "v_measure": m.v_measure_score(y, p),
    }


def build_clustering_case(n, classes, clusters, width):
    y = rng.integers(0, classes, n)
    p = np.where(rng.random(n) < 0.7, y % clusters, rng.integers(0, clusters, n))
    p[0] = clusters  # A singleton cluster.
    x = (rng.normal(size=(n, width)) + 2 * rng.normal(size=(clusters + 1, width))[p]).round(2)
    distances, same = squareform(pdist(x)), p[:, None] == p
    values = compute_agreement(y, p) | {
        "silhouette": m.silhouette_score(distances, p, metric="precomputed"),
        "davies_bouldin": m.davies_bouldin_score(x, p),
        "calinski_harabasz": m.calinski_harabasz_score(x, p),
        "dunn": distances[~same].min() / distances[same].max(),
    }
    return "clustering", dict(y_true=y, y_pred=p, features=x), values


def build_counted_clustering_case(scale):
    y, p = np.divmod(np.arange(12), 4)
    count = (rng.random(12) * scale * np.where(y == p, 1.3, 1)).astype(int)
    return "clustering", dict(y_true=y, y_pred=p, count=count), compute_agreement(y.repeat(count), p.repeat(count))


def score_ranking(relevance, k):
    hits, relevant = relevance[:k] > 0, (relevance > 0).sum()
    ranks = np.arange(1, len(hits) + 1)
    return {
        "map": (hits * hits.cumsum() / ranks).sum() / min(k or relevant, relevant),
        "mrr": (hits / ranks).max(),
        "precision_at_k": hits.sum() / (k or len(relevance)),
        "recall_at_k": hits.sum() / relevant,
        "hit_rate": hits.any(),
        "map_cut": (hits * hits.cumsum() / ranks).sum() / relevant,
        "r_precision": (relevance[:relevant] > 0).mean(),
        "bpref": 1 - np.minimum((relevance == 0).cumsum()[relevance > 0], relevant).mean() / max(1, min(relevant, (relevance == 0).sum())),
    }


def build_ranking_case(queries, k, weighted, skip=False):
    """Ties are averaged by trying every order that the scores allow."""
    sizes = rng.integers(2, 7, queries)
    query = np.arange(queries).repeat(sizes)
    y = rng.choice(4, len(query), p=[0.6, 0.2, 0.1, 0.1])
    s = (rng.normal(size=len(query)) + y / 2).round()
    w = draw_weights(queries) if weighted else np.ones(queries)
    each, areas, empty = [], [], []
    for code in range(queries):
        grades, scores = y[query == code], s[query == code]
        if not grades.any():
            empty.append(w[code])
            continue
        orders = [list(o) for o in itertools.permutations(range(len(grades))) if (np.diff(scores[list(o)]) <= 0).all()]
        tried = [score_ranking(grades[order], k) for order in orders]
        means = {name: np.mean([one[name] for one in tried]) for name in tried[0]}
        each.append((w[code], means | {"ndcg": m.ndcg_score([grades], [scores], k=k), "ndcg_exponential": m.ndcg_score([2**grades - 1], [scores], k=k)}))
        if not grades.all():
            areas.append((w[code] * len(grades), m.roc_auc_score(grades > 0, scores)))
    values = {name: np.average([one[name] for _, one in each], weights=[w for w, _ in each]) for name in each[0][1]}
    if not skip:
        answerable = sum(w for w, _ in each)
        values = {name: value * answerable / (answerable + sum(empty)) for name, value in values.items()}
    if k is None:
        values = {name: value for name, value in values.items() if name not in ("precision_at_k", "recall_at_k", "hit_rate")}
    values["gauc"] = np.average([area for _, area in areas], weights=[w for w, _ in areas])
    mixed = rng.permutation(len(query))
    request = dict(y_true=y[mixed], y_score=s[mixed], query=query[mixed], k=k, no_relevant="skip" if skip else None)
    return "ranking", request | dict(sample_weight=w[query[mixed]] if weighted else None), values


def build_curve_cases():
    _, request, _ = build_binary_case(40, 1, True)
    y, s, w = request["y_true"], request["y_score"], request["sample_weight"]
    fpr, tpr, cuts = m.roc_curve(y, s, sample_weight=w, drop_intermediate=False)
    precision, recall, levels = m.precision_recall_curve(y, s, sample_weight=w)
    inner = s.clip(0.01, 0.99) + 0.001
    observed, mean_score = calibration_curve(y, inner, n_bins=10)
    costs = np.array([[0, 1], [4, 0]])
    by_cut = {
        "f1": [m.f1_score(y, s >= cut, sample_weight=w) for cut in cuts[1:]],
        "youden": (tpr - fpr)[1:],
        "cost": [-np.average(costs[y, (s >= cut).astype(int)], weights=w) for cut in cuts[1:]],
    }
    return {
        "request": dict(y_true=y, y_score=s, sample_weight=w, cost_matrix=costs),
        "roc": np.column_stack([cuts, fpr, tpr])[1:],
        "precision_recall": np.column_stack([levels, recall[:-1], precision[:-1]]),
        "thresholds": {name: [cuts[1 + np.argmax(merit)], abs(max(merit))] for name, merit in by_cut.items()},
        "calibration": dict(y_score=inner, observed_rate=observed, mean_score=mean_score),
    }


def build_bootstrap_cases():
    x = rng.lognormal(size=60).round(3)
    y = (x + rng.gamma(2, 1, 60)).round(3)
    functions = {
        "mean": lambda x, y, axis: x.mean(axis),
        "median": lambda x, y, axis: np.median(x, axis),
        "quantile": lambda x, y, axis: np.quantile(x, 0.3, axis),
        "sd": lambda x, y, axis: x.std(axis, ddof=1),
        "variance": lambda x, y, axis: x.var(axis, ddof=1),
        "ratio": lambda x, y, axis: x.sum(axis) / y.sum(axis),
        "pearson": lambda x, y, axis: stats.pearsonr(x, y, axis=axis).statistic,
        "spearman": lambda x, y, axis: stats.pearsonr(*(stats.rankdata(v, axis=axis) for v in (x, y)), axis=axis).statistic,
    }
    results = []
    for (name, function), method in itertools.product(functions.items(), ["percentile", "basic", "bca"]):
        found = stats.bootstrap((x, y), function, paired=True, method=method, n_resamples=100_000, rng=rng)
        value = function(x, y, -1)
        bias = found.bootstrap_distribution.mean() - value
        results.append(dict(statistic=name, ci=method, value=value, bounds=found.confidence_interval, se=found.standard_error, bias=bias))
    return dict(x=x, y=y, results=results)


cases = [
    build_binary_case(60, 3, False), build_binary_case(60, 1, False), build_binary_case(80, 2, True), build_binary_case(50, 1, True), build_binary_case(40, 2, False, skill=-0.5),
    build_multiclass_case(45, 3, False), build_multiclass_case(50, 5, True), build_multiclass_case(40, 4, False, votes=5), build_missing_class_case(),
    build_regression_case(40, 2, False), build_regression_case(41, 0, False), build_regression_case(40, 1, True), build_regression_case(30, 2, False, offset=1e9),
    build_clustering_case(50, 3, 3, 2), build_clustering_case(60, 7, 4, 5), build_counted_clustering_case(300), build_counted_clustering_case(40_000),
    build_ranking_case(15, 3, False), build_ranking_case(15, None, False), build_ranking_case(15, 4, True), build_ranking_case(12, 1, False, skip=True),
]  # fmt: skip

reference = {
    "cases": [
        {"request": {"task": task} | {key: value for key, value in request.items() if value is not None}, "values": values}
        for task, request, values in cases
    ],
    "wilson": [
        [hits, n, 1 - alpha, *proportion_confint(hits, n, alpha, method="wilson")]
        for (hits, n), alpha in itertools.product([(0, 12), (29, 30), (30, 30), (81, 263), (1, 10**9)], [0.05, 0.001])
    ],
    "curves": build_curve_cases(),
    "bootstrap": build_bootstrap_cases(),
}
text = json.dumps(reference, default=lambda value: value.tolist(), separators=(",", ":"), allow_nan=False)
Path(__file__).with_suffix(".json").write_text(text + "\n")
