"""The records that publishers and operators meet: submissions, receipts and dead letters."""

from anchorline.contracts.records import Record


class Submission(Record, frozen=True):
    """A publisher's request that a URL be fetched."""

    url: str
    """The URL."""
    id: str = ""
    """The publisher's name for this submission, which its receipt carries."""


class Arrival(Record, frozen=True):
    """One message of `feed-submissions`, as it came."""

    partition: int
    """Its partition."""
    offset: int
    """Its offset."""
    key: bytes
    """Its key."""
    value: bytes
    """Its value."""
    at: float
    """When it was read."""
    decoded: Submission | None = None
    """Its content, where it was sound Avro."""
    problem: str = ""
    """What is wrong, where it was other Avro."""


class Submitted(Record, frozen=True):
    """A well-formed submission, on its way to the scheduler."""

    id: str
    """The submission's id."""
    key: bytes
    """The key of its message."""
    url: str
    """The normalised URL."""


class Receipt(Record, frozen=True):
    """What became of a submission."""

    id: str
    """The submission's id; or, where it gave none, its message's partition and offset, as `0:17`."""
    key: bytes
    """The key of its message."""
    url: str
    """The normalised URL; empty where none could be read."""
    accepted: bool
    """Whether the URL will be fetched."""
    reason: str
    """Why it was refused."""
    at: float
    """When that was decided, in seconds since 1970."""


class DeadLetter(Record, frozen=True):
    """A message that a service set aside, whole."""

    service: str
    """The service."""
    topic: str
    """The message's topic, without the prefix."""
    partition: int
    """Its partition."""
    offset: int
    """Its offset."""
    key: bytes
    """Its key."""
    value: bytes
    """Its value."""
    cause: str
    """Why it was set aside."""
    at: float
    """When, in seconds since 1970."""
