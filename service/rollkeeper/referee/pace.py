"""Long work on the event loop, cut into slices so that other tables are served between them."""

import asyncio
import time

_SLICE_SECONDS = 0.005
_REST_SECONDS = 0.02


class Pace:
    """One for each piece of work. Work that is short, or that mostly waits, never pauses."""

    def __init__(self) -> None:
        self._ends: float | None = None
        self._waiting = asyncio.Lock()

    def due(self) -> bool:
        """Whether it has had its slice of this turn of the loop."""
        if self._ends is None:
            self._ends = time.monotonic() + _SLICE_SECONDS
            asyncio.get_running_loop().call_soon(self._rested)
            return False
        return time.monotonic() > self._ends

    async def pause(self) -> None:
        """Returns at once unless a pause is due."""
        if self.due():
            assert self._ends is not None
            # Others need several turns to finish a request, and must not meet such a long step at each.
            rest = _REST_SECONDS if time.monotonic() > self._ends + _REST_SECONDS else 0
            # In a queue, so that many branches of one piece of work do not all wake at every turn.
            async with self._waiting:
                while self.due():  # noqa: ASYNC110
                    await asyncio.sleep(rest)

    def _rested(self) -> None:
        self._ends = None
