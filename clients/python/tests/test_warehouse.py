"""Fakes with the documented interfaces of Snowpark and BigQuery. DuckDB runs their queries."""

from pathlib import Path
from types import SimpleNamespace

import duckdb
import pandas as pd
import pytest
from sklearn import metrics as sk

import holdout
from holdout import warehouse

frame = pd.read_csv(Path(__file__).parents[3] / "examples/breast-cancer.csv")
client = holdout.Client()
database = duckdb.connect()
database.execute("CREATE TABLE predictions AS FROM frame")


class SnowparkSession:
    __module__ = "snowflake.snowpark.session"
    connection = SimpleNamespace(cursor=database.cursor)

    def sql(self, query):
        raise AssertionError("Snowpark's DataFrame would quote the column names.")


class RowIterator:
    def __init__(self, cursor):
        self.schema = [SimpleNamespace(name=column[0]) for column in cursor.description]
        self._rows = iter(cursor.fetchall())

    def __iter__(self):
        return self._rows


class BigQueryClient:
    __module__ = "google.cloud.bigquery.client"

    def query(self, sql):
        return SimpleNamespace(result=lambda: RowIterator(database.cursor().execute(sql)))


class SubclassedClient(BigQueryClient):
    pass


@pytest.mark.parametrize(
    ("connection", "dialect"),
    [(SnowparkSession(), "snowflake"), (BigQueryClient(), "bigquery"), (SubclassedClient(), "bigquery")],
)
def test_a_session_or_client_runs_the_query(connection, dialect, optional_pyarrow):
    assert warehouse.detect_dialect(connection) == dialect
    request = dict(task="classification", y_score="y_score", metrics=["accuracy"], independent_rows=True)
    result = client.metrics(connection, table="predictions", dialect="duckdb", **request)
    assert result.n == len(frame)
    assert result.metrics.value["accuracy"] == pytest.approx(sk.accuracy_score(frame.y_true, frame.y_score >= 0.5))


@pytest.mark.parametrize("connection", [None, frame, SimpleNamespace(sql=print)])
def test_an_unsupported_connection_error_lists_the_supported_types(connection):
    with pytest.raises(TypeError, match="Snowpark session, or a BigQuery client"):
        client.metrics(connection, table="predictions", task="classification")
