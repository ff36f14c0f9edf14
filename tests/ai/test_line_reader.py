"""Reading a program's lines from a real pipe, directly and as on Windows."""

import os
from contextlib import closing

import pytest

from plyground_ai.external.line_reader import LineReader


@pytest.fixture(params=[False, True], ids=["direct", "relayed"])
def ends(request):
    read, write = os.pipe()
    reader = LineReader(os.fdopen(read, "rb"), is_relayed=request.param)
    with closing(reader), os.fdopen(write, "wb", buffering=0) as program:
        yield program, reader


def next_line(reader):
    return next(line for line in (reader.read_line(0.05) for _ in range(1000)) if line is not None)


def test_a_line_comes_only_once_it_is_whole(ends):
    program, reader = ends
    assert reader.read_line(0) is None
    program.write(b"best")
    assert reader.read_line(0.05) is None
    program.write(b"move 4\n\ninfo\nhalf")
    assert [next_line(reader) for _ in range(3)] == [b"bestmove 4\n", b"\n", b"info\n"]
    assert reader.read_line(0) is None
    assert reader.bytes_read == 21


def test_the_last_words_need_no_line_ending(ends):
    program, reader = ends
    program.write(b"one\ntwo")
    program.close()
    assert [next_line(reader) for _ in range(4)] == [b"one\n", b"two", b"", b""]
