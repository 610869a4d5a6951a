"""The guard, with a stand-in resolver. Only the tests that name a receiver make any connection."""

import asyncio
import datetime
import socket
import ssl
from ipaddress import ip_address, ip_network

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from rollkeeper.referee.dependencies import Dependencies
from rollkeeper.referee.notify import posting, sender
from rollkeeper.referee.notify.addresses import Guard, look_up, read_address
from rollkeeper.referee.settings import Settings
from rollkeeper.store.connection import Connection
from rollkeeper.store.webhooks import Webhook
from tests.support.hosted import refused
from tests.support.receivers import LOOPBACK, Receiver
from tests.support.servers import KEYRING, free_port

PUBLIC = ("93.184.215.14", "2606:4700::1111", "64:ff9b::5db8:d70e")
NOT_PUBLIC = (
    *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1", "169.254.169.254"),
    *("192.0.0.192", "198.18.0.1", "168.63.129.16", "224.0.0.1", "255.255.255.255", "240.0.0.1"),
    *("::1", "::", "fe80::1", "fd00:ec2::254", "ff02::1", "fec0::1", "2001::1", "2001:db8::1"),
    *("::ffff:127.0.0.1", "::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:7f00:1::"),
)


def guard(*found, networks=()):
    return Guard(list(map(ip_network, networks)), lambda _: list(map(ip_address, found)))


def allowed(by, address="https://hooks.test/x"):
    return list(map(str, asyncio.run(by.addresses_of(read_address(address)))))


@pytest.mark.parametrize("ip", NOT_PUBLIC)
def test_an_address_that_is_not_public_is_refused(ip):
    with refused("INVALID_INPUT", "not on the public internet"):
        allowed(guard(ip))


@pytest.mark.parametrize("ip", PUBLIC)
def test_a_public_address_is_allowed_over_https_alone(ip):
    assert allowed(guard("10.0.0.1", ip)) == [ip]
    with refused("INVALID_INPUT", "must begin with https"):
        allowed(guard(ip, networks=[LOOPBACK]), "http://hooks.test/x")


def test_a_listed_network_is_allowed_over_http_too_and_no_other():
    by = guard("10.1.0.1", "10.2.0.1", networks=["10.2.0.0/16"])
    assert allowed(by, "http://hooks.test/x") == allowed(by) == ["10.2.0.1"]


@pytest.mark.parametrize("host", ["2130706433", "0x7f.1", "127.1", "[::ffff:7f00:1]"])
def test_loopback_is_known_however_it_is_spelt(host):
    with refused("INVALID_INPUT"):
        allowed(Guard((), look_up), f"https://{host}/x")


@pytest.mark.parametrize(
    "typed",
    [
        *(
            "",
            "hooks.test/s3cret",
            "ftp://hooks.test/s3cret",
            "https:///s3cret",
            "https://hooks.test:99999/s3cret",
        ),
        *(
            "https://hooks.test/s3cret and more",
            "https://[2001:db8::1%é]/s3cret",
            "https://a:s3cret@hooks.test/",
            "https://hooks.test/s3cret\r\nX: y",
        ),
    ],
)
def test_what_is_no_address_is_refused_without_being_repeated(typed):
    with refused("INVALID_INPUT") as caught:
        read_address(typed)
    assert (caught.value.field, "s3cret" in caught.value.message) == ("url", False)


def test_an_address_is_read_as_people_paste_it():
    assert str(read_address(" <HTTPS://Hooks.Test/Path?a=1#top>\n")) == "https://hooks.test/Path?a=1"


def sent(by, address):
    """The failure, if any."""
    sending = sender.Sender(Dependencies(Settings(), KEYRING, Connection("redis://127.0.0.1:1")), by)
    address = sending.credentials.encrypted(read_address(address))
    webhook = Webhook(id="1", address=address, host="", format="standard", nonce="n")
    failure = asyncio.run(sending.send(webhook, sender.Message("subject", {"type": "webhook.test"}))).failure
    return failure and failure.reason


def test_the_connection_goes_to_the_address_that_was_checked(receiver):
    answers = iter(["127.0.0.1", "127.0.0.2"])
    by = Guard([ip_network("127.0.0.1/32")], lambda _: [ip_address(next(answers))])
    address = f"http://hooks.test:{receiver.port}/x"
    assert sent(by, address) is None
    assert "not on the public internet" in sent(by, address)
    assert [attempt.headers["host"] for attempt in receiver.attempts] == [f"hooks.test:{receiver.port}"]


def test_a_dead_address_gives_way_to_the_next(receiver):
    by = guard("127.0.0.2", "127.0.0.1", networks=[LOOPBACK])
    assert sent(by, f"http://hooks.test:{receiver.port}/x") is None
    assert sent(by, f"http://hooks.test:{free_port()}/x") == "No connection could be made to it."


def test_a_name_that_is_unknown_says_so():
    def unknown(_):
        raise socket.gaierror

    assert sent(Guard((), unknown), "https://hooks.test/x") == "Its host's name could not be looked up."


def test_a_receiver_that_never_answers_is_given_up_on(monkeypatch):
    monkeypatch.setattr(sender.limits, "WEBHOOK_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as deaf:
        address = f"http://hooks.test:{deaf.getsockname()[1]}/x"
        assert "did not answer" in sent(guard("127.0.0.1", networks=[LOOPBACK]), address)


@pytest.fixture
def certificate(tmp_path):
    """A file with a key, and a certificate for hooks.test that signs itself."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name, day = x509.Name.from_rfc4514_string("CN=hooks.test"), datetime.timedelta(days=1)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.DNSName("hooks.test")]), critical=False)
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    (tmp_path / "hooks.pem").write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    yield tmp_path / "hooks.pem"
    posting._authorities.cache_clear()


def test_a_certificate_must_be_trusted_and_for_the_name_in_the_address(certificate, monkeypatch):
    tls, by = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), guard("127.0.0.1", networks=[LOOPBACK])
    tls.load_cert_chain(certificate)
    with Receiver(tls) as receiver:
        assert "certificate" in sent(by, f"https://hooks.test:{receiver.port}/x")
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        posting._authorities.cache_clear()
        assert sent(by, f"https://hooks.test:{receiver.port}/x") is None
        assert "certificate" in sent(by, f"https://other.test:{receiver.port}/x")
        assert len(receiver.attempts) == 1


def test_a_fault_of_the_hosts_own_is_not_blamed_on_the_name(receiver, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "missing.pem"))
    posting._authorities.cache_clear()
    address = f"https://hooks.test:{receiver.port}/x"
    assert "This server could not" in sent(guard("127.0.0.1", networks=[LOOPBACK]), address)
    assert "No such file" in caplog.text
