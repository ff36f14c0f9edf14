"""Random commands, drops, restarts and waits on a real server, beside a plain model of one match."""

import asyncio
import itertools
from contextlib import AsyncExitStack

from hypothesis import Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from plyground_server.app import running
from plyground_server.settings import Settings
from tests.clock import FakeClock
from tests.wire import Wire, eventually, get, pair

LINES = ["123", "456", "789", "147", "258", "369", "159", "357"]
CLOCK_S, FIRST_MOVE_S, WAIT_S = 20, 30, 7
SEATS = st.sampled_from([1, 2])


class Model:
    """Tic-tac-toe with a clock. Each command returns the code of its refusal, if it gets one."""

    def __init__(self):
        self.moves, self.spent_s, self.thinking_s = [], [], 0
        self.status, self.result, self.offers, self.declined = "playing", None, {}, set()

    @property
    def turn(self):
        return 1 + len(self.moves) % 2

    def left_s(self, seat):
        running = self.status == "playing" and len(self.moves) >= 2 and seat == self.turn
        return CLOCK_S - sum(self.spent_s[seat - 1 :: 2]) - running * self.thinking_s

    def end(self, winner, reason):
        self.status, self.offers = "over" if reason else "aborted", {}
        self.result = reason and {"winner": winner, "reason": reason}

    def move(self, seat, square):
        if seat != self.turn:
            return "not_your_turn"
        if square not in set(range(1, 10)) - set(self.moves):
            return "illegal_move"
        self.spent_s.append(self.thinking_s if len(self.moves) >= 2 else 0)
        self.set_up([*self.moves, square], {"draw": seat} if self.offers.get("draw") == seat else {})
        if any(set(map(int, line)) <= set(self.moves[seat - 1 :: 2]) for line in LINES):
            return self.end(seat, "line")
        return self.end(None, "full") if len(self.moves) == 9 else None

    def set_up(self, moves, offers):
        self.moves, self.spent_s, self.thinking_s = moves, self.spent_s[: len(moves)], 0
        self.offers, self.declined = offers, set()

    def resign(self, seat):
        return self.end(3 - seat, "resign")

    def abort(self, seat):
        return "too_late" if len(self.moves) >= 2 else self.end(None, None)

    def draw(self, seat):
        return self.end(None, "agreed") if self.offers.get("draw") == 3 - seat else self.offer("draw", seat)

    def takeback(self, seat):
        asker = self.offers.get("takeback", seat)
        plies = 2 if self.turn == asker else 1
        if asker != seat:
            return self.set_up(self.moves[:-plies], {})
        return "too_early" if len(self.moves) < plies else self.offer("takeback", seat)

    def offer(self, kind, seat):
        if (kind, seat) in self.declined:
            return "declined"
        self.offers[kind] = seat
        return None

    def decline(self, kind):
        if kind in self.offers:
            self.declined.add((kind, self.offers.pop(kind)))

    def wait(self):
        self.thinking_s += WAIT_S
        if self.status == "playing" and len(self.moves) < 2 and self.thinking_s > FIRST_MOVE_S:
            self.end(None, None)
        elif self.status == "playing" and self.left_s(self.turn) < 0:
            self.end(3 - self.turn, "time")


class Table(RuleBasedStateMachine):
    ids = itertools.count()

    def __init__(self, site):
        super().__init__()
        self.site, self.run, self.done = site, site.runner.run, []
        self.wires = {seat: self.run(site.visit()) for seat in (1, 2)}
        self.begin()

    def teardown(self):
        for wire in self.wires.values():
            wire.drop()

    @precondition(lambda self: self.model.status != "playing")
    @rule()
    def begin(self):
        self.model = Model()
        self.state = self.run(pair(*self.wires.values(), "tic-tac-toe", clock={"initial_s": CLOCK_S}))

    def command(self, seat, kind, in_model, lose_the_reply=False, **fields):
        code = in_model() if self.model.status == "playing" else "match_over"
        fields |= {"match": self.state["match"], "id": next(self.ids)}
        if lose_the_reply:
            self.run(self.wires[seat].send(kind, **fields))
            self.drop(seat)
        reply = self.run(self.wires[seat].ask(kind, **fields))
        assert reply.get("code") == code
        if kind == "move" and not code:
            self.done.append((seat, fields))

    @rule(choices=st.lists(st.integers(0, 8), min_size=1, max_size=3), lose_the_reply=st.booleans())
    def play_well(self, choices, lose_the_reply):
        for choice in choices:
            free = [square for square in range(1, 10) if square not in self.model.moves] or [1]
            self.play(self.model.turn, free[choice % len(free)], lose_the_reply)
            self.agree()

    @rule(seat=SEATS, square=st.integers(0, 10), lose_the_reply=st.booleans())
    def play(self, seat, square, lose_the_reply):
        fields = {"version": self.state["version"], "move": square}
        self.command(seat, "move", lambda: self.model.move(seat, square), lose_the_reply, **fields)

    @precondition(lambda self: self.model.moves)
    @rule(seat=SEATS)
    def answer_an_old_position(self, seat):
        self.command(seat, "move", lambda: "stale_version", version=2, move=5)

    @precondition(lambda self: self.done)
    @rule(choice=st.integers(0, 99))
    def repeat_a_move(self, choice):
        seat, fields = self.done[choice % len(self.done)]
        assert self.run(self.wires[seat].ask("move", **fields))["type"] == "state"

    @rule(
        seat=SEATS, kind=st.sampled_from(["draw", "takeback"] * 4 + ["abort", "resign"]), lose=st.booleans()
    )
    def ask(self, seat, kind, lose):
        self.command(seat, kind, lambda: getattr(self.model, kind)(seat), lose)

    @precondition(lambda self: self.model.status == "playing")
    @rule(seat=SEATS, kind=st.sampled_from(["draw", "takeback"]))
    def decline(self, seat, kind):
        self.command(seat, kind, lambda: self.model.decline(kind), accept=False)

    @rule(seat=SEATS)
    def drop(self, seat):
        self.wires[seat].drop()
        self.wires[seat] = self.run(self.site.visit(token=self.wires[seat].token))

    @rule(times=st.integers(1, 3))
    def wait(self, times):
        for _ in range(times):
            self.model.wait()
            self.run(self.site.clock.advance(WAIT_S))
        if self.model.status != "playing":
            self.run(eventually(lambda: not self.site.server.registry.live_room(self.state["match"])))

    @rule()
    def restart_after_an_hour(self):
        self.run(self.site.restart())
        for seat in self.wires:
            self.drop(seat)

    @invariant()
    def agree(self):
        model, before = self.model, self.state
        self.state = state = self.run(self.wires[1].look(before))
        assert state["version"] >= before["version"]
        seen = state["status"], state["moves"], state["result"], state.get("offers", {})
        assert seen == (model.status, model.moves, model.result, model.offers)
        if model.status == "playing":
            assert [round(ms / 1000) for ms in state["clock"]["remaining_ms"]] == [
                model.left_s(1),
                model.left_s(2),
            ]
        changed = sum("change" in rating for rating in state.get("ratings", ()))
        assert changed == 2 * (model.status == "over" and len(model.moves) >= 2)


class Site:
    def __init__(self, runner, db):
        self.runner, self.settings = runner, Settings(str(db), port=0, workers=0)
        self.clock, self.stack, self.server = FakeClock(), AsyncExitStack(), None

    async def restart(self):
        if self.server:
            await get(f"{self.server.url}/healthz")  # A heartbeat, which is where the refund begins.
        await self.stack.aclose()
        self.clock.jump(3600)
        self.server = await self.stack.enter_async_context(running(self.settings, self.clock))

    async def visit(self, **hello):
        wire = await Wire.open(self.server.url)
        await wire.hello(**hello)
        return wire


def test_the_server_agrees_with_the_model(db):
    with asyncio.Runner() as runner:
        site = Site(runner, db)
        runner.run(site.restart())
        try:
            run_state_machine_as_test(
                lambda: Table(site),
                settings=settings(max_examples=8, stateful_step_count=40, phases=[Phase.generate]),
            )
        finally:
            runner.run(site.stack.aclose())
