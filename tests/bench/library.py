"""What a full library costs a command, and what searching it costs."""

import json
from collections import defaultdict
from statistics import median

from tests.bench.load import burst, http
from tests.support.campaigns import Campaign
from tests.support.casts import cast_of

THINGS, REQUESTS = 5_000, 50
LINE = "mutation($input: SendLineInput!) { sendLine(input: $input) { userErrors { message } seq } }"
SEARCH = '{ campaign { library(search: "gad", first: 21) { kind name listedIn } } }'


def _stocked(api, count):
    campaign = Campaign(api, "fallout2d20")
    items = [{"name": f"Gadget {number}", "price": number, "weight": 1} for number in range(count)]
    assert len(campaign.stock(json.dumps({"items": items}))["added"]) == count
    return campaign, campaign.open(*cast_of("fallout2d20"))


def full_library(stage):
    sizes, times = {count: _stocked(stage.api, count) for count in (10, THINGS)}, defaultdict(list)

    def milliseconds(campaign, document):
        requests = [http("/graphql", document, campaign.links["GM"])] * REQUESTS
        return median(burst(stage.url, requests, 1).latencies) * 1000

    lines = {"a roll": "roll 2d20", "a grant by name": 'grant Marlowe "Gadget 7"'}
    for _ in range(stage.rounds):
        for count, (campaign, table) in sizes.items():
            for what, line in lines.items():
                sent = {"query": LINE, "variables": {"input": {"encounterId": table.id, "line": line}}}
                with stage.growing_by(REQUESTS, [table]):
                    times[what, count].append(milliseconds(campaign, sent))
        campaign, _ = sizes[THINGS]
        assert len(stage.api.data(SEARCH, campaign.links["GM"])["library"]) == 21
        times["search"].append(milliseconds(campaign, {"query": SEARCH}))
    for what in lines:
        stage.compare(
            f"{what} with 5,000 things, against 10", times[what, THINGS], times[what, 10], "ms", at_most=1.2
        )
    stage.compare(
        "a search of 5,000 things, against a roll", times["search"], times["a roll", THINGS], "ms", at_most=10
    )
