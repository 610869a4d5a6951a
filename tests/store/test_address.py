import pytest

from rollkeeper.store.address import read_url
from tests.support.hosted import refused


@pytest.mark.parametrize(
    ("url", "options"),
    [
        ("redis://localhost", {"host": "localhost"}),
        (" redis://[::1]:7000/3\n", {"host": "::1", "port": 7000, "db": 3}),
        ("redis://gm:a%2Fb%23@localhost/", {"host": "localhost", "username": "gm", "password": "a/b#"}),
        ("redis://:a@b@localhost", {"host": "localhost", "password": "a@b"}),
        ("unix:///run/redis.sock?db=2", {"path": "/run/redis.sock", "db": 2}),
        ("rediss://localhost?ssl_check_hostname=false", {"host": "localhost", "ssl_check_hostname": False}),
    ],
)
def test_a_url_is_read_as_it_is_usually_written(url, options):
    read = read_url(url)
    read.pop("connection_class", None)
    assert read == options


@pytest.mark.parametrize(
    ("url", "reason"),
    [
        ("hunter2@localhost:6379", "must start with redis://"),
        ("http://:hunter2@localhost", "must start with redis://"),
        ("redis://:hunter2@localhost:port", "port"),
        ("redis://:hunter2@localhost:99999", "port"),
        ("redis://gm:hunter2/x@localhost", "%2F"),
        ("redis://gm:12/hunter2@localhost", "%2F"),
        ("redis://gm:12#hunter2@localhost", "%23"),
        ("redis://gm:12?hunter2@localhost", "%3F"),
        ("redis://gm:[hunter2@localhost", "%5B"),
        ("redis://:hunter2@", "HOST"),
        ("redis://:hunter2@localhost/zero", "database's number"),
        ("unix://run/redis.sock?password=hunter2", "three slashes"),
        ("redis://:hunter2@localhost?decode_responses=1", "options for redis://"),
        ("redis://:hunter2@localhost?ssl_ca_certs=ca.pem", "options for redis://"),
        ("rediss://:hunter2@localhost?ssl_ca_certs=/no/such.pem", "ssl_ca_certs names cannot be read"),
        ("rediss://:hunter2@localhost?ssl_cert_reqs=maybe", "`required` or `none`"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(url, reason):
    with refused("MISCONFIGURED", reason) as caught:
        read_url(url)
    assert "hunter2" not in caught.value.message
