"""Publishers: who they are, what they submit, and their WebSub hubs."""

import hashlib
import secrets
from collections.abc import Sequence
from uuid import uuid4

from msgspec.structs import replace

from anchorline import orders
from anchorline.api.options import Urls, listed
from anchorline.api.place import Place
from anchorline.contracts.commands import Action, Command
from anchorline.contracts.policy import Policy, Publisher
from anchorline.contracts.shapes import Message
from anchorline.contracts.submissions import Receipt, Submission
from anchorline.contracts.topics import COMMANDS
from anchorline.errors import InputError
from anchorline.queries.feeds import receipts
from anchorline.scheduler import reads as scheduler
from anchorline.urls.fingerprints import partition_of
from anchorline.urls.normalise import from_typed

MAX_SUBMISSIONS = 10_000


def key_hash(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


class Publishing(Place):
    def publishers(self) -> list[Publisher]:
        with self._read() as shards:
            return list(orders.stored_policy(shards).publishers)

    def add_publisher(self, name: str, sites: Urls, *, quota: int | None = None, yes: bool = False) -> str:
        """Put its sites in scope. Returns its new key for the HTTP API, of which only a hash is stored."""
        key = secrets.token_urlsafe(32)
        entry = {"name": name, "sites": listed(sites), "key_hash": key_hash(key)}
        added = self._given({"publishers": [entry if quota is None else entry | {"quota": quota}]}).policy["publishers"]
        self._set_policy(lambda stored: orders.changed_policy(stored, {"publishers": added}), yes, self.settings)
        return key

    def remove_publisher(self, name: str, *, yes: bool = False) -> None:
        """Its pages are removed, unless a seed keeps them in scope."""
        if name not in [publisher.name for publisher in self.publishers()]:
            raise InputError(f"there is no publisher named {name!r}")

        def without(stored: Policy) -> Policy:
            return replace(stored, publishers=tuple(other for other in stored.publishers if other.name != name))

        self._set_policy(without, yes, self.settings)

    def submit(self, urls: Urls, *, feed: bool = False) -> list[Receipt | None]:
        """Submit URLs as a publisher would. Gives each one's first receipt, or None where that has not come yet."""
        return self.send([Submission(url.encode(errors="replace").decode(), feed=feed) for url in listed(urls)])

    def send(self, submissions: Sequence[Submission]) -> list[Receipt | None]:
        """As `submit`, for whole records. Each is given a new id."""
        if len(submissions) > MAX_SUBMISSIONS:
            raise InputError(f"submit at most {MAX_SUBMISSIONS:,} URLs at a time")
        named = [replace(submission, id=uuid4().hex) for submission in submissions]
        with self._writer() as writer:
            found = {receipt.id: receipt for receipt in writer.submit(named) if receipt.first}
        return [found.get(submission.id) for submission in named]

    def receipts(self, url: str) -> list[Receipt]:
        """The latest for a URL, oldest first."""
        with self._read() as shards:
            return receipts(shards, from_typed(url))

    def hub_terms(self, feed: bytes) -> scheduler.HubTerms | None:
        """What we have asked of a feed's WebSub hub. `feed` is its fingerprint."""
        with self._read() as shards:
            return shards.ask(scheduler.hub_terms, partition_of(feed, shards.partitions), feed)

    def hub_answered(self, feed: bytes, url: str, seconds: float) -> None:
        with self._writer() as writer, writer.read() as shards:
            command = Command(Action.HUB_ANSWERED, urls=(url,), seconds=seconds)
            writer.order([Message(COMMANDS, partition_of(feed, shards.partitions), command)])
