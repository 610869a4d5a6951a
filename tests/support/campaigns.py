"""A campaign, as its people meet it."""

import json
from base64 import b64encode

from tests.support.api import Table

ERRORS = "userErrors { code message }"


class Campaign:
    def __init__(self, api, ruleset="nukaloha", key=None, **given):
        self.api, self.ruleset = api, ruleset
        made = api.mutate(
            "createCampaign",
            key,
            f"{ERRORS} link campaign {{ id }}",
            title="The Long Road",
            ruleset=ruleset,
            **given,
        )
        assert made["userErrors"] == []
        self.id, self.links = made["campaign"]["id"], {"GM": made["link"]}

    def attempt(self, mutation, by="GM", select="", **given):
        kind = f"{mutation[0].upper()}{mutation[1:]}Input"
        document = f"mutation($input: {kind}!) {{ {mutation}(input: $input) {{ {ERRORS} {select} }} }}"
        return self.api.data(document, self.links[by], input=given)

    def do(self, mutation, by="GM", select="", **given):
        reply = self.attempt(mutation, by, select, **given)
        assert reply["userErrors"] == []
        return reply

    def refusal(self, mutation, by="GM", **given):
        return self.attempt(mutation, by, **given)["userErrors"][0]["code"]

    def ask(self, selection, by="GM"):
        (value,) = self.api.data(f"{{ campaign {{ {selection} }} }}", self.links[by]).values()
        return value

    def invite(self, name, by="GM", gm=False):
        self.links[name] = self.do("addPerson", by, "person { link }", name=name, gm=gm)["person"]["link"]

    def open(self, *combatants, by="GM", **more):
        file = json.dumps({"ruleset": self.ruleset, "combatants": combatants, **more})
        return self.table(
            self.do("createEncounterFromFile", by, "encounter { id }", file=file)["encounter"]["id"]
        )

    def next(self, table, by="GM", **given):
        return self.table(
            self.do("nextEncounter", by, "encounter { id }", encounterId=table.id, **given)["encounter"]["id"]
        )

    def table(self, encounter):
        return Table(self.api, encounter, self.links)

    def stock(self, text, name="library.yaml", by="GM"):
        files = [{"name": name, "base64": b64encode(text.encode()).decode()}]
        return self.do("addToLibrary", by, "stocked { added { name } skipped { reason } }", files=files)[
            "stocked"
        ]
