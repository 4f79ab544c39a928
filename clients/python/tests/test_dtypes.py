"""Extension types of pandas, polars and Arrow reach the server as their printed values."""

import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

import holdout

client = holdout.Client()
pytestmark = [pytest.mark.usefixtures("optional_pyarrow"), pytest.mark.filterwarnings("ignore::holdout.HoldoutWarning")]

ERRORS = dict(y_true=[0, 0, 0, 0], y_pred=[1, 3, 5, 7])
MONTHS = pd.PeriodIndex(["2025-01", "2025-01", "2025-02", "2025-02"], freq="M")
BINS = pd.cut([1, 2, 5, 6], [0, 4, 10])
TIMES = [datetime.time(hour) for hour in (3, 3, 4, 4)]
DURATIONS = pd.to_timedelta([1, 2, 3, 4], unit="D")


def get_slice_errors(**request):
    slices = client.metrics(**request, task="regression", metrics=["mae"]).slices
    return dict(zip(slices["slice"], slices["value"], strict=True))


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (MONTHS, ["2025-01", "2025-02"]),
        (MONTHS.astype("category"), ["2025-01", "2025-02"]),
        (pd.Series(MONTHS, dtype=object), ["2025-01", "2025-02"]),
        (MONTHS.asfreq("D", "start"), ["2025-01-01", "2025-02-01"]),
        (MONTHS.asfreq("W", "start"), ["2024-12-30", "2025-01-27"]),
        (MONTHS.asfreq("Q-JAN"), ["2024-11-01", "2025-02-01"]),
        (pd.PeriodIndex(["2025Q1", "2025Q1", "2025Q2", "2025Q2"], freq="Q"), ["2025Q1", "2025Q2"]),
        (BINS, ["(0, 4]", "(4, 10]"]),
        (pd.cut([1, 2, 5, 6], [0, 4, 10], right=False), ["[0, 4)", "[4, 10)"]),
        (pd.IntervalIndex(BINS), ["(0, 4]", "(4, 10]"]),
        (pd.arrays.SparseArray([0, 0, 2, 2]), [0, 2]),
        (pd.array(["a", "a", "b", "b"], dtype="string"), ["a", "b"]),
        (pd.array(TIMES, dtype=pd.ArrowDtype(pa.time64("us"))), ["03:00:00", "04:00:00"]),
        (TIMES, ["03:00:00", "04:00:00"]),
        ([Decimal(text) for text in ("1.5", "1.5", "2.5", "2.5")], [1.5, 2.5]),
        ([2**70, 2**70, 2**71, 2**71], [str(2**70), str(2**71)]),
    ],
)
def test_a_pandas_column_names_slices(values, labels):
    expected = dict(zip(labels, [2, 6], strict=True))
    frame = pd.DataFrame(ERRORS).assign(key=values)
    assert get_slice_errors(data=frame, by="key") == expected
    assert get_slice_errors(data=frame.set_index("key"), by="key") == expected
    assert get_slice_errors(**ERRORS, by=frame.key.tolist()) == expected
    assert get_slice_errors(y_true=frame.y_true, y_pred=frame.y_pred, by=frame.key) == expected


@pytest.mark.parametrize(("values", "labels"), [(MONTHS, ["2025-01", "2025-02"]), (BINS, ["(0, 4]", "(4, 10]"])])
def test_an_arrow_table_from_pandas_names_slices(values, labels):
    table = pa.Table.from_pandas(pd.DataFrame(ERRORS).assign(key=values))
    assert list(get_slice_errors(**ERRORS, by=table["key"])) == labels


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        (pl.Series([1, 2, 5, 6]).cut([4]), ["(-inf, 4]", "(4, inf]"]),
        (pl.Series(TIMES), ["03:00:00", "04:00:00"]),
        (pl.Series([2**70, 2**70, 2**71, 2**71], dtype=pl.Int128), [str(2**70), str(2**71)]),
        (pl.Series(list(MONTHS), dtype=pl.Object), ["2025-01", "2025-02"]),
    ],
)
def test_a_polars_column_names_slices(values, labels):
    frame = pl.DataFrame(ERRORS).with_columns(key=values)
    assert get_slice_errors(data=frame, by="key") == dict(zip(labels, [2, 6], strict=True))


def test_bins_are_classes_and_a_value_outside_them_is_missing():
    frame = pd.DataFrame(dict(y_true=BINS, y_pred=pd.cut([1, 5, 5, 99], [0, 4, 10])))
    result = client.metrics(frame, task="classification", pos_label=BINS[-1], missing="drop", metrics=["precision"])
    assert (result.n_dropped, result.metrics.value["precision"]) == (1, 0.5)


@pytest.mark.parametrize("frequency", ["Y", "Q", "Q-MAR", "M", "W", "D", "h"])
def test_periods_order_a_time_series(frequency):
    frame = pd.DataFrame(dict(when=pd.period_range("2024-11", periods=9, freq=frequency)[::-1]))
    result = client.splits(frame, split="time_series", n_splits=2, time="when")
    assert sorted(result.json["splits"][1]["test"]) == [0, 1, 2]


@pytest.mark.parametrize(
    "arguments",
    [
        dict(data=pd.DataFrame(dict(Wait=DURATIONS, y_true=0)), y_pred="wait"),
        dict(data=pd.DataFrame(dict(y_pred=DURATIONS, y_true=0))),
        dict(data=pl.DataFrame(dict(y_pred=DURATIONS.to_numpy(), y_true=ERRORS["y_true"]))),
        dict(y_true=ERRORS["y_true"], y_pred=DURATIONS.to_numpy()),
        dict(y_true=ERRORS["y_true"], y_pred=pa.array(DURATIONS)),
        dict(y_true=ERRORS["y_true"], y_pred=list(DURATIONS)),
    ],
)
def test_a_named_duration_needs_a_unit(arguments):
    with pytest.raises(TypeError, match="divide it by the unit"):
        client.metrics(**arguments, task="regression")


def test_a_duration_divided_by_its_unit_is_accepted():
    frame = pd.DataFrame(dict(y_pred=DURATIONS / datetime.timedelta(days=1), y_true=0, unused=DURATIONS))
    assert client.metrics(frame, task="regression").metrics.value["mae"] == 2.5


def test_equal_durations_in_different_units_have_not_drifted():
    seconds = np.arange(200).astype("timedelta64[s]")
    reference, current = pd.DataFrame(dict(wait=seconds)), pl.DataFrame(dict(wait=seconds.astype("timedelta64[ms]")))
    assert client.checks_drift(reference=reference, current=current).passed
