import pytest

from holdout import encoding, warehouse


@pytest.fixture(params=["with pyarrow", "without pyarrow"])
def optional_pyarrow(request, monkeypatch):
    if request.param == "without pyarrow":
        monkeypatch.setattr(encoding, "find_spec", lambda _: None)
        monkeypatch.setattr(warehouse, "find_spec", lambda _: None)
