from typing import Annotated, Literal

import msgspec
import pytest
from msgspec import Meta, Struct

from plyground_games.decoding import UNREADABLE, explained


class Form(Struct, forbid_unknown_fields=True):
    size: Annotated[int, Meta(ge=1, le=9)]
    name: Annotated[str, Meta(max_length=3, pattern="^a")] | None = None
    side: Literal["red"] = "red"
    pair: tuple[int, int] = (0, 0)


@pytest.mark.parametrize(
    ("text", "sentence"),
    [
        ("{}", "The field 'size' is missing."),
        ('{"sise": 1}', "There is no field 'sise'."),
        ('{"size": "x"}', "The field 'size' must be a whole number."),
        ('{"size": 10}', "The field 'size' must be at most 9."),
        ('{"name": 1}', "The field 'name' must be text or null."),
        ('{"name": "abcd"}', "The field 'name' must be at most 3 characters long."),
        ('{"name": "b"}', "The field 'name' has a value that is not allowed."),
        ('{"side": "blue"}', "The field 'side' cannot be 'blue'."),
        ('{"pair": [1]}', "The field 'pair' must be exactly 2 items long."),
        ("[]", "The whole value must be an object."),
        ('{"size": 1', "This is not JSON: it is cut short."),
        ('{"size" 1}', "This is not JSON: it goes wrong at byte 9."),
    ],
)
def test_a_librarys_complaint_becomes_a_plain_sentence(text, sentence):
    with pytest.raises(UNREADABLE) as raised:
        msgspec.json.decode(text, type=Form)
    assert explained(raised.value) == sentence
