import pytest

from tests.support.receivers import LOOPBACK
from tests.support.site import site_in


@pytest.fixture(scope="package")
def running_site(tmp_path_factory):
    with site_in(tmp_path_factory.mktemp("site"), webhook_networks=LOOPBACK) as site:
        yield site


@pytest.fixture
def site(running_site):
    """It is emptied afterwards, so that no webhook outlives its receiver."""
    yield running_site
    running_site.lose_everything()
