"""Hypothesis profiles and fixtures for the tests and the doctests."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, settings

import puretree as pt

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.register_profile(
    "thorough", settings.get_profile("quick"), derandomize=False, max_examples=2_000
)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def shared():
    """The directory beside the checkout with third-party data and other programs' outputs."""
    directory = Path(__file__).resolve().parent.parent / "shared"
    if not (directory / "data").is_dir():
        pytest.skip("needs third-party data in ../shared, which is not part of the project")
    return directory


@pytest.fixture(autouse=True)
def _prepare_doctest(request, doctest_namespace):
    """Give each doctest the names ``pt`` and ``np``, and a temporary working directory."""
    if isinstance(request.node, pytest.DoctestItem):
        doctest_namespace.update(pt=pt, np=np)
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
