"""Encounters leaving Redis: archived by the operator, or deleted by their owners."""

from rollkeeper import verify
from rollkeeper.referee.backup import archiving
from tests.support.hosted import hosted, in_a_loop
from tests.support.nukaloha import ghoul, joe


def bearing(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


def archive(site, folder, *flags, status=0):
    return site.operator.run("admin", "archive", folder, "--idle-days", 0, *flags, status=status)


def test_an_archived_encounter_says_so_and_plays_on_once_restored(site, tmp_path, file):
    table = site.api.open(joe, ghoul)
    site.operator.run("backup", tmp_path / "older")
    receipt = table.send("roll 1d6")["receipt"]
    assert site.operator.run("admin", "archive", tmp_path, "--idle-days", 1)["archived"] == []
    listed = archive(site, tmp_path / "idle", "--dry-run")["idle"]
    assert not (tmp_path / "idle").exists()
    (moved,) = archive(site, tmp_path / "idle")["archived"]
    assert [moved] == listed
    assert table.attempt("roll 1d6")["userErrors"][0]["code"] == "ARCHIVED"

    site.operator.run("backup", file)
    site.lose_everything()
    site.operator.run("restore", file)
    told = site.api.http.get(f"/v1/encounters/{table.id}")
    assert (told.status_code, "Ask the host to restore" in told.json()["detail"]) == (410, True)
    assert (
        "archived with" in site.operator.run("restore", tmp_path / "older", status=1)["failed"][0]["message"]
    )

    site.operator.run("restore", moved["file"])
    table.send("roll 1d6")
    assert verify(table.export(), receipts=[receipt]).verdict == "verified"
    assert site.redis.keys("*archived") == []


def test_a_timed_turn_and_a_damaged_ledger_stay(site, tmp_path):
    timed, damaged = site.api.open(joe, ghoul), site.api.open(joe)
    timed.send("start")
    site.redis.xdel(f"rk:{{{damaged.id}}}:ledger", "1-0")
    done = archive(site, tmp_path, status=1)
    assert (done["archived"], [one["encounter"] for one in done["failed"]]) == ([], [damaged.id])
    assert (len(site.redis.keys("*:state")), list(tmp_path.iterdir())) == (2, [])


@in_a_loop
async def test_a_roll_made_while_its_file_is_checked_is_not_lost(site, tmp_path, monkeypatch):
    table, replay = site.api.open(joe), archiving.dry_run
    monkeypatch.setattr(archiving, "dry_run", lambda *given: table.send("roll 1d6") and replay(*given))
    async with hosted(site.operator.settings["redis_url"]) as referee:
        moved = await archiving.archive_idle(referee.deps, tmp_path, 0)
    assert (moved.files, list(moved.failed), table.query("seq")) == ({}, [table.id], 3)


def test_an_external_id_stays_taken_until_its_own_client_deletes_the_encounter(site, tmp_path):
    own, other = (site.operator.run("clients", "add", name)["key"] for name in ("own", "other"))
    http, file = site.api.http, {"ruleset": "nukaloha", "externalId": "channel"}
    for archived in (True, False):
        path = http.post("/v1/encounters", json=file, headers=bearing(own)).headers["Location"]
        if archived:
            archive(site, tmp_path)
            assert http.post("/v1/encounters", json=file, headers=bearing(own)).status_code == 410
        statuses = [http.delete(path, headers=bearing(key)).status_code for key in (other, own, own)]
        assert statuses == ([410, 204, 404] if archived else [403, 204, 204])
    site.operator.run("admin", "delete", path.rpartition("/")[2], "--yes")
    left = site.redis.keys("rk:{*") + site.redis.keys("rk:owned:*")
    assert [key.rpartition(b":")[2] for key in left] == [b"archived"] * 2


def test_a_clients_data_and_released_ids_outlive_redis_and_an_archive(site, tmp_path, file):
    key = site.operator.run("clients", "add", "bot")["key"]

    def opened():
        return site.api.mutate("createD100Encounter", key, externalId="channel")["encounter"]["id"]

    def kept(encounter):
        return site.api.data(f'{{ encounter(id: "{encounter}") {{ clientData }} }}', key)["clientData"]

    site.api.mutate("releaseExternalId", key, "userErrors { code }", encounterId=opened())
    second = opened()
    site.api.mutate("setClientData", key, "userErrors { code }", encounterId=second, data="post 7")
    site.operator.run("backup", file)
    site.lose_everything()
    site.operator.run("restore", file)
    assert (opened(), kept(second)) == (second, "post 7")

    files = {moved["encounter"]: moved["file"] for moved in archive(site, tmp_path / "idle")["archived"]}
    assert site.redis.keys("*}:attachments") == []
    site.operator.run("restore", files[second])
    assert kept(second) == "post 7"


def test_released_ids_are_restored_though_their_client_was_given_a_new_key_first(site, file):
    key = site.operator.run("clients", "add", "bot")["key"]

    def opened():
        return site.api.mutate("createD100Encounter", key, externalId="channel")["encounter"]["id"]

    site.api.mutate("releaseExternalId", key, "userErrors { code }", encounterId=opened())
    second = opened()
    site.operator.run("backup", file)
    site.lose_everything()
    site.operator.run("clients", "add", "bot")
    site.operator.run("restore", file)
    assert opened() == second
