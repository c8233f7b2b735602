import asyncio

from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.records import Fetch, Lease, Page
from anchorline.contracts.shapes import Message
from anchorline.contracts.topics import DOCUMENTS, HISTORY, PAGES
from anchorline.runtime.pool import Worker
from tests.support.hazards import hazardous_filter
from tests.support.needs import ROOT


def test_only_the_page_that_hangs_kills_or_exhausts_a_worker_is_given_up(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    bodies = [b"first", b"hang", b"second", b"die", b"swell", b"third"]
    pages = [Page(Fetch(Lease("http://a.test/", 1), Outcome.FETCHED, 200), "text/html", body=body) for body in bodies]

    async def filter_pages():
        worker = Worker(hazardous_filter, 1, cpu_seconds=0.5)
        try:
            return await worker.apply([Message(PAGES, 0, page) for page in pages])
        finally:
            worker.stop()

    sent = asyncio.run(filter_pages())
    given_up = [record.fetch.outcome is Outcome.UNPARSEABLE for topic, _, record in sent if topic is HISTORY]
    assert given_up == [False, True, False, True, True, False]
    assert [record.text.decode() for topic, _, record in sent if topic is DOCUMENTS] == ["first", "second", "third"]
