"""Writes fairness.json: disparities between groups and their intersections by pandas and scikit-learn, with one interval."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, recall_score
from statsmodels.stats.proportion import confint_proportions_2indep

rng = np.random.default_rng(2027)
N = 400
data = pd.DataFrame({"sex": rng.choice(["f", "m"], N), "age": rng.choice(["young", "mid", "old"], N, p=[0.5, 0.3, 0.2])})
data["y_true"] = 1 * (rng.random(N) < 0.4)
data["y_pred"] = 1 * (rng.normal(size=N) + 1.5 * data.y_true + 0.8 * (data.sex == "m") > 1.2)
data["weight"] = rng.gamma(2, 1, N).round(2)
METRICS = {
    "selection_rate": lambda y, p, sample_weight: np.average(p, weights=sample_weight),
    "false_positive_rate": lambda y, p, sample_weight: 1 - recall_score(y, p, pos_label=0, sample_weight=sample_weight),
    "recall": recall_score,
    "accuracy": accuracy_score,
}


def build_case(by, weighted):
    def compute_metrics(rows):
        weights = rows.weight if weighted else None
        return pd.Series({name: of(rows.y_true, rows.y_pred, sample_weight=weights) for name, of in METRICS.items()})

    slices = pd.DataFrame({" / ".join(key): compute_metrics(rows) for key, rows in data.groupby(by)}).T
    return {
        "request": {"by": by, "metrics": list(METRICS)} | ({"sample_weight": "weight"} if weighted else {}),
        "metrics": {name: {"value": compute_metrics(data)[name]} for name in METRICS},
        "disparities": [
            {
                "metric": name,
                "highest": slices[name].idxmax(),
                "lowest": slices[name].idxmin(),
                "difference": slices[name].max() - slices[name].min(),
                "ratio": slices[name].min() / slices[name].max(),
            }
            for name in METRICS
        ],
    }


men, women = (data.y_pred[data.sex == sex] for sex in "mf")
reference = {
    "data": data.to_dict("list"),
    "cases": [build_case(["age"], False), build_case(["sex", "age"], False), build_case(["sex", "age"], True)],
    "newcombe": confint_proportions_2indep(men.sum(), len(men), women.sum(), len(women), method="newcomb"),
}
Path(__file__).with_suffix(".json").write_text(json.dumps(reference, separators=(",", ":"), allow_nan=False) + "\n")
