"""The client's exceptions and warnings."""

from typing import Any


class HoldoutError(Exception):
    """A rejected request. The message gives the cause and a hint, and `code` is a stable identifier to branch on."""

    def __init__(self, detail: str, status: int, code: str, errors: list[dict[str, Any]]) -> None:
        super().__init__(detail, status, code, errors)
        self.detail = detail
        self.status = status
        self.code = code
        #: Each error's parameter, column and row, with the `choices` that would resolve it.
        self.errors = errors

    def __str__(self) -> str:
        return f"{self.detail} ({self.code})"


class HoldoutWarning(UserWarning):
    """A warning that the server attached to a result."""


class NotPassed(AssertionError):
    """A gate, check or test did not pass."""
