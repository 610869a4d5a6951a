from concurrent.futures import ThreadPoolExecutor

from rollkeeper.referee.key_file import load_keyring
from rollkeeper.referee.settings import Settings
from tests.support.fight import refused
from tests.support.servers import KEYRING, SECRET, SIGNING_KEY


def test_keys_are_made_once_however_many_start_together_and_only_their_owner_can_read_them(tmp_path):
    settings = Settings(data_dir=tmp_path / "data")
    with ThreadPoolExecutor(8) as pool:
        keyrings = list(pool.map(load_keyring, [settings] * 8))
    assert len({(keyring.secret, keyring.current) for keyring in keyrings}) == 1
    assert [(file.name, file.stat().st_mode & 0o777) for file in settings.data_dir.iterdir()] == [
        ("keys.json", 0o600)
    ]
    assert settings.data_dir.stat().st_mode & 0o777 == 0o700


def test_keys_given_as_settings_touch_no_file(tmp_path):
    keyring = load_keyring(Settings(data_dir=tmp_path / "data", secret=SECRET, signing_keys=SIGNING_KEY))
    assert (keyring.secret, keyring.current, list(tmp_path.iterdir())) == (
        KEYRING.secret,
        KEYRING.current,
        [],
    )


def test_a_damaged_key_file_is_named_and_never_replaced(tmp_path):
    (tmp_path / "keys.json").write_text('{"secret": "5e')
    with refused("MISCONFIGURED", "keys.json is damaged"):
        load_keyring(Settings(data_dir=tmp_path))
    assert (tmp_path / "keys.json").read_text() == '{"secret": "5e'
