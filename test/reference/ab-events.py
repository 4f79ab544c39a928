"""Writes ab-events.json: the manual's exposures and events joined by pandas, and analyzed by scipy and statsmodels."""
import json
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import stats

DATA = Path(__file__).parents[2] / "docs" / "data"
exposures, events = (pd.read_csv(DATA / f"ab-{name}.csv", parse_dates=["time"]) for name in ("exposures", "events"))
LATEST = max(exposures.time.max(), events.time.max())
days = lambda count: pd.to_timedelta(count, unit="D")


def aggregate_per_user(event, how, start=0, end=7, as_of=LATEST):
    """One row per user whose window has closed, with 0 for no event."""
    seen = exposures[exposures.time <= as_of].sort_values("time")
    users = seen.groupby("user").first()[seen.groupby("user").variant.nunique() == 1]
    joined = events[events.event.isin(event) & (events.time <= as_of)].join(users.time.rename("entry"), on="user", how="inner")
    age = joined.time - joined.entry
    amounts = joined[(age >= days(start)) & (age < days(end or 999) if end != 0 else age < days(0))].groupby("user").amount
    values = {"any": amounts.size().clip(upper=1), "count": amounts.size()}.get(how)
    users["y"] = (amounts.agg(how) if values is None else values).reindex(users.index, fill_value=0)
    return users[users.time + days(end) <= as_of] if end else users


def run_welch_test(users):
    control, new = (users.y[users.variant == name] for name in ("control", "new"))
    test = stats.ttest_ind(new, control, equal_var=False)
    return {"n_control": len(control), "n_variant": len(new), "control_mean": control.mean(), "variant_mean": new.mean(), "p_value": test.pvalue}


def drop_p_value(row):
    return {key: value for key, value in row.items() if key != "p_value"}


def apply_cuped(users, covariates):
    """CUPED is the residual of a least-squares fit over all users."""
    fit = smf.ols("y ~ " + " + ".join(covariates), users).fit()
    return run_welch_test(users.assign(y=fit.resid + users.y.mean()))


def fit_ancova(users, covariates):
    return {"diff": smf.ols("y ~ variant + " + " + ".join(covariates), users).fit().params["variant[T.new]"]}


def compute_ratio(top, bottom):
    sums = top.assign(d=bottom.y).groupby("variant")[["y", "d"]].sum()
    return dict(zip(["control_mean", "variant_mean"], sums.y / sums.d))


def estimate_stratified(users):
    cells = users.groupby(["variant", "platform"]).y.agg(["mean", "sem"])
    weights = users.platform.value_counts(normalize=True)
    mean = lambda name: (weights * cells["mean"][name]).sum()
    se = np.sqrt(sum((weights**2 * cells["sem"][name] ** 2).sum() for name in ("control", "new")))
    return {"control_mean": mean("control"), "diff": mean("new") - mean("control"), "se": se}


def compare_halves():
    """The delta method for late / early in each variant, and Welch's test between them."""
    users = aggregate_per_user(["order"], "count", 0, 7).assign(early=aggregate_per_user(["order"], "count", 0, 3.5).y)
    users["late"] = users.y - users.early
    means = users.groupby("variant")[["early", "late"]].mean()
    slope = users.variant.map(means.late / means.early)
    linear = slope + (users.late - slope * users.early) / users.variant.map(means.early)
    lifts = means.loc["new"] / means.loc["control"] - 1
    return {"lift_early": lifts.early, "lift_late": lifts.late, "p_value": run_welch_test(users.assign(y=linear))["p_value"]}


ORDER, BOTH = ["order"], ["order", "view"]
WEEK = {"where": {"event": "order"}, "window_days": 7}
revenue, before = aggregate_per_user(ORDER, "sum"), aggregate_per_user(ORDER, "sum", -7, 0).y
early = pd.Timestamp("2026-03-13")
metrics = [
    *[({**WEEK, "column": "amount", "aggregate": how}, run_welch_test(aggregate_per_user(ORDER, how))) for how in ("sum", "mean", "max")],
    ({**WEEK, "aggregate": "count"}, run_welch_test(aggregate_per_user(ORDER, "count"))),
    ({**WEEK, "aggregate": "any"}, drop_p_value(run_welch_test(aggregate_per_user(ORDER, "any")))),
    ({"where": {"event": BOTH}, "window_days": 0.5}, run_welch_test(aggregate_per_user(BOTH, "count", 0, 0.5))),
    ({"where": {"event": "order"}, "column": "amount"}, run_welch_test(aggregate_per_user(ORDER, "sum", 0, None))),
    ({**WEEK, "column": "amount", "covariate_days": 7}, apply_cuped(revenue.assign(x=before), ["x"])),
    ({**WEEK, "column": "amount", "covariate_days": 7, "covariate": "user"}, fit_ancova(revenue.assign(x=before).reset_index(), ["x", "user"])),
    ({**WEEK, "column": "amount", "per": "row"}, compute_ratio(revenue, aggregate_per_user(ORDER, "count"))),
    ({**WEEK, "column": "amount", "winsorize": 0.95}, run_welch_test(revenue.assign(y=revenue.y.clip(upper=revenue.y.quantile(0.95))))),
]
reference = {
    "metrics": [{"metric": metric, "expected": expected} for metric, expected in metrics],
    "earlier": {"as_of": str(early), "expected": run_welch_test(aggregate_per_user(ORDER, "sum", as_of=early))},
    "ordersPerView": compute_ratio(aggregate_per_user(ORDER, "count"), aggregate_per_user(["view"], "count")),
    "stratified": estimate_stratified(revenue),
    "halves": compare_halves(),
    "leftOut": {
        "several_variants": int((exposures.groupby("user").variant.nunique() > 1).sum()),
        "window_open": len(aggregate_per_user(ORDER, "sum", 0, None)) - len(revenue),
        "not_exposed": int((~events.user.isin(exposures.user)).sum()),
    },
}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":"), default=float, allow_nan=False) + "\n")
