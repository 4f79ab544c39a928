"""The client against a running server, named by HOLDOUT_URL and HOLDOUT_KEY. Expected values are scikit-learn's."""

import json
import pickle
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn import metrics as sk

import holdout
from holdout import encoding

FILE = Path(__file__).parents[3] / "examples/breast-cancer.csv"
frame = pd.read_csv(FILE)
AUC = sk.roc_auc_score(frame.y_true, frame.y_score)
client = holdout.Client()


@pytest.mark.parametrize(
    "arguments",
    [
        dict(data=frame),
        dict(data=frame.set_index("y_true")),
        dict(data=frame.assign(junk=[1, "a", None] * 189 + [2.5, b"x"], y_true=frame.y_true.astype("category"))),
        dict(data=pl.read_csv(FILE)),
        dict(data=FILE),
        dict(data=str(FILE)),
        dict(data=frame.to_dict("list")),
        dict(y_true=frame.y_true.to_numpy(), y_score=frame.y_score.to_numpy()),
        dict(y_true=frame.y_true == 1, y_score=pl.Series(frame.y_score)),
        dict(y_true=frame.y_true.tolist(), y_score=np.column_stack([1 - frame.y_score, frame.y_score])),
        dict(y_true=frame.y_true, y_score=pd.DataFrame({1: frame.y_score, 0: 1 - frame.y_score})),
    ],
)
def test_tables_and_arrays_give_the_same_result(arguments, optional_pyarrow):
    result = client.metrics(**arguments, task="classification", metrics=["roc_auc"])
    assert result.metrics.loc["roc_auc", "value"] == pytest.approx(AUC)


def test_a_frame_is_encoded_as_arrow():
    [(_, (name, body))] = encoding.encode_request({"data": frame}, {"data": "table"})["files"]
    assert (name, pa.ipc.open_stream(body).read_all().num_rows) == ("data.arrow", len(frame))
    assert client.metrics(pa.Table.from_pandas(frame), task="classification").n == len(frame)


def test_missing_values_stay_missing(optional_pyarrow):
    truth = pd.Series([1, 2, pd.NA, 4, 5], dtype="Int64")
    result = client.metrics(y_true=truth, y_pred=np.array([1, 3, 3, np.nan, 7]), task="regression", missing="drop")
    assert (result.n_dropped, result.metrics.value["mae"]) == (2, 1)


def test_tables_of_a_result_are_frames():
    result = client.metrics(frame, task="classification", curves=True, by=np.arange(len(frame)) % 2)
    assert result.confusion_matrix.values.tolist() == sk.confusion_matrix(frame.y_true, frame.y_score >= 0.5).tolist()
    assert set(result.slices["slice"]) == {0, 1}
    assert {"fpr", "tpr"} <= set(result.curves.roc)
    assert result.json["n"] == len(frame)
    with pytest.raises(AttributeError, match="It has: task"):
        _ = result.metricks


def test_models_may_be_arrays_or_separate_tables(optional_pyarrow):
    common = dict(task="classification", metrics=["roc_auc"])
    models = [dict(name=name, y_score=frame[name].to_numpy()) for name in ("y_score_bayes", "y_score")]
    from_arrays = client.compare(y_true=frame.y_true, models=models, **common).comparisons
    tables = {
        name: frame[["y_true"]].assign(y_score=frame[name], case=frame.index) for name in ("y_score_bayes", "y_score")
    }
    from_tables = client.compare(tables, id="case", **common).comparisons
    pd.testing.assert_frame_equal(from_arrays, from_tables)
    assert from_tables["diff"][0] == pytest.approx(AUC - sk.roc_auc_score(frame.y_true, frame.y_score_bayes))


def test_two_frames_are_checked_for_drift():
    scores = frame[["y_score"]]
    assert not client.checks_drift(reference=scores, current=scores + 1).passed


class DbApiConnection:
    """Implements only the DB-API."""

    def __init__(self, connection):
        self.cursor = connection.cursor


def test_a_table_is_aggregated_in_the_database(optional_pyarrow):
    connection = duckdb.connect()
    connection.execute("CREATE TABLE kept AS FROM read_csv(?)", [str(FILE)])
    connection.register("registered", frame)
    request = dict(task="classification", y_score="y_score", metrics=["roc_auc"], independent_rows=True)
    for result in (
        client.metrics(connection, table="registered", **request),
        client.metrics(DbApiConnection(connection), table="kept", dialect="duckdb", **request),
    ):
        assert (result.n, "cells" in set(result.assumed.parameter)) == (len(frame), True)
        assert result.metrics.value["roc_auc"] == pytest.approx(AUC, abs=3e-4)
    with pytest.raises(ValueError, match="dialect"):
        client.metrics(DbApiConnection(connection), table="kept", **request)


def test_a_gate_is_asserted_and_a_report_rendered():
    def run_gate(minimum):
        return client.metrics(frame, task="classification", gates=[dict(metric="roc_auc", min=minimum)], fail=True)

    run_gate(0.9).assert_passed()
    with pytest.raises(holdout.NotPassed, match="roc_auc"):
        run_gate(0.999).assert_passed()
    assert "<svg" in run_gate(0.9)._repr_html_()
    with pytest.raises(ValueError, match="gates"):
        client.metrics(frame, task="classification").assert_passed()


def test_errors_and_warnings_use_python_types():
    with pytest.raises(holdout.HoldoutError, match="Its columns are") as raised:
        client.metrics(frame, task="classification", y_true="truth")
    assert pickle.loads(pickle.dumps(raised.value)).code == "unknown_column"
    with pytest.warns(holdout.HoldoutWarning, match="rare_class"):
        client.metrics(y_true=[0, 1, 1], y_pred=[0, 1, 0], task="classification")
    with pytest.raises(holdout.HoldoutError, match="invalid_key"):
        holdout.Client(key="not-the-key-of-this-server").metrics(frame, task="classification")


def test_statuses_429_and_503_are_retried():
    statuses = [429, 503, 200]

    class BusyHandler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.send_response(statuses.pop(0))
            self.send_header("Retry-After", "0")
            self.end_headers()
            self.wfile.write(json.dumps({"n": 1, "warnings": []}).encode())

    with HTTPServer(("127.0.0.1", 0), BusyHandler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        assert (holdout.Client(url).splits(n=10).n, statuses) == (1, [])
        server.shutdown()
    with pytest.raises(ConnectionError, match="Cannot connect"):
        holdout.Client(url).splits(n=10)


def test_importing_needs_only_requests():
    code = "import sys, holdout; print({'numpy', 'pandas', 'polars', 'pyarrow'} & set(sys.modules))"
    directory = Path(holdout.__file__).parents[1]
    assert subprocess.check_output([sys.executable, "-c", code], cwd=directory, text=True).strip() == "set()"
