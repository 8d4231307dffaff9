import time

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from curator.errors import CuratorError
from curator.workers import each_finished, local_pool, pool, prefetched


def test_a_scheduler_that_dies_is_named(dask_cluster):
    with pytest.raises(CuratorError, match="stopped"), pool(dask_cluster.address) as executor:
        outcomes = each_finished(executor, time.sleep, [0, 60, 60])
        next(outcomes)
        dask_cluster.scheduler.kill()
        list(outcomes)


def test_prefetching_keeps_the_order_and_draws_only_so_far_ahead():
    source = iter(range(10))
    items = prefetched(source, 3)
    assert next(items) == 0
    assert next(source) == 4
    assert list(items) == [1, 2, 3, 5, 6, 7, 8, 9]


def blas_threads():
    import numpy  # noqa: F401

    return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}


@pytest.mark.parametrize("fork", [True, False])
def test_a_worker_keeps_numpy_to_one_thread(fork):
    with threadpool_limits(2), local_pool(1, fork=fork) as pool:
        assert pool.submit(blas_threads).result() <= {1}
