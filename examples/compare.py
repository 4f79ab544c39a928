"""Compares two models' scores in a DataFrame, and gets the answer back as DataFrames."""

from pathlib import Path

import holdout
import pandas as pd

predictions = pd.read_csv(Path(__file__).with_name("breast-cancer.csv"))
result = holdout.Client().compare(
    predictions,
    task="classification",
    models=["y_score_bayes", "y_score"],
    columns_are="y_score",
    metrics=["roc_auc", "accuracy", "brier"],
)

print(result.summary, end="\n\n")
print(result.comparisons[["metric", "diff", "lower", "upper", "test", "p_adjusted", "verdict"]])
