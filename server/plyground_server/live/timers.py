"""One alarm for each live match, set for the moment at which it ends by itself."""

from functools import partial

from plyground_server.live.clock import Alarm, Clock
from plyground_server.live.room import Room
from plyground_server.live.tasks import Tasks
from plyground_server.match import clocks
from plyground_server.settings import Settings


class Timers:
    def __init__(self, clock: Clock, tasks: Tasks, settings: Settings) -> None:
        self._clock = clock
        self._tasks = tasks
        invitation_ms, idle_ms = (
            round(1000 * settings.invitation_timeout_s),
            round(1000 * settings.idle_timeout_s),
        )
        self._patience = clocks.Patience(invitation_ms, idle_ms, since_ms=clock.now_ms())
        self._alarms: dict[str, Alarm] = {}

    def review(self, room: Room) -> None:
        if alarm := self._alarms.pop(room.match.id, None):
            alarm.cancel()
        deadline_ms = clocks.deadline_ms(room.match, self._patience)
        if deadline_ms is not None:
            delay_ms = max(1, deadline_ms - self._clock.now_ms())
            self._alarms[room.match.id] = self._clock.call_later(delay_ms, partial(self._ring, room))

    def close(self) -> None:
        for alarm in self._alarms.values():
            alarm.cancel()

    def _ring(self, room: Room) -> None:
        self._tasks.spawn(self._expire(room))

    async def _expire(self, room: Room) -> None:
        # Through the room like any command, so that a last-instant move counts or loses, but never both.
        await room.insist(partial(clocks.expire, patience=self._patience))
        self.review(room)  # An alarm can ring a moment early.
