import pytest

from tests.support.receivers import LOOPBACK
from tests.support.site import site_in
from tests.support.witnesses import witness_in


@pytest.fixture(scope="package")
def running_witness(tmp_path_factory):
    with witness_in(tmp_path_factory.mktemp("witness")) as site:
        yield site


@pytest.fixture
def witness(running_witness):
    running_witness.lose_everything()
    yield running_witness
    assert [line for line in running_witness.api.faults() if '"level":"error"' in line] == []


@pytest.fixture(scope="package")
def running_host(tmp_path_factory):
    with site_in(tmp_path_factory.mktemp("host"), webhook_networks=LOOPBACK) as site:
        yield site


@pytest.fixture
def host(running_host):
    running_host.lose_everything()
    yield running_host
    assert [line for line in running_host.api.faults() if '"level":"error"' in line] == []
