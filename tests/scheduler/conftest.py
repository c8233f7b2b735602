from contextlib import closing

import pytest

from tests.support.clocked import World


@pytest.fixture
def world(tmp_path):
    with closing(World(tmp_path)) as world:
        yield world


@pytest.fixture(params=[1, 4], ids=["1 partition", "4 partitions"])
def spread(request, tmp_path):
    with closing(World(tmp_path, request.param)) as world:
        yield world
