from rollkeeper.ledger.verifier import verify
from tests.support.api import Api
from tests.support.operator import KEYS, Operator
from tests.support.redises import Cluster
from tests.support.servers import serving


def test_encounters_on_every_shard_are_saved_deleted_and_restored(tmp_path, file):
    with (
        Cluster(tmp_path, "--cluster-node-timeout", 15_000) as cluster,
        serving(tmp_path, cluster.url) as (url, _),
    ):
        api, operator, tables = Api(url), Operator(redis_url=cluster.url, **KEYS), []
        while not all(server.call("KEYS", "*:state") for server in cluster.servers):
            tables.append(api.open())
        receipts = [table.send("roll 1d6")["receipt"] for table in tables]
        assert operator.run("backup", file)["encounters"] == len(tables)
        for table in tables:
            operator.run("admin", "delete", table.id, "--yes")

        assert operator.run("restore", file)["restored"] == len(tables)

        for table, receipt in zip(tables, receipts, strict=True):
            assert table.send("roll 1d6")["seq"] == 4
            assert verify(table.export(), receipts=[receipt]).verdict == "verified"
