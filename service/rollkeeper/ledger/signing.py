"""The host's secrets, and the Ed25519 signatures that it makes with them."""

from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from rollkeeper.base.refusal import Code, Refusal


class Purpose(StrEnum):
    """Signed along with the rest, so that an entry's signature cannot pass for a closing line's."""

    ENTRY = "entry"
    CLOSING = "closing"


def statement(purpose: Purpose, encounter: str, seq: int, entry_hash: str) -> bytes:
    return f"rollkeeper/1 {purpose} {encounter} {seq} {entry_hash}".encode()


def is_signed(key: str, message: bytes, signature: str) -> bool:
    try:
        _public_key(key).verify(bytes.fromhex(signature), message)
    except (InvalidSignature, ValueError):
        return False
    return True


@lru_cache(maxsize=16)
def _public_key(key: str) -> Ed25519PublicKey:
    return Ed25519PublicKey.from_public_bytes(bytes.fromhex(key))


class Keyring:
    """The first signing key is the current one. The others sign only to hand their ledgers on to it."""

    def __init__(self, secret: bytes, signing_keys: Sequence[bytes]) -> None:
        self.secret = secret
        private = map(Ed25519PrivateKey.from_private_bytes, signing_keys)
        self._keys = {key.public_key().public_bytes_raw().hex(): key for key in private}
        self.public_keys = tuple(self._keys)
        self.current = self.public_keys[0]

    def sign(self, key: str, message: bytes) -> str:
        if key not in self._keys:
            problem = f"This encounter is signed with the key {key}, which this server does not hold."
            raise Refusal(Code.MISCONFIGURED, f"{problem} Its host must add that key to the signing keys.")
        return self._keys[key].sign(message).hex()
