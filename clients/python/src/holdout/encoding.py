"""Encodes parameters as a request: tables and arrays as Arrow files if possible, and everything else as JSON."""

import datetime
import json
import math
import os
from collections.abc import Iterator, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .dtypes import convert_column, convert_scalar, get_library, is_duration

File = tuple[str, bytes]

#: Compressing a smaller table takes longer than sending it.
_MIN_COMPRESSION_BYTES = 30_000_000


def _is_frame(value: Any) -> bool:
    return bool(get_library(value)) and hasattr(value, "columns")


def _is_array(value: Any) -> bool:
    return (
        bool(get_library(value)) and hasattr(value, "__len__") and not isinstance(value, str) and not _is_frame(value)
    )


def _reset_named_index(frame: Any) -> Any:
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    return (frame.reset_index(named) if named else frame).rename(columns=str)


def _to_builtin(value: Any) -> Any:
    """Converts `value` to built-in lists, dicts and scalars. Every missing-value marker becomes None."""
    value = convert_column(value) if _is_array(value) else convert_scalar(value)
    library = get_library(value)
    if _is_frame(value):
        return _to_builtin(_get_columns(value))
    if library == "pandas" and type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, datetime.date):
        return value.isoformat()
    if library:
        if library == "numpy" and value.dtype.kind == "M":
            value = value.astype("datetime64[us]")
        return _to_builtin(
            next(getattr(value, name) for name in ("tolist", "to_list", "to_pylist") if hasattr(value, name))()
        )
    if isinstance(value, Mapping):
        return {str(key): _to_builtin(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_to_builtin(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    # A double would lose the last digits of such an id.
    return str(value) if isinstance(value, int) and abs(value) > 2**53 else value


def _to_arrow_column(values: Any) -> Any:
    import pyarrow as pa

    values = convert_column(values)
    if get_library(values) == "polars":
        return values.to_arrow()
    if get_library(values) == "pyarrow":
        return values
    if getattr(values, "ndim", 1) == 2:
        return pa.FixedSizeListArray.from_arrays(pa.array(values.ravel(), from_pandas=True), values.shape[1])
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError):
        # An Arrow column has one type, so mixed values are sent as text, from which the server parses numbers.
        return pa.array([None if item is None else str(item) for item in _to_builtin(values)])


def _encode_arrow(columns: Mapping[str, Any]) -> bytes:
    import pyarrow as pa

    table = pa.table({name: _to_arrow_column(values) for name, values in columns.items()})
    options = pa.ipc.IpcWriteOptions(compression="zstd" if table.nbytes > _MIN_COMPRESSION_BYTES else None)
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=options) as writer:
        writer.write_table(table, max_chunksize=100_000)
    return bytes(sink.getvalue())


def _get_columns(frame: Any) -> dict[str, Any]:
    frame = _reset_named_index(frame) if get_library(frame) == "pandas" else frame
    names = list(getattr(frame, "column_names", None) or frame.columns)
    if len(set(names)) < len(names):
        raise ValueError("The table has duplicate column names. Rename all but one of each.")
    return {name: frame[name] for name in names}


def _encode_file(table: Any, stem: str) -> File:
    if isinstance(table, str | os.PathLike):
        return Path(table).name, Path(table).read_bytes()
    if find_spec("pyarrow"):
        return f"{stem}.arrow", _encode_arrow(_get_columns(table))
    columns = {name: convert_column(values) for name, values in _get_columns(table).items()}
    if get_library(table) == "polars":
        import polars as pl

        return f"{stem}.csv", pl.DataFrame(columns, strict=False).write_csv().encode()
    import pandas as pd

    return f"{stem}.csv", pd.DataFrame(columns).to_csv(index=False).encode()


def _encode_files(name: str, value: Any, kind: str | None) -> list[File]:
    """The files of a parameter that takes a table: one, or one for each model. Empty if it is sent as JSON."""

    def is_table(item: Any) -> bool:
        return _is_frame(item) or isinstance(item, os.PathLike)

    if kind not in ("table", "side"):
        return []
    if is_table(value) or (kind == "table" and isinstance(value, str)):
        return [_encode_file(value, name)]
    tables = value if isinstance(value, Mapping) else dict(enumerate(value)) if isinstance(value, list) else {}
    if tables and all(map(is_table, tables.values())):
        files = [_encode_file(table, str(key)) for key, table in tables.items()]
        if isinstance(value, list):
            return files
        return [(f"{key}{''.join(Path(path).suffixes)}", body) for key, (path, body) in zip(tables, files, strict=True)]
    return []


def _gather_arrays(parameters: dict[str, Any], kinds: Mapping[str, str]) -> dict[str, Any]:
    """Moves arrays into one table, and replaces each with the name of its column."""
    data = parameters.get("data")
    columns = _get_columns(data) if _is_frame(data) else {}

    def add_column(name: str, values: Any) -> str:
        while name in columns:
            name += "_"
        columns[name] = values
        return name

    def extract(arguments: Mapping[str, Any]) -> dict[str, Any]:
        result = dict(arguments)
        for key, value in arguments.items():
            if kinds.get(key) in ("column", "columns") and _is_frame(value):
                frame = value.reset_index(drop=True) if get_library(value) == "pandas" else value
                result[key] = [add_column(name, values) for name, values in _get_columns(frame).items()]
            elif kinds.get(key) in ("column", "columns") and _is_array(value) and not _is_name_list(value, columns):
                result[key] = add_column(key, value)
        return result

    if "data" not in kinds or (data is not None and not columns):
        return parameters
    width = len(columns)
    gathered = extract(parameters)
    if isinstance(parameters.get("models"), list):
        gathered["models"] = [extract(item) if isinstance(item, Mapping) else item for item in parameters["models"]]
    # Arrays of unequal length are sent unchanged, so that the server's error names the mismatched one.
    if len(columns) == width or len({len(values) for values in columns.values()}) > 1:
        return parameters
    if not find_spec("pyarrow"):
        return {**gathered, "data": columns}
    import pyarrow as pa

    return {**gathered, "data": pa.table({name: _to_arrow_column(values) for name, values in columns.items()})}


def _is_name_list(array: Any, columns: Mapping[str, Any]) -> bool:
    """Whether `array` lists column names, as in `features=frame.columns[1:]`."""
    return len(array) <= len(columns) and all(isinstance(item, str) and item in columns for item in array)


def _iterate_leaves(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Each scalar, array and table in a parameter, with its key. A list of numbers is a single leaf."""
    if isinstance(value, Mapping):
        for key, item in value.items():
            yield from _iterate_leaves(str(key), item)
    elif isinstance(value, list | tuple) and value and not isinstance(value[0], int | float):
        for item in value:
            yield from _iterate_leaves(name, item)
    else:
        yield name, value


def _reject_durations(parameters: Mapping[str, Any], kinds: Mapping[str, str]) -> None:
    """A duration has no unit, and thresholds and results depend on one. Unreferenced columns may be durations."""
    names = {name for name, kind in kinds.items() if kind in ("column", "columns")}
    durations: list[str] = []
    table_durations: list[str] = []
    for parameter, argument in parameters.items():
        is_table = kinds.get(parameter) in ("table", "side")
        for key, value in _iterate_leaves(parameter, argument):
            if isinstance(value, str) and not is_table:
                names.update([value.lower(), *map(str.strip, value.lower().split(","))])
            elif _is_frame(value) or _is_array(value) or isinstance(value, datetime.timedelta):
                columns = _get_columns(value) if _is_frame(value) else {key: value}
                found = [name for name, values in columns.items() if is_duration(values)]
                (table_durations if is_table else durations).extend(found)
    durations += [name for name in table_durations if name.lower() in names]
    if durations:
        raise TypeError(
            f"`{durations[0]}` is a duration, which has no unit. Pass a number: divide it by the unit that you mean, "
            "such as datetime.timedelta(days=1)."
        )


def _to_json(value: Any) -> str:
    return json.dumps(_to_builtin(value), default=str)


def encode_request(parameters: Mapping[str, Any], kinds: Mapping[str, str]) -> dict[str, Any]:
    """Arguments for `requests`. `kinds` says which parameters take a table, a column, or either (`side`)."""
    _reject_durations(parameters, kinds)
    provided = _gather_arrays({name: value for name, value in parameters.items() if value is not None}, kinds)
    files = [(key, file) for key, value in provided.items() for file in _encode_files(key, value, kinds.get(key))]
    if not files:
        return {"data": _to_json(provided).encode()}
    rest = {name: _to_builtin(value) for name, value in provided.items() if all(name != key for key, _ in files)}
    fields = {name: value if isinstance(value, str) else _to_json(value) for name, value in rest.items()}
    return {"data": fields, "files": files}
