import pytest

from baseline.errors import BaselineError
from baseline.features.encoder import find_encoder
from tests.baseline.releases import TINY


@pytest.fixture(scope="session")
def tiny():
    try:
        return find_encoder(TINY)
    except BaselineError as error:
        pytest.skip(str(error))
