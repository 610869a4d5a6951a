"""Who a piece of work is for, so that what all tables share is shared by visitor."""

import asyncio
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import asynccontextmanager
from contextvars import ContextVar
from hashlib import sha256
from typing import NamedTuple, TypeVar
from weakref import WeakValueDictionary

T = TypeVar("T")


class Visitor(NamedTuple):
    """An address, or else a client key with the user or the seat that it acts for."""

    address: str = ""
    client: str = ""
    user: str = ""
    seat: str = ""

    @property
    def digest(self) -> str:
        """What is stored of it, which does not spell out an address."""
        return sha256(repr(tuple(self)).encode(errors="replace")).hexdigest()[:24]


# The server's own work, such as lapsing turns.
HOST = Visitor()

visitor: ContextVar[Visitor] = ContextVar("visitor", default=HOST)


class Places:
    """A semaphore at which visitors take turns: none holds or queues for more than `each` of its places."""

    def __init__(self, total: int, each: int = 1) -> None:
        self._all, self._each = asyncio.Semaphore(total), each
        self._shares: WeakValueDictionary[Hashable, asyncio.Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def taken(self, by: Hashable = None) -> AsyncIterator[None]:
        """By the current visitor, unless another holder is given."""
        async with self._shares.setdefault(by or visitor.get(), asyncio.Semaphore(self._each)), self._all:
            yield


_THREADS: WeakValueDictionary[asyncio.AbstractEventLoop, Places] = WeakValueDictionary()


async def in_a_thread_if(long: bool, work: Callable[[], T]) -> T:
    """For pure work that cannot pause. Each thread takes time from the loop, so there are only two."""
    if not long:
        return work()
    async with _THREADS.setdefault(asyncio.get_running_loop(), Places(2)).taken():
        return await asyncio.to_thread(work)
