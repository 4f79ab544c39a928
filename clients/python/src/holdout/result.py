"""A response, with its tables as DataFrames."""

from collections.abc import Callable
from typing import Any

from .errors import NotPassed


def _wrap_value(key: str, value: Any, parent: dict[str, Any]) -> Any:
    rows = list(value.values()) if isinstance(value, dict) else value
    is_table = isinstance(rows, list) and all(isinstance(row, dict) for row in rows)
    if not is_table and key != "confusion_matrix":
        return Fields(value) if isinstance(value, dict) else value
    import pandas as pd

    if not is_table:
        return pd.DataFrame(value, index=parent["classes"], columns=parent["classes"])
    return pd.DataFrame(rows, index=list(value) if isinstance(value, dict) else None)


class Fields:
    """A JSON object whose keys are attributes. Reading a table needs pandas; `json` does not."""

    def __init__(self, json: dict[str, Any]) -> None:
        self.json = json

    def __getattr__(self, key: str) -> Any:
        json = self.__dict__.get("json", {})
        if key not in json:
            raise AttributeError(f"This result has no {key!r}. It has: {', '.join(json)}.")
        return _wrap_value(key, json[key], json)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.json]

    def __repr__(self) -> str:
        summary = self.json.get("summary")
        return f"<{type(self).__name__}: {summary if isinstance(summary, str) else ', '.join(self.json)}>"


class Result(Fields):
    """The result of an operation. A notebook renders it as a report."""

    def __init__(self, json: dict[str, Any], render: Callable[[str], str]) -> None:
        super().__init__(json)
        self._render = render

    def html(self) -> str:
        """The report as a standalone HTML page."""
        return self._render("text/html")

    def text(self) -> str:
        """The report as plain text."""
        return self._render("text/plain")

    def assert_passed(self) -> None:
        """Raises `NotPassed`, with the report, unless the gates, the check or the test passed."""
        if "passed" not in self.json:
            raise ValueError("This result has no `passed` field. Add `gates` to the request.")
        if not self.json["passed"]:
            raise NotPassed(self.text())

    def _repr_html_(self) -> str:
        return self.html()
