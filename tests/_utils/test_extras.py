"""Importing optional dependencies."""

import sys

import pytest

from puretree._utils.extras import import_optional


def test_import_optional_shows_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "joblib", None)
    with pytest.raises(ModuleNotFoundError, match=r"joblib.*pip install") as caught:
        import_optional("joblib")
    assert caught.value.name == "joblib"
