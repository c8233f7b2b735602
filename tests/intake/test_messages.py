import pytest
from hypothesis import given
from hypothesis import strategies as st

from anchorline.contracts.shapes import Outbox
from anchorline.contracts.submissions import Arrival
from anchorline.contracts.topics import DEAD_LETTERS, RECEIPTS, SUBMITTED
from anchorline.intake.transform import Intake


def sent_for(value):
    outbox = Outbox(4)
    Intake().apply(Arrival(1, 7, b"key", value, 0.0), outbox)
    return {topic: record for topic, _, record in outbox.take()}


@pytest.mark.parametrize(
    ("value", "id"),
    [
        (b"\xef\xbb\xbf https://a.test/x#part\r\n", "1:7"),
        (b"a.test/x", "1:7"),
        (b'"https://a.test/x"', "1:7"),
        (b'{"url": "https://a.test/x", "id": 12, "more": [1]}', "12"),
    ],
)
def test_a_url_is_read_however_it_was_written(value, id):
    submitted = sent_for(value)[SUBMITTED]
    assert (submitted.url, submitted.id, submitted.key) == ("https://a.test/x", id, b"key")


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (b"https://a.test/1\nhttps://a.test/2", "one URL in a message"),
        (b"hello", "not a URL"),
        (b'{"url": "file:///etc/passwd"}', "only http and https"),
        (b'{"url": "a.test", "x": ' + b"[" * 20_000, "the JSON is not like"),
        (b'{"url": "a.test", "id": "' + b"x" * 300 + b'"}', "the id is longer"),
    ],
    ids=lambda value: value[:15],
)
def test_a_refusal_names_its_cause(value, cause):
    assert cause in sent_for(value)[RECEIPTS].reason


@given(st.binary() | st.text('{}[]":,\\u0d8 url/.ah').map(str.encode))
def test_any_message_is_passed_on_or_refused_with_a_dead_letter(value):
    assert set(sent_for(value)) in ({SUBMITTED}, {RECEIPTS, DEAD_LETTERS})
