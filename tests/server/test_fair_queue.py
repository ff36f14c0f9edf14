from plyground_server.workers.queue import FairQueue, Job, Kind
from plyground_server.workers.worker import Lane


def put(queue, kind, *owners, now=0):
    for owner in owners:
        queue.put(Job(kind, owner, print, 5, asked_at=now))


def drained(queue, lane):
    owners = []
    while job := queue.take(lane, 0):
        owners.append(job.owner)
        queue.done(job)
    return owners


def test_owners_take_turns_however_much_each_asks_for():
    queue = FairQueue(workers=1, patience_s=5)
    put(queue, Kind.ANALYSIS, "hog", "hog", "hog", "ann", "bob", "ann")
    assert drained(queue, Lane.LONG) == ["hog", "ann", "bob", "hog", "ann", "hog"]


def test_a_quick_move_goes_before_a_qr_code_and_neither_is_in_the_long_lane():
    queue = FairQueue(workers=1, patience_s=5)
    put(queue, Kind.SMALL_TASK, "qr")
    put(queue, Kind.QUICK_MOVE, "easy")
    assert (drained(queue, Lane.LONG), drained(queue, Lane.QUICK)) == ([], ["easy", "qr"])


def test_analyses_leave_a_worker_free_and_alternate_with_searches():
    queue = FairQueue(workers=2, patience_s=5)
    put(queue, Kind.ANALYSIS, "a1", "a2")
    first = queue.take(Lane.LONG, 0)
    assert queue.take(Lane.LONG, 0) is None
    queue.done(first)
    put(queue, Kind.SEARCH, "s1", "s2")
    assert drained(queue, Lane.LONG) == ["s1", "a2", "s2"]


def test_a_search_keeps_its_time_until_others_wait_and_then_gets_an_equal_share():
    queue = FairQueue(workers=2, patience_s=5)
    put(queue, Kind.SEARCH, 0, 1)
    running = [queue.take(Lane.LONG, 0) for _ in range(2)]
    assert not queue.must_stop(running[0], 4.9)
    put(queue, Kind.SEARCH, *range(2, 10))
    assert [queue.must_stop(running[0], now) for now in (0.9, 1.0)] == [False, True]


def test_a_player_with_many_searches_shortens_only_their_own():
    queue = FairQueue(workers=1, patience_s=6)
    put(queue, Kind.SEARCH, "ann", *["hog"] * 30)
    hers, his = queue.take(Lane.LONG, 0), queue.take(Lane.LONG, 0)
    assert [queue.must_stop(hers, now) for now in (2.9, 3.0)] == [False, True]
    assert queue.must_stop(his, 0.1)


def test_a_search_that_had_to_wait_is_answered_when_it_is_due():
    queue = FairQueue(workers=1, patience_s=5)
    put(queue, Kind.SEARCH, "ann")
    late = queue.take(Lane.LONG, 4)
    assert [queue.must_stop(late, now) for now in (5.0, 5.2)] == [False, True]
