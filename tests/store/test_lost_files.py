import shutil

from rollkeeper.clients.cli.operating import server_dependencies
from rollkeeper.referee.settings import Settings
from rollkeeper.store.checks import is_claimed
from rollkeeper.store.private import private_redis
from tests.store.test_checks import play, start
from tests.support.hosted import refused


def test_a_lost_key_file_is_named_and_not_made_again(server, tmp_path):
    settings, file = Settings(data_dir=tmp_path, redis_url=server.url), tmp_path / "keys.json"
    first = server_dependencies(settings, server.url).keyring
    copy = file.rename(tmp_path / "copy")
    with refused("MISCONFIGURED", "keys.json is missing, but a server has used this Redis"):
        server_dependencies(settings, server.url)
    assert not file.exists()
    copy.rename(file)
    assert server_dependencies(settings, server.url).keyring.secret == first.secret


def test_a_redis_that_is_empty_at_a_later_start_gets_a_warning(server, tmp_path, caplog):
    settings = Settings(data_dir=tmp_path, redis_url=server.url)
    for _ in range(2):
        server_dependencies(settings, server.url)
    assert caplog.messages == []
    server.call("FLUSHALL")
    server_dependencies(settings, server.url)
    assert "lost its append-only file" in caplog.text


def test_a_redis_that_comes_back_empty_under_a_running_server_gets_one_too(server, caplog):
    connection = start(server.url)
    play(connection)
    server.kill()
    shutil.rmtree(server.folder / "appendonlydir")
    server.start()
    play(connection)
    assert "lost its append-only file" in caplog.text


def test_the_private_redis_names_the_files_that_it_has_lost(tmp_path, caplog):
    with private_redis(tmp_path) as url:
        start(url)
    assert caplog.messages == []
    (tmp_path / "appendonlydir/appendonly.aof.manifest").unlink()
    with refused("MISCONFIGURED", "has lost its manifest"), private_redis(tmp_path):
        pass
    shutil.rmtree(tmp_path / "appendonlydir")
    with private_redis(tmp_path) as url:
        assert not is_claimed(url)
    assert "appendonlydir is gone, so it starts empty" in caplog.text
