from concurrent.futures import ThreadPoolExecutor

import pytest

from curator.screening.analyses import ANALYSES


@pytest.fixture
def add_analysis(monkeypatch):
    """Add or replace an analysis. Workers are threads here, so that they know of it on any system."""
    monkeypatch.setattr("curator.screening.pool.local_pool", ThreadPoolExecutor)
    return lambda analysis: monkeypatch.setitem(ANALYSES, analysis.name, analysis)
