import time

import pytest

from curator.errors import CuratorError
from curator.workers import each_finished, pool


def test_a_scheduler_that_dies_is_named(dask_cluster):
    with pytest.raises(CuratorError, match="stopped"), pool(dask_cluster.address) as executor:
        outcomes = each_finished(executor, time.sleep, [0, 60, 60])
        next(outcomes)
        dask_cluster.scheduler.kill()
        list(outcomes)
