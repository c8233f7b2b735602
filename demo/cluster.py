"""Every service as a process of its own, on this machine. `python -m demo.cluster` runs the tour on them."""

import os
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from anchorline.pipeline import SERVICES
from demo.broker import Broker, free_port, missing
from demo.tour import tour

ANCHORLINE = [sys.executable, "-m", "anchorline"]
READY_SECONDS = 120


@dataclass
class Replica:
    service: str
    data: Path
    port: int
    process: subprocess.Popen[bytes]

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}"

    def log(self) -> str:
        return self.data.with_suffix(".log").read_text()

    def ready(self) -> bool:
        with (
            suppress(OSError),
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.url + "/readyz", timeout=2),
        ):
            return True
        return False


class LocalCluster:
    """`settings` are named as in a config file, and reach every process through its environment."""

    def __init__(self, folder: Path, **settings: object) -> None:
        self.folder = folder
        self.settings = settings
        self.replicas: dict[tuple[str, int], Replica] = {}
        folder.mkdir(parents=True, exist_ok=True)

    def environment(self, overrides: Mapping[str, object] = {}) -> dict[str, str]:
        return os.environ | {
            f"ANCHORLINE_{name.upper()}": str(value) for name, value in {**self.settings, **overrides}.items()
        }

    def start(self, service: str, number: int = 0, program: Sequence[str] = ANCHORLINE, **overrides: object) -> Replica:
        earlier = self.replicas.get((service, number))
        data, port = self.folder / f"{service}-{number}", earlier.port if earlier else free_port()
        command = [*program, "service", service, "--data", str(data), "--listen", f"127.0.0.1:{port}"]
        with data.with_suffix(".log").open("a") as log:
            process = subprocess.Popen(command, env=self.environment(overrides), stdout=log, stderr=log)
        replica = self.replicas[service, number] = Replica(service, data, port, process)
        return replica

    def start_all(self, services: Sequence[str] = (*SERVICES, "gateway")) -> None:
        for service in services:
            self.start(service)
        self.await_ready()

    def await_ready(self) -> None:
        deadline = time.monotonic() + READY_SECONDS
        for replica in self.replicas.values():
            while not replica.ready():
                if replica.process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{replica.service} did not become ready:\n{replica.log()[-3000:]}")
                time.sleep(0.1)

    def kill(self, service: str, number: int = 0) -> Replica:
        replica = self.replicas.pop((service, number))
        replica.process.kill()
        replica.process.wait()
        return replica

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for service, number in list(self.replicas):
            self.kill(service, number)


def main() -> None:
    if missing():
        raise SystemExit(f"Kafka needs Java 17 and Maven; {' and '.join(missing())} cannot be found.")
    print("Starting Kafka. The first time, it is downloaded from Maven Central.", flush=True)
    with tempfile.TemporaryDirectory() as scratch, Broker(Path(scratch, "kafka")) as broker:
        where = ["--kafka", broker.address]
        subprocess.run([*ANCHORLINE, "topics", "create", *where], check=True)
        with LocalCluster(Path(scratch), kafka=broker.address) as cluster:
            cluster.start_all()
            for replica in cluster.replicas.values():
                print(f"{replica.service} is process {replica.process.pid}")
            tour(where)
            print(f"\n# Every service has caught up.\n$ anchorline lag {' '.join(where)}", flush=True)
            subprocess.run([*ANCHORLINE, "lag", *where], check=True)


if __name__ == "__main__":
    main()
