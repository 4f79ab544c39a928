"""Client of the Holdout API. It sends tables and parses responses; the server computes every statistic."""

from .client import Client
from .errors import HoldoutError, HoldoutWarning, NotPassed
from .result import Result

__all__ = ["Client", "HoldoutError", "HoldoutWarning", "NotPassed", "Result"]
