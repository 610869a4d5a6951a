"""The host's secrets: from the settings, or else made on first start and kept in the data folder."""

import json
import os
import re
import secrets
from pathlib import Path

from rollkeeper.base.disk import whole_file
from rollkeeper.base.documents import decode
from rollkeeper.base.model import Json
from rollkeeper.base.refusal import Code, Refusal
from rollkeeper.ledger.signing import Keyring
from rollkeeper.referee.settings import Settings

FILE_NAME = "keys.json"


def data_folder(settings: Settings) -> Path:
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        message = f"Cannot use {settings.data_dir} as the data folder: {error.strerror}."
        raise Refusal(Code.MISCONFIGURED, message) from None
    if not os.access(settings.data_dir, os.W_OK):
        raise Refusal(Code.MISCONFIGURED, f"Cannot write to the data folder {settings.data_dir}.")
    return settings.data_dir


def lacks_key_file(settings: Settings) -> bool:
    """Whether `load_keyring` would make one."""
    return not (settings.secret and settings.signing_keys) and not os.access(
        settings.data_dir / FILE_NAME, os.F_OK
    )


def key_file_lost(settings: Settings) -> Refusal:
    message = (
        f"{settings.data_dir / FILE_NAME} is missing, but a server has used this Redis, and new keys would "
        "match none of its encounters. Put back your copy, or check --data-dir. "
        'If the keys are lost for good, see "When files are lost" in docs/hosts/recovery.md.'
    )
    return Refusal(Code.MISCONFIGURED, message)


def load_keyring(settings: Settings) -> Keyring:
    given: Json = {}
    if settings.secret:
        given["secret"] = settings.secret.get_secret_value()
    if settings.signing_keys:
        given["signingKeys"] = settings.signing_keys.get_secret_value().replace(",", " ").split()
    keys = given if len(given) == 2 else read_key_file(data_folder(settings) / FILE_NAME) | given
    signing_keys = [_hex_key(key, "Each signing key") for key in keys["signingKeys"] or [""]]
    return Keyring(_hex_key(keys["secret"], "The server's secret"), signing_keys)


def new_keys() -> Json:
    return {"secret": secrets.token_hex(32), "signingKeys": [secrets.token_hex(32)]}


def add_signing_key(settings: Settings) -> None:
    """A new one goes first in the key file."""
    if settings.signing_keys:
        message = (
            "The signing keys come from ROLLKEEPER_SIGNING_KEYS, so rotate them there. "
            "`rollkeeper admin keys --new` makes one, and docs/hosts/operations.md gives the steps."
        )
        raise Refusal(Code.MISCONFIGURED, message)
    file = settings.data_dir / FILE_NAME
    keys = read_key_file(file)
    try:
        owner = file.stat()
        write_key_file(file, keys | {"signingKeys": new_keys()["signingKeys"] + keys["signingKeys"]}, True)
        # Under sudo, the server's own user must still be able to read it.
        os.chown(file, owner.st_uid, owner.st_gid)
    except OSError as error:
        raise Refusal(Code.MISCONFIGURED, f"Cannot write {file}: {error.strerror}.") from None


def read_key_file(file: Path) -> Json:
    """It is made if it is missing."""
    try:
        if not file.exists():
            write_key_file(file, new_keys(), overwrite=False)
        keys = json.loads(decode(file.read_bytes()))
        return {"secret": keys["secret"], "signingKeys": list(keys["signingKeys"])}
    except OSError as error:
        raise Refusal(Code.MISCONFIGURED, f"Cannot use {file}: {error.strerror}.") from None
    except (Refusal, ValueError, KeyError, TypeError):
        raise Refusal(Code.MISCONFIGURED, f"{file} is damaged. Put back your copy of it.") from None


def write_key_file(file: Path, keys: Json, overwrite: bool) -> None:
    """Whole or not at all, and readable by its owner only. Of two first starts, the first to finish wins."""
    with whole_file(file, overwrite) as stream:
        stream.write(json.dumps(keys, indent=2).encode())


def _hex_key(text: object, what: str) -> bytes:
    if not isinstance(text, str) or not re.fullmatch(r"[0-9a-fA-F]{64}", text.strip()):
        raise Refusal(Code.MISCONFIGURED, f"{what} must be 64 hex digits. `openssl rand -hex 32` makes one.")
    return bytes.fromhex(text.strip())
