"""A request that is no page: an IndexNow key file, or a subscription at a WebSub hub."""

from time import monotonic, time

from anchorline.contracts.outcomes import Outcome
from anchorline.contracts.records import Fetch, Page, Role
from anchorline.fetcher.answers import REDIRECTS
from anchorline.fetcher.client import Client
from anchorline.fetcher.errand import Errand, Failure
from anchorline.fetcher.gates import START_WITHIN_SECONDS, Later, Pace
from anchorline.urls.sites import host_of

MAX_REDIRECTS = 3
_FORM = {"Content-Type": "application/x-www-form-urlencoded"}


async def call(errand: Errand, client: Client) -> Page:
    lease, policy = errand.lease, errand.request.policy.at(errand.lease.url)
    pace, url = Pace(policy.per_host, max(policy.delay, errand.request.crawl_delay)), lease.url
    try:
        for _ in range(MAX_REDIRECTS + 1):
            answer = await client.get(
                errand, url, pace, monotonic() + START_WITHIN_SECONDS, _FORM if lease.form else {}
            )
            if answer.status not in REDIRECTS:
                outcome = Outcome.FETCHED if 200 <= answer.status < 300 else Outcome.REJECTED
                return Page(Fetch(lease, outcome, answer.status, finished_at=time()), body=answer.body)
            url = answer.location()
            if lease.role is Role.KEY_FILE and host_of(url) != errand.request.host:
                raise Failure(Outcome.BAD_REDIRECT, "a key file must be on its own host")
        raise Failure(Outcome.REDIRECT_LOOP)
    except Later:
        return Page(Fetch(lease, Outcome.RETURNED, finished_at=time()))
    except Failure as failure:
        return Page(Fetch(lease, failure.outcome, detail=failure.detail, finished_at=time()))
