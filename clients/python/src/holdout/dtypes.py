"""Converts the types of numpy, pandas, polars and Arrow that the server would read as raw integers or structs."""

import datetime
from typing import Any

_LIBRARIES = ("numpy", "pandas", "polars", "pyarrow")
_DAY = datetime.timedelta(days=1)
#: The results of pandas' `infer_dtype` for which `convert_scalar` changes a value.
_CONVERTED_PANDAS_TYPES = ("period", "interval", "time", "timedelta", "timedelta64")
_CONVERTED_POLARS_TYPES = ("Duration", "Time", "Object", "Int128", "UInt128")


def get_library(value: Any) -> str:
    return next((m for c in type(value).__mro__ if (m := c.__module__.partition(".")[0]) in _LIBRARIES), "")


def _format_period(period: Any) -> str:
    """pandas' text, except that a week or fiscal period, whose text is no calendar date, becomes its first day."""
    frequency, _, anchor = period.freqstr.partition("-")
    return str(period.start_time.date() if frequency.endswith("W") or anchor not in ("", "DEC") else period)


def convert_scalar(value: Any) -> Any:
    """A period, interval or time of day becomes text, and a duration a number of days. Other values are unchanged."""
    if isinstance(value, datetime.timedelta):
        return value / _DAY
    if isinstance(value, datetime.time):
        return value.isoformat()
    if type(value).__name__ == "Period" and get_library(value) == "pandas":
        return _format_period(value)
    return str(value) if type(value).__name__ == "Interval" and get_library(value) == "pandas" else value


def _infer_pandas_type(values: Any) -> str:
    import pandas as pd

    dtype = values.dtype
    if dtype.kind == "m":
        return "timedelta"
    return str(pd.api.types.infer_dtype(dtype.categories if isinstance(dtype, pd.CategoricalDtype) else values))


def _get_arrow_type_name(values: Any) -> str:
    """The name of the value type, also for a dictionary-encoded array."""
    import pyarrow as pa

    return str(values.type.value_type if pa.types.is_dictionary(values.type) else values.type)


def is_duration(values: Any) -> bool:
    if isinstance(values, datetime.timedelta):
        return True
    library = get_library(values)
    if library == "pandas":
        return _infer_pandas_type(values).startswith("timedelta")
    if library == "polars":
        return type(values.dtype).__name__ == "Duration"
    if library == "pyarrow":
        return _get_arrow_type_name(values).startswith("duration")
    return library == "numpy" and values.dtype.kind == "m"


def _convert_pandas_column(values: Any) -> Any:
    import numpy as np
    import pandas as pd

    if isinstance(values.dtype, pd.SparseDtype):
        return np.asarray(values)
    if isinstance(values.dtype, pd.ArrowDtype):
        import pyarrow as pa

        return convert_column(pa.array(values))
    if _infer_pandas_type(values) not in _CONVERTED_PANDAS_TYPES:
        return values
    # Each distinct value is converted once. A missing value has the code -1, which selects the trailing None.
    codes, distinct = pd.factorize(values)
    return np.array([*map(convert_scalar, distinct), None], dtype=object)[codes]


def _decode_chunk(chunk: Any) -> Any:
    """Converts an Arrow array of a pandas extension type, which may be dictionary-encoded, to pandas values."""
    array = chunk.dictionary.take(chunk.indices) if hasattr(chunk, "dictionary") else chunk
    return array.to_pandas()


def convert_column(values: Any) -> Any:
    """Applies `convert_scalar` to a column whose type needs it, and returns any other column unchanged."""
    library = get_library(values)
    if library == "pandas":
        return _convert_pandas_column(values)
    if library == "polars" and type(values.dtype).__name__ in _CONVERTED_POLARS_TYPES:
        return [str(item) if isinstance(item, int) else convert_scalar(item) for item in values.to_list()]
    if library == "pyarrow" and _get_arrow_type_name(values).startswith("extension<pandas."):
        return [convert_scalar(item) for chunk in getattr(values, "chunks", [values]) for item in _decode_chunk(chunk)]
    if library == "pyarrow" and _get_arrow_type_name(values).startswith(("duration", "time32", "time64")):
        return [convert_scalar(item) for item in values.to_pylist()]
    if library == "numpy" and values.dtype.kind == "m":
        import numpy as np

        return values / np.timedelta64(1, "D")
    if library == "numpy" and values.dtype.kind == "O" and values.ndim == 1:
        return [convert_scalar(item) for item in values]
    return values
