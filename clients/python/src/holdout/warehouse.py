"""Runs the query of /v1/sql on the caller's own connection. Only aggregated rows leave the database."""

from collections.abc import Callable, Sequence
from contextlib import closing
from decimal import Decimal
from importlib.util import find_spec
from typing import Any

_QueryResult = tuple[list[str], Sequence[Any]]
Driver = Callable[[Any, str], _QueryResult]

#: Keyed by a substring of the connection's module name.
_DIALECTS = {
    "duckdb": "duckdb",
    "psycopg": "postgres",
    "pg8000": "postgres",
    "postgresql": "postgres",
    "pyspark": "spark",
    "databricks": "spark",
    "trino": "trino",
    "bigquery": "bigquery",
    "snowflake": "snowflake",
}


def _list_modules(connection: Any) -> str:
    """The modules of its class and of the base classes, so that a subclass in the caller's code is recognised."""
    return " ".join(base.__module__ for base in type(connection).__mro__)


def detect_dialect(connection: Any) -> str:
    modules = _list_modules(connection)
    dialect = next((dialect for part, dialect in _DIALECTS.items() if part in modules), None)
    if dialect is None:
        module = type(connection).__module__
        raise ValueError(f"{module}: unknown dialect. Set `dialect` to one of {sorted(set(_DIALECTS.values()))}.")
    return dialect


def _query_spark(session: Any, sql: str) -> _QueryResult:
    frame = session.sql(sql)
    return frame.columns, frame.collect()


def _query_duckdb(connection: Any, sql: str) -> _QueryResult:
    # A DuckDB cursor is a separate connection, without this one's temporary tables and registered frames.
    rows = connection.execute(sql).fetchall()
    return [column[0] for column in connection.description], rows


def _query_db_api(connection: Any, sql: str) -> _QueryResult:
    with closing(connection.cursor()) as cursor:
        cursor.execute(sql)
        rows = cursor.fetchall()
        return [column[0] for column in cursor.description], rows


def _query_snowpark(session: Any, sql: str) -> _QueryResult:
    # The session's own connection sees its temporary tables, and returns column names without Snowpark's quotes.
    return _query_db_api(session.connection, sql)


def _query_bigquery(client: Any, sql: str) -> _QueryResult:
    result = client.query(sql).result()
    rows = list(result)
    return [field.name for field in result.schema], rows


#: A substring of the module name, a method that the connection must have, and the driver. The first match applies.
_DRIVERS = (
    ("pyspark", "sql", _query_spark),
    ("duckdb", "execute", _query_duckdb),
    ("snowflake.snowpark", "sql", _query_snowpark),
    ("google.cloud.bigquery", "query", _query_bigquery),
    ("", "cursor", _query_db_api),
)


def find_driver(connection: Any) -> Driver:
    modules = _list_modules(connection)
    driver = next((query for part, method, query in _DRIVERS if part in modules and hasattr(connection, method)), None)
    if driver is None:
        raise TypeError(
            f"`table` names a table in a database, but the first argument has the type {type(connection).__name__}. "
            "Pass a DuckDB or DB-API connection, a Spark or Snowpark session, or a BigQuery client. "
            "For a SQLAlchemy engine, pass engine.raw_connection() and `dialect`."
        )
    return driver


def fetch_table(driver: Driver, connection: Any, sql: str) -> Any:
    names, rows = driver(connection, sql)
    columns = {
        name: [float(row[i]) if isinstance(row[i], Decimal) else row[i] for row in rows] for i, name in enumerate(names)
    }
    if not find_spec("pyarrow"):
        return columns
    import pyarrow as pa

    return pa.table(columns)
