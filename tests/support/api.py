"""The API as a client meets it: real documents, sent as named seats."""

import json

import httpx

PAYLOAD = "userErrors { code message field } seq hash receipt token events { type text } encounter { id }"


class Api:
    def __init__(self, url):
        self.url = url
        self.http = httpx.Client(base_url=url, trust_env=False, timeout=30)

    def graphql(self, query, token=None, **variables):
        """The whole answer, errors and all."""
        request = {"query": query, "variables": variables}
        return self.http.post("/graphql", json=request, headers=bearer(token)).json()

    def data(self, query, token=None, **variables):
        """The one root field of an answer that has no errors."""
        answer = self.graphql(query, token, **variables)
        assert "errors" not in answer, answer["errors"]
        (value,) = answer["data"].values()
        return value

    def mutate(self, name, token=None, select=PAYLOAD, **given):
        kind = f"{name[0].upper()}{name[1:]}Input"
        return self.data(
            f"mutation($input: {kind}!) {{ {name}(input: $input) {{ {select} }} }}", token, input=given
        )

    def open(self, *combatants, ruleset="nukaloha", **more):
        file = json.dumps({"ruleset": ruleset, "combatants": combatants, **more})
        opened = self.mutate("createEncounterFromFile", file=file)
        assert opened["userErrors"] == []
        return Table(self, opened["encounter"]["id"], {"GM": opened["token"]})


class Table:
    """One encounter. A seat of None is a spectator."""

    def __init__(self, api, encounter_id, tokens):
        self.api, self.id, self.tokens = api, encounter_id, tokens

    def on(self, api):
        return Table(api, self.id, self.tokens)

    def attempt(self, command, seat="GM", **terms):
        """Send one line, or a command as JSON."""
        line = command if isinstance(command, str) else json.dumps(command)
        return self.api.mutate("sendLine", self.tokens.get(seat), encounterId=self.id, line=line, **terms)

    def send(self, command, seat="GM", **terms):
        reply = self.attempt(command, seat, **terms)
        assert reply["userErrors"] == []
        return reply

    def refusal(self, command, seat="GM", **terms):
        """The code with which it is refused, having written nothing."""
        before = self.query("hash", "GM")
        (error,) = self.attempt(command, seat, **terms)["userErrors"]
        assert self.query("hash", "GM") == before
        return error["code"]

    def seat(self, name, *combatants, gm=False):
        self.tokens[name] = self.send({"addSeat": {"name": name, "combatants": combatants, "gm": gm}})[
            "token"
        ]

    def ask(self, selection, seat=None):
        query = f"query($id: ID!) {{ encounter(id: $id) {{ {selection} }} }}"
        return self.api.graphql(query, self.tokens.get(seat), id=self.id)

    def query(self, selection, seat=None):
        """The value of one field of the encounter."""
        answer = self.ask(selection, seat)
        assert "errors" not in answer, answer["errors"]
        (value,) = answer["data"]["encounter"].values()
        return value

    def get(self, path="", seat=None):
        return self.api.http.get(f"/v1/encounters/{self.id}{path}", headers=bearer(self.tokens.get(seat)))

    def post(self, command, seat="GM", **headers):
        headers |= bearer(self.tokens.get(seat))
        return self.api.http.post(f"/v1/encounters/{self.id}/commands", json=command, headers=headers)

    def state(self, seat=None):
        return self.get(seat=seat).raise_for_status().json()

    def export(self, seat=None):
        return self.get("/ledger", seat).raise_for_status().content

    def entries(self, seat=None):
        return [json.loads(line) for line in self.export(seat).splitlines()[:-1]]


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}
