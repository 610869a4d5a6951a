import pytest

from tests.support.site import site_in


@pytest.fixture(scope="package")
def running_site(tmp_path_factory):
    with site_in(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture
def site(running_site):
    running_site.lose_everything()
    return running_site


@pytest.fixture
def file(tmp_path):
    return tmp_path / "backup.jsonl"
