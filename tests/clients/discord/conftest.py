from datetime import timedelta

import pytest

from tests.support.discord.running import Room, running_bot


@pytest.fixture(scope="session")
def bot(api, redis_url, tmp_path_factory):
    with running_bot(api, redis_url, tmp_path_factory.mktemp("discord")) as running:
        yield running


@pytest.fixture
def room(bot):
    """Whatever a test does there, the bot must keep Discord's limits, and log no fault and no credential."""
    if bot.process.poll() is not None:
        bot.start()
    stand_in = bot.discord
    for kept in (stand_in.violations, stand_in.exchanges, stand_in.passed):
        kept.clear()
    logged = len(bot.log.read_text())
    yield Room(bot)
    stand_in.hooks, stand_in.gate_shut, stand_in.backdated = [], False, timedelta()
    log = bot.log.read_text()[logged:]
    assert stand_in.violations == []
    assert [word for word in ("Traceback", "rks_", "rkc_") if word in log] == [], log
