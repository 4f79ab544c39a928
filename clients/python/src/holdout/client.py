"""The connection to a server."""

import os
import warnings
from collections.abc import Mapping
from functools import cache
from typing import Any

import requests
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from .encoding import encode_request
from .errors import HoldoutError, HoldoutWarning
from .operations import KINDS, Operations
from .result import Result
from .warehouse import detect_dialect, fetch_table, find_driver

_SAVING_PARAMETERS = ("experiment", "label", "expires_in_days", "at")


def _parse_error(response: requests.Response) -> HoldoutError:
    if "problem+json" not in response.headers.get("Content-Type", ""):
        detail = f"{response.url} returned {response.status_code} {response.reason}, not a Holdout error."
        return HoldoutError(f"{detail} Check `url`.", response.status_code, "unexpected_answer", [])
    problem = response.json()
    return HoldoutError(problem["detail"], problem["status"], problem["code"], problem["errors"])


class Client(Operations):
    """Has a method for each operation, with the API's parameters.

    `url` and `key` default to the variables HOLDOUT_URL and HOLDOUT_KEY, and then to a local server without keys.
    A request that gets status 429 or 503 is retried with backoff, up to `retries` times.
    """

    def __init__(
        self, url: str | None = None, key: str | None = None, *, retries: int = 5, timeout: float = 330
    ) -> None:
        self.url = (url or os.environ.get("HOLDOUT_URL") or "http://127.0.0.1:8787").rstrip("/")
        self.timeout = timeout
        self._session = requests.Session()
        if key := key or os.environ.get("HOLDOUT_KEY"):
            self._session.headers["Authorization"] = f"Bearer {key}"
        # Every request is idempotent: a retry returns the same numbers and saves the same run.
        retry = Retry(
            retries,
            connect=0,
            read=0,
            status_forcelist=(429, 503),
            allowed_methods=None,
            backoff_factor=0.5,
            raise_on_status=False,
        )
        self._session.mount(self.url, HTTPAdapter(max_retries=retry))

    def _post(self, path: str, body: Mapping[str, Any], accept: str = "application/json") -> requests.Response:
        try:
            response = self._session.post(self.url + path, headers={"Accept": accept}, timeout=self.timeout, **body)
        except requests.ConnectionError as error:
            detail = f"Cannot connect to {self.url}. Start a server, or set `url` or HOLDOUT_URL to its address."
            raise ConnectionError(detail) from error
        # Status 409 is a result with a failed gate.
        if response.status_code not in (200, 409):
            raise _parse_error(response)
        return response

    def _aggregate_in_database(self, path: str, parameters: dict[str, Any]) -> dict[str, Any]:
        """Aggregates `table` on the connection in `data`, and returns the parameters for the aggregated rows."""
        provided = {name: value for name, value in parameters.items() if value is not None}
        connection: Any = provided.pop("data", None)
        driver = find_driver(connection)
        request = {
            "path": path,
            "table": provided.pop("table"),
            "dialect": provided.pop("dialect", None) or detect_dialect(connection),
            "resolution": provided.pop("resolution", None),
            "parameters": provided,
        }
        query = self._post("/v1/sql", encode_request(request, {})).json()
        return {**query["parameters"], "data": fetch_table(driver, connection, query["sql"])}

    def _call(self, path: str, parameters: dict[str, Any]) -> Result:
        if "table" in parameters and path != "/v1/sql":
            parameters = self._aggregate_in_database(path, parameters)
        body = encode_request(parameters, KINDS[path])
        result = self._post(path, body).json()
        for warning in result["warnings"]:
            warnings.warn(f"{warning['message']} ({warning['code']})", HoldoutWarning, stacklevel=3)
        # A report is requested lazily with the data encoded now, and must not save the run again.
        if any(parameters.get(name) is not None for name in _SAVING_PARAMETERS):
            body = encode_request({k: v for k, v in parameters.items() if k not in _SAVING_PARAMETERS}, KINDS[path])
        return Result(result, cache(lambda accept: self._post(path, body, accept).text))
