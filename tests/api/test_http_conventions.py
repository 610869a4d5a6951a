"""What stock HTTP clients send and expect: quoted keys, q-values, `Retry-After` and every bad field."""

import json
import pickle
import uuid

import pytest
import redis

from rollkeeper.api.accept import preferred
from rollkeeper.api.contract.openapi import openapi
from rollkeeper.base import limits
from rollkeeper.base.refusal import Refusal
from rollkeeper.referee.access import derived_encounter_id
from rollkeeper.referee.requests import short_digest, unquoted
from rollkeeper.rules.registry import read_setup
from rollkeeper.store import keys
from tests.support.api import Api, bearer
from tests.support.servers import KEYRING, serving

JSON, MODERN, STREAM = "application/json", "application/graphql-response+json", "text/event-stream"
FOUR_BAD = {
    "name": "",
    "side": "Red",
    "count": 0,
    "sheet": {"str": -1, "agl": -1, "per": 5, "lck": 5, "level": 1, "maxHp": 9},
}


def roll(table, key, notation="d20", **terms):
    headers = bearer(table.tokens["GM"]) | {"Idempotency-Key": key}
    body = {"roll": {"notation": notation}} | terms
    return table.api.http.post(f"/v1/encounters/{table.id}/commands", json=body, headers=headers).json()


def create(api, key):
    return api.http.post("/v1/encounters", json={"ruleset": "d100"}, headers={"Idempotency-Key": key}).json()


@pytest.mark.parametrize(
    ("first", "again"), [('"k"', "k"), ("k", '"k"'), ('"k"', '"k"'), (r'"a\"b\\"', 'a"b\\')]
)
def test_a_quoted_key_is_the_same_as_the_bare_one(api, first, again):
    table = api.open()
    rolled = roll(table, first)
    assert rolled["seq"] == 2
    assert roll(table, again) == roll(table, first, requestId=again) == rolled
    assert roll(table, again, "d6")["code"] == "REQUEST_ID_REUSED"


@pytest.mark.parametrize("key", ['""', '"k', '"a"b"', r'"a\b"'])
def test_what_is_not_a_quoted_string_is_a_key_as_it_stands(key):
    assert unquoted(key) == key


def test_a_key_that_the_release_stored_with_its_quotes_still_gets_its_first_reply(api, redis_url):
    table = api.open()
    quoted, bare = roll(table, "one"), roll(table, "k", "d6")
    with redis.Redis.from_url(redis_url) as store:
        requests = keys.keys_of(table.id).requests
        store.hset(requests, short_digest(1, '"k"'), store.hget(requests, short_digest(1, "one")))
    assert (roll(table, '"k"'), roll(table, "k", "d6")) == (quoted, bare)


def test_a_quoted_key_opens_one_encounter_with_the_bare_one(api):
    key = str(uuid.uuid4())
    assert create(api, f'"{key}"')["token"] == create(api, key)["token"]


def test_an_encounter_that_the_release_opened_under_a_quoted_key_is_found_again(api):
    key = f'"{uuid.uuid4()}"'
    # Quoted once more, it is derived from the key with its quotes, as the release's was.
    first = create(api, json.dumps(key))
    assert first["id"] == derived_encounter_id(KEYRING.secret, None, "request", key)
    assert create(api, key) == first


@pytest.mark.parametrize(
    ("accept", "kind"),
    [
        ("", JSON),
        ("*/*", JSON),
        ("image/png", JSON),
        (f"{JSON}, {MODERN}", MODERN),
        (f"{MODERN}, {JSON}, {STREAM}", STREAM),
        (f"{MODERN};q=0.5, {JSON}", JSON),
        (f"{MODERN};charset=utf-8; Q=0.5, */*", JSON),
        (f"{STREAM};q=0", JSON),
        (f"{STREAM};q=0.1, {MODERN};q=0.9", MODERN),
        (f"{JSON};q=0, application/*", MODERN),
        (f"{MODERN};q=high", MODERN),
    ],
)
def test_the_reply_is_of_the_most_wanted_type(api, accept, kind):
    assert preferred(accept, (JSON, MODERN, STREAM)) == kind
    response = api.http.post("/graphql", json={"query": "{ keys }"}, headers={"Accept": accept})
    assert response.headers["content-type"] == f"{kind}; charset=utf-8"


def test_a_client_that_would_rather_have_json_gets_no_explorer(api):
    assert api.http.get("/graphql", headers={"Accept": f"text/html;q=0.1, {JSON}"}).status_code == 400


def test_each_bad_field_has_a_user_error(api):
    refused = api.mutate("createNukalohaEncounter", combatants=[FOUR_BAD, FOUR_BAD])["userErrors"]
    fields = [f"combatants[{at}].{f}" for at in (0, 1) for f in ("name", "count", "sheet.str", "sheet.agl")]
    assert sorted(error["field"] for error in refused) == sorted(fields)
    assert all(error["message"].startswith(error["field"]) for error in refused)
    table = api.open()
    assert len(table.attempt({"join": FOUR_BAD})["userErrors"]) == 4
    line = f"join Joe Red {json.dumps(FOUR_BAD['sheet'])} count=0"
    assert len(table.attempt(line)["userErrors"]) == 3
    assert len(table.post({"join": FOUR_BAD}).json()["others"]) == 3


def test_a_refusal_of_many_fields_keeps_its_shape_and_lists_only_so_many():
    with pytest.raises(Refusal) as one:
        read_setup({"ruleset": "nukaloha", "combatants": [FOUR_BAD]})
    with pytest.raises(Refusal) as many:
        read_setup({"ruleset": "nukaloha", "combatants": [FOUR_BAD] * 50})
    refusal = pickle.loads(pickle.dumps(many.value))
    assert refusal.args == one.value.args == (refusal.code, refusal.message, refusal.field)
    assert refusal.as_json().keys() == {"code", "message", "field"}
    assert 1 + len(refusal.others) == limits.FAULTS_LISTED


def test_no_field_in_the_openapi_document_has_a_default_that_would_make_it_required():
    schemas = openapi()["components"]["schemas"]
    fields = [field for schema in schemas.values() for field in schema.get("properties", {}).values()]
    assert '"default":' not in json.dumps(fields)
    assert schemas["D100EncounterFile"]["properties"]["private"]["description"].endswith("Default: `false`.")


def test_the_hourly_limit_says_how_much_of_the_hour_is_left(redis_url, tmp_path):
    count = keys.address_rate("127.0.0.1")
    with redis.Redis.from_url(redis_url) as store, serving(tmp_path, redis_url, rate_limit="on") as (url, _):
        store.set(count, limits.ENCOUNTERS_AN_HOUR, ex=1_800)
        api = Api(url)
        over_rest = api.http.post("/v1/encounters", json={"ruleset": "d100"})
        (error,) = api.mutate("createD100Encounter", select="userErrors { retryAfter }")["userErrors"]
        store.delete(count)
    assert over_rest.status_code == 429
    assert 1_700 < error["retryAfter"] <= int(over_rest.headers["Retry-After"]) <= 1_801
