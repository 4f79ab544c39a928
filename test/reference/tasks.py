"""Writes tasks.json: multilabel by scikit-learn, forecasts by utilsforecast and statsmodels, survival by scikit-survival."""
import json
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import fft, stats
from sklearn import metrics as sk
from sksurv.metrics import concordance_index_censored, concordance_index_ipcw
from sksurv.util import Surv
from utilsforecast import losses

rng = np.random.default_rng(18)


def build_multilabel_case(n, labels, weighted):
    truth = (rng.random((n, labels)) < np.linspace(0.15, 0.5, labels)).astype(int)
    truth[0], truth[1] = 1, 0
    score = (0.3 * truth + 0.7 * rng.random((n, labels))).round(1)
    predicted = (score >= 0.6).astype(int)
    predicted[:, 0] = 0
    weight = rng.random(n).round(2) + 0.1 if weighted else None
    options = dict(sample_weight=weight)
    values = {
        f"{name}_{average}": getattr(sk, f"{name}_score")(truth, predicted, average=average, zero_division=0, **options)
        for name in ("f1", "precision", "recall")
        for average in ("micro", "macro", "samples")
    } | dict(
        hamming_loss=sk.hamming_loss(truth, predicted, **options),
        subset_accuracy=sk.accuracy_score(truth, predicted, **options),
        roc_auc_macro=sk.roc_auc_score(truth, score, **options),
        average_precision_macro=sk.average_precision_score(truth, score, **options),
    )
    request = dict(task="multilabel", y_true=truth.tolist(), y_pred=predicted.tolist(), y_score=score.tolist())
    return dict(request=request | (dict(sample_weight=weight.tolist()) if weighted else {}), values=values)


def build_survival_case(n, digits, horizon=None):
    risk = rng.normal(size=n).round(digits)
    times, ends = (rng.exponential(np.exp(-risk)) + 0.1).round(digits), (rng.uniform(0.1, 3, n)).round(digits)
    duration, event = np.minimum(times, ends), times <= ends
    duration[0], event[0] = 4, True
    outcomes = Surv.from_arrays(event, duration)
    values = dict(c_index_uno=concordance_index_ipcw(outcomes, outcomes, risk, tau=horizon)[0])
    values["c_index"] = concordance_index_censored(event & (duration < (horizon or np.inf)), duration, risk)[0]
    request = dict(task="survival", duration=duration.tolist(), event=event.tolist(), y_score=risk.tolist())
    return dict(request=request | (dict(horizon=horizon) if horizon else {}), values=values)


def build_forecast_case(frequency, season):
    frames = []
    for name, scale, ahead in (("a", 1, 12), ("b", 20, 9), ("c", 300, 12)):
        days = pd.date_range("2024-01-01", periods=30 + ahead, freq=frequency)
        y = (scale * (10 + rng.normal(size=len(days)))).round(2)
        model = (y + scale * rng.normal(size=len(days))).round(2)
        frames.append(pd.DataFrame(dict(unique_id=name, ds=days, y=y, model=model, past=np.arange(len(days)) < 30)))
    rows = pd.concat(frames)
    rows["model-lo-80"], rows["model-hi-80"] = (0.9 * rows.model).round(2), (1.1 * rows.model).round(2)
    train, test = rows[rows.past][["unique_id", "ds", "y"]], rows[~rows.past].drop(columns="past")
    scaled = {name: getattr(losses, name)(test, ["model"], season, train).model.mean() for name in ("mase", "rmsse")}
    pooled = test.assign(unique_id="all")
    values = scaled | dict(
        mae=losses.mae(pooled, ["model"]).model.item(),
        wape=losses.nd(pooled, ["model"]).model.item(),
        interval_coverage=losses.coverage(pooled, ["model"], 80).model.item(),
        # The interval score is 2 / alpha times the pinball losses of its two ends.
        winkler=10 * sum(sk.mean_pinball_loss(test.y, test[f"model-{end}-80"], alpha=q) for end, q in (("lo", 0.1), ("hi", 0.9))),
    )
    as_json = lambda frame: frame.assign(ds=frame.ds.astype(str)).sample(frac=1, random_state=0).to_dict("list")
    columns = dict(y_true="y", y_pred="model", time="ds", series="unique_id", y_lower="model-lo-80", y_upper="model-hi-80")
    request = dict(task="forecast", data=as_json(test), history=as_json(train), season=season, level=0.8, **columns)
    return dict(request=request, values=values)


def build_diebold_mariano_case(n):
    """The recoloured cosine estimator by scipy's transform, with statsmodels' Newey-West standard error for comparison."""
    errors = [sm.tsa.ArmaProcess([1, -0.7]).generate_sample(n, distrvs=rng.standard_normal).round(3) for _ in range(2)]
    gaps = np.abs(errors[1]) - np.abs(errors[0])
    rho = sm.tsa.acf(gaps, nlags=1)[1]
    rho += (1 + 3 * rho) / n
    waves = np.arange(1, int(np.ceil(0.4 * n ** (2 / 3))) + 1)
    colour = np.abs(1 - rho * np.exp(1j * np.pi * waves / n)) ** 2 / (1 - rho) ** 2
    se = np.sqrt(np.mean(fft.dct(gaps, norm="ortho")[waves] ** 2 * colour) / (n - 1))
    newey_west = sm.OLS(gaps, np.ones(n)).fit(cov_type="HAC", cov_kwds=dict(maxlags=20))
    expected = dict(statistic=gaps.mean() / se, df=len(waves), p_value=2 * stats.t.sf(abs(gaps.mean() / se), len(waves)))
    return dict(errors=[each.tolist() for each in errors], expected=expected, newey_west=newey_west.tvalues[0])


cases = [build_multilabel_case(40, 4, False), build_multilabel_case(30, 3, True), build_survival_case(60, 1), build_survival_case(50, 4), build_survival_case(60, 1, 1.55)]
cases += [build_forecast_case("D", 7), build_forecast_case("MS", 12), build_forecast_case("B", 5), build_forecast_case("h", 1), build_forecast_case("W", 2), build_forecast_case("QE", 4)]
reference = dict(cases=cases, diebold_mariano=build_diebold_mariano_case(300))
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":")) + "\n")
