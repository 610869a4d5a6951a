"""The host's secrets, and the Ed25519 signatures that it makes with them."""

from collections.abc import Sequence
from enum import StrEnum

from nacl.exceptions import BadSignatureError
from nacl.signing import SigningKey, VerifyKey

from rollkeeper.base.refusal import Code, Refusal


class Purpose(StrEnum):
    """Signed along with the rest, so that an entry's signature cannot pass for a closing line's."""

    ENTRY = "entry"
    CLOSING = "closing"


def statement(purpose: Purpose, encounter: str, seq: int, entry_hash: str) -> bytes:
    return f"rollkeeper/1 {purpose} {encounter} {seq} {entry_hash}".encode()


def is_signed(key: str, message: bytes, signature: str) -> bool:
    try:
        VerifyKey(bytes.fromhex(key)).verify(message, bytes.fromhex(signature))
    except (BadSignatureError, ValueError):
        return False
    return True


class Keyring:
    """The first signing key is the current one. The others sign only to hand their ledgers on to it."""

    def __init__(self, secret: bytes, signing_keys: Sequence[bytes]) -> None:
        self.secret = secret
        self._keys = {bytes(key.verify_key).hex(): key for key in map(SigningKey, signing_keys)}
        self.public_keys = tuple(self._keys)
        self.current = self.public_keys[0]

    def sign(self, key: str, message: bytes) -> str:
        if key not in self._keys:
            problem = f"This encounter is signed with the key {key}, which this server does not hold."
            raise Refusal(Code.MISCONFIGURED, f"{problem} Its host must add that key to the signing keys.")
        return self._keys[key].sign(message).signature.hex()
