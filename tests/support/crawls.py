"""Crawls on either runtime, through the public API."""

from collections import Counter
from contextlib import closing, contextmanager, suppress

import urllib3
from confluent_kafka import Producer

from anchorline import Anchorline, operations
from anchorline.contracts.topics import TOPICS
from anchorline.pipeline import SERVICES
from anchorline.runtime.kafka.bulletins import Bulletins
from anchorline.runtime.kafka.codec import Codec
from anchorline.runtime.kafka.connection import Connection
from anchorline.runtime.kafka.scanning import Scanner
from demo.broker import free_port
from demo.cluster import LocalCluster
from tests.support import command
from tests.support.sites import wait_for

CRAWLING = [name for name in SERVICES if name != "intake"]


class Crawler(Anchorline):
    """With no delay by default, and short forms of its answers."""

    def __init__(self, data=None, partitions=None, **where):
        super().__init__(data, **where)
        self.data = data
        self.partitions = partitions

    def crawl(self, *seeds, **options):
        return super().crawl(seeds, **{"delay": 0, "workers": 1, "partitions": self.partitions, **options})

    def found(self, query):
        results = self.search(query, 100)
        assert not results.missing_partitions
        return [hit.url for hit in results.hits] if results.every_word else []

    def outcome(self, url):
        return self.explain(url).outcome


@contextmanager
def running(crawler, *arguments):
    """`anchorline run` on a crawler's folder. It is killed at the end."""

    def ready():
        assert process.poll() is None, process.stderr.read()
        with suppress(urllib3.exceptions.HTTPError):
            return urllib3.request("GET", crawler.url + "/readyz", retries=False).status == 200

    listen = f"127.0.0.1:{free_port()}"
    crawler.url, crawler.where = f"http://{listen}", ["--data", crawler.data]
    with command.start("run", *crawler.where, "--listen", listen, "--delay", 0, "--workers", 1, *arguments) as process:
        crawler.process = process
        try:
            wait_for(ready)
            yield crawler
        finally:
            process.kill()


class Cluster(LocalCluster):
    def __init__(self, folder, **settings):
        super().__init__(folder, **{"workers": 1, "kafka_prefix": "", **settings})
        self.prefix = self.settings["kafka_prefix"]

    def crawler(self, **overrides):
        return Crawler(**self.settings | overrides)

    def connection(self):
        return Connection(self.crawler().settings, "test")

    def create_topics(self, **overrides):
        operations.create_topics(self.crawler(**overrides).settings)

    def delete_topics(self, *names):
        connection = self.connection()
        if names := [self.prefix + name for name in names or connection.partition_counts()[0]]:
            for answer in connection.admin.delete_topics(names).values():
                answer.result()

    def run(self, *arguments, status=0, **overrides):
        return command.run(*arguments, status=status, env=self.environment(overrides), cwd=self.folder)

    def produce(self, topic, value, key=None, partition=0, **config):
        """As an outsider would."""
        errors, producer = [], Producer({"bootstrap.servers": self.settings["kafka"], **config})
        producer.produce(self.prefix + topic, value, key, partition, lambda error, _: errors.append(error))
        producer.flush(30)
        assert errors == [None]

    def messages(self, topic):
        connection = self.connection()
        places = [(topic, partition) for partition in range(connection.partition_counts()[0][topic])]
        starts, ends = connection.offsets(places, earliest=True), connection.offsets(places)
        with closing(Scanner(connection)) as scanner:
            return [message for place in places for message in scanner.read(place, starts[place], ends[place])]

    def codec(self):
        return Codec(connection := self.connection(), Bulletins(connection))

    def records(self, topic):
        codec = self.codec()
        return [codec.decode(TOPICS[topic], message.value()) for message in self.messages(topic)]

    def owners(self, service):
        """How many partitions each replica last claimed, by its URL."""
        entries = Bulletins(self.connection()).refresh()
        return Counter(url for key, url in entries.items() if key.startswith(f"owner/{service}/"))
