"""Work that is done for a visitor of the test's choosing."""

import asyncio

from rollkeeper.base.sharing import Visitor, visitor


def by(address, work):
    """A task that does it for that address."""

    async def visiting():
        visitor.set(Visitor(address))
        return await work

    return asyncio.create_task(visiting())
