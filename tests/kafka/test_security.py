"""A broker with TLS, SASL and no rights but those that `topics acls` prints."""

import json

import pytest
import trustme
from confluent_kafka.admin import AclBinding
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat, load_pem_private_key

from anchorline import AnchorlineError
from anchorline.pipeline import SERVICES
from anchorline.runtime.kafka.connection import Connection
from anchorline.runtime.kafka.trimming import trim
from demo.broker import Broker
from tests.support import command
from tests.support.crawls import Cluster, Crawler
from tests.support.sites import links

pytestmark = pytest.mark.kafka

PREFIX = "web."


def user(role):
    return {"kafka_user": PREFIX + role, "kafka_password": f"{role}-secret"}


@pytest.fixture
def secured(java, tmp_path):
    authority = trustme.CA(key_type=trustme.KeyType.RSA)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    certificate = authority.issue_cert("127.0.0.1", key_type=trustme.KeyType.RSA)
    key = load_pem_private_key(certificate.private_key_pem.bytes(), None)
    pkcs8 = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())  # The only form that Kafka reads.
    (tmp_path / "broker.pem").write_bytes(pkcs8 + certificate.cert_chain_pems[0].bytes())
    roles = [*SERVICES, "gateway", "operator", "publisher", "admin"]
    users = " ".join(f'"user_{PREFIX}{role}"="{role}-secret"' for role in roles)
    login = f'org.apache.kafka.common.security.plain.PlainLoginModule required username="{PREFIX}admin"'
    settings = {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": tmp_path / "broker.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": tmp_path / "ca.pem",
        "sasl.enabled.mechanisms": "PLAIN",
        "sasl.mechanism.inter.broker.protocol": "PLAIN",
        "listener.name.sasl_ssl.plain.sasl.jaas.config": f'{login} password="admin-secret" {users};',
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": f"User:{PREFIX}admin;User:ANONYMOUS",  # The controller's own listener has no users.
    }
    with Broker(tmp_path / "kafka", protocol="SASL_SSL", settings=settings) as broker:
        where = {"kafka_prefix": PREFIX, "kafka_security": "sasl_ssl", "kafka_ca": str(tmp_path / "ca.pem")}
        with Cluster(tmp_path, kafka=broker.address, token="shared", **where, **user("operator")) as cluster:
            yield cluster


def test_a_crawl_needs_no_more_than_the_printed_rules(secured, serve):
    cluster = secured
    rules = command.rows("topics", "acls", "--json", "--kafka-prefix", PREFIX)
    bindings = [
        AclBinding(
            rule["resource"].replace("-", "_"),
            rule["name"],
            "prefixed" if rule["prefixed"] else "literal",
            rule["principal"],
            "*",
            rule["operation"].replace("Configs", "_Configs"),
            "allow",
        )
        for rule in rules
    ]
    assert all(rule["name"].startswith(PREFIX) for rule in rules)
    admin = Connection(cluster.crawler(**user("admin")).settings, "test")
    admin.partition_counts()
    for answer in admin.admin.create_acls(bindings).values():
        answer.result()

    for _ in range(2):
        cluster.run("topics", "create")
    for service in (*SERVICES, "gateway"):
        cluster.start(service, **user(service))
    cluster.await_ready()
    site = serve({"/": "<a href=/a>knot</a>" + links("/copy"), "/a": "same", "/copy": "same", "/new": "ruff"})
    gateway = Crawler(gateway=cluster.replicas["gateway", 0].url, token="shared")
    gateway.crawl(site.url())
    assert "accepted" in cluster.run("submit", site.url("/new"), **user("publisher")).stdout
    assert not gateway.submit("nonsense")[0].accepted
    cluster.run("crawl")

    assert site.url("/a") in gateway.found("knot") and gateway.found("ruff") == [site.url("/new")]
    assert {lag.messages for lag in gateway.lag() if lag.service != "intake"} == {0}
    assert len([json.loads(line) for line in cluster.run("dead-letters", "list", "--json").stdout.splitlines()]) == 1
    cluster.run("dead-letters", "replay", "--all")
    for name, service in SERVICES.items():
        trim(Connection(cluster.crawler(**user(name)).settings, "test"), service, [0, 1, 2, 3])
        assert "secret" not in cluster.replicas[name, 0].log()

    assert "no right to see them" in cluster.run("crawl", site.url(), status=1, **user("publisher")).stderr
    assert "Invalid username or password" in cluster.run("lag", status=1, kafka_password="wrong").stderr
    assert "certificate verify failed" in cluster.run("lag", status=1, kafka_ca="").stderr
    for stranger in (Crawler(gateway=gateway.settings.gateway), cluster.crawler(token="guess")):
        with pytest.raises(AnchorlineError, match="the token is wrong or missing"):
            stranger.search("knot")
